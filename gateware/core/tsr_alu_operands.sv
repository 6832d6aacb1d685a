// SPDX-License-Identifier: MIT
//
// A lane's operand multiplexers, stage 2: a LUT a bit.

module tsr_alu_operands
  import tsr_core_pkg::*;
#(
    parameter bit SkipIdle = SkipIdleStages
) (
    input logic clk_i,

    input alu_ctl_t ctl_i[StageRead:StageWrite],

    input logic [3:0]         thread_i,
    input operand_ctl_t [2:0] operand_i,
    input logic [31:0]        stored_i    [3],
    input logic [31:0]        constant_i  [3],
    input logic [31:0]        sfu_result_i,     // replaces stored_i[2] where constant_i[2] has ones

    output logic [31:0] a3_o,
    output logic [31:0] b3_o,
    output logic [31:0] c3_o,

    // For the multiplier, a float's sign and exponent give way to its hidden bit.
    output logic [31:23] a_top3_o,
    output logic [31:23] b_top3_o
);
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[2].valid) begin
      automatic logic [31:0] value[3];

      for (int i = 0; i < 3; i++) begin
        automatic operand_ctl_t how = operand_i[i];
        automatic logic [31:0] word = constant_i[i];

        if (how.own) begin
          word = i == 2 ? (word & sfu_result_i) | (~word & stored_i[i]) : stored_i[i];
        end
        if (how.add_index) word[3:0] |= thread_i;
        word[11] |= (how.add_x && thread_i[0]) || (how.add_y && thread_i[1]);
        value[i] = (word & ~{how.abs, 31'b0}) ^ {how.neg, 31'b0};
      end

      a3_o     <= value[0];
      b3_o     <= value[1];
      c3_o     <= value[2];
      a_top3_o <= ctl_i[2].is_float ? 9'd1 : value[0][31:23];
      b_top3_o <= ctl_i[2].is_float ? 9'd1 : value[1][31:23];
    end
  end
endmodule
