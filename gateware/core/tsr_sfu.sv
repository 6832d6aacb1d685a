// SPDX-License-Identifier: MIT
//
// The special function unit: two threads a clock, so an instruction every eight
// clocks, which the scheduler sees to. It never stalls.
//
// A warp's results gather in flip-flops, and then wait in a second set for an
// issue slot that uses neither operand 2 nor the write port, in which they pass
// through the lanes as a move. If none comes before the next warp's results
// would replace them, the unit claims one.

module tsr_sfu
  import tsr_spec_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input issued_t     issued_i[StageRead:StageWake],
    input logic [31:0] a_i     [Lanes],                // in StageOperands
    input threads_t    active_i,                       // in StageMask

    output logic claim_o,  // this clock's pick, or one of the three before, must be free

    input  logic        slot_free_i,            // in stage 0
    output write_t      write_o,
    output logic [31:0] result_o[WarpThreads],  // in that slot's StageSelect
    output logic        event_o
);
  localparam int Pairs = WarpThreads / 2;
  localparam int LaneStages = 9;
  localparam logic [7:0] Unswizzled = {2'd3, 2'd2, 2'd1, 2'd0};

  // Clocks from an instruction's stage 0: to when its results have gathered, and
  // to the stage 0 of the last slot that can take the results before them.
  localparam int Gathered = StageMask + LaneStages + Pairs;
  localparam int LastChance = Gathered - StageSelect - (Turns - 1);

  logic [31:0] source_q[WarpThreads], gather_q[WarpThreads];
  logic [31:0] a_q[2], result[2];
  logic [7:0] swizzle_q;
  op_e source_op_q, op_q;
  logic busy_q, waiting_q, start, room, unused_valid;
  logic [2:0] pair_q, result_pair_q, unused_count;
  logic [LaneStages:1] valid_q;
  logic [Gathered:StageMask] age_q;

  assign start   = issued_i[StageOperands].valid && issued_i[StageOperands].need == NeedSfu;
  assign event_o = busy_q;
  assign claim_o = waiting_q && age_q[LastChance-PickToIssue];

  always_ff @(posedge clk_i) begin
    if (busy_q) begin
      for (int i = 0; i < 2; i++) begin
        a_q[i] <= source_q[{pair_q[2:1], swizzle_q[{pair_q[0], i[0], 1'b0}+:2]}];
      end
      op_q   <= source_op_q;
      pair_q <= pair_q + 1'b1;
      busy_q <= pair_q != '1;
    end
    for (int t = 0; t < WarpThreads; t++) begin
      if (t < Lanes ? start : age_q[StageMask]) source_q[t] <= a_i[t%Lanes];
    end
    if (start) begin
      source_op_q <= issued_i[StageOperands].op;
      swizzle_q   <= issued_i[StageOperands].op == OpQuad ?
          issued_i[StageOperands].tail[9:2] : Unswizzled;
      busy_q      <= 1'b1;
    end

    if (valid_q[LaneStages]) result_pair_q <= result_pair_q + 1'b1;
    waiting_q <= age_q[LastChance] || (waiting_q && !slot_free_i);
    valid_q   <= {valid_q[LaneStages-1:1], busy_q};
    age_q     <= {age_q[Gathered-1:StageMask], start};

    if (rst_i) begin
      busy_q        <= 1'b0;
      waiting_q     <= 1'b0;
      pair_q        <= '0;
      result_pair_q <= '0;
      valid_q       <= '0;
      age_q         <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (valid_q[LaneStages]) begin
      for (int i = 0; i < WarpThreads; i++) begin
        if (result_pair_q == i[3:1]) gather_q[i] <= result[i%2];
      end
    end
    if (age_q[Gathered]) result_o <= gather_q;
  end

  for (genvar i = 0; i < 2; i++) begin : g_lane
    tsr_sfu_lane u_lane (
        .clk_i,
        .valid_i (valid_q[LaneStages-1:1]),
        .op_i    (op_q),
        .a_i     (a_q[i]),
        .result_o(result[i])
    );
  end

  reg_addr_t dst, write_addr;
  threads_t write_threads;
  warp_t write_warp;

  assign dst = destination(issued_i[StageMask]);
  assign write_o = '{
          valid: waiting_q && slot_free_i,
          addr: write_addr,
          threads: write_threads,
          buffer: '0,
          last: 1'b1,
          warp: write_warp
      };

  tsr_fifo #(
      .Width($bits(warp_t) + $bits(reg_addr_t) + $bits(threads_t)),
      .Depth(4)
  ) u_destinations (
      .clk_i,
      .rst_i,
      .in_valid_i (age_q[StageMask]),
      .in_ready_o (room),
      .in_i       ({issued_i[StageMask].warp, dst, active_i}),
      .out_valid_o(unused_valid),
      .out_ready_i(write_o.valid),
      .out_o      ({write_warp, write_addr, write_threads}),
      .count_o    (unused_count)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) start && busy_q |-> pair_q == '1);
  assert property (@(posedge clk_i) disable iff (rst_i) age_q[StageMask] |-> room);
  assert property (@(posedge clk_i) disable iff (rst_i)
      age_q[LastChance] && waiting_q |-> slot_free_i);
endmodule
