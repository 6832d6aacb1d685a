// SPDX-License-Identifier: MIT
//
// What passes between the GPU's blocks. The encodings that software sees are
// in tsr_spec_pkg, which is generated.
//
// A stream `x` is x_valid, x_ready and a struct. Once valid, it holds until
// taken, and valid never depends on ready. Resets are synchronous.

package tsr_pkg;
  import tsr_spec_pkg::*;
  /* verilator lint_off UNUSEDPARAM */

  // ---------------------------------------------------------------- memory
  //
  // Addresses are virtual, in 8-byte beats. A burst has at most 32 beats and
  // stays within a 4 KiB page. The DRAM moves aligned 16-byte words, so a
  // shorter transfer costs as much. After a fault a request is never answered.

  typedef struct packed {
    logic [31:3] addr;
    logic [4:0]  len;   // beats, less one
  } rd_req_t;

  // A client's beats return in the order of its requests, and cannot be
  // refused: it asks only for what it has room for.
  typedef struct packed {
    logic        valid;
    logic        last;
    logic [63:0] data;
  } rd_rsp_t;

  // Each beat of a burst carries the burst's addr and len. A client starts a
  // burst only when it can finish it without waiting for memory. Its wr_idle
  // input is low from the clock after a beat is taken until all that it wrote
  // has reached memory. Nothing else orders reads against writes.
  typedef struct packed {
    logic [31:3] addr;
    logic [4:0]  len;
    logic        last;
    logic [7:0]  strb;
    logic [63:0] data;
  } wr_req_t;

  // ------------------------------------------------------------ shader core

  // The one thing that is configured: 16, or 8. Software sees it only in the ID.
`ifdef TSR_LANES
  localparam int CoreLanes = `TSR_LANES;
`else
  localparam int CoreLanes = WarpThreads;
`endif

  // A context holds a shader and its uniforms. Whoever launches warps picks
  // the contexts, and reloads one only when its warps have retired.
  localparam int Contexts = 4;
  typedef logic [$clog2(Contexts)-1:0] ctx_t;

  typedef struct packed {
    ctx_t    ctx;
    shader_t shader;
  } ctx_load_t;

  // The coefficient RAM is a ring of 64-bit pairs, which record fetch fills.
  // Positions in it have one bit more than addresses, to tell full from empty.
  localparam int CoefBits = 9;
  typedef logic [CoefBits-1:0] coef_addr_t;
  typedef logic [CoefBits:0] coef_pos_t;

  typedef struct packed {
    logic        valid;
    coef_addr_t  addr;
    logic [63:0] data;
  } coef_write_t;

  typedef struct packed {
    logic [9:0] x;     // in quads, from the target's corner
    logic [9:0] y;
    coef_addr_t coef;  // where its record starts
  } warp_quad_t;

  // The core takes a launch once the context is loaded and registers are free.
  typedef struct packed {
    ctx_t             ctx;
    logic [15:0]      run;      // threads that execute
    logic [15:0]      live;     // those of them that are not helpers
    warp_quad_t [3:0] quad;     // fragment warps
    logic [27:4]      thread;   // other warps: the index of thread 0
    logic [31:8]      records;  // geometry warps: their record space
  } launch_t;

  // Warps retire in launch order, each in eight beats of two threads.
  typedef struct packed {
    logic             last;
    logic [1:0]       live;  // launched live, and not discarded
    logic [1:0][31:0] a;
    logic [1:0][31:0] b;
  } retire_t;

  // ------------------------------------------------------------ memory unit

  // A four-word store is sent twice: MemStage gives each thread's first two
  // words, then MemStore4, as the very next message, its other two.
  typedef enum logic [2:0] {
    MemTex,
    MemLoad,
    MemStore1,
    MemStore2,
    MemStage,
    MemStore4
  } mem_op_e;

  // A message is one instruction, a thread to a beat, in rising order. It has
  // all four threads of each quad that has an active one, and no others.
  typedef struct packed {
    mem_op_e     op;
    logic        last;
    logic [3:0]  lane;
    logic        active;        // otherwise it only lends its coordinates
    logic        explicit_lod;
    logic [31:7] texture;       // the descriptor's address
    logic [1:0]  count;         // loads: words, less one
    logic [11:0] offset;        // loads and stores: added to a
    logic [31:0] a;
    logic [31:0] b;
    logic [31:0] c;
  } mem_req_t;

  // One for each beat of a sample or load, in order. Stores get none.
  typedef struct packed {
    logic             last;
    logic [3:0]       lane;
    logic [3:0][31:0] data;  // red, green, blue, alpha; or the words loaded
  } mem_rsp_t;

  // -------------------------------------------------------------- tile pass

  // Steady from the start of binning until the tiles are stored, except that
  // the image_ops change between binning and the start of the tiles.
  typedef struct packed {
    cmd_target_t target;
    cmd_begin_t  setup;
  } pass_t;

  // Each tile of the target gets TokEmpty if its list is, and otherwise
  // TokBegin, its quads, and TokEnd. TokFlush launches a part-filled warp, so
  // that the ring space and contexts that it holds come free.
  typedef enum logic [2:0] {
    TokQuad,
    TokBegin,
    TokEnd,
    TokEmpty,
    TokFlush,
    TokDone    // after the last tile
  } token_e;

  typedef struct packed {
    logic [5:0] y;
    logic [4:0] x;
  } tile_index_t;

  // The tiles and their lists, in the same grammar, row by row. A TokQuad stands
  // for a primitive, and there is no TokFlush.
  typedef struct packed {
    token_e      kind;
    list_entry_t entry;
  } list_item_t;

  // `coef` never runs backwards. For a quad it is the start of its record; for
  // other tokens, the end of the last record rasterised. The tile unit reports
  // the `coef` of the newest token that it and all before have finished with:
  // everything before that position is free.
  typedef struct packed {
    token_e           kind;
    coef_pos_t        coef;
    logic [9:0]       x;     // in quads; the tile's corner for its own tokens
    logic [9:0]       y;
    ctx_t             ctx;
    logic             back;
    logic [3:0]       mask;  // covered pixels; not zero
    logic [3:0][23:0] z;
  } token_t;

  typedef enum logic [1:0] {
    StateBlend,
    StateZsLow,
    StateZsHigh
  } state_word_e;

  // The fixed-function half of a context, written before its first quad is sent.
  typedef struct packed {
    logic        valid;
    ctx_t        ctx;
    state_word_e word;
    logic [63:0] data;
  } state_write_t;

  function automatic logic [23:0] expand_565(logic [15:0] v);
    return {v[15:11], v[15:13], v[10:5], v[10:9], v[4:0], v[4:2]};
  endfunction

  /* verilator lint_on UNUSEDPARAM */
endpackage
