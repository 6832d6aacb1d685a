// SPDX-License-Identifier: MIT
//
// A proof starts with a reset, from any state at all.

module prove_reset (
    input  logic clk_i,
    input  logic rst_i,
    output logic started_o
);
  logic started_q = 1'b0;

  assign started_o = started_q;

  always_ff @(posedge clk_i) started_q <= 1'b1;
  always_comb assume (rst_i || started_q);
endmodule
