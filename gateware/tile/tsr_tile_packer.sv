// SPDX-License-Identifier: MIT
//
// Packs quads into warps, an entry a clock and a warp every five. A warp takes
// the quads of any primitives of one context. It goes part-filled at a change
// of context, a flush or the end of a tile.
//
// Entries go on to the retirement queue. There a warp is always four quads in
// a row, filled up with empty ones, and markers lie only between warps.
// It stalls while the core refuses a launch, or that queue is full.

module tsr_tile_packer
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input tile_index_t tile_i[2],

    input  logic   in_valid_i,
    output logic   in_ready_o,
    input  entry_t in_i,

    output logic    launch_valid_o,
    input  logic    launch_ready_i,
    output launch_t launch_o,

    output logic   out_valid_o,
    input  logic   out_room_i,
    output entry_t out_o,

    output logic idle_o  // it holds nothing but a part-filled warp
);
  logic head_valid_q, step, partial, fill, place;
  entry_t head_q;
  logic [1:0] count_q;
  ctx_t ctx_q;
  logic [3:0] run_q;
  logic [15:0] live_q;
  warp_quad_t [3:0] quad_q;
  tile_index_t tile;

  assign step    = head_valid_q && out_room_i && !launch_valid_o;
  assign partial = count_q != '0;
  assign fill    = partial && (!(head_q.kind inside {EntryQuad, EntrySkip}) || head_q.ctx != ctx_q);
  assign place   = fill || head_q.kind == EntryQuad;
  assign tile    = tile_i[head_q.pos.buffer];

  assign in_ready_o = !head_valid_q || step && !fill;
  assign idle_o     = !head_valid_q && !launch_valid_o;

  // A skip inside a warp is dropped: whatever closes the warp has a later coef.
  assign out_valid_o = step && (place || !partial);

  always_comb begin
    out_o = head_q;
    if (fill) {out_o.kind, out_o.late, out_o.mask} = {EntryQuad, 1'b0, 4'b0};
  end

  assign launch_o = '{
          ctx: ctx_q,
          run: {{4{run_q[3]}}, {4{run_q[2]}}, {4{run_q[1]}}, {4{run_q[0]}}},
          live: live_q,
          quad: quad_q,
          default: '0
      };

  always_ff @(posedge clk_i) begin
    if (in_ready_o) head_valid_q <= in_valid_i;
    if (in_ready_o && in_valid_i) head_q <= in_i;

    if (launch_ready_i) launch_valid_o <= 1'b0;
    if (step && place) begin
      if (!partial) ctx_q <= head_q.ctx;
      count_q        <= count_q + 1'b1;
      run_q          <= {!fill, run_q[3:1]};
      live_q         <= {out_o.mask, live_q[15:4]};
      quad_q         <= {tile.x, head_q.pos.x, tile.y, head_q.pos.y, coef_addr_t'(head_q.coef), quad_q[3:1]};
      launch_valid_o <= &count_q;
    end

    if (rst_i) begin
      head_valid_q   <= 1'b0;
      launch_valid_o <= 1'b0;
      count_q        <= '0;
    end
  end
endmodule
