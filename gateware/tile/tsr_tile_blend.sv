// SPDX-License-Identifier: MIT
//
// Blending: a pair of pixels a clock on 16 multipliers, with no stalls.
//
//   0  valid_i and ctx_i; the buffer and the state are read
//   2  src_i and dst_i; compare them and decode the state
//   3  mask_i; select the factors, and apply the logic operation
//   4  multiply      5  add      6  round      7  clamp and write
//
// Nothing divides by 255. A factor f / 255 is the binary fraction 0.ffff...,
// so repeating its bits gives a 17-bit weight, and inverting them negates it
// for the two subtractions. The sum is under 1/64 too low, so it rounds
// correctly unless it is that close above a tie, and is exact for factors 0
// and 1. Minimum and maximum use those two factors.

module tsr_tile_blend
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input state_write_t state_write_i,

    input logic       valid_i,
    input ctx_t       ctx_i,
    input pair_t      src_i,
    input pair_t      dst_i,
    input logic [1:0] mask_i,

    output logic [7:0] strb_o,
    output pair_t      pair_o
);
  // One term of the equation, for the colour bytes or for alpha. Its factor is
  // the OR of what is selected, so that each bit takes two LUTs.
  typedef struct packed {
    logic negate;
    logic use_src;
    logic use_dst;
  } select_t;

  // Each bit of the pair picks one of two.
  function automatic pair_t choose(pair_t pair, logic [1:0] choices);
    return pair & {64{choices[1]}} | ~pair & {64{choices[0]}};
  endfunction

  // Arrays are indexed by term (source, destination), pixel and byte, in that order.
  logic [6:1] valid_q;
  blend_state_t state;
  /* verilator lint_off UNUSEDSIGNAL */
  blend_state_t state_q;
  /* verilator lint_on UNUSEDSIGNAL */
  select_t select_q[2][2];
  logic use_alpha_q[2];        // the colour bytes take an alpha,
  logic [1:0] dst_alpha_q[2];  // and which, by pixel
  logic [31:0] constant_q[2];
  logic [3:0] invert_q[2][2], write_mask_q, flip_q;
  pair_t value3_q[2], value4_q[2];
  logic [31:0] factor_q[2][2];
  logic [3:0] negate_q[2];
  logic signed [16:0] product_q[2][2][4];
  logic [17:7] sum_q[2][4];
  logic [9:0] rounded_q[2][4];
  logic [6:4][7:0] strb_q;

  tsr_ram #(
      .Width($bits(blend_state_t)),
      .Depth(Contexts)
  ) u_state (
      .clk_i,
      .we_i   (state_write_i.valid && state_write_i.word == StateBlend),
      .waddr_i(state_write_i.ctx),
      .wdata_i(state_write_i.data),
      .re_i   (valid_i),
      .raddr_i(ctx_i),
      .rdata_o(state)
  );

  always_ff @(posedge clk_i) begin
    valid_q <= rst_i ? '0 : {valid_q[5:1], valid_i};
    if (valid_q[1]) state_q <= state;
  end

  always_ff @(posedge clk_i) begin
    if (valid_q[2]) begin
      logic [3:0] less[2];
      logic [1:0] saturated;  // 1 - destination alpha is the smaller

      for (int p = 0; p < 2; p++) begin
        for (int c = 0; c < 4; c++) less[p][c] = src_i[p][8*c+:8] < dst_i[p][8*c+:8];
        saturated[p] = src_i[p][31:24] > ~dst_i[p][31:24];
      end

      for (int t = 0; t < 2; t++) begin
        for (int c = 0; c < 4; c++) begin
          blend_equation_t equation;
          blend_factor_e factor;
          logic alpha, extreme, negate, saturate, invert;

          alpha    = c == 3;
          equation = alpha ? state_q.alpha : state_q.colour;
          extreme  = equation.func inside {BlendFuncMin, BlendFuncMax};
          negate   = equation.func == (t == 0 ? BlendFuncReverseSubtract : BlendFuncSubtract);
          factor   = extreme ? BlendFactorZero : t == 0 ? equation.src : equation.dst;
          invert   = (t == 0 ? equation.src_invert : equation.dst_invert) ^ negate;
          saturate = factor == BlendFactorAlphaSaturate;

          if (c >= 2) begin
            select_q[t][alpha] <= '{
                negate: negate,
                use_src: factor == BlendFactorSrc || alpha && factor == BlendFactorSrcAlpha,
                use_dst: factor == BlendFactorDst || alpha && factor == BlendFactorDstAlpha
            };
          end
          if (c == 0) begin
            use_alpha_q[t] <= saturate || factor inside {BlendFactorSrcAlpha, BlendFactorDstAlpha};
            dst_alpha_q[t] <= saturate ? saturated : {2{factor == BlendFactorDstAlpha}};
          end

          if (!(factor inside {BlendFactorConstant, BlendFactorConstantAlpha})) constant_q[t][8*c+:8] <= '0;
          else if (factor == BlendFactorConstant) constant_q[t][8*c+:8] <= state_q.constant[8*c+:8];
          else constant_q[t][8*c+:8] <= state_q.constant[31:24];

          for (int p = 0; p < 2; p++) begin
            invert_q[t][p][c] <= extreme ? less[p][c] ^ (equation.func == BlendFuncMax) ^ (t == 1)
                                         : invert ^ (saturate && (alpha || saturated[p]));
          end
        end
      end

      value3_q[0]  <= src_i;
      value3_q[1]  <= dst_i;
      write_mask_q <= state_q.write_mask;
      flip_q       <= state_q.logic_flip;
    end
  end

  always_ff @(posedge clk_i) begin
    if (valid_q[3]) begin
      for (int t = 0; t < 2; t++) begin
        select_t colour, alpha;

        colour = select_q[t][0];
        alpha  = select_q[t][1];
        for (int p = 0; p < 2; p++) begin
          logic [3:0] invert;
          logic [7:0] shared;

          invert = invert_q[t][p];
          shared = value3_q[dst_alpha_q[t][p]][p][31:24] & {8{use_alpha_q[t]}};
          factor_q[t][p] <= (value3_q[0][p] & {{8{alpha.use_src}}, {24{colour.use_src}}} |
                             value3_q[1][p] & {{8{alpha.use_dst}}, {24{colour.use_dst}}} |
                             {8'b0, {3{shared}}} | constant_q[t]) ^
                            {{8{invert[3]}}, {8{invert[2]}}, {8{invert[1]}}, {8{invert[0]}}};
        end
        negate_q[t] <= {alpha.negate, {3{colour.negate}}};
      end

      value4_q[0] <= value3_q[0] & ~choose(value3_q[1], flip_q[3:2]) | ~value3_q[0] & choose(value3_q[1], flip_q[1:0]);
      value4_q[1] <= value3_q[1];
    end

    if (valid_q[4]) begin
      for (int t = 0; t < 2; t++) begin
        for (int p = 0; p < 2; p++) begin
          for (int c = 0; c < 4; c++) begin
            logic [7:0] f;
            logic signed [17:0] weight;
            logic signed [8:0] value;

            f      = factor_q[t][p][8*c+:8];
            weight = {negate_q[t][c], f, f, f[7]};
            value  = {1'b0, value4_q[t][p][8*c+:8]};
            product_q[t][p][c] <= 17'(26'(weight) * 26'(value) >>> 9);
          end
        end
      end
    end

    if (valid_q[5]) begin
      for (int p = 0; p < 2; p++) begin
        for (int c = 0; c < 4; c++) begin
          sum_q[p][c] <= 11'(18'(product_q[0][p][c]) + 18'(product_q[1][p][c]) >> 7);
        end
      end
    end

    if (valid_q[6]) begin
      for (int p = 0; p < 2; p++) begin
        for (int c = 0; c < 4; c++) rounded_q[p][c] <= sum_q[p][c][17:8] + 10'(sum_q[p][c][7]);
      end
    end

    {strb_o, strb_q} <= {strb_q, {{4{mask_i[1]}}, {4{mask_i[0]}}} & {2{write_mask_q}}};
    if (!valid_q[3]) strb_q[4] <= '0;
    if (rst_i) {strb_o, strb_q} <= '0;
  end

  for (genvar p = 0; p < 2; p++) begin : g_pixel
    for (genvar c = 0; c < 4; c++) begin : g_byte
      assign pair_o[p][8*c+:8] = rounded_q[p][c][9] ? '0 : rounded_q[p][c][8] ? '1 : rounded_q[p][c][7:0];
    end
  end
endmodule
