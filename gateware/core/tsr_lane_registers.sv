// SPDX-License-Identifier: MIT
//
// A lane's register file: three reads and a write every clock. It never stalls.
//
// For one thread it is three copies of one block RAM. For two it takes four block
// RAMs, not six, because a thread is read only every other clock. So one RAM gives
// both its operand 0, a clock early, and its operand 1:
//
//   turn_i                   0           1           0
//   the first thread's RAM   operand 0   operand 1
//   the second thread's                  operand 0   operand 1
//   the RAM of both                      operand 2   operand 2
//
// The early read is safe because slots are an even number of clocks apart: a
// result that takes 11 is not wanted for 12.

module tsr_lane_registers
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic turn_i,  // in stage 0

    // StageWrite
    input logic        write_i,
    input reg_addr_t   write_addr_i,
    input logic [31:0] result_i,

    // StageRead: an enable and an address for each RAM.
    input logic [2:0]      read_i,
    input reg_addr_t [2:0] read_addr_i,

    output logic [31:0] stored_o[3]  // in StageSelect
);
  localparam int Registers = 2 ** $bits(reg_addr_t);

  if (Turns == 1) begin : g_whole
    logic unused;

    assign unused = turn_i;

    for (genvar i = 0; i < 3; i++) begin : g_operand
      tsr_ram #(
          .Width(32),
          .Depth(Registers)
      ) u_ram (
          .clk_i,
          .we_i   (write_i),
          .waddr_i(write_addr_i),
          .wdata_i(result_i),
          .re_i   (read_i[i] || !SkipIdleStages),
          .raddr_i(read_addr_i[i]),
          .rdata_o(stored_o[i])
      );
    end
  end else begin : g_turns
    logic [31:0] own[2], early_q;
    logic odd_turn, unused;  // in StageRead and StageWrite

    assign odd_turn    = !turn_i;
    assign unused      = ^read_i[1:0];
    assign stored_o[0] = early_q;
    assign stored_o[1] = own[turn_i];

    always_ff @(posedge clk_i) early_q <= own[odd_turn];

    for (genvar i = 0; i < 2; i++) begin : g_thread
      tsr_ram #(
          .Width(32),
          .Depth(Registers)
      ) u_ram (
          .clk_i,
          .we_i   (write_i && odd_turn == 1'(i)),
          .waddr_i(write_addr_i),
          .wdata_i(result_i),
          .re_i   (1'b1),
          .raddr_i(read_addr_i[i]),
          .rdata_o(own[i])
      );
    end

    tsr_ram #(
        .Width(32),
        .Depth(2 * Registers)
    ) u_both (
        .clk_i,
        .we_i   (write_i),
        .waddr_i({odd_turn, write_addr_i}),
        .wdata_i(result_i),
        .re_i   (read_i[2] || !SkipIdleStages),
        .raddr_i({odd_turn, read_addr_i[2]}),
        .rdata_o(stored_o[2])
    );
  end
endmodule
