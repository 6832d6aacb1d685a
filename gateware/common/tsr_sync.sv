// SPDX-License-Identifier: MIT
//
// Brings a value from another clock into this one, two clocks late. At most one
// of its bits may change at a time.

module tsr_sync #(
    parameter int Width = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] d_i,
    output logic [Width-1:0] q_o
);
  (* async_reg = "true" *) logic [Width-1:0] first_q;

  always_ff @(posedge clk_i) begin
    first_q <= d_i;
    q_o     <= first_q;
  end
endmodule
