// SPDX-License-Identifier: MIT
//
// Reads the tiles' lists back, row by row. One half asks for chunks, up to 16
// ahead and across tiles; it waits for memory only to learn a link. The other
// turns what arrives into items.
//
// Links are in memory that shaders can write. Chunks are allocated upwards, so a
// link that does not lead upwards, or passes the tail, is a fault, and every list
// ends. After a fault it stops until a reset.
//
// An empty tile takes 3 clocks. Entries come one a clock, 31 to a memory latency.

module tsr_binner_lists
  import tsr_pkg::*;
  import tsr_binner_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic [31:12] heap_i,
    input  tile_index_t  last_tile_i,
    input  logic         start_i,
    input  logic         written_i,    // memory holds every entry
    output logic         idle_o,

    output tile_index_t tile_o,
    output logic        tail_read_o,
    input  tail_t       tail_i,

    output logic    rd_valid_o,
    input  logic    rd_ready_i,
    output rd_req_t rd_o,
    input  rd_rsp_t rd_rsp_i,

    output logic       item_valid_o,
    input  logic       item_ready_i,
    output list_item_t item_o,

    output logic fault_o
);
  localparam int Ahead = 16;

  typedef enum logic [2:0] {
    Idle,
    Settle,
    Read,
    Latch,
    Ask,
    Link,
    Finish,
    Stopped
  } state_e;

  // What the first half tells the second about a chunk.
  typedef struct packed {
    logic       done;       // there are no more tiles
    logic       ends_list;
    logic [4:0] entries;
  } note_t;

  // ------------------------------------------------------------------ asking

  state_e state_q;
  tail_t tail_q;
  chunk_t chunk_q, link_q;
  logic [10:0] first_chunk_q;
  logic [4:0] reads_q;  // unanswered
  note_t asked;
  logic ask, read, answered, note_room;

  assign tail_read_o     = state_q == Read;
  assign asked.done      = state_q == Finish;
  assign asked.ends_list = chunk_q == tail_q.chunk;
  assign asked.entries   = chunk_q == tail_q.chunk ? tail_q.word : '1;
  assign ask             = state_q == Ask && note_room && !rd_valid_o;
  assign read            = ask && asked.entries != '0;
  assign answered        = rd_rsp_i.valid && rd_rsp_i.last;

  always_ff @(posedge clk_i) begin
    fault_o <= 1'b0;
    if (rd_ready_i) rd_valid_o <= 1'b0;
    if (read != answered) reads_q <= reads_q + {{4{answered}}, 1'b1};
    if (answered) link_q <= rd_rsp_i.data[32+:$bits(chunk_t)];

    unique case (state_q)
      Idle:
      if (start_i) begin
        tile_o        <= '0;
        first_chunk_q <= '0;
        state_q       <= Settle;
      end
      Settle: if (written_i) state_q <= Read;
      Read: state_q <= Latch;
      Latch: begin
        tail_q        <= tail_i;
        chunk_q       <= chunk_t'(first_chunk_q);
        first_chunk_q <= first_chunk_q + 1'b1;
        state_q       <= Ask;
      end
      Ask:
      if (ask) begin
        rd_valid_o <= read;
        rd_o       <= '{addr: {chunk_address(heap_i, chunk_q), 4'b0}, len: (asked.entries - 1'b1) >> 1};
        if (!asked.ends_list) begin
          state_q <= Link;
        end else begin
          if (tile_o.x != last_tile_i.x) tile_o.x <= tile_o.x + 1'b1;
          else tile_o <= '{x: '0, y: tile_o.y + 1'b1};
          state_q <= tile_o == last_tile_i ? Finish : Read;
        end
      end
      Link:
      if (reads_q == '0) begin
        chunk_q <= link_q;
        if (link_q > chunk_q && link_q <= tail_q.chunk) begin
          state_q <= Ask;
        end else begin
          fault_o <= 1'b1;
          state_q <= Stopped;
        end
      end
      Finish: if (note_room) state_q <= Idle;
      Stopped: ;
    endcase

    if (rst_i) begin
      state_q    <= Idle;
      reads_q    <= '0;
      rd_valid_o <= 1'b0;
      fault_o    <= 1'b0;
    end
  end

  // ----------------------------------------------------------------- telling

  note_t note;
  logic [1:0][31:0] pair;
  logic [4:0] index_q;
  logic note_valid, pair_valid, pair_room, open_q, step, at_entry, empty, tell;
  logic [$clog2(Ahead):0] unused_notes;
  logic [$clog2(16*Ahead):0] unused_pairs;

  assign at_entry = open_q && index_q != note.entries;
  assign empty    = note.done || note.entries == '0;
  assign step     = note_valid && (!item_valid_o || item_ready_i) && (!at_entry || pair_valid);
  assign tell     = !open_q || at_entry || note.ends_list;
  assign idle_o   = state_q == Idle && !note_valid && !item_valid_o;

  tsr_fifo #(
      .Width($bits(note_t)),
      .Depth(Ahead)
  ) u_notes (
      .clk_i,
      .rst_i,
      .in_valid_i (ask || asked.done),
      .in_ready_o (note_room),
      .in_i       (asked),
      .out_valid_o(note_valid),
      .out_ready_i(step && (open_q ? !at_entry : empty)),
      .out_o      (note),
      .count_o    (unused_notes)
  );

  tsr_fifo #(
      .Width(64),
      .Depth(16 * Ahead)
  ) u_pairs (
      .clk_i,
      .rst_i,
      .in_valid_i (rd_rsp_i.valid),
      .in_ready_o (pair_room),
      .in_i       (rd_rsp_i.data),
      .out_valid_o(pair_valid),
      .out_ready_i(step && at_entry && (index_q[0] || (index_q | 5'd1) == note.entries)),
      .out_o      (pair),
      .count_o    (unused_pairs)
  );

  always_ff @(posedge clk_i) begin
    if (item_ready_i) item_valid_o <= 1'b0;

    if (step) begin
      item_valid_o <= tell;
      item_o.entry <= pair[index_q[0]];
      index_q      <= at_entry ? index_q + 1'b1 : '0;
      if (open_q) begin
        item_o.kind <= at_entry ? TokQuad : TokEnd;
        open_q      <= at_entry || !note.ends_list;
      end else begin
        item_o.kind <= note.done ? TokDone : empty ? TokEmpty : TokBegin;
        open_q      <= !empty;
      end
    end

    if (rst_i) begin
      open_q       <= 1'b0;
      item_valid_o <= 1'b0;
    end
  end

  a_room_for_answers :
  assert property (@(posedge clk_i) disable iff (rst_i) rd_rsp_i.valid |-> pair_room);
endmodule
