// SPDX-License-Identifier: MIT
//
// An output pin's flip-flop.

module tsr_pin_register (
    input  logic clk_i,
    input  logic d_i,
    output logic q_o
);
  always_ff @(posedge clk_i) q_o <= d_i;
endmodule
