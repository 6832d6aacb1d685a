// SPDX-License-Identifier: MIT
//
// The display engine: a primary plane and a cursor, from virtual memory to
// parallel video, a pixel a clock.
//
//   bus clock:    registers -> fetch -> |
//                                       | queue
//   pixel clock:              timing -> | -> unpack -> blend -> video, CRC
//
// Only the queue's pointers, `running` and `frame` are synchronised. The rest
// crosses while it is steady: the timing changes only while the beam rests, the
// planes only in vertical blanking (but for address bits that the pixel side does
// not use), and the CRC and `starved` hold from the last pixel to vertical sync.
//
// rst_i must last four clocks of each kind, and must reset the bus as well.

module tsr_display
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
  import tsr_display_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        reg_valid_i,
    input  logic        reg_write_i,
    input  logic [10:2] reg_addr_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o,
    output logic        irq_o,

    // Bursts are INCR, of 8-byte beats, with one ID. RREADY is always high.
    output logic        axi_arvalid_o,
    input  logic        axi_arready_i,
    output logic [31:0] axi_araddr_o,
    output logic [7:0]  axi_arlen_o,
    input  logic        axi_rvalid_i,
    input  logic [63:0] axi_rdata_i,
    input  logic [1:0]  axi_rresp_i,
    input  logic        axi_rlast_i,

    input  logic [2:0] clocks_i,  // a bit for each display_clock_e that can be selected
    output logic [1:0] clock_select_o,

    input  logic        pix_clk_i,
    output logic        video_de_o,
    output logic        video_hsync_o,
    output logic        video_vsync_o,
    output logic [23:0] video_rgb_o,

    // A simulator may stop the pixel clock as running_o rises or after vblank_o,
    // and pulse skip_i in place of each frame that nobody would see.
    output logic running_o,
    output logic latch_o,
    output logic vblank_o,
    input  logic skip_i
);
  localparam int BlendLatency = 4;

  display_axis_t h, v;
  display_planes_t planes;
  rd_req_t ar;
  axi_r_t r;
  logic [31:12] root;
  logic [31:0] crc;
  logic frame, frame_q, pix_frame, pause, between_lines, fault, room, reserve, push, starved;

  tsr_sync u_frame (.clk_i, .d_i(pix_frame), .q_o(frame));

  always_ff @(posedge clk_i) begin
    frame_q  <= frame && running_o;
    vblank_o <= frame_q && !frame && !rst_i;
  end

  assign axi_araddr_o = {ar.addr, 3'b0};
  assign axi_arlen_o  = 8'(ar.len);
  assign r            = '{error: axi_rresp_i != '0, last: axi_rlast_i, data: axi_rdata_i};

  tsr_display_registers u_registers (
      .clk_i, .rst_i,
      .reg_valid_i, .reg_write_i, .reg_addr_i, .reg_wdata_i, .reg_rdata_o, .irq_o,
      .clocks_i, .clock_select_o, .running_o, .root_o(root), .h_o(h), .v_o(v),
      .planes_o(planes), .latch_o, .pause_o(pause),
      .vblank_i(vblank_o || skip_i), .between_lines_i(between_lines), .fault_i(fault),
      .underrun_i(vblank_o && starved), .crc_valid_i(vblank_o), .crc_i(crc)
  );

  tsr_display_fetch u_fetch (
      .clk_i, .rst_i,
      .frame_i(frame_q), .root_i(root), .last_y_i(v.last_visible),
      .planes_i(planes), .latch_i(latch_o), .pause_i(pause), .between_lines_o(between_lines),
      .fault_o(fault),
      .ar_valid_o(axi_arvalid_o), .ar_ready_i(axi_arready_i), .ar_o(ar),
      .r_valid_i(axi_rvalid_i), .r_i(r),
      .room_i(room), .reserve_o(reserve), .push_o(push)
  );

  display_coord_t x, y;
  display_beam_t beam, unpacked_beam, video_beam;
  display_beam_t [BlendLatency-2:0] beam_q;
  logic [63:0] beat;
  logic [31:0] cursor;
  logic [23:0] primary;
  logic pix_running, line_visible, line_end, beat_valid, beat_ready;

  tsr_sync u_running (.clk_i(pix_clk_i), .d_i(running_o), .q_o(pix_running));

  tsr_display_queue u_queue (
      .in_clk_i(clk_i), .in_clear_i(!frame_q), .room_o(room), .reserve_i(reserve), .len_i(ar.len),
      .push_i(push), .in_i(axi_rdata_i),
      .out_clk_i(pix_clk_i), .out_clear_i(!pix_frame),
      .out_valid_o(beat_valid), .out_ready_i(beat_ready), .out_o(beat)
  );

  tsr_display_timing u_timing (
      .clk_i(pix_clk_i), .rst_i(!pix_running), .h_i(h), .v_i(v),
      .x_o(x), .y_o(y), .beam_o(beam), .line_visible_o(line_visible), .line_end_o(line_end),
      .frame_o(pix_frame)
  );

  tsr_display_unpack u_unpack (
      .clk_i(pix_clk_i), .rst_i(!pix_running), .planes_i(planes),
      .x_i(x), .y_i(y), .beam_i(beam), .line_visible_i(line_visible), .line_end_i(line_end),
      .beat_valid_i(beat_valid), .beat_ready_o(beat_ready), .beat_i(beat),
      .beam_o(unpacked_beam), .primary_o(primary), .cursor_o(cursor), .starved_o(starved)
  );

  for (genvar i = 0; i < 24; i += 8) begin : g_channel
    tsr_display_blend u_blend (
        .clk_i(pix_clk_i), .under_i(primary[i+:8]), .over_i(cursor[i+:8]), .alpha_i(cursor[31:24]),
        .result_o(video_rgb_o[i+:8])
    );
  end

  assign video_beam = beam_q[BlendLatency-2];

  always_ff @(posedge pix_clk_i) begin
    beam_q        <= pix_running ? {beam_q[BlendLatency-3:0], unpacked_beam} : '0;
    video_de_o    <= video_beam.de;
    video_hsync_o <= video_beam.hsync ^ h.negative;
    video_vsync_o <= video_beam.vsync ^ v.negative;
  end

  tsr_display_crc u_crc (
      .clk_i(pix_clk_i), .clear_i(video_beam.vsync), .valid_i(video_de_o), .data_i(video_rgb_o), .crc_o(crc)
  );
endmodule
