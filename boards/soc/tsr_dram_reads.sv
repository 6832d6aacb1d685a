// SPDX-License-Identifier: MIT
//
// Turns the words that LiteDRAM reads into the beats that were asked for, in the
// order that they were asked for. The two ports' words come mixed and cannot be
// held back, so each port has half of a RAM, with room for all that is in flight.
//
// Words come at most every second clock. A beat leaves three or more clocks after
// its word came, at one a clock. The display takes its own at once.

module tsr_dram_reads
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
  import tsr_dram_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    output logic    room_o,        // for one more burst, from the clock after start_i
    input  logic    start_i,
    input  logic    start_scan_i,
    input  logic    start_port_i,
    input  rd_req_t start_burst_i,
    input  logic    asked_i,       // for a word

    input logic [1:0]   word_valid_i,
    input logic [127:0] word_i,

    output logic   scan_valid_o,
    output logic   engine_valid_o,
    input  logic   engine_ready_i,
    output axi_r_t beat_o
);
  struct packed {
    logic       scan, port, skip_first;
    logic [5:0] last;
  } burst;

  logic [63:0] beat_q, upper_q, data;
  logic [1:0][7:0] write_q, read_q;
  logic [6:0] words_q;
  logic [5:0] place_q;
  logic [4:0] unused_bursts;
  logic lower_valid_q, upper_valid_q, port_q, last_q, push;
  logic burst_room, expected, pop, finished, wanted;

  // A burst has at most 17 words, and the one before it may still be asking.
  assign room_o   = burst_room && words_q < 7'd64;
  assign push     = lower_valid_q || upper_valid_q;
  assign pop      = expected && write_q[burst.port] != read_q[burst.port] && (!engine_valid_o || engine_ready_i);
  assign finished = pop && place_q == (burst.last | 6'd1);
  assign wanted   = pop && !(burst.skip_first && place_q == '0) && !(finished && !burst.last[0]);

  always_ff @(posedge clk_i) begin
    beat_q        <= lower_valid_q ? upper_q : word_i[63:0];
    upper_q       <= word_i[127:64];
    lower_valid_q <= |word_valid_i;
    upper_valid_q <= lower_valid_q;
    if (|word_valid_i) port_q <= word_valid_i[1];
    if (push) write_q[port_q] <= write_q[port_q] + 1'b1;

    if (pop) begin
      read_q[burst.port] <= read_q[burst.port] + 1'b1;
      place_q            <= finished ? '0 : place_q + 1'b1;
      last_q             <= place_q == burst.last;
    end
    scan_valid_o   <= wanted && burst.scan;
    engine_valid_o <= wanted && !burst.scan || engine_valid_o && !engine_ready_i;
    words_q        <= words_q + 7'(asked_i) - 7'(pop && place_q[0]);

    if (rst_i) {lower_valid_q, upper_valid_q, write_q, read_q, place_q, words_q, engine_valid_o} <= '0;
  end

  assign beat_o = '{error: 1'b0, last: last_q, data: data};

  tsr_fifo #(.Width($bits(burst)), .Depth(16)) u_bursts (
      .clk_i, .rst_i,
      .in_valid_i(start_i), .in_ready_o(burst_room),
      .in_i({start_scan_i, start_port_i, start_burst_i.addr[3], last_place(start_burst_i)}),
      .out_valid_o(expected), .out_ready_i(finished), .out_o(burst),
      .count_o(unused_bursts)
  );

  tsr_ram #(.Width(64), .Depth(512)) u_beats (
      .clk_i,
      .we_i(push), .waddr_i({port_q, write_q[port_q]}), .wdata_i(beat_q),
      .re_i(pop), .raddr_i({burst.port, read_q[burst.port]}), .rdata_o(data)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) |word_valid_i |-> expected && !lower_valid_q);
  assert property (@(posedge clk_i) disable iff (rst_i) words_q < 64 + 2 * 17);
endmodule
