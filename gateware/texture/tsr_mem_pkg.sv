// SPDX-License-Identifier: MIT
//
// What passes between the stages of the memory unit.

package tsr_mem_pkg;
  import tsr_spec_pkg::*;
  import tsr_pkg::*;

  typedef struct packed {
    logic       last;
    logic [3:0] lane;
    logic       active;
  } mem_thread_t;

  // ----------------------------------------------------------- descriptors

  typedef logic [3:0] tex_entry_t;  // of the descriptor cache
  typedef logic [31:6] line_t;

  typedef struct packed {
    logic [11:0] height;
    logic [11:0] width;
  } tex_size_t;

  typedef struct packed {
    logic signed [12:0] bias;
    logic [11:0]        min_lod;
    logic [11:0]        max_lod;
    logic [3:0]         last_level;
    mip_filter_e        mip_filter;
    logic               min_linear;
    logic               mag_linear;
  } tex_mip_t;

  typedef struct packed {
    texel_format_e  format;
    swizzle_e [3:0] swizzle;       // names only channels that the format has
    layout_e        layout;
    wrap_e [1:0]    wrap;          // s, then t
    logic [17:0]    layer_stride;
  } tex_image_t;

  typedef struct packed {
    tex_mip_t   mip;
    tex_image_t image;
  } tex_sampler_t;

  typedef struct packed {
    tex_size_t   size;
    logic [15:6] stride;
    line_t       address;
  } tex_level_t;

  // --------------------------------------------------------------- samples

  // A coordinate in 11.21 fixed point, modulo 2048.
  typedef struct packed {
    logic        negative;
    logic        whole;     // the magnitude is 1 or more
    logic [31:0] value;
  } tex_coord_t;

  // One pass through the filter. A trilinear sample's coarser level is first.
  typedef struct packed {
    mem_thread_t      thread;
    tex_entry_t       entry;
    tex_image_t       image;
    logic [3:0]       level;
    logic [15:0]      layer;
    logic [1:0][20:0] fraction;      // s and t, in [0, 1)
    logic             linear;
    logic             more;          // another pass follows
    logic [7:0]       level_weight;  // of the coarser level
  } tex_pass_t;

  // The one or two texels that a pass covers along an axis.
  typedef struct packed {
    logic [10:0] first;
    logic        steps;   // the second is the next one
    logic        wraps;   // the second is texel 0
    logic [7:0]  weight;  // of the second
  } tex_span_t;

  typedef struct packed {
    texel_format_e   format;
    swizzle_e [3:0]  swizzle;
    logic            more;
    logic [7:0]      level_weight;
    logic [1:0][7:0] weight;        // x, then y
  } tex_filter_t;

  // ----------------------------------------------------------------- cache
  //
  // An access reads four corners: the texels of a 2x2 footprint in row order,
  // or the consecutive words of a load. Word w of a line is in bank w % 4,
  // except that the line's order may swap banks 0 and 1 with 2 and 3. That puts
  // the corners in different banks, and is part of the line's tag.

  typedef enum logic [1:0] {
    OrderPlain,      // even linear rows, and blocks of 2-byte texels
    OrderSwapped,    // odd linear rows
    OrderAlternate,  // other blocks: swapped in every second 16 bytes
    OrderLoad        // as plain, but never filled by a sample
  } line_order_e;

  function automatic logic order_swaps(line_order_e order, logic address_bit_4);
    return order == OrderSwapped || (order == OrderAlternate && address_bit_4);
  endfunction

  typedef struct packed {
    logic [1:0] row;
    logic [1:0] bank;
  } line_word_t;

  typedef logic [7:0] line_slot_t;   // where the data RAM holds a line
  typedef logic [5:0] fill_count_t;  // wraps

  // An access looks up four lines: one for each corner of a sample, or a load's
  // first, last, first and last.
  typedef struct packed {
    mem_op_e           op;
    mem_thread_t       thread;
    line_order_e [1:0] order;   // for lookups 0 and 1, then 2 and 3
    logic [3:0]        needed;  // the lookups that count
    logic [3:0][1:0]   lookup;  // the one that finds each corner
    line_word_t [3:0]  word;
    logic [1:0][1:0]   offset;  // bytes from the word to the texel, by column
    tex_filter_t       filter;
    logic [63:0]       data;    // stores
  } mem_access_t;

  // The latency queue's word fills three block RAMs.
  typedef struct packed {
    logic             unused;
    line_slot_t [3:0] slot;
    line_word_t [3:0] word;
    logic [1:0][1:0]  offset;
    tex_filter_t      filter;
  } mem_read_t;

  typedef struct packed {
    logic [31:2] address;
    logic [63:0] data;
  } mem_write_t;

  typedef union packed {
    mem_read_t  read;
    mem_write_t write;
  } mem_body_t;

  typedef struct packed {
    mem_op_e     op;
    logic        last;
    logic [3:0]  lane;
    fill_count_t fills;  // that must have arrived before it
    mem_body_t   body;
  } mem_queued_t;

  typedef struct packed {
    logic             sample;
    logic             last;
    logic [3:0]       lane;
    logic [1:0][1:0]  offset;
    tex_filter_t      filter;
    logic [3:0][31:0] word;
  } mem_corners_t;

  function automatic logic mem_op_reads(mem_op_e op);
    return op inside {MemTex, MemLoad};
  endfunction

  function automatic logic mem_op_writes(mem_op_e op);
    return op inside {MemStore1, MemStore2, MemStore4};
  endfunction
endpackage
