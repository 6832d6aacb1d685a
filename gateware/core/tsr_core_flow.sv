// SPDX-License-Identifier: MIT
//
// The threads' nesting depths, stages 3 to 6: which threads an instruction
// applies to, and whether a flow instruction jumps. It takes an instruction
// every clock and never stalls.
//
// With two turns, stage 4 lasts two clocks, to wait for the second's conditions.

module tsr_core_flow
  import tsr_spec_pkg::*;
  import tsr_core_pkg::*;
  import tsr_decode_pkg::*;
(
    input logic clk_i,

    input warp_event_t launch_i,
    input threads_t    launch_run_i,
    input threads_t    launch_live_i,

    input issued_t issued_i[StageRead:StageWake],

    // StageMask. The masks are those before the instruction.
    input  lanes_t   a_zero_i,
    output threads_t active_o,
    output threads_t live_o,

    output logic jump_o  // in StageWake
);
  localparam int Stage4 = StageWake - 2, Stage5 = StageWake - 1;

  typedef logic [$clog2(MaxDepth + 1)-1:0] depth_t;
  typedef depth_t [WarpThreads-1:0] depths_t;

  // Until a warp's first flow instruction writes its state, it reads as zero.
  warps_t fresh_q;
  threads_t run, live, nested, discarded;
  threads_t run4_q, run5_q, nested4_q, nested5, discarded4_q, discarded5_q, met5_q;
  depths_t depths, depths4_q, depths5_q;
  depth_t step4_q;
  logic down4_q, flow4_q, flow4, flow5_q;
  threads_t a_zero;

  if (Turns == 1) begin : g_whole
    assign flow4  = flow4_q;
    assign a_zero = a_zero_i;
  end else begin : g_turns
    lanes_t first_zero_q;
    logic waited_q;

    assign flow4  = waited_q;
    assign a_zero = {a_zero_i, first_zero_q};
    always_ff @(posedge clk_i) {waited_q, first_zero_q} <= {flow4_q, a_zero_i};
  end

  always_comb begin
    nested5 = '0;
    if (flow5_q || !SkipIdleStages) begin
      for (int t = 0; t < WarpThreads; t++) nested5[t] = depths5_q[t] != '0;
    end
  end

  // Stage 5: decide, and write back.
  always_ff @(posedge clk_i) begin
    automatic logic any_active = (run5_q & ~nested5) != '0;

    case (issued_i[Stage5].op)
      OpJany:  jump_o <= met5_q != '0;
      OpJnone: jump_o <= met5_q == '0;
      OpLoop:  jump_o <= any_active;
      default: jump_o <= may_jump(issued_i[Stage5].op) && !any_active;
    endcase

    fresh_q <= (fresh_q & ~(warps_t'(flow5_q) << issued_i[Stage5].warp)) |
        warps_t'(launch_i.valid) << launch_i.warp;
  end

  // Stage 4: each thread adds the same step to its depth, or does not.
  always_ff @(posedge clk_i) begin
    flow5_q <= flow4;

    if (flow4 || !SkipIdleStages) begin
      automatic op_e op = issued_i[Stage4].op;
      automatic threads_t condition = issued_i[Stage4].flag ? a_zero : ~a_zero;

      for (int t = 0; t < WarpThreads; t++) begin
        automatic depth_t depth = depths4_q[t];
        automatic depth_t sum;
        automatic logic carry, moves;

        {carry, sum} = depth + step4_q;
        case (op)
          OpIf: moves = nested4_q[t] || !condition[t];
          OpPush: moves = nested4_q[t];
          OpBreak: moves = !nested4_q[t] && condition[t];
          default: moves = op == OpPop;
        endcase

        if (moves) depth = carry == down4_q ? sum : down4_q ? '0 : '1;
        if (op inside {OpElse, OpLoop} && depths4_q[t][$bits(depth_t)-1:1] == '0) begin
          depth[0] = op == OpElse && !nested4_q[t];
        end
        depths5_q[t] <= depth;
      end

      met5_q       <= active_o & condition;
      discarded5_q <= discarded4_q | (op == OpDiscard ? active_o & condition : '0);
      run5_q       <= run4_q;
    end
  end

  // Stage 3: read.
  always_ff @(posedge clk_i) begin
    automatic logic flow = issued_i[3].valid && op_format_flow(issued_i[3].op);
    automatic logic fresh = fresh_q[issued_i[3].warp];
    automatic depth_t levels = depth_t'(issued_i[3].dst);
    automatic logic hold = Turns > 1 && flow4_q;

    flow4_q <= flow;
    live_o  <= live & (fresh ? '1 : ~discarded);
    if (!hold) active_o <= run & (fresh ? '1 : ~nested);

    if ((flow || !SkipIdleStages) && !hold) begin
      run4_q       <= run;
      nested4_q    <= fresh ? '0 : nested;
      discarded4_q <= fresh ? '0 : discarded;
      depths4_q    <= fresh ? '0 : depths;
      down4_q      <= issued_i[3].op == OpPop && levels != '0;
      step4_q      <= issued_i[3].op == OpIf ? depth_t'(1) :
                      issued_i[3].op == OpPop ? -levels : levels;
    end
  end

  tsr_lutram #(
      .Width(2 * WarpThreads),
      .Depth(WarpSlots)
  ) u_launched (
      .clk_i,
      .we_i   (launch_i.valid),
      .waddr_i(launch_i.warp),
      .wdata_i({launch_run_i, launch_live_i}),
      .raddr_i(issued_i[3].warp),
      .rdata_o({run, live})
  );

  tsr_lutram #(
      .Width(2 * WarpThreads + $bits(depths_t)),
      .Depth(WarpSlots)
  ) u_state (
      .clk_i,
      .we_i   (flow5_q),
      .waddr_i(issued_i[Stage5].warp),
      .wdata_i({nested5, discarded5_q, depths5_q}),
      .raddr_i(issued_i[3].warp),
      .rdata_o({nested, discarded, depths})
  );
endmodule
