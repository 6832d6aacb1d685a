// SPDX-License-Identifier: MIT
//
// Turns a record's z, dzdx and dzdy into a fixed-point plane, one a clock, on
// tsr_raster_setup's schedule. Only the conversion rounds, by less than 2^-36; so
// 2048 pixels from the vertex, each slope has cost at most half a unit of depth.
//
// A multiplier does the fine part of each shift, and applies the sign with it.

module tsr_raster_plane
  import tsr_spec_pkg::*;
  import tsr_raster_pkg::*;
(
    input logic clk_i,

    input logic [10:4]        step_i,
    input logic [31:0]        float_i,   // steps 4 to 6
    input logic signed [16:0] from_x_i,  // step 7: from the vertex to where the plane is wanted
    input logic signed [16:0] from_y_i,

    output plane_t plane_o  // from step 11 to step 15
);
  typedef logic signed [$bits(depth_t)+SubpixelBits-1:0] wide_t;

  logic [7:0] exponent;
  logic [22:0] fraction_q;
  logic signed [16:0] scale_q, distance_q, from_y_q;
  logic signed [39:0] scaled_q;
  logic [3:0] coarse_q[2];  // by stage
  wide_t fixed_q, term_q, sum_q;
  depth_t right_q, down_q;

  // A depth far out of range must not wrap back into it.
  assign exponent = step_i[4] && float_i[30] ? 8'd128 : float_i[30:23];
  assign plane_o  = '{at: depth_t'(sum_q >> SubpixelBits), right: right_q, down: down_q};

  always_ff @(posedge clk_i) begin
    if (step_i[6:4] != '0) begin
      fraction_q  <= float_i[22:0];
      scale_q     <= (float_i[31] ? -17'sd1 : 17'sd1) << exponent[3:0];
      coarse_q[0] <= exponent[7:4];
    end

    if (step_i[7:5] != '0) begin
      scaled_q    <= 40'($signed({2'b01, fraction_q}) * scale_q);
      coarse_q[1] <= coarse_q[0];
    end

    // The value is its mantissa times 2^(exponent - 150), and is wanted times 2^36.
    if (step_i[8:6] != '0) begin
      unique case (coarse_q[1])
        4'd5: fixed_q <= wide_t'(scaled_q) >>> 34;
        4'd6: fixed_q <= wide_t'(scaled_q) >>> 18;
        4'd7: fixed_q <= wide_t'(scaled_q) >>> 2;
        4'd8: fixed_q <= wide_t'(scaled_q) << 14;
        default: fixed_q <= '0;
      endcase
      distance_q <= step_i[6] ? 17'(2 ** SubpixelBits) : step_i[7] ? from_x_i : from_y_q;
      from_y_q   <= from_y_i;
    end

    if (step_i[9:7] != '0) begin
      term_q  <= fixed_q * distance_q;
      right_q <= down_q;
      down_q  <= depth_t'(fixed_q);
    end

    // The sum starts with what scales z by 2^24 - 1, not 2^24, and a half to round.
    if (step_i[7]) begin
      sum_q <= wide_t'($signed(16'(2 ** (DepthGuard - 1)) - fixed_q[24+:16])) << SubpixelBits;
    end
    if (step_i[10:8] != '0) sum_q <= sum_q + term_q;
  end
endmodule
