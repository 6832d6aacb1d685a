// SPDX-License-Identifier: MIT
//
// Stands for a tsr_async_fifo whose outputs the solver drives. It assumes what
// follows from that queue's own proof, of words that may each end a burst.

module prove_crossing (
    input logic clk_i,
    input logic rst_i,

    input logic push_i,
    input logic last_i,
    input logic out_valid_i,
    input logic out_ready_i,
    input logic out_last_i,

    output logic [7:0] bursts_o,  // whose last words it holds
    output logic [7:0] loose_o    // words behind those
);
  logic started, pop;
  logic [7:0] words_q;  // up to the last of those bursts

  assign pop = out_valid_i && out_ready_i;

  prove_reset u_reset (.clk_i, .rst_i, .started_o(started));

  always_ff @(posedge clk_i) begin
    automatic logic [7:0] words = words_q - 8'(pop && bursts_o != '0);
    automatic logic [7:0] loose = loose_o - 8'(pop && bursts_o == '0) + 8'(push_i);

    bursts_o           <= bursts_o + 8'(push_i && last_i) - 8'(pop && out_last_i);
    {words_q, loose_o} <= push_i && last_i ? {words + loose, 8'b0} : {words, loose};
    if (rst_i) {words_q, bursts_o, loose_o} <= '0;
  end

  always_comb begin
    assume (!push_i || words_q + loose_o < 8'd17);
    if (out_valid_i) begin
      assume (words_q != '0 || loose_o != '0);
      assume (out_last_i ? bursts_o > 8'd1 || words_q == 8'd1 : bursts_o == '0 || words_q > bursts_o);
    end

    if (started) begin
      assert (9'(words_q) + 9'(loose_o) <= 9'd17);
      assert (bursts_o <= words_q && (bursts_o != '0 || words_q == '0));
    end
  end
endmodule
