// SPDX-License-Identifier: MIT
//
// The beam. It rests at, and starts from, the start of vertical blanking.
//
// y_o moves on as a line's last pixel passes, so during horizontal blanking it is
// the line to come. Vertical sync changes with the leading edge of horizontal.

module tsr_display_timing
  import tsr_display_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input display_axis_t h_i,
    input display_axis_t v_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output display_coord_t x_o,
    output display_coord_t y_o,
    output display_beam_t  beam_o,
    output logic           line_visible_o,
    output logic           line_end_o,      // x_o is the last visible column
    output logic           frame_o          // from the end of vertical sync to the start of blanking
);
  logic column_visible_q, hsync_q, vsync_q, line_vsync_q, line_frame_q;

  assign line_end_o = x_o == h_i.last_visible;
  assign beam_o     = '{de: column_visible_q && line_visible_o, hsync: hsync_q, vsync: vsync_q};

  always_ff @(posedge clk_i) begin
    x_o <= x_o + 1'b1;

    if (line_end_o || rst_i) y_o <= (rst_i ? v_i.last_visible : y_o) + 1'b1;
    if (line_end_o && !rst_i) begin
      column_visible_q <= 1'b0;
      if (y_o == v_i.last_visible) {line_visible_o, line_frame_q} <= 2'b00;
      if (y_o == v_i.sync_before) line_vsync_q <= 1'b1;
      if (y_o == v_i.sync_last) {line_vsync_q, line_frame_q} <= 2'b01;
      if (y_o == v_i.last) {y_o, line_visible_o} <= {11'd0, 1'b1};
    end

    if (x_o == h_i.sync_before) {hsync_q, vsync_q} <= {1'b1, line_vsync_q};
    if (x_o == h_i.sync_last) hsync_q <= 1'b0;
    if (x_o == h_i.last) {x_o, column_visible_q, frame_o} <= {11'd0, 1'b1, line_frame_q};

    if (rst_i) {x_o, line_visible_o, hsync_q, vsync_q, line_vsync_q, line_frame_q, frame_o} <= '0;
  end
endmodule
