// SPDX-License-Identifier: MIT
//
// Keeps the core's contexts as a cache of fragment states, tagged by address. A
// miss reads the state and deals it out: the shader to the core, blending and
// depth to the tile unit, and the scissor to set-up.
//
// A context is busy until done_pos_i has passed the last record that used it. One
// comparator watches the contexts in turn.
//
// A hit answers in the same clock. A miss takes a memory latency and 10 clocks,
// once a context is free and the core has loaded the last one's uniforms. Earlier
// triangles go on meanwhile. It stops for good at a malformed state.

module tsr_raster_contexts
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_raster_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic [10:0] max_x_i,
    input logic [10:0] max_y_i,

    // A request holds until it is found.
    input  logic        want_i,
    input  logic [31:6] state_i,
    input  coef_pos_t   pos_i,
    output logic        found_o,
    output ctx_t        ctx_o,
    input  coef_pos_t   done_pos_i,

    input  ctx_t    window_ctx_i,
    output window_t window_o,

    output logic    rd_valid_o,
    input  logic    rd_ready_i,
    output rd_req_t rd_o,
    input  rd_rsp_t rd_rsp_i,

    output logic         ctx_load_valid_o,
    input  logic         ctx_load_ready_i,
    output ctx_load_t    ctx_load_o,
    output state_write_t state_write_o,

    output logic starved_o,  // a miss, with every context busy
    output logic fault_o
);
  localparam int Beats = $bits(fragment_state_t) / 64;

  typedef enum logic [2:0] {
    Look,
    Choose,
    Ask,
    Receive,
    Load,
    Stopped
  } state_e;

  state_e state_q;
  logic [31:6] tags_q[Contexts];
  logic [Contexts-1:0] valid_q, busy_q, hits;
  ctx_t victim_q, watched_q, used_ctx_q;
  coef_pos_t last_use;
  logic used_q, unused;

  // The beat that has just arrived, and which one it is (one-hot).
  logic [63:0] beat_q;
  logic [Beats-1:0] next_q, at_q;
  logic [Beats-1:0] well_formed;
  raster_state_t raster;
  window_t window;
  shader_t shader_q;

  always_comb begin
    ctx_o = '0;
    for (int i = 0; i < Contexts; i++) begin
      hits[i] = valid_q[i] && tags_q[i] == state_i;
      if (hits[i]) ctx_o |= ctx_t'(i);
    end
  end

  assign found_o = hits != '0;
  assign starved_o = state_q == Choose && &busy_q;
  assign rd_valid_o = state_q == Ask;
  assign rd_o = '{addr: {state_i, 3'b0}, len: 5'(Beats - 1)};
  assign ctx_load_valid_o = state_q == Load;
  assign ctx_load_o = '{ctx: victim_q, shader: shader_q};
  assign state_write_o = '{
      valid: at_q[5:3] != '0, ctx: victim_q, word: state_word_e'(at_q[5:4]), data: beat_q
  };

  assign raster = beat_q;
  assign unused = ^raster;
  assign window = '{
          x0: raster.min_x,
          y0: raster.min_y,
          x1: raster.max_x < max_x_i ? raster.max_x : max_x_i,
          y1: raster.max_y < max_y_i ? raster.max_y : max_y_i,
          bottom_edge: raster.bottom_edge
      };

  // No field that can be malformed spans two beats, and zeros are well formed.
  for (genvar i = 0; i < Beats; i++) begin : g_check
    assign well_formed[i] = !at_q[i] || fragment_state_valid(fragment_state_t'(beat_q) << 64 * i);
  end

  tsr_lutram #(
      .Width($bits(window_t)),
      .Depth(Contexts)
  ) u_windows (
      .clk_i,
      .we_i   (at_q[2]),
      .waddr_i(victim_q),
      .wdata_i(window),
      .raddr_i(window_ctx_i),
      .rdata_o(window_o)
  );

  // pos_i holds for some clocks after a hit, so the use is noted a clock late.
  tsr_lutram #(
      .Width($bits(coef_pos_t)),
      .Depth(Contexts)
  ) u_last_uses (
      .clk_i,
      .we_i   (used_q),
      .waddr_i(used_ctx_q),
      .wdata_i(pos_i),
      .raddr_i(watched_q),
      .rdata_o(last_use)
  );

  always_ff @(posedge clk_i) begin
    used_q     <= want_i && found_o;
    used_ctx_q <= ctx_o;
    watched_q  <= watched_q + 1'b1;
    if (coef_pos_t'(last_use - done_pos_i) >= 2 ** CoefBits) busy_q[watched_q] <= 1'b0;
    if (used_q) busy_q[used_ctx_q] <= 1'b1;

    at_q <= rd_rsp_i.valid ? next_q : '0;
    if (rd_rsp_i.valid) begin
      beat_q <= rd_rsp_i.data;
      next_q <= next_q << 1;
    end
    if (at_q[0]) shader_q[63:0] <= beat_q;
    if (at_q[1]) shader_q[127:64] <= beat_q;

    fault_o <= 1'b0;
    unique case (state_q)
      Look: if (want_i && !found_o) state_q <= Choose;
      Choose:
      if (busy_q[victim_q]) victim_q <= victim_q + 1'b1;
      else state_q <= Ask;
      Ask: begin
        valid_q[victim_q] <= 1'b0;
        tags_q[victim_q]  <= state_i;
        next_q            <= 1;
        if (rd_ready_i) state_q <= Receive;
      end
      Receive:
      if (!(&well_formed)) begin
        fault_o <= 1'b1;
        state_q <= Stopped;
      end else if (at_q[Beats-1]) begin
        state_q <= Load;
      end
      Load:
      if (ctx_load_ready_i) begin
        valid_q[victim_q] <= 1'b1;
        victim_q          <= victim_q + 1'b1;
        state_q           <= Look;
      end
      default: ;
    endcase

    if (rst_i) begin
      state_q   <= Look;
      valid_q   <= '0;
      busy_q    <= '0;
      victim_q  <= '0;
      watched_q <= '0;
      used_q    <= 1'b0;
      at_q      <= '0;
      fault_o   <= 1'b0;
    end
  end

  a_one_hit :
  assert property (@(posedge clk_i) disable iff (rst_i) $onehot0(hits));
  a_state_is_one_burst :
  assert property (@(posedge clk_i) disable iff (rst_i)
                   rd_rsp_i.valid |-> rd_rsp_i.last == next_q[Beats-1]);
endmodule
