// SPDX-License-Identifier: MIT
//
// Turns beats from memory into words for the buffers, one a clock and two
// clocks later. 565 expands by repeating its top bits. At all other times the
// words are zero, which is what a store or a wipe leaves behind.

module tsr_tile_unpack
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic        valid_i,
    input logic [63:0] data_i,
    input logic        map_i,
    input logic        image_i,
    input logic        is_565_i,
    input logic        odd_i,     // the row of pixels, or of tiles for a map

    output logic [31:0] map_o,        // one clock later
    output pair_t       data_o[2][2]  // by image, then bank
);
  function automatic logic [31:0] expand(logic [15:0] v);
    return {8'hff, tsr_pkg::expand_565(v)};
  endfunction

  logic [1:0] valid_q;  // by image
  logic is_565_q;
  logic [1:0][31:0] beat_q;

  assign map_o = beat_q[0];

  always_ff @(posedge clk_i) begin
    valid_q <= 2'(valid_i && !map_i && !rst_i) << image_i;
    if (valid_i) begin
      is_565_q <= is_565_i;
      beat_q   <= odd_i && (map_i || is_565_i) ? {data_i[31:0], data_i[63:32]} : data_i;
    end

    for (int bank = 0; bank < 2; bank++) begin
      if (!valid_q[Colour]) data_o[Colour][bank] <= '0;
      else if (is_565_q) data_o[Colour][bank] <= {expand(beat_q[bank][31:16]), expand(beat_q[bank][15:0])};
      else data_o[Colour][bank] <= beat_q;

      data_o[Zs][bank] <= valid_q[Zs] ? beat_q : '0;
    end
  end
endmodule
