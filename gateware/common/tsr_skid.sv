// SPDX-License-Identifier: MIT
//
// Registers a stream in both directions, at a LUT for each bit. It passes a
// word a clock, a clock late.

module tsr_skid #(
    parameter int Width = 32
) (
    input logic clk_i,
    input logic rst_i,

    input  logic             in_valid_i,
    output logic             in_ready_o,
    input  logic [Width-1:0] in_i,

    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_o
);
  logic [Width-1:0] spare_q;

  always_ff @(posedge clk_i) begin
    if (in_ready_o && in_valid_i) spare_q <= in_i;

    if (!out_valid_o || out_ready_i) begin
      out_o       <= in_ready_o ? in_i : spare_q;
      out_valid_o <= in_valid_i || !in_ready_o;
      in_ready_o  <= 1'b1;
    end else if (in_valid_i) begin
      in_ready_o <= 1'b0;
    end

    if (rst_i) begin
      out_valid_o <= 1'b0;
      in_ready_o  <= 1'b1;
    end
  end
endmodule
