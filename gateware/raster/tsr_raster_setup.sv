// SPDX-License-Identifier: MIT
//
// Triangle set-up. The fan's words flow past one bounding unit for each axis, one
// edge unit and one depth unit, on a fixed schedule: step_q[n] is high n clocks
// after a triangle's first vertex is on word_i.
//
//   step     0   1   2   3   4   5    6    7   8   9   10  11  12
//   word_i   v0  v1  v2  v0  z   dzdx dzdy
//   bounds   v0  v1  v2  scissor, tile
//   edges                             01   12  20  ..........
//   plane                    z   dzdx dzdy ............
//
// It takes a triangle every 8 clocks, and has it ready 14 after its head. One that
// cannot touch the tile's scissored pixels goes no further. When a result finds
// the last one not yet taken, run_o falls and everything stands still.

module tsr_raster_setup
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_raster_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    output logic        run_o,
    input  logic        head_valid_i,
    input  head_t       head_i,
    input  logic [31:0] word_i,
    input  logic        flush_i,       // send TokFlush if idle, once for each run of records

    output ctx_t    window_ctx_o,
    input  window_t window_i,

    output logic      triangle_valid_o,
    input  logic      triangle_ready_i,
    output triangle_t triangle_o
);
  logic [12:0] step_q, step;
  vertex_t vertex, past_q[1:6];
  head_t early_q, late_q;  // steps 0 to 7, and 7 to 14
  box_t box_q;
  logic [10:0] x0, y0, x1, y1;
  logic signed [16:0] from_x, from_y;
  edge_t [2:0] edges;
  plane_t plane;
  logic no_columns, no_rows, empty_q, bottom_edge_q, missed, flushed_q, unused;

  assign run_o        = !(step_q[12] && triangle_valid_o);
  assign step         = run_o ? step_q : '0;
  assign vertex       = word_i;
  assign window_ctx_o = early_q.ctx;
  assign unused       = ^{x1[10:6], y1[10:5]};

  tsr_raster_bounds #(
      .TileBits($clog2(TileWidth))
  ) u_columns (
      .clk_i,
      .step_i      (step[5:0]),
      .coordinate_i(vertex.x),
      .min_i       (window_i.x0),
      .max_i       (window_i.x1),
      .tile_i      (early_q.tile.x),
      .first_o     (x0),
      .last_o      (x1),
      .empty_o     (no_columns)
  );

  tsr_raster_bounds #(
      .TileBits($clog2(TileHeight))
  ) u_rows (
      .clk_i,
      .step_i      (step[5:0]),
      .coordinate_i(vertex.y),
      .min_i       (window_i.y0),
      .max_i       (window_i.y1),
      .tile_i      (early_q.tile.y),
      .first_o     (y0),
      .last_o      (y1),
      .empty_o     (no_rows)
  );

  tsr_raster_edges u_edges (
      .clk_i,
      .step_i       (step[11:6]),
      .from_i       (past_q[6]),
      .to_i         (past_q[5]),
      .quad_x_i     (x0[10:1]),
      .quad_y_i     (y0[10:1]),
      .box_i        (box_q),
      .negative_i   (late_q.negative),
      .bottom_edge_i(bottom_edge_q),
      .from_x_o     (from_x),
      .from_y_o     (from_y),
      .edges_o      (edges),
      .missed_o     (missed)
  );

  tsr_raster_plane u_plane (
      .clk_i,
      .step_i  (step[10:4]),
      .float_i (word_i),
      .from_x_i(from_x),
      .from_y_i(from_y),
      .plane_o (plane)
  );

  always_ff @(posedge clk_i) begin
    if (run_o) step_q <= {step_q[11:0], head_valid_i};
    if (run_o && head_valid_i) early_q <= head_i;

    if (step[7:0] != '0) begin
      past_q[1] <= vertex;
      for (int i = 2; i <= 6; i++) past_q[i] <= past_q[i-1];
    end

    if (step[6]) begin
      late_q        <= early_q;
      box_q         <= early_q.kind == TokQuad ? box_t'{x0[5:0], y0[4:0], x1[5:0], y1[4:0]} : '0;
      empty_q       <= no_columns || no_rows;
      bottom_edge_q <= window_i.bottom_edge;
    end

    if (triangle_ready_i) triangle_valid_o <= 1'b0;

    if (step[12]) begin
      triangle_valid_o <= late_q.kind != TokQuad || !(empty_q || missed);
      triangle_o       <= '{head: late_q, box: box_q, edges: edges, plane: plane};
      flushed_q        <= late_q.kind != TokQuad;
    end

    if (flush_i && !flushed_q && step_q == '0 && !triangle_valid_o) begin
      triangle_valid_o     <= 1'b1;
      triangle_o.head.kind <= TokFlush;
      triangle_o.head.coef <= head_i.coef;
      triangle_o.box       <= '0;
      flushed_q            <= 1'b1;
    end

    if (rst_i) begin
      step_q           <= '0;
      triangle_valid_o <= 1'b0;
      flushed_q        <= 1'b1;
    end
  end

  a_heads_eight_apart :
  assert property (@(posedge clk_i) disable iff (rst_i) head_valid_i |-> step_q[6:0] == '0);
endmodule
