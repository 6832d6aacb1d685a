// SPDX-License-Identifier: MIT
//
// Gathers the engine's writes. LiteDRAM takes a word when it likes, without
// asking whether there is one, so a run is offered only once all its data is
// here. Beats that change nothing fill the ends of a burst out to whole words.
//
// It takes a beat a clock, and three clocks more for each burst. It gives a word
// every second clock, which is as often as the DRAM can write.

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

    input  logic         word_taken_i,
    output logic [127:0] word_o,
    output logic [15:0]  word_strb_o
);
  typedef enum logic [2:0] {
    Idle,
    PadFirst,
    Beats,
    PadLast,
    Finish
  } state_e;

  state_e state_q;
  logic beat_room, run_room, push, upper_q, head_valid, lower_valid_q;
  write_beat_t head, lower_q;
  logic [7:0] unused_beats;
  logic [4:0] unused_runs;

  // The address stays on its channel until the data is in, which saves a register.
  assign aw_ready_o = state_q == Finish && run_room;
  assign w_ready_o  = state_q == Beats && beat_room;
  assign push       = state_q inside {PadFirst, PadLast} || state_q == Beats && w_valid_i;

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      Idle: if (aw_valid_i) state_q <= aw_i.addr[3] ? PadFirst : Beats;
      PadFirst: if (beat_room) state_q <= Beats;
      Beats: if (w_valid_i && beat_room && w_i.last) state_q <= upper_q ? Finish : PadLast;
      PadLast: if (beat_room) state_q <= Finish;
      default: if (run_room) state_q <= Idle;
    endcase
    if (push && beat_room) upper_q <= !upper_q;

    if (!lower_valid_q) {lower_valid_q, lower_q} <= {head_valid, head};
    if (word_taken_i) lower_valid_q <= 1'b0;

    if (rst_i) begin
      state_q <= Idle;
      {upper_q, lower_valid_q} <= '0;
    end
  end

  assign word_o      = {head.data, lower_q.data};
  assign word_strb_o = {head.strb, lower_q.strb};

  tsr_fifo #(.Width($bits(write_beat_t)), .Depth(128)) u_beats (
      .clk_i, .rst_i,
      .in_valid_i(push), .in_ready_o(beat_room),
      .in_i({state_q == Beats ? w_i.beat.strb : 8'b0, w_i.beat.data}),
      .out_valid_o(head_valid), .out_ready_i(word_taken_i || !lower_valid_q), .out_o(head),
      .count_o(unused_beats)
  );

  tsr_fifo #(.Width($bits(run_t)), .Depth(16)) u_runs (
      .clk_i, .rst_i,
      .in_valid_i(state_q == Finish), .in_ready_o(run_room), .in_i(run_of(aw_i)),
      .out_valid_o(run_valid_o), .out_ready_i(run_ready_i), .out_o(run_o),
      .count_o(unused_runs)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) word_taken_i |-> lower_valid_q && head_valid);
endmodule
