// SPDX-License-Identifier: MIT
//
// Runs random operations through a lane's ALU, with gaps, and compares each
// result with the model's. There are two ALUs: as simulated, and as synthesised.

module tb_lane
  import tsr_spec_pkg::*;
  import tsr_core_pkg::*;
  import tsr_decode_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  localparam int unsigned Clocks = 3_000_000;

  import "DPI-C" function void lane_case(int unsigned op, bit saturate, output int unsigned a,
                                         output int unsigned b, output int unsigned c,
                                         output int unsigned result);
  import "DPI-C" function bit lane_known_answers();

  typedef struct packed {
    op_e         op;
    logic [31:0] a;
    logic [31:0] b;
    logic [31:0] c;
    logic [31:0] result;
  } case_t;

  int unsigned now = 0, checked = 0;
  int unsigned errors[2] = '{0, 0};
  alu_ctl_t ctl[StageRead:StageWrite];
  case_t cases[StageRead:StageWrite];
  logic [31:0] steered[3], constant[3], result[2];
  operand_ctl_t [2:0] steering, operand;

  for (genvar i = 0; i < 2; i++) begin : g_alu
    logic [31:0] unused_a, unused_b, unused_c;
    logic unused_zero;

    tsr_alu #(.SkipIdle(i == 0)) u_alu (
        .clk_i(clk), .ctl_i(ctl), .thread_i('0), .operand_i(operand), .stored_i(constant),
        .constant_i(constant), .sfu_result_i('0),
        .returned_i(cases[StageMask].result), .a_o(unused_a), .b_o(unused_b), .c_o(unused_c),
        .a_zero_o(unused_zero), .result_o(result[i]));
  end

  function automatic op_e random_op();
    op_e op;

    if (tb_chance(40)) return op_e'(OpFmad + 7'(tb_below(3)));
    do op = op_e'(tb_below(32)); while (!op_unit_alu(op));
    return op;
  endfunction

  always_ff @(posedge clk) begin
    automatic instr_alu_t instr = '0;
    automatic source_t [2:0] sources;
    automatic int unsigned value[3], expected;

    instr.op  = random_op();
    instr.sat = op_saturates(instr.op) && tb_chance(25);
    {instr.a, instr.b, instr.c} = {8'd0, 8'd1, 8'd2};
    lane_case(32'(instr.op), instr.sat, value[0], value[1], value[2], expected);

    sources = steer(instr, 1'b0);
    for (int i = 0; i < 3; i++) begin
      automatic from_e from = from_e'(sources[i].from);

      steered[i]  <= !sources[i].from[7] || from == FromLo ? value[from[1:0]] : fixed_value(from);
      steering[i] <= '{neg: sources[i].neg, default: 1'b0};
    end
    constant <= steered;
    operand  <= steering;

    // A nop stands for an idle slot, or for one that carries a word from memory.
    ctl[StageRead] <= alu_control(instr);
    if (instr.op == OpNop) begin
      expected = tb_random();
      if (tb_chance(50)) ctl[StageRead].returned <= 1'b1;
      else ctl[StageRead] <= '0;
    end
    cases[StageRead] <= {instr.op, value[0], value[1], value[2], expected};
    for (int s = StageSelect; s <= StageWrite; s++) begin
      ctl[s]   <= ctl[s-1];
      cases[s] <= cases[s-1];
    end

    if (now > StageWrite && ctl[StageWrite].valid) begin
      automatic case_t done = cases[StageWrite];

      checked <= checked + 1;
      for (int i = 0; i < 2; i++) begin
        if (result[i] != done.result) begin
          errors[i] <= errors[i] + 1;
          if (errors[i] < 8) begin
            $display("# ALU %0d: %s (saturate %b) of %h %h %h is %h, not %h", i, done.op.name(),
                     ctl[StageWrite].sat, done.a, done.b, done.c, result[i], done.result);
          end
        end
      end
    end

    now <= now + 1;
    if (now == Clocks) begin
      tb_check(lane_known_answers(), "the model gives the instruction set's answers");
      tb_check(errors[0] == 0 && checked > Clocks / 2, "the ALU matches the model");
      tb_check(errors[1] == 0, "the ALU matches the model without stage enables");
      $finish;
    end
  end
endmodule
