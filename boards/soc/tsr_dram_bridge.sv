// SPDX-License-Identifier: MIT
//
// Joins the GPU's two AXI masters to one native port of LiteDRAM. The crossbar
// has no priorities, so sharing a port is what gives the display first claim.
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

    output logic         cmd_valid_o,
    input  logic         cmd_ready_i,
    output logic         cmd_we_o,
    output logic [31:4]  cmd_word_o,
    input  logic         wdata_ready_i,
    output logic [127:0] wdata_o,
    output logic [15:0]  wdata_we_o,
    input  logic         rdata_valid_i,
    input  logic [127:0] rdata_i
);
  localparam int TurnAfter = 64;

  typedef enum logic [1:0] {
    Nobody,
    Scan,
    Read,
    Write
  } client_e;

  client_e next_q;
  rd_req_t read;
  run_t write_run, run_q;
  logic write_valid, scan_room, engine_room, can_read, turn, start, written;
  logic [$clog2(TurnAfter):0] since_turn_q;
  logic [4:0] answers_q;

  assign can_read = engine_i.ar_valid && engine_room;
  assign turn     = since_turn_q[$clog2(TurnAfter)];
  assign start    = next_q != Nobody && !cmd_valid_o;
  assign read     = next_q == Scan ? scan_ar_i : engine_i.ar;
  assign written  = cmd_valid_o && cmd_ready_i && cmd_we_o && run_q.more == '0;

  assign scan_ar_ready_o   = start && next_q == Scan;
  assign engine_o.ar_ready = start && next_q == Read;
  assign engine_o.b_valid  = answers_q != '0;
  assign engine_o.b_error  = 1'b0;
  assign cmd_word_o        = run_q.first;

  always_ff @(posedge clk_i) begin
    if (next_q == Nobody) begin
      if (scan_ar_valid_i) next_q <= scan_room ? Scan : Nobody;
      else if (write_valid && (cmd_we_o != turn || !can_read)) next_q <= Write;
      else if (can_read) next_q <= Read;
    end

    if (!turn) since_turn_q <= since_turn_q + 1'b1;
    if (start) begin
      next_q      <= Nobody;
      cmd_valid_o <= 1'b1;
      cmd_we_o    <= next_q == Write;
      run_q       <= next_q == Write ? write_run : run_of(read);
      if (cmd_we_o != (next_q == Write)) since_turn_q <= '0;
    end

    // No burst crosses a page.
    if (cmd_valid_o && cmd_ready_i) begin
      run_q.first[11:4] <= run_q.first[11:4] + 1'b1;
      run_q.more        <= run_q.more - 1'b1;
      cmd_valid_o       <= run_q.more != '0;
    end

    answers_q <= answers_q + 5'(written) - 5'(engine_o.b_valid && engine_i.b_ready);

    if (rst_i) begin
      next_q <= Nobody;
      {cmd_valid_o, cmd_we_o, since_turn_q, answers_q} <= '0;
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
      .scan_room_o(scan_room), .engine_room_o(engine_room),
      .start_i(start && next_q != Write), .start_scan_i(next_q == Scan), .start_burst_i(read),
      .word_valid_i(rdata_valid_i), .word_i(rdata_i),
      .scan_valid_o(scan_r_valid_o), .scan_o(scan_r_o),
      .engine_valid_o(engine_o.r_valid), .engine_ready_i(engine_i.r_ready), .engine_o(engine_o.r)
  );

  // The engine has at most 16 writes in flight.
  assert property (@(posedge clk_i) disable iff (rst_i) answers_q <= 16);
endmodule
