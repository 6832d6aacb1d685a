// SPDX-License-Identifier: MIT
//
// Tracks who has each of an image's two buffers. Tiles take them in turn:
//
//   free -> (loaded, or found clean) -> ready -> held until stored -> free
//
// Storing a buffer leaves it clean. One that was written and not stored, as
// depth usually is, gets wiped here in 512 clocks while the other is in use.
// The wipe gives way to the mover for the swap port.

module tsr_tile_owner
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic loads_i,   // a pass is running that loads this image
    input logic stores_i,

    input  logic [1:0] open_i,     // a tile is waiting for this buffer, or has it
    output logic [1:0] ready_o,
    input  logic [1:0] write_i,
    output logic [1:0] written_o,  // since it became ready
    input  logic [1:0] close_i,

    output logic       load_o,
    output logic       load_buffer_o,
    input  logic       loaded_i,
    input  logic [1:0] stored_i,

    input  swap_t swap_i,
    output swap_t swap_o
);
  logic [1:0] held_q, dirty_q, free;
  logic next_q, wanted, prepared;
  logic wipe_buffer_q, wiping, wipe;
  logic [8:0] wipe_q;

  assign free          = ~ready_o & ~held_q;
  assign wanted        = open_i[next_q] && free[next_q];
  assign load_o        = wanted && loads_i;
  assign load_buffer_o = next_q;
  assign prepared      = loads_i ? loaded_i : wanted && !dirty_q[next_q];

  assign wiping = !loads_i && free[wipe_buffer_q] && dirty_q[wipe_buffer_q];
  assign wipe   = wiping && swap_i.banks == '0;

  always_ff @(posedge clk_i) begin
    swap_o <= wipe ? {2'b11, wipe_buffer_q, wipe_q} : swap_i;

    if (wipe) wipe_q <= wipe_q + 1'b1;
    if (!wiping) begin
      wipe_q        <= '0;
      wipe_buffer_q <= !wipe_buffer_q;
    end

    ready_o   <= ready_o & ~close_i | 2'(prepared) << next_q;
    written_o <= (written_o | write_i) & ready_o & ~close_i;
    held_q    <= held_q & ~stored_i | close_i & written_o & {2{stores_i}};
    dirty_q   <= dirty_q & ~(2'(wipe && &wipe_q) << wipe_buffer_q) |
                 close_i & written_o & {2{!stores_i}} | {2{loads_i}};
    if (prepared) next_q <= !next_q;

    if (rst_i) begin
      swap_o.banks  <= '0;
      wipe_q        <= '0;
      wipe_buffer_q <= 1'b0;
      ready_o       <= '0;
      held_q        <= '0;
      dirty_q       <= '1;
      next_q        <= 1'b0;
    end
  end
endmodule
