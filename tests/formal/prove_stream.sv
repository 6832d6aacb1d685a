// SPDX-License-Identifier: MIT
//
// The rule of every stream: once valid, it holds until taken. Promised says
// whether the design keeps the rule or relies on it.

module prove_stream #(
    parameter int Width    = 1,
    parameter bit Promised = 1'b1
) (
    input logic clk_i,
    input logic rst_i,

    input logic             valid_i,
    input logic             ready_i,
    input logic [Width-1:0] data_i
);
  logic stalled_q = 1'b0;
  logic [Width-1:0] data_q;

  always_ff @(posedge clk_i) begin
    stalled_q <= valid_i && !ready_i && !rst_i;
    data_q    <= data_i;
  end

  if (Promised) begin : g_promised
    always_comb assert (!stalled_q || valid_i && data_i == data_q);
  end else begin : g_relied_on
    always_comb assume (!stalled_q || valid_i && data_i == data_q);
  end
endmodule
