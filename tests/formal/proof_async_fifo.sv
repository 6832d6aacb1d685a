// SPDX-License-Identifier: MIT
//
// tsr_async_fifo gives out its nth word as the nth that it took, and holds it
// until it is taken. Either clock may rise at any step, and the proof starts from
// the zeros that a reset leaves.

module proof_async_fifo (
    input logic       in_clk_i,
    input logic       out_clk_i,
    input logic       in_valid_i,
    input logic [1:0] in_i,
    input logic       out_ready_i,
    input logic       pick_i
);
  typedef logic [4:0] pointer_t;

  logic in_ready, out_valid, stalled_q;
  logic [1:0] out, word_q, out_q;
  pointer_t pushed_q, popped_q, picked_q, held;
  logic following_q;

  tsr_async_fifo #(.Width(2)) u (
      .in_clk_i, .in_rst_i(1'b0), .in_valid_i, .in_ready_o(in_ready), .in_i,
      .out_clk_i, .out_rst_i(1'b0), .out_valid_o(out_valid), .out_ready_i, .out_o(out)
  );

  // The solver picks which word to follow, until the count comes round to it again.
  always_ff @(posedge in_clk_i) begin
    if (in_valid_i && in_ready) begin
      pushed_q <= pushed_q + 1'b1;
      if (pick_i || pushed_q == picked_q) {following_q, picked_q, word_q} <= {1'b1, pushed_q, in_i};
    end
  end

  always_ff @(posedge out_clk_i) begin
    if (out_valid && out_ready_i) popped_q <= popped_q + 1'b1;
    stalled_q <= out_valid && !out_ready_i;
    out_q     <= out;
  end

  assign held = pushed_q - popped_q;

  always_comb begin
    assert (held <= 5'd17 && (held != '0 || !out_valid));
    assert (!(following_q && out_valid && popped_q == picked_q) || out == word_q);
    assert (!stalled_q || out_valid && out == out_q);
    cover (following_q && out_valid && popped_q == picked_q);
  end

  // What follows makes the above inductive. Each copy of a pointer lags the one before it.

  function automatic pointer_t behind(pointer_t gray);
    return u.write_q - (gray ^ gray >> 1 ^ gray >> 2 ^ gray >> 3 ^ gray >> 4);
  endfunction

  always_comb begin
    assert (u.write_q == pushed_q && u.read_q == popped_q + 5'(out_valid));
    assert (behind(u.write_gray_q) == '0 && behind(u.read_gray_q) == u.write_q - u.read_q);
    assert (behind(u.u_write.first_q) <= behind(u.write_seen));
    assert (behind(u.write_seen) <= behind(u.read_gray_q));
    assert (behind(u.read_gray_q) <= behind(u.u_read.first_q));
    assert (behind(u.u_read.first_q) <= behind(u.read_seen) && behind(u.read_seen) <= 5'd16);
    if (following_q && pointer_t'(picked_q - u.read_q) < behind(u.read_gray_q)) begin
      assert (u.u_ram.mem[picked_q[3:0]] == word_q);
    end
  end
endmodule
