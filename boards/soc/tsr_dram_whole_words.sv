// SPDX-License-Identifier: MIT
//
// Goes in front of a native port of LiteDRAM, on a board whose DRAM cannot mask
// bytes. A write of part of a word becomes a read and a write of all of it. The
// address goes past this, and so does the data that is read.
//
// A write's data is taken as soon as its command comes, and the command once its
// bank has queued it. Reads and whole words keep their rate. Part of a word holds
// the port for a read's latency, during which no other master may write the rest.

module tsr_dram_whole_words (
    input logic clk_i,
    input logic rst_i,

    input  logic         user_cmd_valid_i,
    output logic         user_cmd_ready_o,
    input  logic         user_cmd_we_i,
    output logic         user_wdata_ready_o,
    input  logic [127:0] user_wdata_i,
    input  logic [15:0]  user_wdata_we_i,
    output logic         user_rdata_valid_o,

    output logic         cmd_valid_o,
    input  logic         cmd_ready_i,
    output logic         cmd_we_o,
    input  logic         wdata_ready_i,
    output logic [127:0] wdata_o,
    input  logic         rdata_valid_i,
    input  logic [127:0] rdata_i
);
  enum logic [1:0] {
    Pass,
    Read,
    Merge,
    Write
  } state_q;

  logic [127:0] word_q;
  logic [15:0] mask_q;
  logic [4:0] reads_q, unused_count;
  logic asked_q, queued_q, ours, room, has_word;

  assign user_wdata_ready_o = state_q == Pass && user_cmd_valid_i && user_cmd_we_i;
  assign user_cmd_ready_o   = cmd_ready_i && (state_q == Write || state_q == Pass && !user_cmd_we_i);
  assign cmd_valid_o        = state_q == Pass ? user_cmd_valid_i && !user_cmd_we_i : state_q != Merge;
  assign cmd_we_o           = state_q == Write;

  // Our read is the last one that was asked for.
  assign ours               = rdata_valid_i && state_q == Merge && reads_q == 5'd1 && !asked_q;
  assign user_rdata_valid_o = rdata_valid_i && !ours;

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      Pass: if (user_wdata_ready_o) state_q <= &user_wdata_we_i ? Write : Read;
      Read: if (cmd_ready_i) state_q <= Merge;
      Merge: if (ours) state_q <= Write;
      Write: if (cmd_ready_i) state_q <= Pass;
    endcase

    if (state_q == Pass) mask_q <= user_wdata_we_i;
    for (int i = 0; i < 16; i++) begin
      if (state_q == Pass) word_q[8*i+:8] <= user_wdata_i[8*i+:8];
      else if (state_q == Merge && !mask_q[i]) word_q[8*i+:8] <= rdata_i[8*i+:8];
    end

    // The crossbar's ready comes late, so what follows from it waits a clock.
    asked_q  <= cmd_valid_o && cmd_ready_i && !cmd_we_o;
    queued_q <= cmd_ready_i && cmd_we_o;
    reads_q  <= reads_q + 5'(asked_q) - 5'(rdata_valid_i);

    if (rst_i) begin
      state_q <= Pass;
      {asked_q, queued_q, reads_q} <= '0;
    end
  end

  tsr_fifo #(.Width(128), .Depth(16)) u_words (
      .clk_i, .rst_i,
      .in_valid_i(queued_q), .in_ready_o(room), .in_i(word_q),
      .out_valid_o(has_word), .out_ready_i(wdata_ready_i), .out_o(wdata_o),
      .count_o(unused_count)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) queued_q |-> room);
  assert property (@(posedge clk_i) disable iff (rst_i) wdata_ready_i |-> has_word);
endmodule
