// SPDX-License-Identifier: MIT
//
// Takes the queue's beats apart into the two planes' pixels, one of each a clock,
// two clocks behind the beam. The cursor's row comes first in the queue, and goes
// into a RAM during the horizontal blanking before its line.
//
// Nothing can stall the beam. Once a beat is late, the rest of the frame is black.

module tsr_display_unpack
  import tsr_display_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input display_planes_t planes_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input display_coord_t  x_i,
    input display_coord_t  y_i,
    input display_beam_t   beam_i,
    input logic            line_visible_i,
    input logic            line_end_i,

    input  logic        beat_valid_i,
    output logic        beat_ready_o,
    input  logic [63:0] beat_i,

    output display_beam_t beam_o,
    output logic [23:0]   primary_o,
    output logic [31:0]   cursor_o,
    output logic          starved_o   // until the next vertical sync
);
  /* verilator lint_off UNUSEDSIGNAL */
  display_overlap_t row;
  /* verilator lint_on UNUSEDSIGNAL */
  display_overlap_t column;
  display_beam_t beam_q;
  logic [2:1] place_q, next_place;  // of the next pixel in its beat
  logic [6:0] load_q, store_q;
  logic [31:0] word_q, cursor;
  logic [15:0] half;
  logic line_start_q, row_hit_q, loading_q, storing_q, upper_q, primary_q, cursor_q;
  logic has_primary_q, show_primary;

  assign row          = display_overlap(y_i, planes_i.cursor_y);
  assign column       = display_overlap(x_i, planes_i.cursor_x);
  assign show_primary = beam_i.de && has_primary_q && display_covers(planes_i.columns, x_i);
  assign next_place   = place_q + (planes_i.rgb565 ? 2'd1 : 2'd2);
  assign beat_ready_o = loading_q ? load_q[0] : show_primary && (next_place == '0 || x_i == planes_i.columns.last);
  assign half         = upper_q ? word_q[31:16] : word_q[15:0];

  always_ff @(posedge clk_i) begin
    line_start_q  <= line_end_i;
    has_primary_q <= planes_i.primary && display_covers(planes_i.rows, y_i);
    if (line_start_q) {row_hit_q, loading_q} <= {2{line_visible_i && planes_i.cursor && row.hit}};
    else if (load_q == '1) loading_q <= 1'b0;

    load_q  <= loading_q ? load_q + 1'b1 : '0;
    place_q <= show_primary ? next_place : {planes_i.address[2], planes_i.address[1] && planes_i.rgb565};

    if ((loading_q || show_primary) && !beat_valid_i) starved_o <= 1'b1;
    if (beam_i.vsync || rst_i) starved_o <= 1'b0;
    if (rst_i) loading_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    beam_q    <= beam_i;
    word_q    <= (loading_q ? load_q[0] : place_q[2]) ? beat_i[63:32] : beat_i[31:0];
    upper_q   <= place_q[1];
    primary_q <= show_primary;
    cursor_q  <= beam_i.de && row_hit_q && column.hit;
    storing_q <= loading_q;
    store_q   <= load_q;

    beam_o   <= beam_q;
    cursor_o <= cursor_q && !starved_o ? cursor : '0;
    if (!primary_q || starved_o) primary_o <= '0;
    else if (!planes_i.rgb565) primary_o <= word_q[23:0];
    else primary_o <= tsr_pkg::expand_565(half);
  end

  tsr_ram #(.Width(32), .Depth(128)) u_cursor (
      .clk_i,
      .we_i   (storing_q),
      .waddr_i(store_q),
      .wdata_i(word_q),
      .re_i   (beam_i.de),
      .raddr_i(column.index),
      .rdata_o(cursor)
  );
endmodule
