// SPDX-License-Identifier: MIT
//
// A two-phase PHY's latencies, in front of the C model of a DDR3 chip. A byte lane
// that is not trained reads wrongly.

module tsr_dfi_model #(
    parameter int ReadLatency  = 13,
    parameter int WriteLatency = 3
) (
    input logic clk_i,

    input  logic [1:0]       good_lanes_i,
    input  logic [1:0][3:0]  command_i,
    input  logic [1:0][2:0]  bank_i,
    input  logic [1:0][14:0] address_i,
    input  logic [127:0]     wdata_i,
    input  logic [15:0]      wmask_i,
    output logic [127:0]     rdata_o,
    output logic             rvalid_o
);
  import "DPI-C" function int unsigned sim_dram_command(
    int unsigned command, int unsigned bank, int unsigned address);
  import "DPI-C" function longint unsigned sim_dram_read(int unsigned offset);
  import "DPI-C" function void sim_dram_write(
    int unsigned offset, longint unsigned data, byte unsigned mask);

  localparam logic [3:0] Write = 4'b0100, Read = 4'b0101, Nop = 4'b0111;

  // Rings, indexed by the clock in which the data moves. Bit 0 marks a write's offset as due.
  logic [3:0] now_q = '0;
  logic [15:0] due_q = '0;
  int unsigned writes_q[16] = '{default: 0};
  logic [127:0] data_q[16];
  logic [63:0] wrong;

  assign wrong = {4{{8{!good_lanes_i[1]}}, {8{!good_lanes_i[0]}}}};

  always @(posedge clk_i) begin
    now_q    <= now_q + 1'b1;
    rvalid_o <= due_q[now_q];
    if (due_q[now_q]) begin
      rdata_o      <= data_q[now_q] ^ {2{wrong}};
      due_q[now_q] <= 1'b0;
    end
    if (writes_q[now_q][0]) begin
      sim_dram_write(writes_q[now_q] - 1, wdata_i[63:0], wmask_i[7:0]);
      sim_dram_write(writes_q[now_q] + 7, wdata_i[127:64], wmask_i[15:8]);
      writes_q[now_q] <= 0;
    end

    for (int i = 0; i < 2; i++) begin
      if (command_i[i] < Nop) begin
        automatic int unsigned offset = sim_dram_command(32'(command_i[i]), 32'(bank_i[i]), 32'(address_i[i]));
        if (command_i[i] == Read) begin
          due_q[now_q+4'(ReadLatency-1)]  <= 1'b1;
          data_q[now_q+4'(ReadLatency-1)] <= {sim_dram_read(offset + 8), sim_dram_read(offset)};
        end
        if (command_i[i] == Write) writes_q[now_q+4'(WriteLatency)] <= offset + 1;
      end
    end
  end
endmodule
