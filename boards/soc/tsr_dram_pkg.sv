// SPDX-License-Identifier: MIT
//
// What the parts of the bridge to LiteDRAM share. A beat is the GPU's 8 bytes,
// and a word the controller's 16.

package tsr_dram_pkg;
  // The words of one burst.
  typedef struct packed {
    logic [31:4] first;
    logic [4:0]  more;   // how many follow it
  } run_t;

  // The place of a burst's last beat, counted from the start of its first word.
  function automatic logic [5:0] last_place(tsr_pkg::rd_req_t burst);
    return 6'(burst.len) + 6'(burst.addr[3]);
  endfunction

  function automatic run_t run_of(tsr_pkg::rd_req_t burst);
    return '{first: burst.addr[31:4], more: 5'(last_place(burst) >> 1)};
  endfunction
endpackage
