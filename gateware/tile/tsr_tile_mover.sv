// SPDX-License-Identifier: MIT
//
// Moves tiles and clear maps between the buffers and memory, one move at a
// time and a beat a clock in every format. Loads go first, since the pixel
// pipelines are waiting for them. A load waits for the read port, and a store
// for room in the queue.
//
// Stores pass through a queue of 512 beats. It frees a buffer that much before
// the store ends, hides the clocks between moves whenever memory is the limit,
// and keeps the port's ready signal away from the datapath, which never stalls.

module tsr_tile_mover
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input cmd_target_t target_i,
    input logic [31:8] counts_i,
    input logic [31:0] key_i[2],

    // Requests hold until they are done. Loads are by image.
    input  logic [1:0]  load_i,
    input  logic [1:0]  load_buffer_i,
    input  tile_index_t tile_i[2],
    output logic [1:0]  loaded_o,

    input  logic        move_valid_i,
    input  move_t       move_i,
    output logic        move_done_o,
    input  logic [31:0] map_i,
    output logic [31:0] map_o,
    output logic [1:0]  stored_o[2],  // by image, then buffer

    // By image, then bank. An access comes a clock before its data.
    output swap_t swap_o[2],
    output pair_t swap_data_o[2][2],
    input  pair_t swap_data_i[2][2],

    output logic    rd_valid_o,
    input  logic    rd_ready_i,
    output rd_req_t rd_o,
    input  rd_rsp_t rd_rsp_i,

    output logic    wr_valid_o,
    input  logic    wr_ready_i,
    output wr_req_t wr_o,

    output logic idle_o,
    output logic event_tile_o
);
  // ------------------------------------------------------------ the current move

  logic busy_q, chosen_q, start_q, done_q, is_map, is_load;
  move_t move_q;
  extent_t extent_q;
  logic [31:6] base_q;
  logic [15:6] stride_q;

  assign is_map  = move_is_map(move_q.op);
  assign is_load = move_is_load(move_q.op);

  always_ff @(posedge clk_i) begin
    chosen_q <= 1'b0;
    start_q  <= chosen_q;

    if (!busy_q && (load_i != '0 || move_valid_i)) begin
      logic buffer;

      buffer = load_buffer_i[load_i[Zs]];
      busy_q   <= 1'b1;
      chosen_q <= 1'b1;
      move_q   <= load_i == '0 ? move_i :
          '{op: MoveLoad, counts: 1'b0, image: load_i[Zs], buffer: buffer, tile: tile_i[buffer]};
    end

    if (chosen_q) begin
      logic zs, block;

      zs    = move_q.image == Zs;
      block = (zs ? target_i.zs_layout : target_i.colour_layout) == LayoutBlock;
      extent_q <= '{
          block: block,
          is_565: !zs && target_i.colour_format == ColourFormat565,
          last_x: move_q.tile.x == target_i.max_x[10:6] ? target_i.max_x[5:4] : '1,
          last_y: move_q.tile.y == target_i.max_y[10:5] ? target_i.max_y[4:0] | {3'b0, {2{block}}} : '1
      };
      stride_q <= zs ? target_i.zs_stride[15:6] : target_i.colour_stride[15:6];
      if (move_q.counts) base_q <= {counts_i, 2'b0};
      else if (is_map) base_q <= {zs ? target_i.zs_map[31:8] : target_i.colour_map[31:8], 2'b0};
      else base_q <= zs ? target_i.zs[31:6] : target_i.colour[31:6];
    end

    if (done_q) busy_q <= 1'b0;
    if (rst_i) {busy_q, chosen_q, start_q} <= '0;
  end

  assign loaded_o     = 2'(done_q && move_q.op == MoveLoad) << move_q.image;
  assign move_done_o  = done_q && move_q.op != MoveLoad;
  assign event_tile_o = done_q && move_q.op inside {MoveStore, MoveFill};

  for (genvar image = 0; image < 2; image++) begin : g_stored
    assign stored_o[image] = 2'(done_q && move_q.op == MoveStore && move_q.image == 1'(image)) << move_q.buffer;
  end

  // ---------------------------------------------------------------------- bursts

  logic burst_valid, burst_ready, storing_q, room_q, store_beat, store_last, beat;
  rd_req_t store_burst_q;
  logic [4:0] store_count_q;
  logic [3:0] reads_q;

  tsr_tile_bursts u_bursts (
      .clk_i,
      .rst_i,
      .start_i (start_q),
      .map_i   (is_map),
      .tile_i  (move_q.tile),
      .extent_i(extent_q),
      .base_i  (base_q),
      .stride_i(stride_q),
      .valid_o (burst_valid),
      .ready_i (burst_ready),
      .burst_o (rd_o)
  );

  // About 128 beats in flight cover the latency. More would only delay other clients.
  assign rd_valid_o  = burst_valid && is_load && !reads_q[3] && (!reads_q[2] || extent_q.is_565 && !extent_q.block);
  assign store_beat  = storing_q && room_q;
  assign store_last  = store_count_q == store_burst_q.len;
  assign burst_ready = is_load ? rd_valid_o && rd_ready_i : !storing_q || store_beat && store_last;
  assign beat        = store_beat || rd_rsp_i.valid;

  always_ff @(posedge clk_i) begin
    logic asked, answered;

    asked    = rd_valid_o && rd_ready_i;
    answered = rd_rsp_i.valid && rd_rsp_i.last;
    if (asked != answered) reads_q <= reads_q + {{3{answered}}, 1'b1};

    if (store_beat) store_count_q <= store_count_q + 1'b1;
    if (!storing_q || store_beat && store_last) begin
      storing_q     <= burst_valid && !is_load;
      store_burst_q <= rd_o;
      store_count_q <= '0;
    end

    if (rst_i) {reads_q, storing_q} <= '0;
  end

  // ------------------------------------------------- each beat's place in the tile

  logic [5:1] x_q;
  logic [4:0] y_q;
  logic bank;

  assign bank = x_q[1] ^ y_q[0];

  always_ff @(posedge clk_i) begin
    done_q <= 1'b0;
    for (int i = 0; i < 2; i++) swap_o[i].banks <= '0;

    if (beat) begin
      logic group_end, column_end, run_end;

      group_end  = extent_q.is_565 || x_q[1];
      column_end = group_end && (!extent_q.block || &y_q[1:0]);
      run_end    = column_end && x_q[5:2] == {extent_q.last_x, 2'b11};

      x_q[1] <= !group_end;
      if (column_end) x_q[5:2] <= run_end ? '0 : x_q[5:2] + 1'b1;
      if (extent_q.block ? group_end : run_end) y_q[1:0] <= y_q[1:0] + 1'b1;
      if (run_end && &y_q[1:0]) y_q[4:2] <= y_q[4:2] + 1'b1;
      done_q <= is_map || run_end && y_q == extent_q.last_y;

      for (int i = 0; i < 2; i++) begin
        swap_o[i] <= '{banks: '0, buffer: move_q.buffer, y: y_q, x: x_q[5:2]};
        if (move_q.image == 1'(i) && move_q.op inside {MoveLoad, MoveStore}) begin
          swap_o[i].banks <= extent_q.is_565 ? 2'b11 : 2'b01 << bank;
        end
      end
    end

    if (!busy_q) {x_q, y_q} <= '0;
    if (rst_i) {done_q, swap_o[0].banks, swap_o[1].banks} <= '0;
  end

  // ----------------------------------------------------------------------- data

  logic packed_valid, queue_valid, queue_ready, packer_idle, unused_room;
  wr_req_t packed_beat, queue_beat;
  logic [9:0] queued;

  tsr_tile_unpack u_unpack (
      .clk_i,
      .rst_i,
      .valid_i (rd_rsp_i.valid),
      .data_i  (rd_rsp_i.data),
      .map_i   (is_map),
      .image_i (move_q.image),
      .is_565_i(extent_q.is_565),
      .odd_i   (is_map ? move_q.tile.y[0] : y_q[0]),
      .map_o,
      .data_o  (swap_data_o)
  );

  tsr_tile_pack u_pack (
      .clk_i,
      .rst_i,
      .key_i,
      .valid_i (store_beat),
      .op_i    (move_q.op),
      .image_i (move_q.image),
      .is_565_i(extent_q.is_565),
      .odd_i   (is_map ? move_q.tile.y[0] : bank),
      .burst_i (store_burst_q),
      .last_i  (store_last),
      .map_i,
      .data_i  (swap_data_i),
      .valid_o (packed_valid),
      .beat_o  (packed_beat),
      .idle_o  (packer_idle)
  );

  tsr_fifo #(
      .Width($bits(wr_req_t)),
      .Depth(512)
  ) u_queue (
      .clk_i,
      .rst_i,
      .in_valid_i (packed_valid),
      .in_ready_o (unused_room),
      .in_i       (packed_beat),
      .out_valid_o(queue_valid),
      .out_ready_i(queue_ready),
      .out_o      (queue_beat),
      .count_o    (queued)
  );

  assign queue_ready = !wr_valid_o || wr_ready_i;
  assign idle_o      = packer_idle && queued == '0 && !wr_valid_o;

  always_ff @(posedge clk_i) begin
    room_q <= has_room(queued);
    if (queue_ready) wr_valid_o <= queue_valid;
    if (queue_ready && queue_valid) wr_o <= queue_beat;
    if (rst_i) wr_valid_o <= 1'b0;
  end

  logic unused;
  assign unused = ^target_i;
endmodule
