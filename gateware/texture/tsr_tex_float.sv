// SPDX-License-Identifier: MIT
//
// Makes a float, exactly, of a fixed-point value in [0, 1], in two stages.

module tsr_tex_float #(
    parameter int Bits = 16  // of fraction: 16 to 24
) (
    input logic       clk_i,
    input logic [1:0] load_i,  // for each stage

    input  logic [Bits:0] value_i,
    output logic [31:0]   float_o
);
  logic [Bits-1:0] fraction_q;
  logic [4:2] zeros_q;
  logic one_q;

  always_ff @(posedge clk_i) begin
    if (load_i[0]) begin
      automatic logic [Bits-1:0] fraction = value_i[Bits-1:0];
      automatic logic [4:2] zeros;

      zeros[4] = Bits > 16 && fraction[Bits-1-:16] == '0;
      if (zeros[4]) fraction = Bits'({fraction, 16'b0});
      zeros[3] = fraction[Bits-1-:8] == '0;
      if (zeros[3]) fraction <<= 8;
      zeros[2] = fraction[Bits-1-:4] == '0;
      if (zeros[2]) fraction <<= 4;

      fraction_q <= fraction;
      zeros_q    <= zeros;
      one_q      <= value_i[Bits];
    end

    if (load_i[1]) begin
      automatic logic [Bits-1:0] fraction = fraction_q;
      automatic logic [4:0] zeros = {zeros_q, 2'b0};
      automatic logic [7:0] exponent;

      zeros[1] = fraction[Bits-1-:2] == '0;
      if (zeros[1]) fraction <<= 2;
      zeros[0] = !fraction[Bits-1];
      if (zeros[0]) fraction <<= 1;

      exponent = fraction[Bits-1] ? {3'b011, 5'd30 - zeros} : one_q ? 8'd127 : 8'd0;
      float_o <= {1'b0, exponent, 23'(fraction[Bits-2:0]) << (24 - Bits)};
    end
  end
endmodule
