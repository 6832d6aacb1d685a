// SPDX-License-Identifier: MIT
//
// One thread's share of the core, or two threads' by turns: the registers, the
// operand multiplexers, the ALU, and a buffer for words that have come back from
// the memory unit. It takes an operation every clock and never stalls.
//
// Under Verilator the lanes can share one copy of their code, which then stays
// in the host's cache. That takes the two directives below, and no function
// calls in this module or those inside it.

module tsr_lane
  import tsr_core_pkg::*;
(
    input logic clk_i,

    /* verilator public_flat_rd_on */
    input logic [3:0] thread_i,

    input alu_ctl_t  ctl_i[StageRead:StageWrite],
    input lane_ctl_t lane_i,

    // StageSelect
    input logic [31:0] constant_i[3],
    input logic [31:0] sfu_result_i,

    // StageOperands
    output logic [31:0] a_o,
    output logic [31:0] b_o,
    output logic [31:0] c_o,

    output logic a_zero_o,  // in StageMask
    input  logic write_i,   // in StageWrite

    input logic         buffer_write_i,
    input buffer_addr_t buffer_write_addr_i,
    input logic [31:0]  buffer_data_i
    /* verilator public_off */
);
  /* verilator no_inline_module */

  logic [31:0] stored[3];
  logic [31:0] result, returned;

  tsr_lane_registers u_registers (
      .clk_i,
      .turn_i      (lane_i.turn),
      .write_i,
      .write_addr_i(lane_i.write_addr),
      .result_i    (result),
      .read_i      (lane_i.read),
      .read_addr_i (lane_i.read_addr),
      .stored_o    (stored)
  );

  tsr_lutram #(
      .Width(32),
      .Depth(2 ** $bits(buffer_addr_t))
  ) u_buffer (
      .clk_i,
      .we_i   (buffer_write_i),
      .waddr_i(buffer_write_addr_i),
      .wdata_i(buffer_data_i),
      .raddr_i(lane_i.buffer_addr),
      .rdata_o(returned)
  );

  tsr_alu u_alu (
      .clk_i,
      .ctl_i,
      .thread_i,
      .operand_i (lane_i.operand),
      .stored_i  (stored),
      .constant_i,
      .sfu_result_i,
      .returned_i(returned),
      .a_o,
      .b_o,
      .c_o,
      .a_zero_o,
      .result_o  (result)
  );
endmodule
