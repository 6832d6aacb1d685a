// SPDX-License-Identifier: MIT
//
// Fetches the picked warp's instruction and, three clocks after the pick, issues
// it. It takes a pick every clock and never stalls. Instead a warp is sent back
// if it missed the cache, or if its instruction needs a unit that was not booked:
// that happens at the start of a cache line or after a jump, where the scheduler
// could not know.
//
// A four-word store issues twice, and no other memory instruction comes between.

module tsr_core_issue
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic flush_i,
    output logic flushing_o,
    output logic filling_o,

    input warp_event_t launch_i,
    input ctx_t        launch_ctx_i,
    input logic [31:6] launch_code_i,
    input span_t       launch_span_i,

    input  pick_t       pick_i,
    input  warp_event_t jump_i,
    output warp_t       next_warp_o,  // a clock before stage 0

    // Stage 0.
    output outcome_t   outcome_o,
    output issued_t    issued_o,
    output instr_alu_t instr_o,
    output logic       halfway_o,
    output logic       fault_o,

    output logic    rd_valid_o,
    input  logic    rd_ready_i,
    output rd_req_t rd_o,
    input  rd_rsp_t rd_rsp_i
);
  typedef struct packed {
    pick_t       pick;
    ctx_t        ctx;
    span_t       span;
    logic [15:0] pc;
  } fetch_t;

  // A warp's program counter is 0 if it is fresh, else one of two stored at its
  // last issue: so the RAM needs only one write port.
  warps_t fresh_q, jumped_q;
  logic [15:0] next_pc, stored_next, stored_target;
  logic [31:6] code;
  fetch_t fetch, read_q, issue_q;
  logic hit, is_legal, fetched, go, first_half;
  need_e need, next_need;
  instr_flow_t flow;
  logic unused_flow;

  assign fetch.pick = pick_i;
  assign fetch.pc = fresh_q[pick_i.warp] ? '0 : jumped_q[pick_i.warp] ? stored_target : stored_next;
  assign next_warp_o = read_q.pick.warp;

  assign flow = instr_o;
  assign unused_flow = ^flow;
  assign fetched = issue_q.pick.valid && hit;
  assign go = fetched && is_legal && (need == NeedNone || need == issue_q.pick.booked);
  assign first_half = instr_o.op == OpStore && instr_o.space == '1 && !halfway_o;
  assign next_pc = !go || first_half ? issue_q.pc : instr_o.op == OpJump ? flow.target : issue_q.pc + 1'b1;

  always_comb begin
    automatic logic done = go && !first_half;
    automatic logic branch = op_format_flow(instr_o.op) && !(instr_o.op inside {OpJump, OpPush, OpDiscard});
    automatic logic writes = op_unit_alu(instr_o.op) && instr_o.op != OpNop;
    automatic logic ends = instr_o.op == OpEnd;

    // The instruction before this one issued at least four clocks earlier, and
    // the one before that is in time anyway.
    automatic logic late = branch || (instr_o.dist_ == 2'd1 && writes);
    automatic logic early = !late && !ends && instr_o.dist_ inside {2'd1, 2'd2};
    automatic need_e then_need = !done ? need : instr_o.op == OpJump ? NeedNone : next_need;

    // A warp keeps its registers until all that is coming to them has come.
    outcome_o = '{
        valid: issue_q.pick.valid,
        warp: issue_q.pick.warp,
        wake: !hit || (is_legal && !(done && (late || early || ends))),
        missed: !hit,
        halfway: go && first_half,
        wait_sfu: (done && instr_o.wait_sfu) || then_need == NeedRetire,
        wait_mem: (done && instr_o.wait_mem) || then_need == NeedRetire,
        need: then_need
    };

    issued_o = '{
        valid: go,
        warp: issue_q.pick.warp,
        span: issue_q.span,
        ctx: issue_q.ctx,
        op: instr_o.op,
        need: need,
        writes: writes,
        branch: branch,
        wake_early: early && !first_half,
        wake_late: late,
        second_half: halfway_o,
        dst: instr_o.dst,
        flag: instr_o.sat,
        tail: instr_o[63:50]
    };
  end

  always_ff @(posedge clk_i) begin
    automatic warps_t tried = warps_t'(issue_q.pick.valid) << issue_q.pick.warp;

    read_q   <= fetch;
    issue_q  <= read_q;
    fault_o  <= fetched && !is_legal;
    fresh_q  <= (fresh_q & ~tried) | warps_t'(launch_i.valid) << launch_i.warp;
    jumped_q <= (jumped_q & ~tried) | warps_t'(jump_i.valid) << jump_i.warp;
    if (go && need == NeedMem) halfway_o <= first_half;

    if (rst_i) begin
      read_q.pick.valid  <= 1'b0;
      issue_q.pick.valid <= 1'b0;
      fault_o            <= 1'b0;
      halfway_o          <= 1'b0;
    end
  end

  tsr_lutram #(
      .Width(26 + $bits(ctx_t) + $bits(span_t)),
      .Depth(WarpSlots)
  ) u_launched (
      .clk_i,
      .we_i   (launch_i.valid),
      .waddr_i(launch_i.warp),
      .wdata_i({launch_code_i, launch_ctx_i, launch_span_i}),
      .raddr_i(pick_i.warp),
      .rdata_o({code, fetch.ctx, fetch.span})
  );

  tsr_lutram #(
      .Width(32),
      .Depth(WarpSlots)
  ) u_counters (
      .clk_i,
      .we_i   (issue_q.pick.valid),
      .waddr_i(issue_q.pick.warp),
      .wdata_i({flow.target, next_pc}),
      .raddr_i(pick_i.warp),
      .rdata_o({stored_target, stored_next})
  );

  tsr_core_icache u_cache (
      .clk_i,
      .rst_i,
      .flush_i,
      .flushing_o,
      .filling_o,
      .valid_i    (pick_i.valid),
      .addr_i     ({code + 26'(fetch.pc[15:3]), fetch.pc[2:0]}),
      .hit_o      (hit),
      .instr_o,
      .legal_o    (is_legal),
      .need_o     (need),
      .next_need_o(next_need),
      .rd_valid_o,
      .rd_ready_i,
      .rd_o,
      .rd_rsp_i
  );
endmodule
