// SPDX-License-Identifier: MIT
//
// Gathers the engine's writes, in a queue for each port. LiteDRAM takes a word
// when it likes, without asking whether there is one, so a run is offered only
// once all its data is here. Beats that change nothing fill the ends of a burst
// out to whole words.
//
// It takes a beat a clock. It gives a word every second clock, which is as often
// as the DRAM can write.

module tsr_dram_writes
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
  import tsr_dram_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic    aw_valid_i,
    output logic    aw_ready_o,
    input  rd_req_t aw_i,
    input  logic    w_valid_i,
    output logic    w_ready_o,
    input  axi_w_t  w_i,

    output logic run_valid_o,
    input  logic run_ready_i,
    output run_t run_o,

    input  logic [1:0]        word_taken_i,
    output logic [1:0][127:0] word_o,
    output logic [1:0][15:0]  word_strb_o
);
  rd_req_t burst;
  route_t route_q, route;
  logic [1:0] beat_room;
  logic burst_valid, run_room, room, begun_q, upper_q, pad_last_q, pad, push, finished;
  logic [4:0] unused_runs;

  tsr_skid #(.Width($bits(burst))) u_address (
      .clk_i, .rst_i,
      .in_valid_i(aw_valid_i), .in_ready_o(aw_ready_o), .in_i(aw_i),
      .out_valid_o(burst_valid), .out_ready_i(finished), .out_o(burst)
  );

  assign route     = route_after(route_q, burst.addr[13:11]);
  assign room      = burst_valid && run_room && &beat_room;
  assign pad       = pad_last_q || !begun_q && burst.addr[3];
  assign push      = room && (pad || w_valid_i);
  assign w_ready_o = room && !pad;
  assign finished  = push && upper_q && (pad || w_i.last);

  always_ff @(posedge clk_i) begin
    if (push) begin
      begun_q    <= !finished;
      upper_q    <= !upper_q;
      pad_last_q <= !pad && w_i.last && !upper_q;
    end
    if (finished) route_q <= route;
    if (rst_i) {begun_q, upper_q, pad_last_q, route_q} <= '0;
  end

  for (genvar i = 0; i < 2; i++) begin : g_port
    write_beat_t head, lower_q;
    logic head_valid, lower_valid_q;
    logic [8:0] unused_beats;

    always_ff @(posedge clk_i) begin
      if (!lower_valid_q) {lower_valid_q, lower_q} <= {head_valid, head};
      if (word_taken_i[i] || rst_i) lower_valid_q <= 1'b0;
    end

    assign word_o[i]      = {head.data, lower_q.data};
    assign word_strb_o[i] = {head.strb, lower_q.strb};

    tsr_fifo #(.Width($bits(write_beat_t)), .Depth(256)) u_beats (
        .clk_i, .rst_i,
        .in_valid_i(push && route.port == i), .in_ready_o(beat_room[i]),
        .in_i({pad ? 8'b0 : w_i.beat.strb, w_i.beat.data}),
        .out_valid_o(head_valid), .out_ready_i(word_taken_i[i] || !lower_valid_q), .out_o(head),
        .count_o(unused_beats)
    );

    assert property (@(posedge clk_i) disable iff (rst_i) word_taken_i[i] |-> lower_valid_q && head_valid);
  end

  tsr_fifo #(.Width($bits(run_t)), .Depth(16)) u_runs (
      .clk_i, .rst_i,
      .in_valid_i(finished), .in_ready_o(run_room), .in_i(run_of(route.port, burst)),
      .out_valid_o(run_valid_o), .out_ready_i(run_ready_i), .out_o(run_o),
      .count_o(unused_runs)
  );
endmodule
