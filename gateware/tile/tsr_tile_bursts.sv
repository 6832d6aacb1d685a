// SPDX-License-Identifier: MIT
//
// Cuts a move into bursts. A tile is a series of runs, each a row of pixels or
// of blocks; a burst ends at the end of its run, after 256 bytes, or at a page
// boundary. The first comes up to 16 clocks after start_i, since the row's
// address is multiplied out a bit at a time. The rest come three clocks apart,
// which is less than the shortest takes. Only ready_i stalls it.

module tsr_tile_bursts
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // Steady from start_i until the last burst is taken.
    input logic        start_i,
    input logic        map_i,
    input tile_index_t tile_i,
    input extent_t     extent_i,
    input logic [31:6] base_i,
    input logic [15:6] stride_i,

    output logic    valid_o,
    input  logic    ready_i,
    output rd_req_t burst_o
);
  typedef enum logic [2:0] {
    Idle,
    Multiply,
    Run,
    Address,
    Size,
    Offer
  } state_e;

  state_e state_q;
  logic [31:6] row_q;
  logic [26:6] addend_q;
  logic [10:0] multiplier_q;
  logic [4:0] y_q;  // the run's last row of pixels
  logic run_end_q, add;

  // These count units of 32 bytes, the shortest run. Sizes are less one.
  logic [31:5] addr_q;
  logic [14:5] offset_q;
  logic [4:0] left_q;
  logic [2:0] size_q, most;
  logic [1:0] scale;  // sixteen columns of a run are 1 << scale units

  assign scale   = {extent_i.block, !extent_i.is_565};
  assign most    = &addr_q[11:8] ? ~addr_q[7:5] : 3'd7;
  assign add     = state_q == Multiply ? multiplier_q[0] : state_q == Size && left_q <= 5'(most);
  assign valid_o = state_q == Offer;

  always_comb begin
    burst_o = '{addr: {addr_q, 2'b00}, len: {size_q, 2'b11}};
    if (map_i) burst_o = '{addr: {addr_q[31:8], tile_i.y[5:1]}, len: '0};
  end

  always_ff @(posedge clk_i) begin
    if (start_i) row_q <= base_i;
    else if (add) row_q <= row_q + 26'(addend_q);

    if (state_q == Multiply) addend_q <= addend_q << 1;
    else addend_q <= 21'(stride_i);

    case (state_q)
      Idle: begin
        if (start_i) begin
          multiplier_q <= map_i ? '0 : extent_i.block ? {2'b0, tile_i.y, 3'b0} : {tile_i.y, 5'b0};
          y_q          <= extent_i.block ? 5'd3 : 5'd0;
          state_q      <= Multiply;
        end
      end
      Multiply: begin
        multiplier_q <= multiplier_q >> 1;
        if (multiplier_q[10:1] == '0) state_q <= Run;
      end
      Run: state_q <= Address;
      Address: begin
        addr_q  <= {row_q, 1'b0} + 27'(offset_q);
        state_q <= Size;
      end
      Size: begin
        run_end_q <= add;
        size_q    <= add ? left_q[2:0] : most;
        state_q   <= Offer;
      end
      default: begin
        if (ready_i) begin
          offset_q <= offset_q + 10'(size_q) + 1'b1;
          left_q   <= left_q + ~5'(size_q);
          if (run_end_q) y_q <= y_q + (extent_i.block ? 5'd4 : 5'd1);
          state_q <= map_i || run_end_q && y_q == extent_i.last_y ? Idle : Address;
        end
      end
    endcase

    if (state_q == Run || valid_o && ready_i && run_end_q) begin
      offset_q <= map_i ? '0 : 10'({tile_i.x, 2'b0}) << scale;
      left_q   <= 5'({extent_i.last_x, 3'b111} >> ~scale);
    end

    if (rst_i) state_q <= Idle;
  end
endmodule
