// SPDX-License-Identifier: MIT
//
// The two tile buffers of one image, in eight block RAMs.
//
// A word is two pixels in a row, and the two banks hold alternate words like a
// chessboard. So one access reaches either a whole quad or four pixels in a
// row, which is a beat of a 565 image.
//
// The pixel port reads a quad in an even clock and writes one in an odd clock.
// For a read in clock 0, the top pair comes out in clock 2 and the bottom in 3;
// their new values come in at clocks Delay and Delay + 1, and a read sees them
// from clock Delay + 3. Nothing stalls it.
//
// Pixels are held XORed with the clear value, so a cleared buffer is all zeros
// whatever the pass. The swap port then clears a buffer in the act of storing
// it, and no datapath needs an input for the clear value.

module tsr_tile_buffer
  import tsr_tile_pkg::*;
#(
    parameter int Delay = 3  // odd
) (
    input logic clk_i,
    input logic rst_i,
    input logic odd_i,

    input logic [31:0] key_i,

    // Steady for an even clock and the odd one after it.
    input  logic      read_i,
    input  quad_pos_t pos_i,
    output pair_t     pair_o,

    input  logic [7:0] strb_i,
    input  pair_t      pair_i,
    output logic [1:0] written_o,  // a pulse for each buffer

    // Raw words, by bank. The old ones come out a clock later.
    input  swap_t swap_i,
    input  pair_t swap_data_i[2],
    output pair_t swap_data_o[2]
);
  localparam int Slots = (Delay + 1) / 2;

  quad_pos_t [Slots:1] pos_q;
  logic reading_q, read_bank_q, write_bank;
  logic [7:0] top_strb_q, we_q[2];
  pair_t read_data[2], write_data_q[2];

  assign write_bank = odd_i ? pos_q[Slots-1].x[0] : !pos_q[Slots].x[0];
  assign written_o  = 2'((we_q[0] | we_q[1]) != '0) << pos_q[Slots].buffer;

  always_ff @(posedge clk_i) begin
    if (odd_i) pos_q <= {pos_q[Slots-1:1], pos_i};

    reading_q   <= read_i;
    read_bank_q <= pos_i.x[0] ^ odd_i;
    if (reading_q) pair_o <= read_data[read_bank_q] ^ {2{key_i}};

    top_strb_q <= rst_i ? '0 : strb_i;
  end

  for (genvar bank = 0; bank < 2; bank++) begin : g_bank
    always_ff @(posedge clk_i) begin
      if (write_bank == 1'(bank)) write_data_q[bank] <= pair_i ^ {2{key_i}};

      if (odd_i || rst_i) we_q[bank] <= '0;
      else we_q[bank] <= write_bank == 1'(bank) ? strb_i : top_strb_q;
    end

    tsr_dual_ram #(
        .Width(64),
        .Depth(1024)
    ) u_ram (
        .clk_i,
        .a_re_i   (read_i && !odd_i),
        .a_we_i   (we_q[bank]),
        .a_addr_i (odd_i ? pos_q[Slots] : pos_i),
        .a_wdata_i(write_data_q[bank]),
        .a_rdata_o(read_data[bank]),
        .b_en_i   (swap_i.banks[bank]),
        .b_addr_i ({swap_i.buffer, swap_i.y[4:1], swap_i.x, swap_i.y[0] ^ 1'(bank)}),
        .b_wdata_i(swap_data_i[bank]),
        .b_rdata_o(swap_data_o[bank])
    );
  end

  assert property (@(posedge clk_i) disable iff (rst_i)
                   swap_i.banks != '0 && read_i |-> swap_i.buffer != pos_i.buffer);
  assert property (@(posedge clk_i) disable iff (rst_i)
                   swap_i.banks != '0 |-> !written_o[swap_i.buffer]);
endmodule
