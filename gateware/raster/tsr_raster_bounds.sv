// SPDX-License-Identifier: MIT
//
// One axis of a triangle's box: the pixels whose centres lie among its vertices,
// cut to the scissor and to the tile. It takes one of those five ranges a clock,
// on tsr_raster_setup's schedule. The result holds from step 6 to step 9.

module tsr_raster_bounds
  import tsr_spec_pkg::*;
#(
    parameter int TileBits = 6
) (
    input logic clk_i,

    input logic [5:0]           step_i,
    input logic [15:0]          coordinate_i,  // steps 0 to 2
    input logic [10:0]          min_i,         // step 3
    input logic [10:0]          max_i,
    input logic [10-TileBits:0] tile_i,        // step 4

    output logic [10:0] first_o,
    output logic [10:0] last_o,
    output logic        empty_o
);
  localparam int Half = 2 ** (SubpixelBits - 1);

  typedef logic signed [12:0] pixel_t;

  pixel_t next_first_q, next_last_q, first_q, last_q;
  logic cutting_q;

  function automatic pixel_t to_pixel(logic [15:0] coordinate, int rounding);
    return pixel_t'((17'(coordinate) + 17'(rounding - 2 * Half * GuardBand)) >> SubpixelBits);
  endfunction

  assign first_o = first_q[10:0];
  assign last_o  = last_q[10:0];
  assign empty_o = first_q > last_q;

  always_ff @(posedge clk_i) begin
    if (step_i != '0) begin
      cutting_q <= step_i[3] || step_i[4];
      if (step_i[3]) begin
        next_first_q <= pixel_t'(min_i);
        next_last_q  <= pixel_t'(max_i);
      end else if (step_i[4]) begin
        next_first_q <= pixel_t'({tile_i, {TileBits{1'b0}}});
        next_last_q  <= pixel_t'({tile_i, {TileBits{1'b1}}});
      end else begin
        next_first_q <= to_pixel(coordinate_i, Half - 1);
        next_last_q  <= to_pixel(coordinate_i, -Half);
      end
    end

    if (step_i[5:1] != '0) begin
      if (step_i[1] || (next_first_q < first_q) != cutting_q) first_q <= next_first_q;
      if (step_i[1] || (next_last_q > last_q) != cutting_q) last_q <= next_last_q;
    end
  end
endmodule
