// SPDX-License-Identifier: MIT
//
// The rasteriser: from the tiles' lists to quads with coverage and depth.
//
//   items -> fetch -> fan -> setup -> walk -> depth -> tokens
//              |       |
//   coefficient ring   contexts
//
// Set-up takes a triangle every 8 clocks while the walk looks at a quad a clock
// of an earlier one, and records are fetched as far ahead as the ring allows.
//
// Ring space and contexts come free only as warps retire, and a part-filled warp
// waits for more quads. So when fetch or the contexts are starved, everything
// after them has drained, and the tile unit has run out of work, it sends TokFlush.

module tsr_raster
  import tsr_pkg::*;
  import tsr_raster_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input pass_t pass_i,
    input logic  start_i,  // with the binner's render_i

    input  logic       item_valid_i,
    output logic       item_ready_o,
    input  list_item_t item_i,

    output logic        ctx_load_valid_o,
    input  logic        ctx_load_ready_i,
    output ctx_load_t   ctx_load_o,
    output coef_write_t coef_write_o,

    output logic         token_valid_o,
    input  logic         token_ready_i,
    output token_t       token_o,
    output state_write_t state_write_o,
    input  coef_pos_t    done_pos_i,
    input  logic         hungry_i,       // the tile unit is about to run out of work

    output logic    record_rd_valid_o,
    input  logic    record_rd_ready_i,
    output rd_req_t record_rd_o,
    input  rd_rsp_t record_rd_rsp_i,

    output logic    state_rd_valid_o,
    input  logic    state_rd_ready_i,
    output rd_req_t state_rd_o,
    input  rd_rsp_t state_rd_rsp_i,

    output logic fault_record_o,
    output logic fault_state_o,
    output logic event_quad_o,
    output logic event_stall_o
);
  coef_write_t beat;
  job_t job;
  head_t head;
  window_t window;
  triangle_t triangle;
  visit_t visit;
  plane_t plane;
  ctx_t found_ctx, window_ctx;
  logic [31:0] word;
  logic job_valid, job_ready, head_valid, run, want_ctx, found, triangle_valid, triangle_ready;
  logic visit_valid, visit_ready, ring_starved, ctx_starved, bad_entry, bad_record, flush_q, unused;

  assign unused = ^pass_i;

  always_ff @(posedge clk_i) begin
    flush_q        <= (ring_starved || ctx_starved) && !visit_valid && !token_valid_o && hungry_i;
    fault_record_o <= bad_entry || bad_record;
    event_quad_o   <= token_valid_o && token_o.kind == TokQuad && token_ready_i;
    event_stall_o  <= token_valid_o && token_o.kind == TokQuad && !token_ready_i;
    if (rst_i) {flush_q, fault_record_o, event_quad_o, event_stall_o} <= '0;
  end

  tsr_raster_fetch u_fetch (
      .clk_i,
      .rst_i      (rst_i || start_i),
      .region_i   (pass_i.setup.heap[31:30]),
      .item_valid_i,
      .item_ready_o,
      .item_i,
      .done_pos_i,
      .rd_valid_o (record_rd_valid_o),
      .rd_ready_i (record_rd_ready_i),
      .rd_o       (record_rd_o),
      .rd_rsp_i   (record_rd_rsp_i),
      .beat_o     (beat),
      .coef_write_o,
      .job_valid_o(job_valid),
      .job_ready_i(job_ready),
      .job_o      (job),
      .starved_o  (ring_starved),
      .fault_o    (bad_entry)
  );

  tsr_raster_fan u_fan (
      .clk_i,
      .rst_i        (rst_i || start_i),
      .last_column_i(pass_i.target.max_x[10:6]),
      .beat_i       (beat),
      .job_valid_i  (job_valid),
      .job_ready_o  (job_ready),
      .job_i        (job),
      .want_ctx_o   (want_ctx),
      .found_i      (found),
      .ctx_i        (found_ctx),
      .run_i        (run),
      .head_valid_o (head_valid),
      .head_o       (head),
      .word_o       (word),
      .fault_o      (bad_record)
  );

  tsr_raster_contexts u_contexts (
      .clk_i,
      .rst_i       (rst_i || start_i),
      .max_x_i     (pass_i.target.max_x),
      .max_y_i     (pass_i.target.max_y),
      .want_i      (want_ctx),
      .state_i     (word[31:6]),
      .pos_i       (head.coef),
      .found_o     (found),
      .ctx_o       (found_ctx),
      .done_pos_i,
      .window_ctx_i(window_ctx),
      .window_o    (window),
      .rd_valid_o  (state_rd_valid_o),
      .rd_ready_i  (state_rd_ready_i),
      .rd_o        (state_rd_o),
      .rd_rsp_i    (state_rd_rsp_i),
      .ctx_load_valid_o,
      .ctx_load_ready_i,
      .ctx_load_o,
      .state_write_o,
      .starved_o   (ctx_starved),
      .fault_o     (fault_state_o)
  );

  tsr_raster_setup u_setup (
      .clk_i,
      .rst_i,
      .run_o           (run),
      .head_valid_i    (head_valid),
      .head_i          (head),
      .word_i          (word),
      .flush_i         (flush_q),
      .window_ctx_o    (window_ctx),
      .window_i        (window),
      .triangle_valid_o(triangle_valid),
      .triangle_ready_i(triangle_ready),
      .triangle_o      (triangle)
  );

  tsr_raster_walk u_walk (
      .clk_i,
      .rst_i,
      .triangle_valid_i(triangle_valid),
      .triangle_ready_o(triangle_ready),
      .triangle_i      (triangle),
      .visit_valid_o   (visit_valid),
      .visit_ready_i   (visit_ready),
      .visit_o         (visit),
      .plane_o         (plane)
  );

  tsr_raster_depth u_depth (
      .clk_i,
      .rst_i,
      .visit_valid_i(visit_valid),
      .visit_ready_o(visit_ready),
      .visit_i      (visit),
      .plane_i      (plane),
      .token_valid_o,
      .token_ready_i,
      .token_o
  );
endmodule
