// SPDX-License-Identifier: MIT
//
// The binner. It owns the heap: it gives geometry warps their record space,
// appends what they retire with to the tiles' lists, and reads the lists back.
//
//   heap:  | first chunk of each tile | more chunks -> ... <- records |
//
// Each list's tail is in block RAM, so an empty tile needs no memory access. A
// pass, and each part of one, is clear_i, any number of warps, and render_i.
// Both pulses come only while idle_o is high. The parts give their own rates.

module tsr_binner
  import tsr_pkg::*;
  import tsr_binner_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  pass_t pass_i,
    input  logic  clear_i,
    input  logic  render_i,
    output logic  idle_o,

    // While full_o is high the request may be withdrawn.
    input  logic        reserve_valid_i,
    output logic        reserve_ready_o,
    input  logic [5:0]  reserve_units_i,
    output logic [31:8] reserve_records_o,
    output logic        full_o,

    input  logic    retire_valid_i,
    output logic    retire_ready_o,
    input  retire_t retire_i,

    output logic       item_valid_o,
    input  logic       item_ready_i,
    output list_item_t item_o,

    output logic    binner_wr_valid_o,
    input  logic    binner_wr_ready_i,
    output wr_req_t binner_wr_o,
    input  logic    binner_wr_idle_i,

    output logic    list_rd_valid_o,
    input  logic    list_rd_ready_i,
    output rd_req_t list_rd_o,
    input  rd_rsp_t list_rd_rsp_i,

    output logic fault_record_o,
    output logic event_primitive_o
);
  logic [31:12] heap;
  tile_index_t last_tile, append_tile, lists_tile;
  tail_t tail_rdata, tail_wdata;
  chunk_t free_chunk;
  list_put_t put;
  logic put_valid, put_ready, append_read, lists_read, tail_write;
  logic clearing, allocate, retired, heap_idle, combine_idle, lists_idle, written;
  logic unused;

  assign heap      = pass_i.setup.heap[31:12];
  assign last_tile = '{x: pass_i.target.max_x[10:6], y: pass_i.target.max_y[10:5]};
  assign unused    = ^pass_i;
  assign written   = !put_valid && combine_idle && binner_wr_idle_i;
  assign idle_o    = heap_idle && !clearing && written && lists_idle;

  tsr_ram #(
      .Width($bits(tail_t)),
      .Depth(2 ** $bits(tile_index_t))
  ) u_tails (
      .clk_i,
      .we_i   (tail_write),
      .waddr_i(append_tile),
      .wdata_i(tail_wdata),
      .re_i   (append_read || lists_read),
      .raddr_i(lists_read ? lists_tile : append_tile),
      .rdata_o(tail_rdata)
  );

  tsr_binner_heap u_heap (
      .clk_i,
      .rst_i,
      .heap_i      (heap),
      .pages_i     (pass_i.setup.heap_pages),
      .clear_i,
      .clearing_i  (clearing),
      .allocate_i  (allocate),
      .free_chunk_o(free_chunk),
      .retired_i   (retired),
      .idle_o      (heap_idle),
      .reserve_valid_i,
      .reserve_ready_o,
      .reserve_units_i,
      .reserve_records_o,
      .full_o
  );

  tsr_binner_append u_append (
      .clk_i,
      .rst_i,
      .last_tile_i (last_tile),
      .clear_i,
      .clearing_o  (clearing),
      .retire_valid_i,
      .retire_ready_o,
      .retire_i,
      .retired_o   (retired),
      .tile_o      (append_tile),
      .tail_read_o (append_read),
      .tail_i      (tail_rdata),
      .tail_write_o(tail_write),
      .tail_o      (tail_wdata),
      .allocate_o  (allocate),
      .free_chunk_i(free_chunk),
      .put_valid_o (put_valid),
      .put_ready_i (put_ready),
      .put_o       (put),
      .event_primitive_o
  );

  tsr_binner_combine u_combine (
      .clk_i,
      .rst_i,
      .heap_i     (heap),
      .forget_i   (clear_i),
      .drain_i    (render_i),
      .idle_o     (combine_idle),
      .put_valid_i(put_valid),
      .put_ready_o(put_ready),
      .put_i      (put),
      .wr_valid_o (binner_wr_valid_o),
      .wr_ready_i (binner_wr_ready_i),
      .wr_o       (binner_wr_o)
  );

  tsr_binner_lists u_lists (
      .clk_i,
      .rst_i,
      .heap_i     (heap),
      .last_tile_i(last_tile),
      .start_i    (render_i),
      .written_i  (written),
      .idle_o     (lists_idle),
      .tile_o     (lists_tile),
      .tail_read_o(lists_read),
      .tail_i     (tail_rdata),
      .rd_valid_o (list_rd_valid_o),
      .rd_ready_i (list_rd_ready_i),
      .rd_o       (list_rd_o),
      .rd_rsp_i   (list_rd_rsp_i),
      .item_valid_o,
      .item_ready_i,
      .item_o,
      .fault_o    (fault_record_o)
  );

  a_pulses_when_idle :
  assert property (@(posedge clk_i) disable iff (rst_i) clear_i || render_i |-> idle_o);
endmodule
