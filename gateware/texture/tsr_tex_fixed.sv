// SPDX-License-Identifier: MIT
//
// Truncates a float to 11.21 fixed point, modulo 2048, in two stages. Infinities
// and NaNs need no case of their own: like any huge value, they give 0.

module tsr_tex_fixed
  import tsr_mem_pkg::*;
(
    input logic       clk_i,
    input logic [1:0] load_i,  // for each stage

    input  logic [31:0] float_i,
    output tex_coord_t  coord_o
);
  // The exponent's low three bits shift the mantissa, and the rest place it by
  // whole bytes. From FirstPlace up it reaches the result, for eight places.
  localparam int FirstPlace = 13;

  logic [31:0] shifted_q;
  logic [7:0] place_q;  // one-hot, or none
  logic negative_q, whole_q;

  function automatic logic [31:0] place(logic [31:0] shifted, logic [7:0] where);
    logic [31:0] result = '0;
    for (int i = 0; i < 8; i++) result |= 32'((64'(shifted) << 8 * i) >> 25) & {32{where[i]}};
    return result;
  endfunction

  always_ff @(posedge clk_i) begin
    if (load_i[0]) begin
      shifted_q <= {9'b1, float_i[22:0]} << float_i[25:23];
      for (int i = 0; i < 8; i++) place_q[i] <= float_i[30:26] == 5'(FirstPlace + i);
      negative_q <= float_i[31];
      whole_q    <= float_i[30] || &float_i[29:23];
    end
    if (load_i[1]) begin
      coord_o.negative <= negative_q;
      coord_o.whole    <= whole_q;
      coord_o.value    <= (place(shifted_q, place_q) ^ {32{negative_q}}) + 32'(negative_q);
    end
  end
endmodule
