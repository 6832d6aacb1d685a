// SPDX-License-Identifier: MIT
//
// Sets up a triangle's edges, one a clock, on tsr_raster_setup's schedule. Each is
// evaluated exactly at the box's first quad, and again at the corner of the box
// that is furthest inside it: if that is outside, the triangle misses the box.
//
// The top-left rule is a bias of one on the edges that do not own the pixel
// centres on them. The four bits below a pixel's step can then never change the
// sign, and are dropped. A negative triangle's functions are not negated: its
// inside is where they are negative, and its bias is the other way round.

module tsr_raster_edges
  import tsr_spec_pkg::*;
  import tsr_raster_pkg::*;
(
    input logic clk_i,

    input logic [11:6] step_i,
    input vertex_t     from_i,         // steps 6 to 8
    input vertex_t     to_i,
    input logic [9:0]  quad_x_i,       // the box's first quad
    input logic [9:0]  quad_y_i,
    input box_t        box_i,          // from step 7
    input logic        negative_i,
    input logic        bottom_edge_i,

    // From from_i to that quad's first pixel, a clock later.
    output logic signed [16:0] from_x_o,
    output logic signed [16:0] from_y_o,

    output edge_t [2:0] edges_o,  // at step 12
    output logic        missed_o
);
  logic signed [16:0] right_q[3], up_q[3];  // by stage
  logic signed [33:0] across_q, upward_q;
  logic signed [23:0] far_across_q, far_upward_q;
  logic signed [30:0] at_q;
  edge_value_t far_q, at;
  logic [5:0] width;
  logic [4:0] height;
  logic bias_q, gains_right, gains_up, owns_centres, unused;

  function automatic logic signed [16:0] to_centre(logic [9:0] quad, logic [15:0] coordinate);
    return 17'({12'({quad, 1'b0}) + 12'(GuardBand), 4'h8}) - 17'(coordinate);
  endfunction

  // An overflow becomes a little over 2^23, which leaves room for the walk.
  function automatic edge_value_t saturate(logic signed [30:0] value);
    if (value[30:23] == {8{value[30]}}) return value[24:0];
    return {4'b0100 ^ {4{value[30]}}, value[20:0]};
  endfunction

  assign width = box_i.x1 - {box_i.x0[5:1], 1'b0};
  assign height = box_i.y1 - {box_i.y0[4:1], 1'b0};
  assign unused = box_i.x0[0] ^ box_i.y0[0];

  assign gains_right = right_q[0][16] == negative_i;
  assign gains_up = up_q[0][16] == negative_i;
  assign owns_centres = right_q[0] != 0 ? gains_right : up_q[0] != 0 && gains_up == bottom_edge_i;
  assign at = saturate(at_q);

  always_ff @(posedge clk_i) begin
    if (step_i[8:6] != '0) begin
      right_q[0] <= 17'(from_i.y) - 17'(to_i.y);
      up_q[0]    <= 17'(from_i.x) - 17'(to_i.x);
      from_x_o   <= to_centre(quad_x_i, from_i.x);
      from_y_o   <= to_centre(quad_y_i, from_i.y);
    end

    if (step_i[9:7] != '0) begin
      across_q     <= right_q[0] * from_x_o;
      upward_q     <= up_q[0] * from_y_o;
      far_across_q <= right_q[0] * $signed({1'b0, gains_right ? width : 6'd0});
      far_upward_q <= up_q[0] * $signed({1'b0, gains_up ? 5'd0 : height});
      bias_q       <= owns_centres == negative_i;
      right_q[1]   <= right_q[0];
      up_q[1]      <= up_q[0];
    end

    if (step_i[10:8] != '0) begin
      at_q       <= 31'(({across_q[33], across_q, 1'b0} - {upward_q[33], upward_q, bias_q}) >> 5);
      far_q      <= 25'(far_across_q) - 25'(far_upward_q);
      right_q[2] <= right_q[1];
      up_q[2]    <= up_q[1];
    end

    if (step_i[11:9] != '0) begin
      edges_o  <= {edges_o[1:0], at, right_q[2], up_q[2], 18'(right_q[2]) - 18'(up_q[2])};
      missed_o <= (missed_o && !step_i[9]) || 1'((at + far_q) >> 24) != negative_i;
    end
  end
endmodule
