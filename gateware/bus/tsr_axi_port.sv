// SPDX-License-Identifier: MIT
//
// Carries translated bursts across to the bus's clock, and their answers back
// to the clients that asked. Up to 32 reads and 16 writes are in flight.
//
// It alone lives through a GPU reset. While abort_i is high it drops answers,
// and pads each write that was begun with beats that change nothing, so that
// the bus is left whole once idle_o rises.

module tsr_axi_port
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic abort_i,
    output logic idle_o,
    output logic error_o,  // holds until abort_i; nothing more is answered

    input  logic    access_valid_i,
    output logic    access_ready_o,
    input  access_t access_i,

    input  logic        beat_valid_i,
    output logic        beat_ready_o,
    input  write_beat_t beat_i,

    output rd_rsp_t            rsp_o[Readers+1],
    output logic [Writers-1:0] wr_done_o,

    input  logic     bus_clk_i,
    input  logic     bus_rst_i,
    output axi_out_t axi_o,
    input  axi_in_t  axi_i
);
  logic ar_room, reader_room, aw_room, writer_room, read, write;
  logic reading, writing, r_valid, b_valid, b_error;
  logic [3:0] reader;
  logic [1:0] writer;
  axi_r_t r;

  assign access_ready_o = access_i.write ? aw_room && writer_room : ar_room && reader_room;
  assign read           = access_valid_i && access_ready_o && !access_i.write;
  assign write          = access_valid_i && access_ready_o && access_i.write;
  assign idle_o         = !reading && !writing;

  // Write data follows its address, since a burst that faults must send none.
  logic sending, w_room, w_valid;
  logic [4:0] len, sent_q;
  axi_w_t w;

  assign w_valid      = sending && (beat_valid_i || abort_i);
  assign beat_ready_o = sending && w_room;
  assign w            = '{last: sent_q == len, beat: '{abort_i ? '0 : beat_i.strb, beat_i.data}};

  logic [Readers:0] answered_q;
  logic [64:0] answer_q;

  always_ff @(posedge clk_i) begin
    if (w_valid && w_room) sent_q <= w.last ? '0 : sent_q + 1'b1;
    if (rst_i) sent_q <= '0;

    if (r_valid) answer_q <= {r.last, r.data};
    answered_q <= r_valid && !r.error && !error_o ? (Readers + 1)'(1) << reader : '0;
    wr_done_o  <= b_valid && !b_error ? Writers'(1) << writer : '0;
    if ((r_valid && r.error) || (b_valid && b_error)) error_o <= 1'b1;
    if (abort_i) {answered_q, wr_done_o, error_o} <= '0;
  end

  for (genvar i = 0; i <= Readers; i++) begin : g_reader
    assign rsp_o[i] = {answered_q[i], answer_q};
  end

  logic [5:0] unused_readers;
  logic [4:0] unused_writers, unused_lens;
  logic unused_len_room, unused_physical;

  assign unused_physical = access_i.physical;

  tsr_fifo #(.Width(4), .Depth(32)) u_readers (
      .clk_i, .rst_i,
      .in_valid_i(read), .in_ready_o(reader_room), .in_i(access_i.client),
      .out_valid_o(reading), .out_ready_i(r_valid && r.last), .out_o(reader),
      .count_o(unused_readers)
  );

  tsr_fifo #(.Width(2), .Depth(16)) u_writers (
      .clk_i, .rst_i,
      .in_valid_i(write), .in_ready_o(writer_room), .in_i(access_i.client[1:0]),
      .out_valid_o(writing), .out_ready_i(b_valid), .out_o(writer),
      .count_o(unused_writers)
  );

  // It never holds more than u_writers does.
  tsr_fifo #(.Width(5), .Depth(16)) u_lens (
      .clk_i, .rst_i,
      .in_valid_i(write), .in_ready_o(unused_len_room), .in_i(access_i.burst.len),
      .out_valid_o(sending), .out_ready_i(w_valid && w_room && w.last), .out_o(len),
      .count_o(unused_lens)
  );

  tsr_async_fifo #(.Width($bits(rd_req_t))) u_ar (
      .in_clk_i(clk_i), .in_rst_i(rst_i),
      .in_valid_i(read), .in_ready_o(ar_room), .in_i(access_i.burst),
      .out_clk_i(bus_clk_i), .out_rst_i(bus_rst_i),
      .out_valid_o(axi_o.ar_valid), .out_ready_i(axi_i.ar_ready), .out_o(axi_o.ar)
  );

  tsr_async_fifo #(.Width($bits(rd_req_t))) u_aw (
      .in_clk_i(clk_i), .in_rst_i(rst_i),
      .in_valid_i(write), .in_ready_o(aw_room), .in_i(access_i.burst),
      .out_clk_i(bus_clk_i), .out_rst_i(bus_rst_i),
      .out_valid_o(axi_o.aw_valid), .out_ready_i(axi_i.aw_ready), .out_o(axi_o.aw)
  );

  tsr_async_fifo #(.Width($bits(axi_w_t))) u_w (
      .in_clk_i(clk_i), .in_rst_i(rst_i),
      .in_valid_i(w_valid), .in_ready_o(w_room), .in_i(w),
      .out_clk_i(bus_clk_i), .out_rst_i(bus_rst_i),
      .out_valid_o(axi_o.w_valid), .out_ready_i(axi_i.w_ready), .out_o(axi_o.w)
  );

  tsr_async_fifo #(.Width($bits(axi_r_t))) u_r (
      .in_clk_i(bus_clk_i), .in_rst_i(bus_rst_i),
      .in_valid_i(axi_i.r_valid), .in_ready_o(axi_o.r_ready), .in_i(axi_i.r),
      .out_clk_i(clk_i), .out_rst_i(rst_i),
      .out_valid_o(r_valid), .out_ready_i(1'b1), .out_o(r)
  );

  tsr_async_fifo #(.Width(1)) u_b (
      .in_clk_i(bus_clk_i), .in_rst_i(bus_rst_i),
      .in_valid_i(axi_i.b_valid), .in_ready_o(axi_o.b_ready), .in_i(axi_i.b_error),
      .out_clk_i(clk_i), .out_rst_i(rst_i),
      .out_valid_o(b_valid), .out_ready_i(1'b1), .out_o(b_error)
  );

`ifndef SYNTHESIS
  assert property (@(posedge clk_i) disable iff (rst_i) r_valid |-> reading);
  assert property (@(posedge clk_i) disable iff (rst_i) b_valid |-> writing);
`endif
endmodule
