// SPDX-License-Identifier: MIT
//
// Joins the GPU's two AXI masters to two native ports of LiteDRAM. A port can use
// one bank at a time, so bursts go to them by turns, and one opens its row while
// the other moves data. The ports share their address, and only one asks at a
// time. The crossbar has no priorities, so this is also what gives the display
// first claim.
//
// Bursts are issued whole, a word a clock while the bank's queue has room, with
// one clock between them. The display's go first. The engine's keep their
// direction for a while, since turning the DRAM's bus around is slow. A write is
// answered once its bank has queued it, because any later read comes after it.
//
// Every address is taken to be in the DRAM, so no answer is an error. No ready
// depends on a valid of the same clock.

module tsr_dram_bridge
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
  import tsr_dram_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  axi_out_t engine_i,
    output axi_in_t  engine_o,

    input  logic    scan_ar_valid_i,
    output logic    scan_ar_ready_o,
    input  rd_req_t scan_ar_i,
    output logic    scan_r_valid_o,
    output axi_r_t  scan_r_o,

    output logic [1:0]        cmd_valid_o,
    input  logic [1:0]        cmd_ready_i,
    output logic              cmd_we_o,
    output logic [31:4]       cmd_word_o,
    input  logic [1:0]        wdata_ready_i,
    output logic [1:0][127:0] wdata_o,
    output logic [1:0][15:0]  wdata_we_o,
    input  logic [1:0]        rdata_valid_i,
    input  logic [127:0]      rdata_i
);
  localparam int TurnAfter = 128;

  // The controller turns as soon as it can, even in the middle of a burst. So the other
  // direction waits until only the words are left that go while it opens its row.
  localparam int LastWrites = 5, LastReads = 11;

  typedef enum logic [1:0] {
    Nobody,
    Scan,
    Read,
    Write
  } client_e;

  client_e next_q;
  rd_req_t read;
  run_t write_run, run;
  route_t route_q, read_route;
  logic [4:0] more_q;
  logic write_valid, read_room, can_read, choose, turn, turning, start, busy, taken, taken_q, drained_q;
  logic [$clog2(TurnAfter):0] since_turn_q;
  logic [4:0] answers_q;
  logic [5:0] queued_q;

  assign busy     = cmd_valid_o != '0;
  assign taken    = (cmd_valid_o & cmd_ready_i) != '0;
  assign can_read = engine_i.ar_valid && read_room;
  assign turn     = since_turn_q[$clog2(TurnAfter)];
  assign turning  = cmd_we_o != (next_q == Write);
  assign start    = next_q != Nobody && !busy && (!turning || drained_q);

  // It chooses late, by when the display has had time to ask again.
  assign choose     = next_q == Nobody && (!busy || more_q[4:2] == '0);
  assign read       = next_q == Scan ? scan_ar_i : engine_i.ar;
  assign read_route = route_after(route_q, read.addr[13:11]);
  assign run        = next_q == Write ? write_run : run_of(read_route.port, read);

  assign scan_ar_ready_o   = start && next_q == Scan;
  assign engine_o.ar_ready = start && next_q == Read;
  assign engine_o.r        = scan_r_o;
  assign engine_o.b_valid  = answers_q != '0;
  assign engine_o.b_error  = 1'b0;

  // The crossbar's ready comes late, so most of what follows from it waits a clock.
  logic written_q, asked_q;

  always_ff @(posedge clk_i) begin
    if (choose) begin
      if (scan_ar_valid_i) next_q <= read_room ? Scan : Nobody;
      else if (write_valid && (cmd_we_o != turn || !can_read)) next_q <= Write;
      else if (can_read) next_q <= Read;
    end

    if (!turn) since_turn_q <= since_turn_q + 1'b1;
    if (start) begin
      next_q      <= Nobody;
      cmd_valid_o <= 2'b01 << run.port;
      cmd_we_o    <= next_q == Write;
      cmd_word_o  <= run.first;
      more_q      <= run.more;
      route_q     <= next_q == Write ? '{port: run.port, bank: run.first[13:11]} : read_route;
      if (turning) since_turn_q <= '0;
    end

    // No burst crosses a page.
    if (taken) begin
      cmd_word_o[11:4] <= cmd_word_o[11:4] + 1'b1;
      more_q           <= more_q - 1'b1;
      if (more_q == '0) cmd_valid_o <= '0;
    end

    taken_q   <= taken;
    asked_q   <= taken && !cmd_we_o;
    written_q <= taken && cmd_we_o && more_q == '0;
    answers_q <= answers_q + 5'(written_q) - 5'(engine_o.b_valid && engine_i.b_ready);
    queued_q  <= queued_q + 6'(taken_q) - 6'(wdata_ready_i != '0) - 6'(rdata_valid_i != '0);
    drained_q <= queued_q <= 6'(cmd_we_o ? LastWrites : LastReads);

    if (rst_i) begin
      next_q <= Nobody;
      {cmd_valid_o, cmd_we_o, route_q, since_turn_q, answers_q, queued_q} <= '0;
    end
  end

  tsr_dram_writes u_writes (
      .clk_i, .rst_i,
      .aw_valid_i(engine_i.aw_valid), .aw_ready_o(engine_o.aw_ready), .aw_i(engine_i.aw),
      .w_valid_i(engine_i.w_valid), .w_ready_o(engine_o.w_ready), .w_i(engine_i.w),
      .run_valid_o(write_valid), .run_ready_i(start && next_q == Write), .run_o(write_run),
      .word_taken_i(wdata_ready_i), .word_o(wdata_o), .word_strb_o(wdata_we_o)
  );

  tsr_dram_reads u_reads (
      .clk_i, .rst_i,
      .room_o(read_room), .start_i(start && next_q != Write), .start_scan_i(next_q == Scan),
      .start_port_i(read_route.port), .start_burst_i(read), .asked_i(asked_q),
      .word_valid_i(rdata_valid_i), .word_i(rdata_i),
      .scan_valid_o(scan_r_valid_o), .engine_valid_o(engine_o.r_valid), .engine_ready_i(engine_i.r_ready),
      .beat_o(scan_r_o)
  );

  // The engine has at most 16 writes in flight.
  assert property (@(posedge clk_i) disable iff (rst_i) answers_q <= 16);
endmodule
