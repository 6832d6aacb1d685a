// SPDX-License-Identifier: MIT
//
// Gathers list entries into bursts. Each of 32 slots holds a run of words of one
// chunk, and serves the tiles with the same place in a block of 4 by 8. A run is
// written out when its slot is wanted for another chunk, so a mesh that stays
// within 256 by 256 pixels costs one burst for every 31 entries.
//
// An entry takes 3 clocks, and writing a run out 1 more than it has beats.
// Draining and forgetting take 3 clocks a slot. Only memory stalls it.

module tsr_binner_combine
  import tsr_pkg::*;
  import tsr_binner_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic [31:12] heap_i,
    input  logic         forget_i,  // empty the slots, whatever they hold
    input  logic         drain_i,   // write them out, and empty them
    output logic         idle_o,

    input  logic      put_valid_i,
    output logic      put_ready_o,
    input  list_put_t put_i,

    output logic    wr_valid_o,
    input  logic    wr_ready_i,
    output wr_req_t wr_o
);
  typedef enum logic [1:0] {
    Look,
    Latch,
    Decide,
    Evict
  } state_e;

  typedef struct packed {
    logic       valid;
    chunk_t     chunk;
    logic [4:0] first;
    logic [4:0] last;
  } run_t;

  state_e state_q;
  logic sweeping_q, forgetting_q;
  logic [4:0] sweep_q, slot;
  logic [3:0] beat_q;
  run_t run_rdata, run_wdata, run_q;
  logic look, in_the_way, update, linked, unused;

  // A beat, while its data is being read.
  logic beat_valid_q, beat_last_q, advance, first_beat, last_beat;
  logic [31:3] beat_addr_q;
  logic [3:0] beat_len_q;
  logic [1:0] beat_words_q;
  logic [63:0] beat_data;

  assign slot        = sweeping_q ? sweep_q : {put_i.tile.y[2:0], put_i.tile.x[1:0]};
  assign unused      = ^put_i.tile;
  assign look        = state_q == Look && (sweeping_q || put_valid_i);
  assign in_the_way  = run_q.valid && (sweeping_q || run_q.chunk != put_i.at.chunk);
  assign update      = state_q == Decide && !in_the_way;
  assign put_ready_o = update && !sweeping_q;
  assign linked      = fills_chunk(put_i.at.word);
  assign idle_o      = !sweeping_q && !beat_valid_q && !wr_valid_o;

  assign advance     = !wr_valid_o || wr_ready_i;
  assign first_beat  = beat_q == run_q.first[4:1];
  assign last_beat   = beat_q == run_q.last[4:1];

  assign run_wdata = '{
          valid: !sweeping_q,
          chunk: put_i.at.chunk,
          first: run_q.valid ? run_q.first : put_i.at.word,
          last: put_i.at.word | 5'(linked)
      };

  tsr_ram #(
      .Width($bits(run_t)),
      .Depth(32)
  ) u_runs (
      .clk_i,
      .we_i   (update),
      .waddr_i(slot),
      .wdata_i(run_wdata),
      .re_i   (look),
      .raddr_i(slot),
      .rdata_o(run_rdata)
  );

  tsr_ram #(
      .Width(64),
      .Depth(512),
      .Lanes(2)
  ) u_words (
      .clk_i,
      .we_i   ({put_ready_o && run_wdata.last[0], put_ready_o && !put_i.at.word[0]}),
      .waddr_i({slot, put_i.at.word[4:1]}),
      .wdata_i({linked ? 32'(put_i.link) : put_i.entry, put_i.entry}),
      .re_i   (state_q == Evict && advance),
      .raddr_i({slot, beat_q}),
      .rdata_o(beat_data)
  );

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      Look: if (look) state_q <= Latch;
      Latch: begin
        run_q <= run_rdata;
        if (forgetting_q) run_q.valid <= 1'b0;
        state_q <= Decide;
      end
      Decide: begin
        beat_q  <= run_q.first[4:1];
        state_q <= in_the_way ? Evict : Look;
      end
      Evict:
      if (advance) begin
        beat_addr_q  <= {chunk_address(heap_i, run_q.chunk), run_q.first[4:1]};
        beat_len_q   <= run_q.last[4:1] - run_q.first[4:1];
        beat_last_q  <= last_beat;
        beat_words_q <= {!last_beat || run_q.last[0], !first_beat || !run_q.first[0]};
        beat_q       <= beat_q + 1'b1;
        if (last_beat) begin
          run_q.valid <= 1'b0;
          state_q     <= Decide;
        end
      end
    endcase

    if (advance) begin
      beat_valid_q <= state_q == Evict;
      wr_valid_o   <= beat_valid_q;
    end
    if (advance && beat_valid_q) begin
      wr_o <= '{
          addr: beat_addr_q,
          len: 5'(beat_len_q),
          last: beat_last_q,
          strb: {{4{beat_words_q[1]}}, {4{beat_words_q[0]}}},
          data: beat_data
      };
    end

    if (update && sweeping_q) begin
      sweep_q <= sweep_q + 1'b1;
      if (&sweep_q) {sweeping_q, forgetting_q} <= '0;
    end
    if (forget_i || drain_i) {sweeping_q, forgetting_q} <= {1'b1, forget_i};

    if (rst_i) begin
      state_q      <= Look;
      sweeping_q   <= 1'b0;
      forgetting_q <= 1'b0;
      sweep_q      <= '0;
      beat_valid_q <= 1'b0;
      wr_valid_o   <= 1'b0;
    end
  end
endmodule
