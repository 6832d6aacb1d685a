// SPDX-License-Identifier: MIT
//
// Turns stores into write bursts. One or two words take a clock. Four take
// three: one to stage the first half, and later one for each beat. Only the
// write port stalls it.

module tsr_mem_store
  import tsr_pkg::*;
  import tsr_mem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic       valid_i,
    output logic       ready_o,
    input  mem_op_e    op_i,
    input  logic [3:0] lane_i,
    input  mem_write_t write_i,

    output logic    wr_valid_o,
    input  logic    wr_ready_i,
    output wr_req_t wr_o
);
  logic [63:0] staged;
  logic stage, send, first_half, halfway_q;

  assign stage      = op_i == MemStage;
  assign send       = valid_i && !stage && (!wr_valid_o || wr_ready_i);
  assign first_half = op_i == MemStore4 && !halfway_q;
  assign ready_o    = stage || (send && !first_half);

  tsr_lutram #(
      .Width(64)
  ) u_staged (
      .clk_i,
      .we_i   (valid_i && stage),
      .waddr_i(lane_i),
      .wdata_i(write_i.data),
      .raddr_i(lane_i),
      .rdata_o(staged)
  );

  always_ff @(posedge clk_i) begin
    if (wr_ready_i) wr_valid_o <= 1'b0;

    if (send) begin
      wr_valid_o <= 1'b1;
      halfway_q  <= first_half;
      wr_o.addr  <= {write_i.address[31:4], write_i.address[3] && op_i != MemStore4};
      wr_o.len   <= {4'b0, op_i == MemStore4};
      wr_o.last  <= !first_half;
      wr_o.strb  <= op_i != MemStore1 ? 8'hff : write_i.address[2] ? 8'hf0 : 8'h0f;
      wr_o.data  <= first_half ? staged :
                    op_i == MemStore1 ? {2{write_i.data[31:0]}} : write_i.data;
    end

    if (rst_i) begin
      wr_valid_o <= 1'b0;
      halfway_q  <= 1'b0;
    end
  end
endmodule
