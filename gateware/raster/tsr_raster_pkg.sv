// SPDX-License-Identifier: MIT
//
// What the rasteriser's stages hand each other. tools/model/raster.c has the
// same arithmetic without the pipeline.

package tsr_raster_pkg;
  import tsr_spec_pkg::*;
  import tsr_pkg::*;

  /* verilator lint_off UNUSEDPARAM */
  localparam logic [5:0] HeadUnits = 6'($bits(record_t) / 8 / RecordUnit);
  /* verilator lint_on UNUSEDPARAM */

  // A record, or one of the tiles' own tokens, whose turn in the ring it is.
  typedef struct packed {
    token_e     kind;
    logic [5:0] units;
  } job_t;

  // What all of a triangle's tokens have in common.
  typedef struct packed {
    token_e      kind;
    coef_pos_t   coef;
    tile_index_t tile;
    ctx_t        ctx;
    logic        back;
    logic        negative;
  } head_t;

  // A context's scissor, cut to the target.
  typedef struct packed {
    logic [10:0] x0;
    logic [10:0] y0;
    logic [10:0] x1;
    logic [10:0] y1;
    logic        bottom_edge;
  } window_t;

  // Pixels within a tile, inclusive.
  typedef struct packed {
    logic [5:0] x0;
    logic [4:0] y0;
    logic [5:0] x1;
    logic [4:0] y1;
  } box_t;

  // An edge function, scaled so that a pixel's step is a difference of vertex
  // coordinates. A pixel is inside where its sign bit equals `negative`. Across
  // a tile it changes by less than 2^23, so larger values are saturated.
  typedef logic signed [24:0] edge_value_t;

  typedef struct packed {
    edge_value_t        at;        // the top left pixel of the box's first quad
    logic signed [16:0] right;     // the change for a step of one pixel
    logic signed [16:0] up;
    logic signed [17:0] diagonal;  // right and down
  } edge_t;

  // Depth with 4 integer bits and 12 guard bits. It wraps, so however steep the
  // plane, a depth that is in range comes out right.
  localparam int DepthGuard = 12;
  typedef logic [DepthGuard+27:0] depth_t;

  typedef struct packed {
    depth_t at;
    depth_t right;
    depth_t down;
  } plane_t;

  // Tokens other than quads pass as triangles of one pixel, at the tile's corner.
  typedef struct packed {
    head_t       head;
    box_t        box;
    edge_t [2:0] edges;
    plane_t      plane;
  } triangle_t;

  typedef enum logic [1:0] {
    StepStart,
    StepDown,
    StepLeft,
    StepRight
  } step_e;

  // A quad that the walk has come to.
  typedef struct packed {
    step_e      move;  // how
    logic       emit;
    head_t      head;
    logic [4:0] x;     // in quads, within the tile
    logic [3:0] y;
    logic [3:0] mask;
  } visit_t;
endpackage
