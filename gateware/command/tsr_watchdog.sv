// SPDX-License-Identifier: MIT
//
// Ends a job that makes no progress or takes too long. It counts the GPU's own
// clocks, so a slow simulation behaves like a board.

module tsr_watchdog
  import tsr_spec_pkg::*;
(
    input logic clk_i,

    input logic        running_i,
    input logic        progress_i,
    input logic [31:0] stall_limit_i,  // in units of 256 clocks; 0 is none
    input logic [31:0] job_limit_i,

    output fault_e fault_o
);
  logic [7:0] clocks_q;
  logic [31:0] stalled_q, elapsed_q;
  logic progress_q, tick_q;

  always_ff @(posedge clk_i) begin
    clocks_q <= clocks_q + 1'b1;
    tick_q   <= clocks_q == '1;
    fault_o  <= FaultNone;
    if (progress_i) progress_q <= 1'b1;

    // Both count from 1, so they meet a limit of 0 only after hours.
    if (tick_q) begin
      progress_q <= progress_i;
      stalled_q  <= progress_q ? 32'd1 : stalled_q + 1'b1;
      elapsed_q  <= elapsed_q + 1'b1;
      if (stalled_q == stall_limit_i && !progress_q) fault_o <= FaultStall;
      if (elapsed_q == job_limit_i) fault_o <= FaultTimeout;
    end

    if (!running_i) begin
      {clocks_q, tick_q, progress_q} <= '0;
      stalled_q <= 32'd1;
      elapsed_q <= 32'd1;
      fault_o   <= FaultNone;
    end
  end
endmodule
