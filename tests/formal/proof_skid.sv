// SPDX-License-Identifier: MIT
//
// tsr_skid is a queue of two words, and keeps the rule of streams.

module proof_skid (
    input logic       clk_i,
    input logic       rst_i,
    input logic       in_valid_i,
    input logic [1:0] in_i,
    input logic       out_ready_i,
    input logic       pick_i
);
  logic started, in_ready, out_valid, following;
  logic [1:0] out, word;
  logic [7:0] count, ahead;

  tsr_skid #(.Width(2)) u (
      .clk_i, .rst_i, .in_valid_i, .in_ready_o(in_ready), .in_i,
      .out_valid_o(out_valid), .out_ready_i, .out_o(out)
  );

  prove_reset u_reset (.clk_i, .rst_i, .started_o(started));
  prove_stream #(.Width(2)) u_out (.clk_i, .rst_i, .valid_i(out_valid), .ready_i(out_ready_i), .data_i(out));
  prove_order u_order (
      .clk_i, .rst_i, .push_i(in_valid_i && in_ready), .in_i, .pick_i, .pop_i(out_valid && out_ready_i),
      .out_i(out), .count_o(count), .following_o(following), .ahead_o(ahead), .word_o(word)
  );

  always_comb begin
    if (started) begin
      assert (count == 8'(out_valid) + 8'(!in_ready) && (out_valid || in_ready));
      assert (!following || word == (ahead == '0 ? out : u.spare_q));
    end
  end
endmodule
