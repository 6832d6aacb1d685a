// SPDX-License-Identifier: MIT
//
// Walks a triangle's box a quad a clock, snaking down it without crossing the
// empty part. An edge that both pixels on one side of a quad are outside, and that
// only gets worse that way, closes the row on that side; so does the box.
//
// On entering a row it carries on the way it was going until a side is closed,
// which is seldom far. It then scans away from that side, emitting what is
// covered, until the other is closed too, and steps down.
//
// The next triangle starts on the clock after the last visit. Only visit_ready_i
// stalls it.

module tsr_raster_walk
  import tsr_pkg::*;
  import tsr_raster_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic      triangle_valid_i,
    output logic      triangle_ready_o,
    input  triangle_t triangle_i,

    output logic   visit_valid_o,
    input  logic   visit_ready_i,
    output visit_t visit_o,
    output plane_t plane_o
);
  head_t head_q;
  box_t box_q;
  edge_value_t at_q[3];
  logic signed [16:0] right_q[3], up_q[3];
  logic signed [17:0] diagonal_q[3];
  logic [4:0] x_q;
  logic [3:0] y_q;
  step_e move_q;
  logic entering_q, rightwards_q, last_row_q;

  logic [3:0] outside[3], mask;
  logic [2:0] closes_left, closes_right;
  logic at_left, at_right, open_left, open_right, seeking, go_left, go_right;

  function automatic logic sign_after(edge_value_t at, edge_value_t change);
    return 1'((at + change) >> ($bits(edge_value_t) - 1));
  endfunction

  for (genvar i = 0; i < 3; i++) begin : g_edge
    logic gains_right;

    assign gains_right = right_q[i][16] == head_q.negative;
    assign outside[i] = {4{head_q.negative}} ^ {
      sign_after(at_q[i], 25'(diagonal_q[i])),
      1'((at_q[i] - 25'(up_q[i])) >> 24),
      sign_after(at_q[i], 25'(right_q[i])),
      at_q[i][24]
    };
    assign closes_left[i] = gains_right && outside[i][0] && outside[i][2];
    assign closes_right[i] = !gains_right && outside[i][1] && outside[i][3];
  end

  assign at_left    = x_q == box_q.x0[5:1];
  assign at_right   = x_q == box_q.x1[5:1];
  assign open_left  = !at_left && closes_left == '0;
  assign open_right = !at_right && closes_right == '0;
  assign seeking    = entering_q && open_left && open_right;
  assign go_left    = open_left && (!rightwards_q || (entering_q && !open_right));
  assign go_right   = open_right && (rightwards_q || (entering_q && !open_left));

  always_comb begin
    mask = ~(outside[0] | outside[1] | outside[2]);
    if (at_left && box_q.x0[0]) mask &= 4'b1010;
    if (at_right && !box_q.x1[0]) mask &= 4'b0101;
    if (y_q == box_q.y0[4:1] && box_q.y0[0]) mask &= 4'b1100;
    if (last_row_q && !box_q.y1[0]) mask &= 4'b0011;
  end

  assign triangle_ready_o = !visit_valid_o || (visit_ready_i && last_row_q && !go_left && !go_right);
  assign visit_o = '{
          move: move_q,
          emit: head_q.kind != TokQuad || (mask != '0 && !seeking),
          head: head_q,
          x: x_q,
          y: y_q,
          mask: mask
      };

  // The edges' signs decide the move late in the clock, so every move's result is
  // worked out first, and the decision only chooses among them.
  always_ff @(posedge clk_i) begin
    if (visit_valid_o ? visit_ready_i : triangle_valid_i) begin
      if (visit_valid_o && (go_left || go_right)) begin
        for (int i = 0; i < 3; i++) begin
          at_q[i][24:1] <= go_left ? at_q[i][24:1] - 24'(right_q[i]) : at_q[i][24:1] + 24'(right_q[i]);
        end
        x_q          <= go_left ? x_q - 1'b1 : x_q + 1'b1;
        move_q       <= go_left ? StepLeft : StepRight;
        rightwards_q <= go_right;
        entering_q   <= seeking;
      end else if (visit_valid_o && !last_row_q) begin
        for (int i = 0; i < 3; i++) at_q[i][24:1] <= at_q[i][24:1] - 24'(up_q[i]);
        y_q        <= y_q + 1'b1;
        last_row_q <= y_q + 1'b1 == box_q.y1[4:1];
        move_q     <= StepDown;
        entering_q <= 1'b1;
      end else begin
        for (int i = 0; i < 3; i++) begin
          {at_q[i], right_q[i], up_q[i], diagonal_q[i]} <= triangle_i.edges[i];
        end
        visit_valid_o <= triangle_valid_i;
        head_q        <= triangle_i.head;
        box_q         <= triangle_i.box;
        plane_o       <= triangle_i.plane;
        x_q           <= triangle_i.box.x0[5:1];
        y_q           <= triangle_i.box.y0[4:1];
        last_row_q    <= triangle_i.box.y0[4:1] == triangle_i.box.y1[4:1];
        move_q        <= StepStart;
        entering_q    <= 1'b1;
        rightwards_q  <= 1'b1;
      end
    end

    if (rst_i) visit_valid_o <= 1'b0;
  end

  a_stays_in_the_box :
  assert property (@(posedge clk_i) disable iff (rst_i) visit_valid_o |->
                   x_q inside {[box_q.x0[5:1] : box_q.x1[5:1]]} &&
                   y_q inside {[box_q.y0[4:1] : box_q.y1[4:1]]});
endmodule
