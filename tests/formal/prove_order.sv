// SPDX-License-Identifier: MIT
//
// A queue loses, repeats and reorders nothing. The solver picks one word to
// follow, which must come out after exactly the words that were before it.

module prove_order #(
    parameter int Width = 2
) (
    input logic clk_i,
    input logic rst_i,

    input logic             push_i,
    input logic [Width-1:0] in_i,
    input logic             pick_i,
    input logic             pop_i,
    input logic [Width-1:0] out_i,

    output logic [7:0]       count_o,
    output logic             following_o,
    output logic [7:0]       ahead_o,
    output logic [Width-1:0] word_o
);
  logic started;

  prove_reset u_reset (.clk_i, .rst_i, .started_o(started));

  always_ff @(posedge clk_i) begin
    count_o <= count_o + 8'(push_i) - 8'(pop_i);

    if (following_o && pop_i) {following_o, ahead_o} <= {ahead_o != '0, ahead_o - 1'b1};
    if (!following_o && push_i && pick_i) {following_o, ahead_o, word_o} <= {1'b1, count_o - 8'(pop_i), in_i};
    if (rst_i) {count_o, following_o} <= '0;
  end

  always_comb begin
    if (started) begin
      assert (!pop_i || count_o != '0);
      assert (!following_o || ahead_o < count_o);
      assert (!(following_o && ahead_o == '0 && pop_i) || out_i == word_o);
      cover (following_o && ahead_o == '0 && pop_i);
    end
  end
endmodule
