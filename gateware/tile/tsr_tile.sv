// SPDX-License-Identifier: MIT
//
// The tile unit: everything between the rasteriser's tokens and the images in
// memory, but for the shader.
//
//   tokens -> front -> queue -> packer -> queue -> back -> blend -> colour buffers
//               |                 |                 ^ |                  |
//               |                 +--> the core ----+ |         sweeper, mover <-> memory
//               +--- early ---> test <----- late -----+                  |
//                                +-------------------------------> depth buffers
//
// The pixel pipelines take a quad every two clocks, in step with one even and
// odd beat. Each image has two buffers, handed over separately. So a tile is
// tested and launched while the one before is still retiring and the colour of
// the one before that is being stored, and the core does not drain in between.
//
// An early quad that can write no colour ends at the test and never reaches the
// core, so a depth-only pass runs at the rasteriser's rate.
//
// Tiles must come in row order, and quads must cover only pixels of the target.
// The parts' headers say what stalls each of them.

module tsr_tile
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  pass_t pass_i,
    input  logic  start_i,
    output logic  done_o,

    input  logic         token_valid_i,
    output logic         token_ready_o,
    input  token_t       token_i,
    input  state_write_t state_write_i,
    output coef_pos_t    done_pos_o,
    output logic         hungry_o,       // at most a warp and a part-filled one are left

    output logic    launch_valid_o,
    input  logic    launch_ready_i,
    output launch_t launch_o,

    input  logic    retire_valid_i,
    output logic    retire_ready_o,
    input  retire_t retire_i,

    output logic    tile_load_rd_valid_o,
    input  logic    tile_load_rd_ready_i,
    output rd_req_t tile_load_rd_o,
    input  rd_rsp_t tile_load_rd_rsp_i,

    output logic    tile_store_wr_valid_o,
    input  logic    tile_store_wr_ready_i,
    output wr_req_t tile_store_wr_o,
    input  logic    tile_store_wr_idle_i,

    output logic event_fragment_warps_o,
    output logic event_tiles_o
);
  // -------------------------------------------------------------------- the pass

  logic odd_q;
  image_ops_t ops_q[2];
  logic [31:0] key_q[2];
  logic [1:0] has_map_q;
  logic has_counts_q;

  always_ff @(posedge clk_i) begin
    odd_q <= !odd_q && !rst_i;

    if (done_o || rst_i) {ops_q[Colour], ops_q[Zs]} <= '0;
    if (start_i && !rst_i) begin
      image_ops_t colour, zs;

      // Colour that is not stored has no effect, so it is not loaded or blended either.
      colour = pass_i.target.has_colour && pass_i.setup.colour_ops.store ? pass_i.setup.colour_ops : '0;
      zs     = pass_i.target.has_zs ? pass_i.setup.zs_ops : '0;
      ops_q[Colour] <= colour;
      ops_q[Zs]     <= zs;
      key_q[Colour] <= colour.load ? '0 : pass_i.setup.clear_colour;
      key_q[Zs]     <= zs.load ? '0 : pass_i.setup.clear_zs;
      has_map_q     <= {pass_i.target.zs_map[31:8] != '0, pass_i.target.colour_map[31:8] != '0};
      has_counts_q  <= pass_i.setup.counts[31:8] != '0;
    end
  end

  // ------------------------------------------------------------ tokens and warps

  logic [1:0] open, close, ready[2], pass;
  tile_index_t tile[2];
  test_req_t early, late, test;
  depth_pair_t early_z, late_z;
  logic [1:0] early_mask, late_mask, blend_mask;
  logic late_z_push, late_z_valid, late_room, late_busy, late_claim, blend;
  pair_t src;

  logic tested_valid, queued_valid, queued_ready;
  logic packed_valid, packed_room, launched_valid, launched_ready;
  entry_t tested, queued, packed_entry, launched;
  logic [9:0] queued_count, launched_count;
  logic front_idle, packer_idle, unused_queue_room;

  logic finish, finish_buffer;
  entry_e finish_kind;
  logic [5:0] finished_count;

  tsr_tile_front u_front (
      .clk_i,
      .rst_i,
      .odd_i         (odd_q),
      .has_colour_i  (ops_q[Colour].store),
      .state_write_i,
      .token_valid_i,
      .token_ready_o,
      .token_i,
      .open_o        (open),
      .tile_o        (tile),
      .close_i       (close),
      .zs_ready_i    (ready[Zs]),
      .test_o        (early),
      .z_o           (early_z),
      .mask_o        (early_mask),
      .pass_i        (pass),
      .late_z_valid_o(late_z_push),
      .late_room_i   (late_room),
      .late_busy_i   (late_busy),
      .late_claim_i  (late_claim),
      .room_i        (has_room(queued_count)),
      .entry_valid_o (tested_valid),
      .entry_o       (tested),
      .idle_o        (front_idle)
  );

  tsr_fifo #(
      .Width($bits(entry_t)),
      .Depth(512)
  ) u_queue (
      .clk_i,
      .rst_i,
      .in_valid_i (tested_valid),
      .in_ready_o (unused_queue_room),
      .in_i       (tested),
      .out_valid_o(queued_valid),
      .out_ready_i(queued_ready),
      .out_o      (queued),
      .count_o    (queued_count)
  );

  tsr_tile_packer u_packer (
      .clk_i,
      .rst_i,
      .tile_i     (tile),
      .in_valid_i (queued_valid),
      .in_ready_o (queued_ready),
      .in_i       (queued),
      .launch_valid_o,
      .launch_ready_i,
      .launch_o,
      .out_valid_o(packed_valid),
      .out_room_i (packed_room),
      .out_o      (packed_entry),
      .idle_o     (packer_idle)
  );

  tsr_fifo #(
      .Width($bits(entry_t)),
      .Depth(512)
  ) u_launched (
      .clk_i,
      .rst_i,
      .in_valid_i (packed_valid),
      .in_ready_o (packed_room),
      .in_i       (packed_entry),
      .out_valid_o(launched_valid),
      .out_ready_i(launched_ready),
      .out_o      (launched),
      .count_o    (launched_count)
  );

  tsr_tile_back u_back (
      .clk_i,
      .rst_i,
      .odd_i          (odd_q),
      .start_i,
      .has_colour_i   (ops_q[Colour].store),
      .ready_i        (ready[Colour] & ready[Zs]),
      .entry_valid_i  (launched_valid),
      .entry_ready_o  (launched_ready),
      .entry_i        (launched),
      .retire_valid_i,
      .retire_ready_o,
      .retire_i,
      .late_z_valid_i (late_z_push),
      .late_z_i       (early_z),
      .late_room_o    (late_room),
      .late_busy_o    (late_busy),
      .late_claim_o   (late_claim),
      .test_o         (late),
      .z_valid_o      (late_z_valid),
      .z_o            (late_z),
      .test_mask_o    (late_mask),
      .pass_i         (pass),
      .blend_o        (blend),
      .src_o          (src),
      .blend_mask_o   (blend_mask),
      .finish_room_i  (finished_count >> 3 != 6'd3 && !finished_count[5]),
      .finish_o       (finish),
      .finish_kind_o  (finish_kind),
      .finish_buffer_o(finish_buffer),
      .done_pos_o
  );

  always_ff @(posedge clk_i) begin
    hungry_o <= front_idle && queued_count == '0 && packer_idle && launched_count[9:3] == '0 &&
                launched_count[2:0] != 3'd7;

    event_fragment_warps_o <= launch_valid_o && launch_ready_i;
  end

  // ---------------------------------------------------------------------- pixels

  pair_t old_pair[2], new_pair[2];
  logic [7:0] strb[2];

  assign test = late.valid ? late : early;

  tsr_tile_test u_test (
      .clk_i,
      .rst_i,
      .state_write_i,
      .valid_i (test.valid),
      .ctx_i   (test.ctx),
      .back_i  (test.back),
      .z_i     (late_z_valid ? late_z : early_z),
      .mask_i  (late_z_valid ? late_mask : early_mask),
      .stored_i(old_pair[Zs]),
      .pass_o  (pass),
      .strb_o  (strb[Zs]),
      .pair_o  (new_pair[Zs])
  );

  tsr_tile_blend u_blend (
      .clk_i,
      .rst_i,
      .state_write_i,
      .valid_i(blend),
      .ctx_i  (late.ctx),
      .src_i  (src),
      .dst_i  (old_pair[Colour]),
      .mask_i (blend_mask),
      .strb_o (strb[Colour]),
      .pair_o (new_pair[Colour])
  );

  // --------------------------------------------------------- buffers and memory

  logic [1:0] written[2], stored[2], load, load_buffer, loaded;
  swap_t swap[2];
  pair_t swap_in[2][2], swap_out[2][2];

  assign close = 2'(finish && finish_kind == EntryEnd) << finish_buffer;

  for (genvar image = 0; image < 2; image++) begin : g_image
    logic [1:0] write;
    swap_t granted;

    tsr_tile_buffer #(
        .Delay(1'(image) == Zs ? 3 : 7)
    ) u_buffer (
        .clk_i,
        .rst_i,
        .odd_i      (odd_q),
        .key_i      (key_q[image]),
        .read_i     (1'(image) == Zs ? test.valid : blend),
        .pos_i      (1'(image) == Zs ? test.pos : late.pos),
        .pair_o     (old_pair[image]),
        .strb_i     (strb[image]),
        .pair_i     (new_pair[image]),
        .written_o  (write),
        .swap_i     (granted),
        .swap_data_i(swap_in[image]),
        .swap_data_o(swap_out[image])
    );

    tsr_tile_owner u_owner (
        .clk_i,
        .rst_i,
        .loads_i      (ops_q[image].load),
        .stores_i     (ops_q[image].store),
        .open_i       (open),
        .ready_o      (ready[image]),
        .write_i      (write),
        .written_o    (written[image]),
        .close_i      (close),
        .load_o       (load[image]),
        .load_buffer_o(load_buffer[image]),
        .loaded_i     (loaded[image]),
        .stored_i     (stored[image]),
        .swap_i       (swap[image]),
        .swap_o       (granted)
    );
  end

  finished_t finishing, finished;
  logic finished_valid, finished_ready, move_valid, move_done, mover_idle, unused_finished_room;
  move_t move;
  logic [31:0] old_map, new_map, count;
  logic [Queries-1:0] queries;
  logic sweeping, add_count;

  assign finishing = '{
          done: finish_kind == EntryDone,
          buffer: finish_buffer,
          written: {(written[Zs] & close) != '0, (written[Colour] & close) != '0}
      };

  tsr_fifo #(
      .Width($bits(finished_t)),
      .Depth(32)
  ) u_finished (
      .clk_i,
      .rst_i,
      .in_valid_i (finish),
      .in_ready_o (unused_finished_room),
      .in_i       (finishing),
      .out_valid_o(finished_valid),
      .out_ready_i(finished_ready),
      .out_o      (finished),
      .count_o    (finished_count)
  );

  tsr_tile_counts u_counts (
      .clk_i,
      .start_i,
      .state_write_i,
      .ctx_i     (test.ctx),
      .pass_i    (pass),
      .sweeping_i(sweeping),
      .index_i   (query_t'(move.tile.y)),
      .add_i     (add_count),
      .addend_i  (old_map),
      .count_o   (count),
      .used_o    (queries)
  );

  tsr_tile_sweeper u_sweeper (
      .clk_i,
      .rst_i,
      .start_i,
      .ops_i           (ops_q),
      .has_map_i       (has_map_q),
      .last_tile_i     ({pass_i.target.max_y[10:5], pass_i.target.max_x[10:6]}),
      .finished_valid_i(finished_valid),
      .finished_ready_o(finished_ready),
      .finished_i      (finished),
      .move_valid_o    (move_valid),
      .move_done_i     (move_done),
      .move_o          (move),
      .map_o           (new_map),
      .map_i           (old_map),
      .queries_i       (has_counts_q ? queries : '0),
      .sweeping_o      (sweeping),
      .add_o           (add_count),
      .count_i         (count),
      .drained_i       (mover_idle && tile_store_wr_idle_i),
      .done_o
  );

  tsr_tile_mover u_mover (
      .clk_i,
      .rst_i,
      .target_i     (pass_i.target),
      .counts_i     (pass_i.setup.counts[31:8]),
      .key_i        (key_q),
      .load_i       (load),
      .load_buffer_i(load_buffer),
      .tile_i       (tile),
      .loaded_o     (loaded),
      .move_valid_i (move_valid),
      .move_i       (move),
      .move_done_o  (move_done),
      .map_i        (new_map),
      .map_o        (old_map),
      .stored_o     (stored),
      .swap_o       (swap),
      .swap_data_o  (swap_in),
      .swap_data_i  (swap_out),
      .rd_valid_o   (tile_load_rd_valid_o),
      .rd_ready_i   (tile_load_rd_ready_i),
      .rd_o         (tile_load_rd_o),
      .rd_rsp_i     (tile_load_rd_rsp_i),
      .wr_valid_o   (tile_store_wr_valid_o),
      .wr_ready_i   (tile_store_wr_ready_i),
      .wr_o         (tile_store_wr_o),
      .idle_o       (mover_idle),
      .event_tile_o (event_tiles_o)
  );

  logic unused;
  assign unused = ^pass_i.setup;

  assert property (@(posedge clk_i) disable iff (rst_i) !(early.valid && late.valid));
endmodule
