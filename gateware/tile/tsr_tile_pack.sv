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

  // round(v * 31 / 255) is (v + 3) / 8, less a correction that grows with v. It can
  // wait for the last value that it changes, so it needs only v's top bits.
  function automatic logic [4:0] round5(logic [7:0] v);
    logic [7:0] offset;

    case (v[7:3]) inside
      [0 : 3]:   offset = 8'd3;
      [4 : 8]:   offset = 8'd2;
      [9 : 12]:  offset = 8'd1;
      [13 : 18]: offset = 8'd0;
      [19 : 22]: offset = -8'd1;
      [23 : 27]: offset = -8'd2;
      default:   offset = -8'd3;
    endcase
    return 5'(8'(v + offset) >> 3);
  endfunction

  // Likewise round(v * 63 / 255).
  function automatic logic [5:0] round6(logic [7:0] v);
    logic [7:0] offset;

    case (v[7:2]) inside
      [0 : 20]:  offset = 8'd1;
      [21 : 42]: offset = 8'd0;
      default:   offset = -8'd1;
    endcase
    return 6'(8'(v + offset) >> 2);
  endfunction

  function automatic logic [31:0] round_pair(logic [23:0] left, logic [23:0] right);
    return {
      round5(right[23:16]), round6(right[15:8]), round5(right[7:0]),
      round5(left[23:16]), round6(left[15:8]), round5(left[7:0])
    };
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
      if (stage_q[5].is_map || !stage_q[5].is_565) rounded_q <= '0;
      else rounded_q <= {round_pair(second_q[0], second_q[1]), round_pair(first_q[Colour][0][23:0], first_q[Colour][1][23:0])};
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
