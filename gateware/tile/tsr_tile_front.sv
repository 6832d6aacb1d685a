// SPDX-License-Identifier: MIT
//
// Takes a token every two clocks, sends early quads through the depth and
// stencil test, and gives out what is left as entries, in order, five clocks
// later. A tile's first quad claims its buffers, so a tile without any costs
// no load and no buffer.
//
// A token waits for room in the queues and for the depth buffer. An early quad
// also waits for the tile's late quads to retire, for the two quads before it
// if they share a pixel, and for a clock in which no late quad is tested.

module tsr_tile_front
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic odd_i,

    input logic         has_colour_i,
    input state_write_t state_write_i,

    input  logic   token_valid_i,
    output logic   token_ready_o,
    input  token_t token_i,

    output logic [1:0]  open_o,
    output tile_index_t tile_o[2],
    input  logic [1:0]  close_i,
    input  logic [1:0]  zs_ready_i,

    // The timing is tsr_tile_test's. Late quads' depths come out on z_o too.
    output test_req_t   test_o,
    output depth_pair_t z_o,
    output logic [1:0]  mask_o,
    input  logic [1:0]  pass_i,

    output logic late_z_valid_o,
    input  logic late_room_i,
    input  logic late_busy_i,   // some late quad has not been tested
    input  logic late_claim_i,  // one may be, in the next clock

    input  logic   room_i,  // for all the entries under way
    output logic   entry_valid_o,
    output entry_t entry_o,
    output logic   idle_o
);
  typedef struct packed {
    logic   valid;
    logic   early;
    logic   shaded;
    logic   repeated;  // its coef is that of the token before
    entry_t entry;
  } slot_t;

  logic in_valid_q, head_valid_q;
  token_t in_q, head_q;
  logic late_q, shader_depth_q, shaded_q;  // the head's state
  logic late, shader_depth, coloured;

  logic buffer_q, opened_q;
  logic tile_late_q;  // this tile has had a late quad
  logic unflushed_q;  // the newest quad is late, and may be in a part-filled warp
  logic clear_q, tests_q, flushes_q, go, advance, quad, early;
  quad_pos_t pos;

  slot_t slot_q[3];
  logic [3:0][23:0] z_q;
  logic [1:0] top_pass_q;

  /* verilator lint_off UNUSEDSIGNAL */
  zs_state_t zs_written;
  blend_state_t blend_written;
  /* verilator lint_on UNUSEDSIGNAL */
  assign zs_written    = {2{state_write_i.data}};
  assign blend_written = state_write_i.data;

  logic [Contexts-1:0] late_state_q, shader_depth_state_q, coloured_state_q;

  always_ff @(posedge clk_i) begin
    if (state_write_i.valid && state_write_i.word == StateBlend) begin
      coloured_state_q[state_write_i.ctx] <= blend_written.write_mask != '0;
    end
    if (state_write_i.valid && state_write_i.word == StateZsLow) begin
      late_state_q[state_write_i.ctx]         <= zs_written.late;
      shader_depth_state_q[state_write_i.ctx] <= zs_written.shader_depth;
    end
  end

  assign late         = late_state_q[in_q.ctx];
  assign shader_depth = shader_depth_state_q[in_q.ctx];
  assign coloured     = coloured_state_q[in_q.ctx];

  // The even clock works out whether the head can go; the odd one moves it.
  assign quad          = head_q.kind == TokQuad;
  assign early         = quad && !late_q;
  assign pos           = '{buffer: buffer_q, y: head_q.y[3:0], x: head_q.x[4:0]};
  assign go            = clear_q && !(tests_q && late_claim_i);
  assign advance       = odd_i && !head_valid_q || go && !flushes_q;
  assign token_ready_o = !in_valid_q || advance;

  function automatic entry_e entry_kind();
    case (head_q.kind)
      TokQuad:  return flushes_q ? EntryFlush : EntryQuad;
      TokEnd:   return opened_q ? EntryEnd : EntryEmpty;
      TokEmpty: return EntryEmpty;
      TokFlush: return EntryFlush;
      TokDone:  return EntryDone;
      default:  return EntrySkip;
    endcase
  endfunction

  always_ff @(posedge clk_i) begin
    if (token_ready_o) in_valid_q <= token_valid_i;
    if (token_ready_o && token_valid_i) in_q <= token_i;

    if (advance) head_valid_q <= in_valid_q;
    if (advance && in_valid_q) begin
      head_q         <= in_q;
      late_q         <= late;
      shader_depth_q <= shader_depth;
      shaded_q       <= late || coloured && has_colour_i;
    end

    open_o  <= open_o & ~close_i;
    clear_q <= 1'b0;
    if (!odd_i && head_valid_q) begin
      logic blocked;

      blocked = tile_late_q && (late_busy_i || slot_q[0].valid && slot_q[0].entry.late);
      for (int i = 0; i < 2; i++) begin
        blocked |= slot_q[i].early && slot_q[i].entry.pos == pos && (slot_q[i].entry.mask & head_q.mask) != '0;
      end

      tests_q   <= early && !unflushed_q;
      flushes_q <= early && unflushed_q;
      clear_q   <= room_i && (!quad || opened_q && zs_ready_i[buffer_q] &&
                                       (late_q ? late_room_i : unflushed_q || !blocked));

      if (quad && !opened_q && !open_o[buffer_q]) begin
        opened_q         <= 1'b1;
        open_o[buffer_q] <= 1'b1;
        tile_o[buffer_q] <= '{y: head_q.y[9:4], x: head_q.x[9:5]};
      end
    end

    if (odd_i) begin
      slot_q[0].valid <= go;
      slot_q[0].early <= go && tests_q;
      slot_q[1]       <= slot_q[0];
      slot_q[2]       <= slot_q[1];
    end

    if (go) begin
      logic is_quad;

      is_quad = quad && !flushes_q;
      slot_q[0].shaded   <= shaded_q;
      slot_q[0].repeated <= head_q.coef == slot_q[0].entry.coef;
      slot_q[0].entry    <= '{
          kind: entry_kind(),
          coef: head_q.coef,
          pos: pos,
          ctx: head_q.ctx,
          back: head_q.back,
          late: quad && late_q,
          shader_depth: shader_depth_q,
          mask: is_quad ? head_q.mask : '0
      };
      z_q <= head_q.z;

      unflushed_q <= quad && late_q;
      if (quad && late_q) tile_late_q <= 1'b1;
      if (head_q.kind == TokEnd && opened_q) begin
        buffer_q    <= !buffer_q;
        opened_q    <= 1'b0;
        tile_late_q <= 1'b0;
      end
    end

    if (rst_i) begin
      in_valid_q   <= 1'b0;
      head_valid_q <= 1'b0;
      clear_q      <= 1'b0;
      open_o       <= '0;
      buffer_q     <= 1'b0;
      opened_q     <= 1'b0;
      tile_late_q  <= 1'b0;
      unflushed_q  <= 1'b0;
      for (int i = 0; i < 3; i++) {slot_q[i].valid, slot_q[i].early} <= '0;
    end
  end

  assign test_o = '{
          valid: slot_q[0].early,
          pos: slot_q[0].entry.pos,
          ctx: slot_q[0].entry.ctx,
          back: slot_q[0].entry.back
      };

  // Of the quads that die here, only the first of each record needs an entry.
  always_ff @(posedge clk_i) begin
    if (slot_q[0].valid) begin
      z_o    <= odd_i ? z_q[3:2] : z_q[1:0];
      mask_o <= odd_i ? slot_q[0].entry.mask[3:2] : slot_q[0].entry.mask[1:0];
    end
    late_z_valid_o <= slot_q[0].valid && slot_q[0].entry.late && !rst_i;

    top_pass_q    <= pass_i;
    entry_valid_o <= 1'b0;
    if (!odd_i && slot_q[2].valid) begin
      logic dead;

      dead = slot_q[2].early && (!slot_q[2].shaded || {pass_i, top_pass_q} == '0);
      entry_valid_o <= !(dead && slot_q[2].repeated);
      entry_o       <= slot_q[2].entry;
      if (slot_q[2].early) entry_o.mask <= {pass_i, top_pass_q};
      if (dead) {entry_o.kind, entry_o.mask} <= {EntrySkip, 4'b0};
    end
    if (rst_i) entry_valid_o <= 1'b0;
  end

  assign idle_o = !(in_valid_q || head_valid_q || slot_q[0].valid || slot_q[1].valid || slot_q[2].valid);

  assert property (@(posedge clk_i) disable iff (rst_i)
                   go && quad |-> tile_o[buffer_q] == {head_q.y[9:4], head_q.x[9:5]});
endmodule
