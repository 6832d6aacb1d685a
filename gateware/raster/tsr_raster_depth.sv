// SPDX-License-Identifier: MIT
//
// Follows the walk across the depth plane, and makes a token of each visit that
// emits, with its four pixels' depths clamped.
//
// It takes a visit a clock and has a latency of 3. A stage waits only if all after
// it are full, so the walk crosses empty quads while the tile unit is busy.

module tsr_raster_depth
  import tsr_pkg::*;
  import tsr_raster_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic   visit_valid_i,
    output logic   visit_ready_o,
    input  visit_t visit_i,
    input  plane_t plane_i,

    output logic   token_valid_o,
    input  logic   token_ready_i,
    output token_t token_o
);
  typedef logic [27:0] whole_t;  // a depth without its guard bits

  visit_t corner_visit_q, pixels_visit_q;
  depth_t corner_q, right_q, down_q;
  whole_t pixels_q[4];
  logic corner_valid_q, pixels_valid_q, token_free, pixels_free, unused;

  function automatic depth_t moved(depth_t from, step_e move, depth_t right, depth_t down);
    logic back = move == StepLeft;
    depth_t change = (move == StepDown ? down : right) ^ {$bits(depth_t) {back}};

    // A step is two pixels, which leaves the low bit to carry in the negation's one.
    return ((from | 1) + depth_t'({change, back})) & ~depth_t'(1) | depth_t'(from[0]);
  endfunction

  function automatic whole_t whole(depth_t depth);
    return whole_t'(depth >> DepthGuard);
  endfunction

  function automatic logic [23:0] clamp(whole_t depth);
    if (depth[27]) return '0;
    return depth[26:24] != '0 ? '1 : depth[23:0];
  endfunction

  assign token_free    = !token_valid_o || token_ready_i;
  assign pixels_free   = !pixels_valid_q || token_free;
  assign visit_ready_o = !corner_valid_q || pixels_free;
  assign unused        = ^{pixels_visit_q.move, pixels_visit_q.emit, pixels_visit_q.head.negative};

  always_ff @(posedge clk_i) begin
    if (visit_ready_o) corner_valid_q <= visit_valid_i && visit_i.emit;
    if (visit_ready_o && visit_valid_i) begin
      corner_visit_q <= visit_i;
      right_q        <= plane_i.right;
      down_q         <= plane_i.down;
      if (visit_i.move == StepStart) corner_q <= plane_i.at;
      else corner_q <= moved(corner_q, visit_i.move, plane_i.right, plane_i.down);
    end

    if (pixels_free) pixels_valid_q <= corner_valid_q;
    if (pixels_free && corner_valid_q) begin
      pixels_visit_q <= corner_visit_q;
      pixels_q[0]    <= whole(corner_q);
      pixels_q[1]    <= whole(corner_q + right_q);
      pixels_q[2]    <= whole(corner_q + down_q);
      pixels_q[3]    <= whole(corner_q + right_q + down_q);
    end

    if (token_free) token_valid_o <= pixels_valid_q;
    if (token_free && pixels_valid_q) begin
      token_o <= '{
          kind: pixels_visit_q.head.kind,
          coef: pixels_visit_q.head.coef,
          x: {pixels_visit_q.head.tile.x, pixels_visit_q.x},
          y: {pixels_visit_q.head.tile.y, pixels_visit_q.y},
          ctx: pixels_visit_q.head.ctx,
          back: pixels_visit_q.head.back,
          mask: pixels_visit_q.mask,
          z: {clamp(pixels_q[3]), clamp(pixels_q[2]), clamp(pixels_q[1]), clamp(pixels_q[0])}
      };
    end

    if (rst_i) {corner_valid_q, pixels_valid_q, token_valid_o} <= '0;
  end
endmodule
