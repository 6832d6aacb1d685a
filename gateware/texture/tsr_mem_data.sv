// SPDX-License-Identifier: MIT
//
// The cache's data: 256 lines of 64 bytes in four banks, and the head of the
// latency queue, where an access waits for its lines.
//
// An access a clock, with three clocks of latency. Two corners need different
// words of one bank only where a texture whose size is not a power of two
// repeats; such an access takes four clocks. Stores leave from the head of the
// queue, so none can overtake the fill of an earlier load. Fills have the write
// ports to themselves.

module tsr_mem_data
  import tsr_pkg::*;
  import tsr_mem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // Lines as they are asked for, and later their beats.
    input  logic        fill_valid_i,
    input  line_order_e fill_order_i,
    input  fill_count_t fills_i,
    output logic        filling_o,
    input  logic        beat_valid_i,
    input  logic [63:0] beat_i,

    input  logic        valid_i,
    output logic        ready_o,
    input  mem_queued_t queued_i,
    output fill_count_t fills_used_o,

    output logic        store_valid_o,
    input  logic        store_ready_i,
    output mem_queued_t store_o,

    output logic         corners_valid_o,
    input  logic         corners_ready_i,
    output mem_corners_t corners_o,

    output logic head_valid_o,
    output logic idle_o,
    output logic event_stall_o
);
  typedef struct packed {
    line_slot_t slot;
    logic [1:0] row;
  } bank_address_t;

  function automatic logic banks_conflict(line_slot_t [3:0] slot, line_word_t [3:0] word);
    logic conflict = 1'b0;
    for (int i = 0; i < 4; i++) begin
      for (int j = 0; j < i; j++) begin
        conflict |= word[i].bank == word[j].bank &&
                    {slot[i], word[i].row} != {slot[j], word[j].row};
      end
    end
    return conflict;
  endfunction

  // ----------------------------------------------------------------- fills

  bank_address_t fill_q;
  logic fill_half_q, swap;
  logic [1:0] order;
  fill_count_t filled;

  assign filled    = fill_count_t'(fill_q.slot);
  assign filling_o = filled != fills_i;
  assign swap      = order_swaps(line_order_e'(order), fill_q.row[0]);

  tsr_lutram #(
      .Width($bits(line_order_e)),
      .Depth(32)
  ) u_orders (
      .clk_i,
      .we_i   (fill_valid_i),
      .waddr_i(fills_i[4:0]),
      .wdata_i(fill_order_i),
      .raddr_i(filled[4:0]),
      .rdata_o(order)
  );

  always_ff @(posedge clk_i) begin
    if (beat_valid_i) {fill_q, fill_half_q} <= {fill_q, fill_half_q} + 1'b1;
    if (rst_i) {fill_q, fill_half_q} <= '0;
  end

  // ----------------------------------------------------------------- reads

  mem_queued_t head_q;
  mem_read_t head;
  logic head_reads_q, arrived, read, advance, unused;
  logic [3:0] turn_q;  // the corners to read next: all, or one

  logic fetched_valid_q;
  logic [3:0] fetched_q;
  logic [1:0] fetched_bank_q[4];
  logic fetched_sample_q, fetched_last_q;
  logic [3:0] fetched_lane_q;
  logic [3:0] fetched_offset_q;
  tex_filter_t fetched_filter_q;
  logic [31:0] bank_word[4];

  assign head          = head_q.body.read;
  assign head_valid_o  = head_reads_q || store_valid_o;
  assign unused        = head.unused;
  assign store_o       = head_q;
  assign arrived       = fill_count_t'(filled - head_q.fills) < 6'd32;
  assign advance       = !corners_valid_o || corners_ready_i;
  assign read          = head_reads_q && arrived && advance;
  assign ready_o       = !head_valid_o || (read && turn_q[3]) || (store_valid_o && store_ready_i);
  assign idle_o        = !head_valid_o && !fetched_valid_q && !corners_valid_o;
  assign event_stall_o = head_reads_q && !arrived;

  for (genvar bank = 0; bank < 4; bank++) begin : g_bank
    logic [1:0] corner;

    always_comb begin
      corner = 2'd3;
      for (int i = 2; i >= 0; i--) if (turn_q[i] && head.word[i].bank == 2'(bank)) corner = 2'(i);
    end

    tsr_ram #(
        .Width(32),
        .Depth(1 << $bits(bank_address_t))
    ) u_ram (
        .clk_i,
        .we_i   (beat_valid_i && (fill_half_q ^ swap) == 1'(bank / 2)),
        .waddr_i(fill_q),
        .wdata_i(beat_i[32*(bank%2)+:32]),
        .re_i   (read),
        .raddr_i({head.slot[corner], head.word[corner].row}),
        .rdata_o(bank_word[bank])
    );
  end

  always_ff @(posedge clk_i) begin
    if (ready_o) begin
      head_reads_q  <= valid_i && mem_op_reads(queued_i.op);
      store_valid_o <= valid_i && !mem_op_reads(queued_i.op);
      if (head_reads_q) fills_used_o <= head_q.fills;
      if (valid_i) begin
        head_q <= queued_i;
        turn_q <= 4'b1111;
        if (queued_i.op == MemTex &&
            banks_conflict(queued_i.body.read.slot, queued_i.body.read.word)) begin
          turn_q <= 4'b0001;
        end
      end
    end else if (read) begin
      turn_q <= turn_q << 1;
    end

    if (read) begin
      fetched_q        <= turn_q;
      fetched_sample_q <= head_q.op == MemTex;
      fetched_last_q   <= head_q.last;
      fetched_lane_q   <= head_q.lane;
      fetched_offset_q <= head.offset;
      fetched_filter_q <= head.filter;
      for (int i = 0; i < 4; i++) fetched_bank_q[i] <= head.word[i].bank;
    end

    if (advance) begin
      fetched_valid_q <= read;
      corners_valid_o <= fetched_valid_q && fetched_q[3];
      if (fetched_valid_q) begin
        corners_o.sample <= fetched_sample_q;
        corners_o.last   <= fetched_last_q;
        corners_o.lane   <= fetched_lane_q;
        corners_o.offset <= fetched_offset_q;
        corners_o.filter <= fetched_filter_q;
        for (int i = 0; i < 4; i++) begin
          if (fetched_q[i]) corners_o.word[i] <= bank_word[fetched_bank_q[i]];
        end
      end
    end

    if (rst_i) begin
      head_reads_q    <= 1'b0;
      store_valid_o   <= 1'b0;
      fetched_valid_q <= 1'b0;
      corners_valid_o <= 1'b0;
      fills_used_o    <= '0;
    end
  end
endmodule
