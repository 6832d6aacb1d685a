// SPDX-License-Identifier: MIT
//
// What the parts of the bridge to LiteDRAM share. A beat is the GPU's 8 bytes,
// and a word the controller's 16.

package tsr_dram_pkg;
  // The words of one burst.
  typedef struct packed {
    logic        port;
    logic [31:4] first;
    logic [4:0]  more;   // how many follow it
  } run_t;

  // Where the last run went.
  typedef struct packed {
    logic       port;
    logic [2:0] bank;
  } route_t;

  // The place of a burst's last beat, counted from the start of its first word.
  function automatic logic [5:0] last_place(tsr_pkg::rd_req_t burst);
    return 6'(burst.len) + 6'(burst.addr[3]);
  endfunction

  function automatic run_t run_of(logic port, tsr_pkg::rd_req_t burst);
    return '{port: port, first: burst.addr[31:4], more: 5'(last_place(burst) >> 1)};
  endfunction

  // A change of bank is a change of port. Any other choice would only be slower.
  function automatic route_t route_after(route_t last, logic [13:11] bank);
    return '{port: last.port ^ (bank != last.bank), bank: bank};
  endfunction
endpackage
