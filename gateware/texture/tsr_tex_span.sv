// SPDX-License-Identifier: MIT
//
// Finds the texels that a pass covers along one axis, in two stages. Mirroring
// is done by now, and leaves the same edges as clamping. A second texel whose
// weight is zero is dropped, so a 1:1 copy fetches no more than it shows.

module tsr_tex_span
  import tsr_mem_pkg::*;
(
    input logic       clk_i,
    input logic [1:0] load_i,  // for each stage

    input logic [20:0] fraction_i,
    input logic [11:0] size_i,
    input logic        linear_i,
    input logic        repeats_i,

    output tex_span_t span_o
);
  typedef struct packed {
    logic        negative;
    logic [10:0] texel;
    logic [7:0]  weight;
  } position_t;

  position_t position_q;
  logic [10:0] last_q;
  logic linear_q, repeats_q;

  always_ff @(posedge clk_i) begin
    if (load_i[0]) begin
      // In 2^-13 of a texel. A linear filter moves back by half a texel, and on
      // by half a weight to round. The multiplier takes 18 bits of the fraction;
      // the other three meet only the top of the size.
      automatic logic [29:0] product = 30'(fraction_i[20:3]) * 30'(size_i);
      automatic logic [6:0] rest = linear_i ? 7'd16 : 7'd0;

      for (int i = 0; i < 3; i++) rest += (7'(size_i[11:8]) << i) & {7{fraction_i[i]}};
      position_q <= 20'((25'(product >> 5) + {{13{linear_i}}, 5'b0, rest}) >> 5);
      last_q     <= 11'(size_i - 1'b1);
      linear_q   <= linear_i;
      repeats_q  <= repeats_i;
    end

    if (load_i[1]) begin
      automatic logic seam = position_q.negative || position_q.texel == last_q;
      automatic logic blends = linear_q && position_q.weight != '0 && (repeats_q || !seam);

      span_o.first  <= !position_q.negative ? position_q.texel : repeats_q ? last_q : '0;
      span_o.steps  <= blends && !seam;
      span_o.wraps  <= blends && seam;
      span_o.weight <= blends ? position_q.weight : '0;
    end
  end
endmodule
