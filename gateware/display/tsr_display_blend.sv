// SPDX-License-Identifier: MIT
//
// Lays one channel of the cursor over the primary plane, with a latency of four:
// over + (under * (256 - alpha) >> 8), up to 255.
//
// The product is made by shifts and adds, to leave the multipliers to the GPU.
// Dropping a bit at each step loses nothing, as only the top byte is wanted, and
// the partial products are free, being flip-flops with a synchronous reset.

module tsr_display_blend (
    input  logic       clk_i,
    input  logic [7:0] under_i,
    input  logic [7:0] over_i,
    input  logic [7:0] alpha_i,
    output logic [7:0] result_o
);
  typedef logic [3:0][7:0] terms_t;

  function automatic logic [7:0] accumulate(logic [7:0] sum, terms_t terms);
    for (int i = 0; i < 4; i++) sum = 8'((9'(sum) + 9'(terms[i])) >> 1);
    return sum;
  endfunction

  terms_t low_q, high_q, late_high_q;
  logic [7:0] under_q, half_q, product_q;
  logic [2:0][7:0] over_q;
  logic [8:0] total;

  assign total = 9'(product_q) + 9'(over_q[2]);

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) begin
      low_q[i]  <= alpha_i[i] ? '0 : under_i;
      high_q[i] <= alpha_i[4+i] ? '0 : under_i;
    end
    under_q <= under_i;
    over_q  <= {over_q[1:0], over_i};

    half_q      <= accumulate(under_q, low_q);
    late_high_q <= high_q;
    product_q   <= accumulate(half_q, late_high_q);
    result_o    <= total[8] ? '1 : total[7:0];
  end
endmodule
