// SPDX-License-Identifier: MIT
//
// Shares the heap between list chunks and records, and lets a warp launch only
// if its worst case fits, so that appending never runs out of room. A warp has
// fewer primitives than a chunk has entries: at worst it takes a chunk a tile.
//
// The heap counts as full only with no warp in flight, when nothing about it is
// an estimate. Partial renders therefore do not depend on timing.
//
// A reservation takes 3 clocks. It waits for a clear, and for warps to retire
// if there is no room for the worst case of all of them.

module tsr_binner_heap
  import tsr_binner_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic [31:12] heap_i,
    input logic [13:0]  pages_i,
    input logic         clear_i,
    input logic         clearing_i,  // chunks allocated now are the tiles' first

    input  logic   allocate_i,
    output chunk_t free_chunk_o,
    input  logic   retired_i,     // no earlier than the warp's last allocation
    output logic   idle_o,

    input  logic        reserve_valid_i,
    output logic        reserve_ready_o,
    input  logic [5:0]  reserve_units_i,
    output logic [31:8] reserve_records_o,
    output logic        full_o
);
  typedef enum logic [1:0] {
    Measure,
    Compare,
    Answer
  } state_e;

  state_e state_q;
  logic [11:0] tiles_q;
  logic [5:0] warps_q;  // in flight, and one more
  logic [17:0] worst_chunks_q;
  logic fits_q, exact_q;

  // The lowest record and where the next would be, in units of 256 bytes.
  logic [17:0] records_q;
  logic [18:0] wanted_q;

  assign idle_o          = warps_q == 6'd1;
  assign reserve_ready_o = state_q == Answer && fits_q;
  assign full_o          = state_q == Answer && !fits_q && exact_q;

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      Measure:
      if (reserve_valid_i && !clearing_i && !warps_q[5]) begin
        worst_chunks_q <= warps_q * tiles_q;
        wanted_q       <= 19'(records_q) - 19'(reserve_units_i);
        exact_q        <= idle_o;
        state_q        <= Compare;
      end
      Compare: begin
        fits_q <= !wanted_q[18] && 20'(free_chunk_o) + 20'(worst_chunks_q) <= {wanted_q, 1'b0};
        reserve_records_o <= {heap_i + 20'(wanted_q[17:4]), wanted_q[3:0]};
        state_q <= Answer;
      end
      default: if (!full_o || !reserve_valid_i) state_q <= Measure;
    endcase

    if (reserve_ready_o) records_q <= wanted_q[17:0];
    if (reserve_ready_o != retired_i) warps_q <= warps_q + {{5{retired_i}}, 1'b1};
    if (allocate_i) free_chunk_o <= free_chunk_o + 1'b1;
    if (clearing_i) tiles_q <= 12'(free_chunk_o + 1'b1);

    if (clear_i) begin
      records_q    <= {pages_i, 4'b0};
      free_chunk_o <= '0;
    end
    if (clear_i || rst_i) begin
      state_q <= Measure;
      warps_q <= 6'd1;
    end
  end

  a_request_held :
  assert property (@(posedge clk_i) disable iff (rst_i) reserve_ready_o |-> reserve_valid_i);
  a_retires_what_was_reserved :
  assert property (@(posedge clk_i) disable iff (rst_i) retired_i |-> !idle_o);
endmodule
