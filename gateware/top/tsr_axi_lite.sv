// SPDX-License-Identifier: MIT
//
// An AXI4-Lite port onto the register window: one access at a time, writes first.
// The lower half is the engine's, which answers when it can, and the upper half
// the display's, which answers on the next clock. A write of less than a word
// changes nothing and gets SLVERR. A ready comes a clock after its valid at the
// soonest, since AXI allows no path from an input to an output.

module tsr_axi_lite (
    input logic clk_i,
    input logic rst_i,

    input  logic        awvalid_i,
    output logic        awready_o,
    input  logic [11:2] awaddr_i,
    input  logic        wvalid_i,
    output logic        wready_o,
    input  logic [31:0] wdata_i,
    input  logic [3:0]  wstrb_i,
    output logic        bvalid_o,
    input  logic        bready_i,
    output logic [1:0]  bresp_o,
    input  logic        arvalid_i,
    output logic        arready_o,
    input  logic [11:2] araddr_i,
    output logic        rvalid_o,
    input  logic        rready_i,
    output logic [31:0] rdata_o,

    // These hold until the next access.
    output logic        write_o,
    output logic [10:2] addr_o,
    output logic [31:0] wdata_o,

    output logic        engine_valid_o,
    input  logic        engine_ready_i,
    input  logic [31:0] engine_rdata_i,
    output logic        display_valid_o,
    input  logic [31:0] display_rdata_i
);
  logic busy_q, display_ready_q, refused_q, idle, upper, refuse, answered;

  assign idle     = !busy_q && !awready_o && !arready_o && !rst_i;
  assign wready_o = awready_o;
  assign upper    = awready_o ? awaddr_i[11] : araddr_i[11];
  assign refuse   = awready_o && wstrb_i != '1;
  assign answered = display_ready_q || engine_valid_o && engine_ready_i;
  assign bresp_o  = {refused_q, 1'b0};

  always_ff @(posedge clk_i) begin
    awready_o       <= idle && awvalid_i && wvalid_i;
    arready_o       <= idle && arvalid_i && !(awvalid_i && wvalid_i);
    display_valid_o <= 1'b0;
    display_ready_q <= display_valid_o;

    if (awready_o || arready_o) begin
      busy_q          <= 1'b1;
      write_o         <= awready_o;
      addr_o          <= awready_o ? awaddr_i[10:2] : araddr_i[10:2];
      wdata_o         <= wdata_i;
      engine_valid_o  <= !upper && !refuse;
      display_valid_o <= upper && !refuse;
      refused_q       <= refuse;
      bvalid_o        <= refuse;
    end

    if (answered) begin
      engine_valid_o       <= 1'b0;
      {bvalid_o, rvalid_o} <= {write_o, !write_o};
      rdata_o              <= display_ready_q ? display_rdata_i : engine_rdata_i;
    end

    if (bvalid_o && bready_i || rvalid_o && rready_i) {busy_q, bvalid_o, rvalid_o} <= '0;
    if (rst_i) {busy_q, bvalid_o, rvalid_o, engine_valid_o, display_valid_o, display_ready_q} <= '0;
  end
endmodule
