// SPDX-License-Identifier: MIT
//
// What passes between the parts of the tile unit.

package tsr_tile_pkg;
  import tsr_spec_pkg::*;
  import tsr_pkg::*;

  /* verilator lint_off UNUSEDPARAM */
  localparam logic Colour = 1'b0;
  localparam logic Zs = 1'b1;
  /* verilator lint_on UNUSEDPARAM */

  typedef struct packed {
    logic       buffer;
    logic [3:0] y;
    logic [4:0] x;
  } quad_pos_t;

  typedef logic [$clog2(Queries)-1:0] query_t;

  // The top or the bottom half of a quad.
  typedef logic [1:0][31:0] pair_t;
  typedef logic [1:0][23:0] depth_pair_t;

  typedef enum logic [2:0] {
    EntryQuad,   // to be shaded
    EntrySkip,   // only moves done_pos on
    EntryFlush,
    EntryEnd,    // of a tile that had a quad, and so a buffer
    EntryEmpty,  // of any other tile
    EntryDone
  } entry_e;

  // A token, once it is past the early test.
  typedef struct packed {
    entry_e     kind;
    coef_pos_t  coef;
    quad_pos_t  pos;
    ctx_t       ctx;
    logic       back;
    logic       late;
    logic       shader_depth;
    logic [3:0] mask;          // zero unless it is a quad
  } entry_t;

  // A quad on its way into the depth and stencil test.
  typedef struct packed {
    logic      valid;
    quad_pos_t pos;
    ctx_t      ctx;
    logic      back;
  } test_req_t;

  // An access to a buffer's second port: four pixels in a row, or two of them.
  typedef struct packed {
    logic [1:0] banks;
    logic       buffer;
    logic [4:0] y;
    logic [5:2] x;
  } swap_t;

  // A tile that the pixel pipelines have finished with, or the end of the pass.
  typedef struct packed {
    logic       done;
    logic       buffer;
    logic [1:0] written;  // by image
  } finished_t;

  typedef enum logic [2:0] {
    MoveLoad     = 3'b000,
    MoveStore    = 3'b010,
    MoveFill     = 3'b011,  // store the clear value
    MoveLoadMap  = 3'b100,  // the word for the tile's row
    MoveStoreMap = 3'b110
  } move_e;

  typedef struct packed {
    move_e       op;
    logic        counts;  // a map's move is of the pass's counts instead: word tile.y
    logic        image;
    logic        buffer;
    tile_index_t tile;
  } move_t;

  // How much of a tile is inside the padded target, and how it lies in memory.
  typedef struct packed {
    logic       block;
    logic       is_565;
    logic [5:4] last_x;
    logic [4:0] last_y;
  } extent_t;

  // Whether a queue of 512 can take all that a pipeline holds. A comparison would cost a carry chain.
  function automatic logic has_room(logic [9:0] count);
    return count >> 4 != 10'd31 && !count[9];
  endfunction

  function automatic logic move_is_map(move_e op);
    return op inside {MoveLoadMap, MoveStoreMap};
  endfunction

  function automatic logic move_is_load(move_e op);
    return op inside {MoveLoad, MoveLoadMap};
  endfunction
endpackage
