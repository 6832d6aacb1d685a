// SPDX-License-Identifier: MIT
//
// Turns the words that LiteDRAM reads into the beats that were asked for. The
// controller cannot be held back and the engine may be slower than the bus, so
// the engine's beats wait in a queue that has room for all that can be in flight.
// The display takes its own at once.
//
// Words come at most every second clock. A beat leaves for the display one or two
// clocks after its word came, and for the engine two clocks later.

module tsr_dram_reads
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
  import tsr_dram_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    output logic    scan_room_o,
    output logic    engine_room_o,
    input  logic    start_i,
    input  logic    start_scan_i,
    input  rd_req_t start_burst_i,

    input logic         word_valid_i,
    input logic [127:0] word_i,

    output logic   scan_valid_o,
    output axi_r_t scan_o,
    output logic   engine_valid_o,
    input  logic   engine_ready_i,
    output axi_r_t engine_o
);
  localparam int Bursts = 8, QueueBeats = 2 * 32 * Bursts;

  struct packed {
    logic       scan, skip_first;
    logic [5:0] last;
  } burst;

  logic [63:0] beat_q, upper_q;
  logic [5:0] place_q;
  logic [$clog2(QueueBeats):0] queued;
  logic [$clog2(Bursts):0] unused_bursts;
  logic lower_valid_q, upper_valid_q, past_q, wanted, last, finished, expected, queue_room;

  assign last     = place_q == burst.last;
  assign finished = upper_valid_q && (last || past_q);
  assign wanted   = lower_valid_q && !(burst.skip_first && place_q == '0) || upper_valid_q && !past_q;

  always_ff @(posedge clk_i) begin
    beat_q        <= word_valid_i ? word_i[63:0] : upper_q;
    upper_q       <= word_i[127:64];
    lower_valid_q <= word_valid_i;
    upper_valid_q <= lower_valid_q;
    past_q        <= lower_valid_q && last;
    if (lower_valid_q || upper_valid_q) place_q <= place_q + 1'b1;
    if (finished || rst_i) place_q <= '0;
    if (rst_i) {lower_valid_q, upper_valid_q} <= '0;
  end

  assign scan_valid_o   = wanted && burst.scan;
  assign scan_o         = '{error: 1'b0, last: last, data: beat_q};
  assign engine_room_o  = scan_room_o && int'(queued) < QueueBeats / 2;
  assign engine_o.error = 1'b0;

  tsr_fifo #(.Width($bits(burst)), .Depth(Bursts)) u_bursts (
      .clk_i, .rst_i,
      .in_valid_i(start_i), .in_ready_o(scan_room_o),
      .in_i({start_scan_i, start_burst_i.addr[3], last_place(start_burst_i)}),
      .out_valid_o(expected), .out_ready_i(finished), .out_o(burst),
      .count_o(unused_bursts)
  );

  tsr_fifo #(.Width(65), .Depth(QueueBeats)) u_beats (
      .clk_i, .rst_i,
      .in_valid_i(wanted && !burst.scan), .in_ready_o(queue_room), .in_i({last, beat_q}),
      .out_valid_o(engine_valid_o), .out_ready_i(engine_ready_i),
      .out_o({engine_o.last, engine_o.data}), .count_o(queued)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) word_valid_i |-> expected && !lower_valid_q);
  assert property (@(posedge clk_i) disable iff (rst_i) wanted && !burst.scan |-> queue_room);
endmodule
