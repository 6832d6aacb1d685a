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
    logic       nan;
    logic       infinite;
    logic       sign;
    logic       subtract;
    logic [7:0] exponent;  // of the larger term
  } head_t;

  head_t head7_q, head8_q, head9_q;
  logic [23:0] larger7_q, smaller7_q;
  logic [4:0] distance7_q;
  logic [27:0] sum8_q, sum9_q;  // a carry, 24 bits, and guard, round and sticky
  logic [7:0] coarse8_q;
  logic [2:0] fine8_q;
  logic drop_units8_q;
  logic [4:3] shift9_q;
  logic [31:0] first10_q, second10_q;
  logic round10_q;

  assign result_o = first10_q + second10_q + 32'(round10_q);

  // Shifts right, gathering what falls off in bit 0.
  function automatic logic [26:0] align(logic [23:0] value, logic [4:0] distance);
    logic [25:0] x = {value, 2'b0};
    logic sticky = 1'b0;

    if (distance[4]) {x, sticky} = {x >> 16, x[15:0] != '0};
    if (distance[3]) {x, sticky} = {x >> 8, sticky || x[7:0] != '0};
    if (distance[2]) {x, sticky} = {x >> 4, sticky || x[3:0] != '0};
    if (distance[1]) {x, sticky} = {x >> 2, sticky || x[1:0] != '0};
    if (distance[0]) {x, sticky} = {x >> 1, sticky || x[0]};
    return {x, sticky};
  endfunction

  // Stage 9: finish normalising. The hidden bit goes into the second word, where
  // it adds the one that the exponent lacks; so do the special values.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[9].is_float) begin
      automatic logic whole = ctl_i[9].f2u || ctl_i[9].pack;
      automatic logic real_result = ctl_i[9].is_float && !whole;
      automatic logic [27:0] x = sum9_q;
      automatic logic cancelled = x[27:20] == '0;
      automatic logic [2:0] shift;
      automatic logic [8:0] exponent;
      automatic logic sign, nan, infinite, zero, one, special;

      shift[2] = !whole && x[27:24] == '0;
      if (shift[2]) x = x << 4;
      shift[1] = !whole && x[27:26] == '0;
      if (shift[1]) x = x << 2;
      shift[0] = !x[27];
      if (shift[0]) x = x << 1;
      exponent = 9'(head9_q.exponent) - 9'({shift9_q, shift});

      nan      = real_result && head9_q.nan;
      infinite = real_result && (head9_q.infinite || (head9_q.exponent == 8'd254 && sum9_q[27] && shift9_q == '0));
      zero     = real_result && !nan && !infinite && (cancelled || exponent[8]);
      sign     = real_result && !nan && head9_q.sign && (infinite || !(cancelled && head9_q.subtract));
      one      = 1'b0;
      if (ctl_i[9].sat) begin
        zero = zero || nan || head9_q.sign;
        one  = !zero && (infinite || exponent[7] || &exponent[6:1]);
        {sign, nan, infinite} = '0;
      end
      special = nan || infinite || zero || one;

      first10_q  <= special ? '0 : side9_i | {1'b0, real_result ? exponent[7:0] : 8'b0, x[26:4]};
      second10_q <= logic9_i | {sign, nan || infinite, {6{nan || infinite || one}},
                                special ? !zero : x[27], nan, 22'b0};
      round10_q  <= !special && x[3] && (x[4] || x[2:0] != '0);
    end else if (ctl_i[9].valid) begin
      first10_q  <= side9_i;
      second10_q <= logic9_i;
      round10_q  <= 1'b0;
    end
  end

  // Ones from the top down: coarse[i] says that they enter the i'th group of four
  // bits, and `fine` how far they go into the last. That is one LUT for a bit of
  // the mask and the bit that it clears.
  function automatic logic [25:0] thermometer(logic [7:0] coarse, logic [2:0] fine);
    logic [27:0] mask;

    for (int i = 0; i < 7; i++) begin
      mask[27-4*i-:4] = {4{coarse[i+1]}} | ({4{coarse[i]}} & {1'b1, fine[0], fine[1], fine[2]});
    end
    return 26'(mask >> 2);
  endfunction

  // Stage 8: drop what a conversion does not want, and start normalising.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[8].is_float) begin
      automatic logic whole = ctl_i[8].f2u || ctl_i[8].pack;
      automatic logic [27:0] x = sum8_q;
      automatic logic [4:3] shift;

      if (!SkipIdle || ctl_i[8].fract) begin
        x &= ~{{2{drop_units8_q}}, thermometer(coarse8_q, fine8_q)};
      end
      if (ctl_i[8].floor || ctl_i[8].f2u) x[2:0] = '0;

      shift[4] = !whole && x[27:12] == '0;
      if (shift[4]) x = x << 16;
      shift[3] = !whole && x[27:20] == '0;
      if (shift[3]) x = x << 8;

      sum9_q   <= x;
      shift9_q <= shift;
      head9_q  <= head8_q;
    end
  end

  // Stage 7: align and add.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[7].is_float) begin
      automatic logic [27:0] larger = {1'b0, larger7_q, {3{ctl_i[7].floor && head7_q.sign}}};
      automatic logic [27:0] smaller = {1'b0, align(smaller7_q, distance7_q)} ^ {28{head7_q.subtract}};

      sum8_q  <= ctl_i[7].is_float ? larger + smaller + 28'(head7_q.subtract) : '0;
      head8_q <= head7_q;
    end

    // At 2.0 the whole part takes one bit of the fraction, and one more at each doubling.
    if (!SkipIdle || ctl_i[7].fract) begin
      automatic logic two_or_more = ctl_i[7].fract && head7_q.exponent[7];
      automatic logic [7:0] coarse = head7_q.exponent[6:5] != '0 ? '1 : ~(8'hfe << head7_q.exponent[4:2]);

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
      head7_q <= '{
          nan: p.nan || c.nan || (p.infinite && (ctl_i[6].fract || (c.infinite && opposed))),
          infinite: p.infinite || c.infinite,
          sign: ctl_i[6].mad ? (!p.infinite && swap ? c.sign : p.sign) : ctl_i[6].floor && p.sign,
          subtract: opposed || from_zero,
          exponent: swap ? c.exponent : p.exponent
      };
    end
  end
endmodule
