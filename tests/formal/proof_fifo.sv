// SPDX-License-Identifier: MIT
//
// tsr_fifo keeps order, its count and the rule of streams, in either kind of RAM.

module proof_fifo #(
    parameter int Depth = 16
) (
    input logic       clk_i,
    input logic       rst_i,
    input logic       in_valid_i,
    input logic [1:0] in_i,
    input logic       out_ready_i,
    input logic       pick_i
);
  typedef logic [$clog2(Depth)-1:0] index_t;

  logic started, in_ready, out_valid, following, in_register;
  logic [1:0] out, word, stored;
  logic [7:0] count, ahead;
  logic [$clog2(Depth):0] own_count;
  index_t head;

  tsr_fifo #(.Width(2), .Depth(Depth)) u (
      .clk_i, .rst_i, .in_valid_i, .in_ready_o(in_ready), .in_i,
      .out_valid_o(out_valid), .out_ready_i, .out_o(out), .count_o(own_count)
  );

  prove_reset u_reset (.clk_i, .rst_i, .started_o(started));
  prove_stream #(.Width(2)) u_out (.clk_i, .rst_i, .valid_i(out_valid), .ready_i(out_ready_i), .data_i(out));
  prove_order u_order (
      .clk_i, .rst_i, .push_i(in_valid_i && in_ready), .in_i, .pick_i, .pop_i(out_valid && out_ready_i),
      .out_i(out), .count_o(count), .following_o(following), .ahead_o(ahead), .word_o(word)
  );

  assign in_register = Depth > 32 && out_valid;
  assign head        = u.read_q - index_t'(in_register);

  if (Depth <= 32) begin : g_lut
    assign stored = u.g_lut.u_ram.mem[head+index_t'(ahead)];
  end else begin : g_block
    assign stored = u.g_block.u_ram.mem[head+index_t'(ahead)];
  end

  always_comb begin
    if (started) begin
      assert (count == 8'(own_count) && count <= 8'(Depth));
      assert (index_t'(count) == index_t'(u.write_q - head));
      assert (out_valid ? count != '0 : count <= 8'(Depth > 32));
      assert (!following || word == (in_register && ahead == '0 ? out : stored));
    end
  end
endmodule
