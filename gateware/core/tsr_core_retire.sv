// SPDX-License-Identifier: MIT
//
// Turns the sources of `end` into the retire stream: a warp every eight clocks,
// two threads a beat. The queue holds several warps, so their registers are free
// sooner; when it fills, the scheduler holds the next `end` back.

module tsr_core_retire
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic        start_i,     // in StageOperands
    input logic [31:0] a_i[Lanes],
    input logic [31:0] b_i[Lanes],
    input threads_t    live_i,      // a clock later

    output logic room_o,
    output logic idle_o,

    output logic    valid_o,
    input  logic    ready_i,
    output retire_t retire_o
);
  logic [31:0] a_q[WarpThreads], b_q[WarpThreads];
  threads_t live_q;
  logic first_q, busy_q, push_q, empty;
  logic [2:0] pair_q;
  retire_t beat_q;

  assign idle_o = empty && !start_i && !busy_q && !push_q;

  always_ff @(posedge clk_i) begin
    first_q <= start_i;
    push_q  <= busy_q;

    if (busy_q) begin
      automatic threads_t live = first_q ? live_i : live_q;

      beat_q <= '{
          last: pair_q == '1,
          live: live[1:0],
          a: {a_q[{pair_q, 1'b1}], a_q[{pair_q, 1'b0}]},
          b: {b_q[{pair_q, 1'b1}], b_q[{pair_q, 1'b0}]}
      };
      live_q <= live >> 2;
      pair_q <= pair_q + 1'b1;
      busy_q <= pair_q != '1;
    end
    if (start_i) busy_q <= 1'b1;

    for (int t = 0; t < WarpThreads; t++) begin
      if (t < Lanes ? start_i : first_q) begin
        a_q[t] <= a_i[t%Lanes];
        b_q[t] <= b_i[t%Lanes];
      end
    end

    if (rst_i) begin
      busy_q <= 1'b0;
      push_q <= 1'b0;
      pair_q <= '0;
    end
  end

  // Two warps can be booked that the count does not show yet.
  tsr_core_queue #(
      .Width  ($bits(retire_t)),
      .Depth  (64),
      .Reserve(3 * WarpThreads / 2)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i     (push_q),
      .in_i       (beat_q),
      .room_o,
      .empty_o    (empty),
      .out_valid_o(valid_o),
      .out_ready_i(ready_i),
      .out_o      (retire_o)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) start_i && busy_q |-> pair_q == '1);
endmodule
