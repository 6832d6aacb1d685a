// SPDX-License-Identifier: MIT
//
// A lane's float adder, stages 6 to 10, whose rounding adder also sums the
// integer results.
//
// The conversions are additions to a zero whose exponent was chosen to put the
// binary point between the sum's bits 3 and 2:
//
//   f2u    drops the three low bits, and does not normalise
//   pack   rounds them, and does not normalise
//   floor  drops them, having added 7 to a negative number's magnitude
//   u2f    only normalises
//
// `fract` takes a negative number from zero instead, and drops the whole part.

module tsr_alu_sum
  import tsr_core_pkg::*;
#(
    parameter bit SkipIdle = SkipIdleStages
) (
    input logic clk_i,

    input alu_ctl_t ctl_i[StageRead:StageWrite],

    input term_t       product6_i,
    input term_t       addend6_i,
    input logic [31:0] side9_i,
    input logic [31:0] logic9_i,

    output logic [31:0] result_o
);
  typedef struct packed {
    logic nan;
    logic infinite;
    logic sign;
    logic subtract;
  } flags_t;

  typedef struct packed {
    flags_t     flags;
    logic [7:0] exponent;  // of the larger term
  } head_t;

  head_t head7_q, head8_q, head9_q;
  logic [23:0] larger7_q, smaller7_q;
  logic [4:0] distance7_q;
  logic [27:0] sum8_q, sum9_q;  // a carry, 24 bits, and guard, round and sticky
  logic [7:0] coarse8_q;
  logic [2:0] fine8_q;
  logic drop_units8_q;
  logic [4:2] shift9_q;
  logic [31:0] first10_q, second10_q;
  logic round10_q, underflow10_q, cancelled10_q;
  flags_t flags10_q;

  // Stage 10: round, or replace the result with a special value.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[10].valid) begin
      automatic logic [31:0] result = first10_q + second10_q + 32'(round10_q);

      if (ctl_i[10].is_float && !ctl_i[10].whole) begin
        automatic logic zero = cancelled10_q || underflow10_q;
        automatic logic nan = flags10_q.nan;
        automatic logic infinite = flags10_q.infinite || (!zero && &first10_q[30:24]);
        automatic logic plus_zero = cancelled10_q && flags10_q.subtract && !infinite;
        automatic logic sign = flags10_q.sign && !plus_zero;

        if (ctl_i[10].sat) begin
          if (nan || flags10_q.sign || (zero && !infinite)) result = '0;
          else if (infinite || first10_q[30] || &first10_q[29:24]) result = 32'h3f800000;
        end else if (nan || infinite || zero) begin
          result = {sign && !nan, {8{nan || infinite}}, nan, 22'b0};
        end else begin
          result[31] = sign;
        end
      end
      result_o <= result;
    end
  end

  // Stage 9: finish normalising. The hidden bit goes into the second word, where
  // it adds the one that the exponent lacks.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[9].is_float) begin
      automatic logic [27:0] x = sum9_q;
      automatic logic real_result = ctl_i[9].is_float && !ctl_i[9].whole;
      automatic logic by_two, by_one;
      automatic logic [8:0] exponent;

      x        = shift9_q[2] ? x << 4 : x;
      by_two   = !ctl_i[9].whole && x[27:26] == '0;
      x        = by_two ? x << 2 : x;
      by_one   = !x[27];
      x        = by_one ? x << 1 : x;
      exponent = 9'(head9_q.exponent) - 9'({shift9_q, by_two, by_one});

      first10_q     <= side9_i | {1'b0, real_result ? exponent[7:0] : 8'b0, x[26:4]};
      second10_q    <= logic9_i | {8'b0, x[27], 23'b0};
      round10_q     <= x[3] && (x[4] || x[2:0] != '0);
      underflow10_q <= exponent[8];
      cancelled10_q <= sum9_q[27:20] == '0;
      flags10_q     <= head9_q.flags;
    end else if (ctl_i[9].valid) begin
      first10_q  <= side9_i;
      second10_q <= logic9_i;
      round10_q  <= 1'b0;
    end
  end

  // Stage 8: drop what a conversion does not want, and start normalising.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[8].is_float) begin
      automatic logic [27:0] x = sum8_q;
      automatic logic by_sixteen, by_eight, by_four;

      // The whole part's mask is ones from the top down. coarse8_q[i] says that
      // they enter the i'th group of four bits, and fine8_q how far they go into
      // the last: one LUT makes a bit of the mask and applies it.
      if (!SkipIdle || ctl_i[8].fract) begin
        automatic logic [29:0] mask = {{2{drop_units8_q}}, 28'b0};
        automatic logic [3:0] part = {1'b1, fine8_q[0], fine8_q[1], fine8_q[2]};

        for (int i = 0; i < 7; i++) begin
          mask |= {26'b0, {4{coarse8_q[i+1]}} | ({4{coarse8_q[i]}} & part)} << (24 - 4 * i);
        end
        x &= ~28'(mask >> 2);
      end
      if (ctl_i[8].truncate) x[2:0] = '0;

      // Each step is decided from the unshifted sum, so none waits for a shift.
      by_sixteen = !ctl_i[8].whole && x[27:12] == '0;
      by_eight   = !ctl_i[8].whole && x[27:20] == '0 && (x[19:12] != '0 || x[11:4] == '0);
      by_four    = by_sixteen ? (by_eight ? x[3:0] == '0 : x[11:8] == '0) :
                                (by_eight ? x[19:16] == '0 : x[27:24] == '0);
      x          = by_sixteen ? x << 16 : x;

      sum9_q   <= by_eight ? x << 8 : x;
      shift9_q <= {by_sixteen, by_eight, by_four && !ctl_i[8].whole};
      head9_q  <= head8_q;
    end
  end

  // Stage 7: align and add. What is shifted out gathers in the sticky bit.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[7].is_float) begin
      automatic logic subtract = head7_q.flags.subtract;
      automatic logic [27:0] larger = {1'b0, larger7_q, {3{ctl_i[7].floor && head7_q.flags.sign}}};
      automatic logic [25:0] x = {smaller7_q, 2'b0};
      automatic logic sticky = 1'b0;
      automatic logic [27:0] smaller;

      for (int i = 4; i >= 0; i--) begin
        sticky |= distance7_q[i] && (x & ~({26{1'b1}} << 2 ** i)) != '0;
        x = distance7_q[i] ? x >> 2 ** i : x;
      end
      smaller = {1'b0, x, sticky} ^ {28{subtract}};

      sum8_q  <= ctl_i[7].is_float ? larger + smaller + 28'(subtract) : '0;
      head8_q <= head7_q;
    end

    // At 2.0 the whole part takes one bit of the fraction, and one more at each doubling.
    if (!SkipIdle || ctl_i[7].fract) begin
      automatic logic two_or_more = ctl_i[7].fract && head7_q.exponent[7];
      automatic logic [7:0] coarse =
          head7_q.exponent[6:5] != '0 ? '1 : ~(8'hfe << head7_q.exponent[4:2]);

      drop_units8_q <= two_or_more || (ctl_i[7].fract && &head7_q.exponent[6:0]);
      coarse8_q     <= two_or_more ? coarse : '0;
      fine8_q       <= ~(3'b111 << head7_q.exponent[1:0]);
    end
  end

  // Stage 6: put the larger term first.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[6].is_float) begin
      automatic term_t p = product6_i, c = addend6_i;
      automatic logic from_zero = ctl_i[6].fract && p.sign;
      automatic logic swap = from_zero || {p.exponent, p.fraction} < {c.exponent, c.fraction};
      automatic logic [7:0] distance = swap ? c.exponent - p.exponent : p.exponent - c.exponent;
      automatic logic opposed = ctl_i[6].mad && p.sign != c.sign;

      larger7_q   <= swap ? {c.hidden, c.fraction} : {p.hidden, p.fraction};
      smaller7_q  <= swap ? {p.hidden, p.fraction} : {c.hidden, c.fraction};
      distance7_q <= distance[7:5] != '0 ? '1 : distance[4:0];
      head7_q.exponent <= swap ? c.exponent : p.exponent;
      head7_q.flags <= '{
          nan: p.nan || c.nan || (p.infinite && (ctl_i[6].fract || (c.infinite && opposed))),
          infinite: p.infinite || c.infinite,
          sign: ctl_i[6].mad ? (!p.infinite && swap ? c.sign : p.sign) : ctl_i[6].floor && p.sign,
          subtract: opposed || from_zero
      };
    end
  end
endmodule
