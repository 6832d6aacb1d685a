// SPDX-License-Identifier: MIT
//
// The memory unit: the shader core's texture samples, loads and stores, in order,
// through one 16 KiB cache.
//
//   entry -> select -> address -> tags -> latency queue -> data -> filter
//     |  samples         ^         |                       ^  \
//     +-- loads, stores -+         +---- line fills -------+   store
//
// On a hit it takes a bilinear sample or a load of up to four words every clock,
// and a trilinear sample every two. A miss does not stop the tags: the access
// waits in the queue, which holds every thread of the core, while later ones
// ask for their own lines. A sample's latency is 44 clocks and a load's 13.
//
// Loads and stores skip the stages that only samples need, so one that follows a
// sample waits 22 clocks for those to empty. A descriptor that is not cached
// waits likewise, and then for memory.

module tsr_mem_unit
  import tsr_pkg::*;
  import tsr_mem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic flush_i,
    output logic idle_o,   // and every store has reached memory

    input  logic     req_valid_i,
    output logic     req_ready_o,
    input  mem_req_t req_i,

    output logic     rsp_valid_o,
    input  logic     rsp_ready_i,
    output mem_rsp_t rsp_o,

    output logic    texture_rd_valid_o,
    input  logic    texture_rd_ready_i,
    output rd_req_t texture_rd_o,
    input  rd_rsp_t texture_rd_rsp_i,

    output logic    store_wr_valid_o,
    input  logic    store_wr_ready_i,
    output wr_req_t store_wr_o,
    input  logic    store_wr_idle_i,

    output logic fault_texture_o,
    output logic event_samples_o,
    output logic event_mem_stall_o
);
  // ----------------------------------------------------------------- entry
  //
  // The first stage looks the descriptor up. The second is a sample, a miss, or
  // a load or store. An inactive thread's store goes no further.

  mem_req_t first_q, req_q;
  mem_thread_t thread;
  tex_entry_t entry, entry_q, size_entry, sampler_entry;
  tex_size_t size;
  tex_sampler_t sampler;
  tex_level_t level;
  tex_pass_t pass;
  logic first_valid_q, sample_q, miss_q, direct_q, sampling_q;
  logic hit, descriptor_request, descriptor_done;
  logic select_ready, select_busy, pass_valid, advance;
  logic address_sampling, address_idle, tags_idle, data_idle, filter_idle;
  logic line_valid, beat_valid_q, filling, all_asked, reads, waiting;
  logic [63:0] beat_q;

  assign thread      = '{req_q.last, req_q.lane, req_q.active};
  assign req_ready_o = sample_q ? select_ready : direct_q ? advance && !sampling_q : !miss_q;

  always_ff @(posedge clk_i) begin
    sampling_q <= sample_q || select_busy || address_sampling;

    if (req_ready_o) begin
      first_valid_q <= req_valid_i;
      sample_q      <= first_valid_q && first_q.op == MemTex && hit;
      miss_q        <= first_valid_q && first_q.op == MemTex && !hit;
      direct_q      <= first_valid_q && first_q.op != MemTex &&
                       (first_q.op == MemLoad || first_q.active);
      if (req_valid_i) first_q <= req_i;
      if (first_valid_q) begin
        req_q   <= first_q;
        entry_q <= entry;
      end
    end else if (descriptor_done) begin
      sample_q <= 1'b1;
      miss_q   <= 1'b0;
    end

    if (rst_i) {first_valid_q, sample_q, miss_q, direct_q} <= '0;
  end

  // A descriptor is asked for after every line before it, and nothing is asked
  // for after it, so its beats are those that no fill is waiting for.
  assign all_asked = !sampling_q && address_idle && tags_idle && !line_valid && !texture_rd_valid_o;

  tsr_tex_descriptors u_descriptors (
      .clk_i,
      .rst_i,
      .flush_i,
      .lookup_i       (first_q.texture),
      .entry_o        (entry),
      .hit_o          (hit),
      .fetch_i        (miss_q && all_asked),
      .fetch_tag_i    (req_q.texture[31:11]),
      .fetch_entry_i  (entry_q),
      .request_o      (descriptor_request),
      .beat_valid_i   (beat_valid_q && !filling),
      .beat_i         (beat_q),
      .done_o         (descriptor_done),
      .fault_o        (fault_texture_o),
      .size_entry_i   (size_entry),
      .size_o         (size),
      .sampler_entry_i(sampler_entry),
      .sampler_o      (sampler),
      .level_read_i   (pass_valid && advance),
      .level_entry_i  (pass.entry),
      .level_i        (pass.level),
      .level_o        (level)
  );

  tsr_tex_select u_select (
      .clk_i,
      .rst_i,
      .valid_i        (sample_q),
      .ready_o        (select_ready),
      .thread_i       (thread),
      .entry_i        (entry_q),
      .explicit_lod_i (req_q.explicit_lod),
      .coord_i        ({req_q.b, req_q.a}),
      .param_i        (req_q.c),
      .size_entry_o   (size_entry),
      .size_i         (size),
      .sampler_entry_o(sampler_entry),
      .sampler_i      (sampler),
      .pass_valid_o   (pass_valid),
      .pass_ready_i   (advance),
      .pass_o         (pass),
      .busy_o         (select_busy)
  );

  // ----------------------------------------------------------------- cache

  mem_access_t access;
  line_t lines[4], fill_line, line;
  line_order_e fill_order;
  fill_count_t fills, fills_used;
  mem_queued_t queue_in, queue_out, store;
  mem_corners_t corners;
  logic [9:0] queued;
  logic [4:0] unused_lines;
  logic access_valid, fill_valid, fill_ready, push, unused_room, queue_valid, queue_ready;
  logic head_valid, store_valid, store_ready, corners_valid, corners_ready, drained, unused;

  assign drained = queued == '0 && !head_valid && !store_wr_valid_o && store_wr_idle_i;
  assign unused  = ^{texture_rd_rsp_i.last, store.last, store.fills};

  tsr_mem_address u_address (
      .clk_i,
      .rst_i,
      .advance_i      (advance),
      .pass_valid_i   (pass_valid),
      .pass_i         (pass),
      .level_i        (level),
      .direct_valid_i (direct_q && !sampling_q),
      .direct_op_i    (req_q.op),
      .direct_thread_i(thread),
      .direct_base_i  (req_q.a),
      .direct_offset_i(req_q.offset),
      .direct_count_i (req_q.count),
      .direct_data_i  ({req_q.c, req_q.b}),
      .valid_o        (access_valid),
      .access_o       (access),
      .line_o         (lines),
      .sampling_o     (address_sampling),
      .idle_o         (address_idle)
  );

  tsr_mem_tags u_tags (
      .clk_i,
      .rst_i,
      .flush_i,
      .advance_o   (advance),
      .valid_i     (access_valid),
      .access_i    (access),
      .line_i      (lines),
      .fill_valid_o(fill_valid),
      .fill_ready_i(fill_ready),
      .fill_line_o (fill_line),
      .fill_order_o(fill_order),
      .fills_o     (fills),
      .room_i      (!queued[8]),
      .push_o      (push),
      .queued_o    (queue_in),
      .fills_used_i(fills_used),
      .drained_i   (drained),
      .idle_o      (tags_idle),
      .event_read_o(reads)
  );

  tsr_fifo #(
      .Width($bits(mem_queued_t)),
      .Depth(512)
  ) u_queue (
      .clk_i,
      .rst_i,
      .in_valid_i (push),
      .in_ready_o (unused_room),
      .in_i       (queue_in),
      .out_valid_o(queue_valid),
      .out_ready_i(queue_ready),
      .out_o      (queue_out),
      .count_o    (queued)
  );

  tsr_mem_data u_data (
      .clk_i,
      .rst_i,
      .fill_valid_i   (fill_valid),
      .fill_order_i   (fill_order),
      .fills_i        (fills),
      .filling_o      (filling),
      .beat_valid_i   (beat_valid_q && filling),
      .beat_i         (beat_q),
      .valid_i        (queue_valid),
      .ready_o        (queue_ready),
      .queued_i       (queue_out),
      .fills_used_o   (fills_used),
      .store_valid_o  (store_valid),
      .store_ready_i  (store_ready),
      .store_o        (store),
      .corners_valid_o(corners_valid),
      .corners_ready_i(corners_ready),
      .corners_o      (corners),
      .head_valid_o   (head_valid),
      .idle_o         (data_idle),
      .event_stall_o  (waiting)
  );

  tsr_tex_filter u_filter (
      .clk_i,
      .rst_i,
      .valid_i  (corners_valid),
      .ready_o  (corners_ready),
      .corners_i(corners),
      .rsp_valid_o,
      .rsp_ready_i,
      .rsp_o,
      .idle_o   (filter_idle)
  );

  // ---------------------------------------------------------------- memory

  tsr_mem_store u_store (
      .clk_i,
      .rst_i,
      .valid_i   (store_valid),
      .ready_o   (store_ready),
      .op_i      (store.op),
      .lane_i    (store.lane),
      .write_i   (store.body.write),
      .wr_valid_o(store_wr_valid_o),
      .wr_ready_i(store_wr_ready_i),
      .wr_o      (store_wr_o)
  );

  tsr_fifo #(
      .Width($bits(line_t))
  ) u_lines (
      .clk_i,
      .rst_i,
      .in_valid_i (fill_valid),
      .in_ready_o (fill_ready),
      .in_i       (fill_line),
      .out_valid_o(line_valid),
      .out_ready_i(!texture_rd_valid_o),
      .out_o      (line),
      .count_o    (unused_lines)
  );

  assign idle_o = !(first_valid_q || sample_q || miss_q || direct_q || select_busy) &&
                  address_idle && tags_idle && drained && data_idle && filter_idle;

  always_ff @(posedge clk_i) begin
    if (texture_rd_valid_o) begin
      texture_rd_valid_o <= !texture_rd_ready_i;
    end else if (line_valid || descriptor_request) begin
      texture_rd_valid_o <= 1'b1;
      texture_rd_o       <= line_valid ? {line, 3'b0, 5'd7} : {req_q.texture, 4'b0, 5'd15};
    end

    beat_valid_q <= texture_rd_rsp_i.valid;
    if (texture_rd_rsp_i.valid) beat_q <= texture_rd_rsp_i.data;

    event_samples_o   <= reads;
    event_mem_stall_o <= waiting || miss_q;

    if (rst_i) {texture_rd_valid_o, beat_valid_q, event_samples_o, event_mem_stall_o} <= '0;
  end

  assert property (@(posedge clk_i) disable iff (rst_i) flush_i |-> idle_o);
endmodule
