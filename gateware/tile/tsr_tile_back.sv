// SPDX-License-Identifier: MIT
//
// Joins the core's retiring beats with their entries, a quad every two clocks,
// and starts each on the blender and, if it is late, on the depth and stencil
// test. The two run side by side: the test's verdict is needed only for the
// blender's write. Markers take the same time, and report the end of a tile
// once the writes before them have landed.
//
// A quad waits for both images' buffers, and for any of the four quads before it
// that covers one of its pixels. Quads that merely meet, as they do along the
// edge between two triangles, do not wait. A marker waits for finish_room_i.

module tsr_tile_back
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic odd_i,
    input logic start_i,

    input logic       has_colour_i,
    input logic [1:0] ready_i,       // by buffer: both images are

    input  logic   entry_valid_i,
    output logic   entry_ready_o,
    input  entry_t entry_i,

    input  logic    retire_valid_i,
    output logic    retire_ready_o,
    input  retire_t retire_i,

    // The plane's depths wait here for their late quads.
    input  logic        late_z_valid_i,
    input  depth_pair_t late_z_i,
    output logic        late_room_o,
    output logic        late_busy_o,
    output logic        late_claim_o,

    // The timing is tsr_tile_test's and tsr_tile_blend's, from the same clock 0.
    output test_req_t   test_o,
    output logic        z_valid_o,
    output depth_pair_t z_o,
    output logic [1:0]  test_mask_o,
    input  logic [1:0]  pass_i,
    output logic        blend_o,
    output pair_t       src_o,
    output logic [1:0]  blend_mask_o,

    input  logic       finish_room_i,
    output logic       finish_o,
    output entry_e     finish_kind_o,
    output logic       finish_buffer_o,
    output coef_pos_t  done_pos_o
);
  localparam int Slots = 5;

  typedef struct packed {
    logic   valid;
    logic   quad;
    logic   frees;  // it is a marker, or the last quad of its warp
    entry_t entry;
  } slot_t;

  logic head_valid_q, head_quad_q, clear_q, go;
  entry_t head_q;
  slot_t slot_q[Slots];

  // A quad's top beat waits in in_q until the bottom one is offered.
  logic top_q;
  pair_t in_colour_q, colour0_q, colour1_q;
  depth_pair_t in_z_q, z0_q, shader_z_q, plane_z, plane_z_q;
  logic [1:0] in_live_q, live0_q, mask2_q, mask3_q;
  logic [3:1] late_q;
  logic quad_q;
  logic late, plane_valid, plane_ready;
  logic [9:0] plane_count;

  assign go             = clear_q && (!head_quad_q || top_q && retire_valid_i);
  assign retire_ready_o = !top_q || clear_q && head_quad_q;
  assign entry_ready_o  = go || odd_i && !head_valid_q;
  assign late_claim_o   = clear_q && head_q.late && top_q;

  always_ff @(posedge clk_i) begin
    if (entry_ready_o) head_valid_q <= entry_valid_i;
    if (entry_ready_o && entry_valid_i) begin
      head_q      <= entry_i;
      head_quad_q <= entry_i.kind == EntryQuad;
    end

    clear_q <= 1'b0;
    if (!odd_i && head_valid_q) begin
      logic blocked;

      blocked = (head_q.mask != '0 || head_q.kind == EntryEnd) && !ready_i[head_q.pos.buffer];
      for (int i = 0; i < Slots - 1; i++) begin
        blocked |= slot_q[i].quad && slot_q[i].entry.pos == head_q.pos && (slot_q[i].entry.mask & head_q.mask) != '0;
      end
      clear_q <= !blocked && (head_quad_q || finish_room_i);
    end

    if (retire_valid_i && retire_ready_o) begin
      top_q       <= !top_q;
      in_colour_q <= retire_i.a;
      in_z_q      <= {retire_i.b[1][23:0], retire_i.b[0][23:0]};
      in_live_q   <= retire_i.live;
    end

    if (odd_i) begin
      slot_q[0] <= '{valid: go, quad: go && head_quad_q, frees: !head_quad_q || retire_i.last, entry: head_q};
      for (int i = 1; i < Slots; i++) slot_q[i] <= slot_q[i-1];
      if (slot_q[1].valid && slot_q[1].frees) done_pos_o <= slot_q[1].entry.coef;
    end
    if (start_i || rst_i) done_pos_o <= '0;

    if (rst_i) begin
      head_valid_q <= 1'b0;
      clear_q      <= 1'b0;
      top_q        <= 1'b0;
      for (int i = 0; i < Slots; i++) {slot_q[i].valid, slot_q[i].quad} <= '0;
    end
  end

  assign late    = slot_q[0].quad && slot_q[0].entry.late;
  assign blend_o = slot_q[0].quad && slot_q[0].entry.mask != '0 && has_colour_i;
  assign test_o  = '{valid: late, pos: slot_q[0].entry.pos, ctx: slot_q[0].entry.ctx, back: slot_q[0].entry.back};

  always_ff @(posedge clk_i) begin
    quad_q <= slot_q[0].quad;
    late_q <= rst_i ? '0 : {late_q[2:1], late};

    if (clear_q || slot_q[0].quad) begin
      colour0_q <= in_colour_q;
      z0_q      <= in_z_q;
      live0_q   <= in_live_q;
    end
    if (slot_q[0].quad) begin
      colour1_q   <= colour0_q;
      test_mask_o <= live0_q;
      shader_z_q  <= slot_q[0].entry.shader_depth ? z0_q : '0;
      plane_z_q   <= slot_q[0].entry.shader_depth ? '0 : plane_z;
    end
    if (quad_q) src_o <= colour1_q;
    mask2_q <= test_mask_o;
    mask3_q <= mask2_q;
  end

  assign z_valid_o    = late_q[1];
  assign z_o          = shader_z_q | plane_z_q;
  assign blend_mask_o = late_q[3] ? pass_i : mask3_q;

  tsr_fifo #(
      .Width($bits(depth_pair_t)),
      .Depth(512)
  ) u_plane (
      .clk_i,
      .rst_i,
      .in_valid_i (late_z_valid_i),
      .in_ready_o (plane_ready),
      .in_i       (late_z_i),
      .out_valid_o(plane_valid),
      .out_ready_i(late),
      .out_o      (plane_z),
      .count_o    (plane_count)
  );

  assign late_room_o = has_room(plane_count);
  assign late_busy_o = plane_count != '0 || late_q[1];

  assign finish_kind_o   = slot_q[Slots-1].entry.kind;
  assign finish_buffer_o = slot_q[Slots-1].entry.pos.buffer;
  assign finish_o        = !odd_i && slot_q[Slots-1].valid && finish_kind_o inside {EntryEnd, EntryEmpty, EntryDone};

  logic unused;
  assign unused = ^{retire_i.b[1][31:24], retire_i.b[0][31:24], plane_valid, plane_ready};

  assert property (@(posedge clk_i) disable iff (rst_i) late |-> plane_valid);
  assert property (@(posedge clk_i) disable iff (rst_i) late_z_valid_i |-> plane_ready);
endmodule
