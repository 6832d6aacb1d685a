// SPDX-License-Identifier: MIT
//
// The cache's tags, checked far ahead of its data.
//
// The data RAM is a ring of 256 lines, filled in turn. The tags are a hash table
// from a line's address to its stamp, the count of fills at the time it was asked
// for, whose low bits are its slot. A line counts as present for the next
// Lifetime fills. Fills may run ahead of the data reads by less than the rest of
// the ring, so one never overwrites a line that a queued access needs, and it
// can be written as it arrives. A flush just ages every line by a whole ring.
// The table is swept only before the stamps run out, and at reset, which stops
// every access for 512 clocks.
//
// Each of the four lookups has its own copy of the table. A load needs only two
// lookups, and uses the other two copies as a second way, so that vertex arrays
// cannot thrash.
//
// A store drops its line, and widens a range of lines that memory may not have
// caught up with. Only a load that misses within the range waits for the writes.
//
// An access a clock, with two clocks of latency. An access with n lines to fetch
// or drop takes n + 1 more. A full queue, or too many fills, stall it.

module tsr_mem_tags
  import tsr_pkg::*;
  import tsr_mem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic flush_i,

    output logic        advance_o,
    input  logic        valid_i,
    input  mem_access_t access_i,
    input  line_t       line_i[4],

    output logic        fill_valid_o,  // only when fill_ready_i
    input  logic        fill_ready_i,
    output line_t       fill_line_o,
    output line_order_e fill_order_o,
    output fill_count_t fills_o,       // asked for so far

    input  logic        room_i,        // for two more accesses
    output logic        push_o,
    output mem_queued_t queued_o,
    input  fill_count_t fills_used_i,  // by the accesses that have left the queue
    input  logic        drained_i,     // none is queued, and all writes are in memory

    output logic idle_o,
    output logic event_read_o
);
  localparam int IndexBits = 9;
  localparam int Lifetime = 224;
  localparam int MaxAhead = 28;  // and one more, as the check is a clock old

  // What each higher address bit flips in the index. These come from a search for
  // few collisions between nearby texels at common widths, and between buffers
  // that are aligned alike.
  localparam logic [IndexBits-1:0] Hash[6+IndexBits:31] = '{
      9'h048, 9'h190, 9'h134, 9'h0c0, 9'h19c, 9'h108, 9'h158, 9'h0b0, 9'h061,
      9'h041, 9'h110, 9'h060, 9'h080, 9'h040, 9'h122, 9'h084, 9'h021
  };

  typedef logic [IndexBits-1:0] index_t;
  typedef logic [15:0] stamp_t;  // 0 is older than any other

  typedef struct packed {
    line_order_e           order;
    logic [31:6+IndexBits] address;
    stamp_t                stamp;
  } tag_t;

  function automatic index_t index_of(line_t line);
    index_t index = line[6+:IndexBits];
    for (int i = 6 + IndexBits; i < 32; i++) index ^= Hash[i] & {IndexBits{line[i]}};
    return index;
  endfunction

  stamp_t stamp_q, expired_q;
  logic sweeping_q, fresh_q, may_fill_q, drained_q, toggle_q;
  index_t sweep_q;

  // The first stage has the tags, and compares them.
  logic read_valid_q;
  mem_access_t read_q;
  line_t read_line_q[4];
  index_t read_index_q[4];
  tag_t tag[4];

  // The second deals with its pending lookups, one a clock.
  logic valid_q, store_q, load_q, behind_store_q;
  mem_access_t access_q;
  line_t line_q[4];
  index_t index_q[4];
  line_slot_t slot_q[4];
  logic [3:0] pending_q, live_q;
  logic [1:0] second_way_q;

  logic stored_q;
  line_t stored_first_q, stored_last_q;

  logic [1:0] pick, write;
  logic resolve;
  tag_t new_tag;

  assign advance_o    = fresh_q && pending_q == '0;
  assign push_o       = valid_q && advance_o;
  assign event_read_o = push_o && access_q.needed[0];
  assign idle_o       = !read_valid_q && !valid_q;
  assign fills_o      = fill_count_t'(stamp_q);

  assign pick         = pending_q[0] ? 2'd0 : pending_q[1] ? 2'd1 : pending_q[2] ? 2'd2 : 2'd3;
  assign resolve      = pending_q != '0 && !sweeping_q &&
                        (store_q || (may_fill_q && fill_ready_i && (!behind_store_q || drained_q)));
  assign fill_valid_o = resolve && !store_q;
  assign fill_line_o  = line_q[pick];
  assign fill_order_o = access_q.order[pick[1]];
  assign new_tag = '{
      order: fill_order_o,
      address: fill_line_o[31:6+IndexBits],
      stamp: store_q || sweeping_q ? '0 : stamp_q
  };

  // A load takes a way whose line has expired, or else each in turn.
  always_comb begin
    write = {2{resolve || sweeping_q}};
    if (load_q && !sweeping_q) begin
      write &= live_q[{1'b0, pick[0]}] && (!live_q[{1'b1, pick[0]}] || toggle_q) ? 2'b10 : 2'b01;
    end
  end

  for (genvar i = 0; i < 4; i++) begin : g_copy
    index_t index;

    // While stalled, it reads again what the first stage holds.
    always_comb begin
      index = read_index_q[i];
      if (advance_o && valid_i) index = index_of(line_i[i]);
    end

    always_ff @(posedge clk_i) read_index_q[i] <= index;

    tsr_ram #(
        .Width($bits(tag_t)),
        .Depth(1 << IndexBits)
    ) u_table (
        .clk_i,
        .we_i   (write[i/2]),
        .waddr_i(sweeping_q ? sweep_q : index_q[pick]),
        .wdata_i(new_tag),
        .re_i   (valid_i || read_valid_q),
        .raddr_i(index),
        .rdata_o(tag[i])
    );
  end

  always_comb begin
    queued_o.op    = access_q.op;
    queued_o.last  = access_q.thread.last;
    queued_o.lane  = access_q.thread.lane;
    queued_o.fills = fills_o;
    queued_o.body  = {line_q[0], access_q.word[0], access_q.data};
    if (mem_op_reads(access_q.op)) begin
      queued_o.body.read.word   = access_q.word;
      queued_o.body.read.offset = access_q.offset;
      queued_o.body.read.filter = access_q.filter;
      for (int i = 0; i < 4; i++) begin
        queued_o.body.read.slot[i] =
            slot_q[access_q.lookup[i]|{second_way_q[access_q.lookup[i][0]], 1'b0}];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    // What was read while a tag was written is stale.
    fresh_q    <= !resolve && !sweeping_q && room_i;
    may_fill_q <= fills_o - fills_used_i < fill_count_t'(MaxAhead);
    drained_q  <= drained_i && !push_o;
    expired_q  <= stamp_q - stamp_t'(Lifetime);
    if (drained_q && !(valid_q && store_q)) stored_q <= 1'b0;

    if (resolve) begin
      pending_q[pick] <= 1'b0;
      slot_q[pick]    <= line_slot_t'(stamp_q);
      if (load_q) toggle_q <= !toggle_q;
    end

    if (advance_o) begin
      read_valid_q <= valid_i;
      valid_q      <= read_valid_q;
    end

    if (advance_o && valid_i) begin
      read_q      <= access_i;
      read_line_q <= line_i;
    end

    if (advance_o && read_valid_q) begin
      automatic logic load = read_q.op == MemLoad;
      automatic logic store = mem_op_writes(read_q.op);
      automatic logic below = !stored_q || read_line_q[1] < stored_first_q;
      automatic logic above = !stored_q || read_line_q[0] > stored_last_q;
      automatic logic [3:0] live, hit;

      for (int i = 0; i < 4; i++) begin
        live[i] = tag[i].stamp > expired_q;
        hit[i] = live[i] && tag[i].order == read_q.order[i/2] &&
                 tag[i].address == read_line_q[i][31:6+IndexBits];
        slot_q[i] <= line_slot_t'(tag[i].stamp);
      end

      access_q       <= read_q;
      line_q         <= read_line_q;
      index_q        <= read_index_q;
      load_q         <= load;
      store_q        <= store;
      live_q         <= live;
      second_way_q   <= load ? hit[3:2] : '0;
      behind_store_q <= load && !below && !above;
      pending_q      <= read_q.needed & ~hit & ~{2'b0, load ? hit[3:2] : 2'b0};

      if (store) begin
        pending_q[0] <= hit[0] || hit[2];
        stored_q     <= 1'b1;
        if (below) stored_first_q <= read_line_q[0];
        if (above) stored_last_q <= read_line_q[0];
      end
    end

    if (fill_valid_o || flush_i) stamp_q <= stamp_q + {7'b0, flush_i, 7'b0, !flush_i};
    if (sweeping_q) begin
      sweep_q       <= sweep_q + 1'b1;
      sweeping_q    <= sweep_q != '1;
      stamp_q[15:8] <= 8'd1;
    end else if (&stamp_q[15:9]) begin
      sweeping_q <= 1'b1;
    end

    if (rst_i) begin
      read_valid_q <= 1'b0;
      valid_q      <= 1'b0;
      pending_q    <= '0;
      stored_q     <= 1'b0;
      toggle_q     <= 1'b0;
      fresh_q      <= 1'b0;
      stamp_q      <= '0;
      sweeping_q   <= 1'b1;
      sweep_q      <= '0;
    end
  end

  assert property (@(posedge clk_i) disable iff (rst_i)
                   int'(fill_count_t'(fills_o - fills_used_i)) < 256 - Lifetime);
endmodule
