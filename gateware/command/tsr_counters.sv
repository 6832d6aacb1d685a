// SPDX-License-Identifier: MIT
//
// The 32-bit event counters. Each event has only a seven-bit counter of its own;
// one adder visits them in turn and carries what they gained into a RAM, which
// is a third of the area. A count is on the outputs once every 32 clocks.

module tsr_counters (
    input logic clk_i,
    input logic rst_i,

    input logic [31:0] events_i,

    output logic [4:0]  index_o,
    output logic [31:0] count_o
);
  logic [31:0] events_q, stored;
  logic [6:0] low_q[32], seen_q, gain;
  logic [4:0] next_q, index_q;
  logic fresh_q;  // the first round after reset, in which the RAM means nothing

  assign gain = seen_q - stored[6:0];

  always_ff @(posedge clk_i) begin
    events_q <= events_i;
    for (int i = 0; i < 32; i++) begin
      if (events_q[i]) low_q[i] <= low_q[i] + 1'b1;
      if (rst_i) low_q[i] <= '0;
    end

    next_q  <= next_q + 1'b1;
    index_q <= next_q;
    seen_q  <= low_q[next_q];

    index_o <= index_q;
    count_o <= fresh_q ? '0 : stored + 32'(gain);
    if (index_q == '1) fresh_q <= 1'b0;

    if (rst_i) begin
      events_q <= '0;
      next_q   <= 5'd1;
      index_q  <= '0;
      fresh_q  <= 1'b1;
    end
  end

  tsr_lutram #(.Width(32), .Depth(32)) u_counts (
      .clk_i,
      .we_i   (1'b1),
      .waddr_i(index_o),
      .wdata_i(count_o),
      .raddr_i(index_q),
      .rdata_o(stored)
  );
endmodule
