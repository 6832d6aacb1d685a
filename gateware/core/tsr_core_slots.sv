// SPDX-License-Identifier: MIT
//
// Hands out the warp slots, as a ring: warps are launched and freed in the same
// order. It takes a launch every other clock, once there is room.

module tsr_core_slots
  import tsr_spec_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        launch_valid_i,  // and its context is loaded
    input  span_t       launch_span_i,
    output warp_event_t launch_o,

    input logic  free_i,       // the oldest warp
    input span_t free_span_i,

    // The slots from the oldest warp's upwards. It lags a clock.
    output warps_t older_o,
    output logic   empty_o
);
  warp_t head_q, tail_q;
  logic [$bits(warp_t):0] free_q;
  logic launch_q;
  span_t span_q;

  assign launch_o = '{valid: launch_q, warp: tail_q};
  assign empty_o  = free_q[$bits(warp_t)];

  always_ff @(posedge clk_i) begin
    automatic logic [2:0] taken = launch_q ? 3'(span_q) + 1'b1 : '0;
    automatic logic [2:0] freed = free_i ? 3'(free_span_i) + 1'b1 : '0;

    launch_q <= launch_valid_i && !launch_q && free_q > 5'(launch_span_i);
    span_q   <= launch_span_i;
    tail_q   <= tail_q + 4'(taken);
    head_q   <= head_q + 4'(freed);
    free_q   <= free_q + 5'(freed) - 5'(taken);
    older_o  <= '1 << head_q;

    if (rst_i) begin
      launch_q <= 1'b0;
      head_q   <= '0;
      tail_q   <= '0;
      free_q   <= 5'(WarpSlots);
    end
  end
endmodule
