// SPDX-License-Identifier: MIT
//
// Block RAM with two independent ports. Port A reads or writes, with byte
// enables; its data comes a clock after a read, and holds through writes until
// the next one. Port B swaps: it writes a word and returns what was there. The
// two ports must not use one word in the same clock.

module tsr_dual_ram #(
    parameter int Width = 64,
    parameter int Depth = 1024
) (
    input logic clk_i,

    input  logic                     a_re_i,
    input  logic [Width/8-1:0]       a_we_i,
    input  logic [$clog2(Depth)-1:0] a_addr_i,
    input  logic [Width-1:0]         a_wdata_i,
    output logic [Width-1:0]         a_rdata_o,

    input  logic                     b_en_i,
    input  logic [$clog2(Depth)-1:0] b_addr_i,
    input  logic [Width-1:0]         b_wdata_i,
    output logic [Width-1:0]         b_rdata_o
);
  (* ram_style = "block", no_rw_check *) logic [Width-1:0] mem[Depth];

  always_ff @(posedge clk_i) begin
    if (a_we_i != '0) begin
      for (int i = 0; i < Width / 8; i++) begin
        if (a_we_i[i]) mem[a_addr_i][8*i+:8] <= a_wdata_i[8*i+:8];
      end
    end else if (a_re_i) begin
      a_rdata_o <= mem[a_addr_i];
    end
  end

  always_ff @(posedge clk_i) begin
    if (b_en_i) begin
      mem[b_addr_i] <= b_wdata_i;
      b_rdata_o     <= mem[b_addr_i];
    end
  end
endmodule
