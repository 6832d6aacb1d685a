// SPDX-License-Identifier: MIT
//
// Takes the RAM's place in a proof. It remembers one word, which the solver
// picks, and any other reads as anything.

module tsr_ram #(
    parameter int Width = 32,
    parameter int Depth = 512
) (
    input logic clk_i,

    input logic                     we_i,
    input logic [$clog2(Depth)-1:0] waddr_i,
    input logic [Width-1:0]         wdata_i,

    input  logic                     re_i,
    input  logic [$clog2(Depth)-1:0] raddr_i,
    output logic [Width-1:0]         rdata_o
);
  logic [$clog2(Depth)-1:0] address_q;
  logic [Width-1:0] word_q;
  /* verilator lint_off UNDRIVEN */
  logic [Width-1:0] anything;
  /* verilator lint_on UNDRIVEN */

  always_ff @(posedge clk_i) begin
    address_q <= address_q;
    if (we_i && waddr_i == address_q) word_q <= wdata_i;
    if (re_i) rdata_o <= raddr_i == address_q ? word_q : anything;
  end
endmodule
