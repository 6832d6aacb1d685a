// SPDX-License-Identifier: MIT
//
// Takes the threads of retiring geometry warps in order, and advances the tail
// of each tile in a primitive's bounds. Clearing is the same sweep over the
// whole target, giving each tile its first chunk.
//
// A primitive takes 3 clocks a tile, a culled one 1 clock, and a clear 1 clock a
// tile. Only the write combiner stalls it.

module tsr_binner_append
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_binner_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  tile_index_t last_tile_i,
    input  logic        clear_i,
    output logic        clearing_o,

    input  logic    retire_valid_i,
    output logic    retire_ready_o,
    input  retire_t retire_i,
    output logic    retired_o,

    output tile_index_t tile_o,
    output logic        tail_read_o,
    input  tail_t       tail_i,
    output logic        tail_write_o,
    output tail_t       tail_o,

    output logic   allocate_o,
    input  chunk_t free_chunk_i,

    output logic      put_valid_o,
    input  logic      put_ready_i,
    output list_put_t put_o,

    output logic event_primitive_o
);
  typedef enum logic [1:0] {
    Take,
    Read,
    Put,
    Write
  } state_e;

  state_e state_q;
  logic second_q;  // which thread of the retire beat is next
  logic ends_warp_q;
  logic [4:0] left_q;
  tile_index_t corner_q;
  list_entry_t entry_q;

  tile_bounds_t bounds;
  logic swept, free, take, drawn;

  assign bounds = retire_i.a[second_q];
  assign drawn = retire_i.live[second_q] && retire_i.b[second_q] != '0 &&
                 bounds.x0 <= bounds.x1 && bounds.x0 <= 8'(last_tile_i.x) &&
                 bounds.y0 <= bounds.y1 && bounds.y0 <= 8'(last_tile_i.y);

  assign swept          = state_q == Write && tile_o == corner_q;
  assign free           = state_q == Take || swept;
  assign take           = free && retire_valid_i;
  assign retire_ready_o = free && second_q;

  assign tail_read_o    = state_q == Read;
  assign tail_write_o   = state_q == Write;
  assign allocate_o     = tail_write_o && (clearing_o || fills_chunk(put_o.at.word));
  assign tail_o         = allocate_o ? {free_chunk_i, 5'd0} : {put_o.at.chunk, put_o.at.word + 1'b1};

  always_ff @(posedge clk_i) begin
    event_primitive_o <= take && drawn;
    retired_o         <= free && ends_warp_q;
    if (put_ready_i) put_valid_o <= 1'b0;

    unique case (state_q)
      Read: state_q <= Put;
      Put:
      if (!put_valid_o || put_ready_i) begin
        put_o       <= '{tile: tile_o, at: tail_i, entry: entry_q, link: free_chunk_i};
        put_valid_o <= 1'b1;
        state_q     <= Write;
      end
      Write: begin
        if (tile_o.x != corner_q.x) tile_o.x <= tile_o.x + 1'b1;
        else tile_o <= '{x: left_q, y: tile_o.y + 1'b1};
        if (!clearing_o) state_q <= Read;
      end
      default: ;
    endcase

    if (free) begin
      state_q     <= take && drawn ? Read : Take;
      ends_warp_q <= take && second_q && retire_i.last;
      clearing_o  <= 1'b0;
    end

    if (take) begin
      second_q   <= !second_q;
      entry_q    <= retire_i.b[second_q];
      tile_o     <= '{x: bounds.x0[4:0], y: bounds.y0[5:0]};
      left_q     <= bounds.x0[4:0];
      corner_q.x <= bounds.x1 < 8'(last_tile_i.x) ? bounds.x1[4:0] : last_tile_i.x;
      corner_q.y <= bounds.y1 < 8'(last_tile_i.y) ? bounds.y1[5:0] : last_tile_i.y;
    end

    if (clear_i) begin
      state_q    <= Write;
      clearing_o <= 1'b1;
      tile_o     <= '0;
      left_q     <= '0;
      corner_q   <= last_tile_i;
    end

    if (rst_i) begin
      state_q           <= Take;
      second_q          <= 1'b0;
      ends_warp_q       <= 1'b0;
      clearing_o        <= 1'b0;
      retired_o         <= 1'b0;
      put_valid_o       <= 1'b0;
      event_primitive_o <= 1'b0;
    end
  end
endmodule
