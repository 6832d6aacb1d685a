// SPDX-License-Identifier: MIT
//
// Picks the next burst among the clients, and queues a writer's data while its
// address is translated.
//
// Rate: a burst every two clocks, which is what the DRAM takes for the shortest,
// and a write beat a clock with one clock between bursts. Reads and writes take
// turns. Within each the lowest client wins: all are bounded by their own
// buffers, so none starves. Grants are registered, so no client's ready depends
// on another's valid.

module tsr_bus_arbiter
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic [Readers-1:0] rd_valid_i,
    output logic [Readers-1:0] rd_ready_o,
    input  rd_req_t            rd_i[Readers],
    input  logic               command_physical_i,

    input  logic [Writers-1:0] wr_valid_i,
    output logic [Writers-1:0] wr_ready_o,
    input  wr_req_t            wr_i[Writers],
    output logic [Writers-1:0] wr_idle_o,
    input  logic [Writers-1:0] wr_done_i,

    output logic    access_valid_o,
    input  logic    access_ready_i,
    output access_t access_o,

    output logic        beat_valid_o,
    input  logic        beat_ready_i,
    output write_beat_t beat_o
);
  logic [$clog2(Readers)-1:0] reader_q;
  logic [$clog2(Writers)-1:0] writer_q;
  logic [Writers-1:0] writing_q;  // one-hot, for the length of a burst
  logic read_granted_q, write_granted_q, wrote_last_q;
  logic free, may_read, may_write, room, push;
  logic [4:0] unused_count;
  wr_req_t beat;

  assign free       = !read_granted_q && !write_granted_q && (!access_valid_o || access_ready_i);
  assign may_read   = rd_valid_i != '0;
  assign may_write  = wr_valid_i != '0 && writing_q == '0 && room;
  assign beat       = wr_i[writer_q];
  assign wr_ready_o = room ? writing_q : '0;
  assign push       = (wr_valid_i & wr_ready_o) != '0;

  always_ff @(posedge clk_i) begin
    read_granted_q  <= 1'b0;
    write_granted_q <= 1'b0;
    rd_ready_o      <= '0;
    if (access_ready_i) access_valid_o <= 1'b0;
    if (push && beat.last) writing_q <= '0;

    if (free && may_write && !(may_read && wrote_last_q)) begin
      write_granted_q <= 1'b1;
      wrote_last_q    <= 1'b1;
      for (int i = Writers - 1; i >= 0; i--) begin
        if (wr_valid_i[i]) {writer_q, writing_q} <= {$bits(writer_q)'(i), Writers'(1 << i)};
      end
    end else if (free && may_read) begin
      read_granted_q <= 1'b1;
      wrote_last_q   <= 1'b0;
      for (int i = Readers - 1; i >= 0; i--) begin
        if (rd_valid_i[i]) {reader_q, rd_ready_o} <= {$bits(reader_q)'(i), Readers'(1 << i)};
      end
    end

    if (read_granted_q || write_granted_q) begin
      access_valid_o    <= 1'b1;
      access_o.write    <= write_granted_q;
      access_o.physical <= rd_ready_o[int'(ClientCommand)] && command_physical_i;
      access_o.client   <= client_e'(write_granted_q ? 4'(Readers) | 4'(writer_q) : 4'(reader_q));
      access_o.burst    <= write_granted_q ? {beat.addr, beat.len} : rd_i[reader_q];
    end

    if (rst_i) begin
      {read_granted_q, write_granted_q, wrote_last_q, access_valid_o} <= '0;
      rd_ready_o <= '0;
      writing_q  <= '0;
    end
  end

  for (genvar i = 0; i < Writers; i++) begin : g_writer
    logic [5:0] bursts_q;
    logic start;

    assign start        = write_granted_q && writing_q[i];
    assign wr_idle_o[i] = bursts_q == '0;

    always_ff @(posedge clk_i) begin
      if (start != wr_done_i[i]) bursts_q <= bursts_q + {{5{wr_done_i[i]}}, 1'b1};
      if (rst_i) bursts_q <= '0;
    end
  end

  tsr_fifo #(.Width($bits(write_beat_t)), .Depth(16)) u_beats (
      .clk_i,
      .rst_i,
      .in_valid_i (push),
      .in_ready_o (room),
      .in_i       ({beat.strb, beat.data}),
      .out_valid_o(beat_valid_o),
      .out_ready_i(beat_ready_i),
      .out_o      (beat_o),
      .count_o    (unused_count)
  );

`ifndef SYNTHESIS
  assert property (@(posedge clk_i) disable iff (rst_i) (rd_ready_o & ~rd_valid_i) == '0);
  assert property (@(posedge clk_i) disable iff (rst_i) write_granted_q |-> push);
`endif
endmodule
