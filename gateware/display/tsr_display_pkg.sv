// SPDX-License-Identifier: MIT
//
// What passes between the blocks of the display engine.

package tsr_display_pkg;
  typedef logic [10:0] display_coord_t;

  typedef struct packed {
    display_coord_t last_visible;
    display_coord_t sync_before;
    display_coord_t sync_last;
    display_coord_t last;
    logic           negative;
  } display_axis_t;

  // The part of one axis that the primary plane covers.
  typedef struct packed {
    display_coord_t first;
    display_coord_t last;
  } display_span_t;

  function automatic logic display_covers(display_span_t span, display_coord_t at);
    return at >= span.first && at <= span.last;
  endfunction

  // The double-buffered registers.
  typedef struct packed {
    logic           primary;
    logic           rgb565;
    logic           cursor;
    logic [31:1]    address;
    logic [15:3]    stride;
    display_span_t  columns;
    display_span_t  rows;
    logic [31:14]   cursor_address;
    display_coord_t cursor_x;
    display_coord_t cursor_y;
  } display_planes_t;

  // The syncs are high during their pulses.
  typedef struct packed {
    logic de;
    logic hsync;
    logic vsync;
  } display_beam_t;

  // Where a screen coordinate falls in the cursor, along one axis.
  typedef struct packed {
    logic       hit;
    logic [6:0] index;
  } display_overlap_t;

  function automatic display_overlap_t display_overlap(display_coord_t at, display_coord_t cursor_end);
    logic [11:0] distance = {1'b0, at} - {1'b0, cursor_end};
    return '{hit: &distance[11:7], index: distance[6:0]};
  endfunction
endpackage
