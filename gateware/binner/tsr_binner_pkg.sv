// SPDX-License-Identifier: MIT
//
// What the binner's parts share.

package tsr_binner_pkg;
  import tsr_spec_pkg::*;
  import tsr_pkg::*;

  // A list chunk, counted from the start of the heap.
  typedef logic [18:0] chunk_t;

  // Where a list's next entry goes. Word 31 of a chunk links to the next one.
  typedef struct packed {
    chunk_t     chunk;
    logic [4:0] word;
  } tail_t;

  // An entry on its way to memory.
  typedef struct packed {
    tile_index_t tile;
    tail_t       at;
    list_entry_t entry;
    chunk_t      link;   // follows the entry if that fills the chunk
  } list_put_t;

  function automatic logic fills_chunk(logic [4:0] word);
    return word == 5'(ListChunkBytes / 4 - 2);
  endfunction

  function automatic logic [31:7] chunk_address(logic [31:12] heap, chunk_t chunk);
    return {heap + 20'(chunk[18:5]), chunk[4:0]};
  endfunction
endpackage
