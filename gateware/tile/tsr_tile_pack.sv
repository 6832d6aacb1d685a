// SPDX-License-Identifier: MIT
//
// Turns words of the buffers into beats for memory, one a clock with no stalls.
//
//   0  valid_i and the beat's description
//   1  map_i
//   3  data_i
//   4  pick the bank, and undo the XOR with the clear value
//   5  round to 565
//   6  beat_o
//
// Each source has its own register, zero unless it is chosen, so that the last
// multiplexer is one LUT a bit.

module tsr_tile_pack
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic [31:0] key_i[2],

    input logic        valid_i,
    input move_e       op_i,
    input logic        image_i,
    input logic        is_565_i,
    input logic        odd_i,         // the first bank; or for a map, the word of the beat
    input rd_req_t     burst_i,
    input logic        last_i,
    input logic [31:0] map_i,
    input pair_t       data_i[2][2],  // by image, then bank

    output logic    valid_o,
    output wr_req_t beat_o,
    output logic    idle_o
);
  typedef struct packed {
    logic    fill;
    logic    is_map;
    logic    image;
    logic    is_565;
    logic    odd;
    logic    last;
    rd_req_t burst;
  } stage_t;

  // Which bytes below 128 round to one more than their top `bits` bits.
  function automatic logic [127:0] rounds_up(int bits);
    for (int v = 0; v < 128; v++) rounds_up[v] = (v * (2 ** bits - 1) + 127) / 255 != v >> (8 - bits);
  endfunction

  localparam logic [127:0] Up5 = rounds_up(5);
  localparam logic [127:0] Up6 = rounds_up(6);

  // Rounding is symmetric about the middle, so the upper half is the lower one
  // inverted. This takes far fewer LUTs than a whole table or an adder.
  function automatic logic [15:0] round(logic [23:0] pixel);
    logic [2:0][5:0] rounded;

    for (int c = 0; c < 3; c++) begin
      logic [7:0] v;
      logic [6:0] low;
      logic carry;

      v          = pixel[8*c+:8];
      low        = v[6:0] ^ {7{v[7]}};
      carry      = c == 1 ? Up6[low] : Up5[low];
      rounded[c] = v[7:2];
      for (int i = c == 1 ? 2 : 3; i < 7; i++) begin
        rounded[c][i-2] ^= carry;
        carry &= low[i];
      end
    end
    return {rounded[2][5:1], rounded[1], rounded[0][5:1]};
  endfunction

  logic [6:1] valid_q;
  stage_t stage_q[1:6];
  logic [31:0] map_q, map_beat_q;
  pair_t raw_q[2][2], first_q[2], plain_q[2];
  logic [1:0][23:0] second_q;
  logic [63:0] rounded_q;

  always_ff @(posedge clk_i) begin
    valid_q <= rst_i ? '0 : {valid_q[5:1], valid_i};

    if (valid_i) stage_q[1] <= '{op_i == MoveFill, move_is_map(op_i), image_i, is_565_i, odd_i, last_i, burst_i};
    if (!idle_o) begin
      for (int i = 2; i <= 6; i++) stage_q[i] <= stage_q[i-1];
    end

    // Maps are stored far enough apart for one register to do.
    if (valid_q[1] && stage_q[1].is_map) map_q <= map_i;

    if (valid_q[3]) begin
      for (int i = 0; i < 2; i++) begin
        for (int bank = 0; bank < 2; bank++) raw_q[i][bank] <= stage_q[3].fill ? '0 : data_i[i][bank];
      end
    end

    if (valid_q[4]) begin
      for (int i = 0; i < 2; i++) begin
        first_q[i]  <= raw_q[i][stage_q[4].odd] ^ {2{key_i[i]}};
        second_q[i] <= raw_q[Colour][!stage_q[4].odd][i][23:0] ^ key_i[Colour][23:0];
      end
    end

    if (valid_q[5]) begin
      logic plain;

      plain = !stage_q[5].is_map && !stage_q[5].is_565;
      for (int i = 0; i < 2; i++) plain_q[i] <= plain && stage_q[5].image == 1'(i) ? first_q[i] : '0;
      map_beat_q <= stage_q[5].is_map ? map_q : '0;
      rounded_q  <= '0;
      if (stage_q[5].is_565 && !stage_q[5].is_map) begin
        for (int i = 0; i < 2; i++) begin
          rounded_q[16*i+:16]    <= round(first_q[Colour][i][23:0]);
          rounded_q[32+16*i+:16] <= round(second_q[i]);
        end
      end
    end
  end

  assign idle_o  = valid_q == '0;
  assign valid_o = valid_q[6];
  assign beat_o = '{
          addr: stage_q[6].burst.addr,
          len: stage_q[6].burst.len,
          last: stage_q[6].last,
          strb: !stage_q[6].is_map ? 8'hff : stage_q[6].odd ? 8'hf0 : 8'h0f,
          data: plain_q[Colour] | plain_q[Zs] | rounded_q | {2{map_beat_q}}
      };
endmodule
