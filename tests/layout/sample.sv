// SPDX-License-Identifier: MIT
//
// A little of everything that the placer has a rule for: carry chains, LUT RAM,
// block RAM, a multiplier, and flip-flops with several clocks, resets and enables.

module sample (
    input logic clk_i,
    input logic other_clk_i,

    input  logic bit_i,
    output logic bit_o
);
  logic [63:0] in_q;
  logic [15:0] small_ram[16], large_ram[1024];
  logic [15:0] read_q;
  logic [31:0] product_q, sum_q, out_q;

  assign bit_o = out_q[31];

  always_ff @(posedge clk_i) begin
    in_q <= {in_q[62:0], bit_i};
    if (in_q[0]) small_ram[in_q[4:1]] <= in_q[20:5];
    if (in_q[1]) large_ram[in_q[30:21]] <= in_q[46:31];
    else read_q <= large_ram[in_q[56:47]];
    product_q <= in_q[57] ? '0 : read_q * small_ram[in_q[61:58]];
    if (in_q[62]) sum_q <= sum_q + product_q;
    if (in_q[63]) sum_q <= '0;
  end

  always_ff @(posedge other_clk_i) out_q <= (out_q << 1) ^ sum_q;
endmodule
