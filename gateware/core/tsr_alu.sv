// SPDX-License-Identifier: MIT
//
// One lane's arithmetic: an operation a clock, from operands in StageSelect to
// a result in StageWrite. It never stalls.
//
// Its copies make this most of the GPU, so it is laid out for LUTs. There
// is no result multiplexer. Every result is the sum of three words, of which
// those that an opcode does not want were cleared by a flip-flop's reset:
//
//   the float     tsr_alu_product, then tsr_alu_sum, whose last adder rounds
//   the side      a half of the integer product, or a word passing through
//   the logic     tsr_alu_logic: bitwise operations, selections and comparisons
//
// Here and in those modules, x5_q is the value that stage 5 reads.

module tsr_alu
  import tsr_core_pkg::*;
#(
    parameter bit SkipIdle = SkipIdleStages
) (
    input logic clk_i,

    input alu_ctl_t ctl_i[StageRead:StageWrite],

    // StageSelect
    input logic [3:0]         thread_i,
    input operand_ctl_t [2:0] operand_i,
    input logic [31:0]        stored_i    [3],
    input logic [31:0]        constant_i  [3],
    input logic [31:0]        sfu_result_i,

    input logic [31:0] returned_i,  // in StageMask

    // The operands, in StageOperands.
    output logic [31:0] a_o,
    output logic [31:0] b_o,
    output logic [31:0] c_o,
    output logic        a_zero_o,  // in StageMask

    output logic [31:0] result_o
);
  logic [31:0] low5, high5, logic9;
  logic [31:0] shifted5_q, returned5_q, side6_q, side7_q, side8_q, side9_q;
  logic [31:23] a_top3, b_top3;
  logic [23:0] c4;
  logic full_byte6;
  term_t product6, addend6;

  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[8].valid) side9_q <= side8_q;
    if (!SkipIdle || ctl_i[7].valid) side8_q <= side7_q;
    if (!SkipIdle || ctl_i[6].valid) side7_q <= side6_q;
    if (!SkipIdle || ctl_i[5].valid) side6_q <= low5 | high5 | shifted5_q | returned5_q;
    if (!SkipIdle || ctl_i[4].valid) begin
      shifted5_q  <= ctl_i[4].pack ? {c4, 8'b0} : '0;
      returned5_q <= ctl_i[4].returned ? returned_i : '0;
    end
    if (!SkipIdle || ctl_i[3].valid) a_zero_o <= a_o == '0;
  end

  tsr_alu_operands #(
      .SkipIdle(SkipIdle)
  ) u_operands (
      .clk_i,
      .ctl_i,
      .thread_i,
      .operand_i,
      .stored_i,
      .constant_i,
      .sfu_result_i,
      .a3_o    (a_o),
      .b3_o    (b_o),
      .c3_o    (c_o),
      .a_top3_o(a_top3),
      .b_top3_o(b_top3)
  );

  tsr_alu_product #(
      .SkipIdle(SkipIdle)
  ) u_product (
      .clk_i,
      .ctl_i,
      .a_top3_i    (a_top3),
      .b_top3_i    (b_top3),
      .a3_i        (a_o),
      .b3_i        (b_o),
      .low5_o      (low5),
      .high5_o     (high5),
      .product6_o  (product6),
      .full_byte6_o(full_byte6)
  );

  tsr_alu_logic #(
      .SkipIdle(SkipIdle)
  ) u_logic (
      .clk_i,
      .ctl_i,
      .b3_i        (b_o),
      .c3_i        (c_o),
      .a_zero4_i   (a_zero_o),
      .full_byte6_i(full_byte6),
      .c4_o        (c4),
      .addend6_o   (addend6),
      .logic9_o    (logic9)
  );

  tsr_alu_sum #(
      .SkipIdle(SkipIdle)
  ) u_sum (
      .clk_i,
      .ctl_i,
      .product6_i(product6),
      .addend6_i (addend6),
      .side9_i   (side9_q),
      .logic9_i  (logic9),
      .result_o
  );
endmodule
