// SPDX-License-Identifier: MIT
//
// RAM in LUTs, read without a clock. Each 16 words of 4 bits cost six LUTs.

module tsr_lutram #(
    parameter int Width = 32,
    parameter int Depth = 16
) (
    input logic clk_i,

    input logic                     we_i,
    input logic [$clog2(Depth)-1:0] waddr_i,
    input logic [Width-1:0]         wdata_i,

    input  logic [$clog2(Depth)-1:0] raddr_i,
    output logic [Width-1:0]         rdata_o
);
  (* ram_style = "distributed" *) logic [Width-1:0] mem[Depth];

  always_ff @(posedge clk_i) begin
    if (we_i) mem[waddr_i] <= wdata_i;
  end

  assign rdata_o = mem[raddr_i];
endmodule
