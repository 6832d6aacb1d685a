// SPDX-License-Identifier: MIT
//
// What passes between the arbiter, the MMU and the AXI port.

package tsr_bus_pkg;
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  /* verilator lint_off UNUSEDPARAM */

  // The `client` numbers list the readers, then the writers.
  localparam int Readers = int'(ClientStore);
  localparam int Writers = int'(ClientTileStore) - Readers + 1;
  localparam int Clients = Readers + Writers;

  // Among readers, the number after the last is the page walker's.
  localparam client_e Walker = client_e'(Readers);

  typedef struct packed {
    logic    write;
    logic    physical;
    client_e client;
    rd_req_t burst;
  } access_t;

  typedef struct packed {
    logic [7:0]  strb;
    logic [63:0] data;
  } write_beat_t;

  // The AXI4 channels, less what is constant: every burst is INCR, of 8-byte
  // beats, with ID 0.
  typedef struct packed {
    logic        last;
    write_beat_t beat;
  } axi_w_t;

  typedef struct packed {
    logic        error;
    logic        last;
    logic [63:0] data;
  } axi_r_t;

  typedef struct packed {
    logic    ar_valid;
    rd_req_t ar;
    logic    r_ready;
    logic    aw_valid;
    rd_req_t aw;
    logic    w_valid;
    axi_w_t  w;
    logic    b_ready;
  } axi_out_t;

  typedef struct packed {
    logic   ar_ready;
    logic   r_valid;
    axi_r_t r;
    logic   aw_ready;
    logic   w_ready;
    logic   b_valid;
    logic   b_error;
  } axi_in_t;

  /* verilator lint_on UNUSEDPARAM */
endpackage
