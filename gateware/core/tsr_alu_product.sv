// SPDX-License-Identifier: MIT
//
// A lane's multiplier, stages 3 to 5. Four 18-bit multipliers make either half
// of a 32-bit integer product, or a float product rounded to nearest even. A
// product that is denormal before rounding is zero.

module tsr_alu_product
  import tsr_core_pkg::*;
#(
    parameter bit SkipIdle = SkipIdleStages
) (
    input logic clk_i,

    input alu_ctl_t ctl_i[StageRead:StageWrite],

    input logic [31:23] a_top3_i,
    input logic [31:23] b_top3_i,
    input logic [31:0]  a3_i,
    input logic [31:0]  b3_i,

    // Each is zero unless it was asked for.
    output logic [31:0] low5_o,
    output logic [31:0] high5_o,

    output term_t product6_o,
    output logic  full_byte6_o  // `pack` saturates upwards
);
  typedef struct packed {
    logic nan;
    logic infinite;
    logic zero;
    logic sign;
    logic full_byte;
  } flags_t;

  logic [63:0] outer4_q;
  logic [32:0] middle4_q;
  logic [8:0] exponent4_q;  // of a product below 2, plus 128
  flags_t flags4_q, flags5_q;
  logic [8:0] exponent5_q;
  logic [22:0] fraction5_q;
  logic carry5_q, round5_q;
  logic [31:0] magnitude6_q;
  flags_t flags6_q;

  assign full_byte6_o = flags6_q.full_byte;
  assign product6_o = '{
          nan: flags6_q.nan,
          infinite: flags6_q.infinite || magnitude6_q[31] || &magnitude6_q[30:23],
          sign: flags6_q.sign,
          hidden: !flags6_q.zero,
          exponent: magnitude6_q[30:23],
          fraction: magnitude6_q[22:0]
      };

  // Stage 5: round. The same adder steps the exponent of a product of 2 or more.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[5].is_float) begin
      automatic logic tiny = exponent5_q[8:7] == '0 || (exponent5_q == 9'd128 && !carry5_q);
      automatic logic zero = flags5_q.zero || tiny;
      automatic logic [1:0] unbiased = {&exponent5_q[8:7], !exponent5_q[7]};

      magnitude6_q <= zero ? '0 :
          {unbiased, exponent5_q[6:0], fraction5_q} + {8'b0, carry5_q, 22'b0, round5_q};
      flags6_q <= flags5_q;
      flags6_q.zero <= zero;
    end
  end

  // Stage 4: add the partial products.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[4].valid) begin
      automatic logic [45:0] upper = outer4_q[63:18] + 46'(middle4_q);
      automatic logic [63:0] product = {upper, outer4_q[17:0]};

      low5_o  <= ctl_i[4].product_low ? product[31:0] : '0;
      high5_o <= ctl_i[4].product_high ? product[63:32] : '0;

      if (!SkipIdle || ctl_i[4].is_float) begin
        automatic logic [23:0] top = product[47] ? product[46:23] : product[45:22];
        automatic logic sticky = product[21:0] != '0 || (product[47] && product[22]);

        fraction5_q <= top[23:1];
        round5_q    <= top[0] && (top[1] || sticky);
        carry5_q    <= product[47];
        exponent5_q <= exponent4_q;
        flags5_q    <= flags4_q;
      end
    end
  end

  // Stage 3: multiply, and sort out the special values.
  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[3].valid) begin
      automatic logic [31:0] a = {a_top3_i, a3_i[22:0]};
      automatic logic [31:0] b = {b_top3_i, b3_i[22:0]};
      automatic logic [35:0] low = a[17:0] * b[17:0];
      automatic logic [31:0] cross_a = a[31:18] * b[17:0];
      automatic logic [31:0] cross_b = a[17:0] * b[31:18];
      automatic logic [27:0] high = a[31:18] * b[31:18];

      outer4_q  <= {high, low};
      middle4_q <= cross_a + cross_b;
    end

    if (!SkipIdle || ctl_i[3].is_float) begin
      automatic logic zero = a3_i[30:23] == '0 || b3_i[30:23] == '0;
      automatic logic infinite = &a3_i[30:23] || &b3_i[30:23];
      automatic logic nan = (&a3_i[30:23] && (zero || a3_i[22:0] != '0)) ||
          (&b3_i[30:23] && (zero || b3_i[22:0] != '0));
      automatic logic one_or_more = a3_i[30] || &a3_i[29:23];

      exponent4_q <= 9'(a3_i[30:23]) + 9'(b3_i[30:23]) + 9'd1;
      flags4_q <= '{
          nan: nan,
          infinite: infinite,
          zero: zero || (ctl_i[3].pack && (a3_i[31] || one_or_more)),
          sign: a3_i[31] ^ b3_i[31],
          full_byte: one_or_more && !a3_i[31] && !nan
      };
    end
  end
endmodule
