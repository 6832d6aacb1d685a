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
  import tsr_decode_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic turn_i,  // in stage 0

    input  logic flush_i,
    output logic flushing_o,
    output logic filling_o,

    input warp_event_t launch_i,
    input ctx_t        launch_ctx_i,
    input logic [31:6] launch_code_i,
    input span_t       launch_span_i,

    input  pick_t       pick_i,
    input  warp_event_t jump_i,

    output outcome_t    outcome_o,
    output warp_event_t sfu_start_o,
    output warp_event_t mem_start_o,  // of an instruction that has a result
    output logic        halfway_o,

    // Stage 0. All but issued_o.valid hold for both turns.
    output issued_t       issued_o,
    output instr_alu_t    instr_o,
    output source_t [2:0] sources_o,
    output logic          fault_o,

    output logic    rd_valid_o,
    input  logic    rd_ready_i,
    output rd_req_t rd_o,
    input  rd_rsp_t rd_rsp_i
);
  typedef struct packed {
    logic        valid;
    warp_t       warp;
    need_e       booked;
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
  fetched_t word;
  logic hit, go, first_half, done;
  need_e then_need;
  instr_flow_t flow;
  logic unused;

  assign {fetch.valid, fetch.warp, fetch.booked} = {pick_i.valid, pick_i.warp, pick_i.booked};
  assign fetch.pc = (fresh_q & pick_i.one_hot) != '0 ? '0 :
      (jumped_q & pick_i.one_hot) != '0 ? stored_target : stored_next;

  assign flow       = word.instr;
  assign unused     = ^flow;
  assign go         = issue_q.valid && hit && word.legal && word.need == issue_q.booked;
  assign first_half = word.twice && !halfway_o;
  assign done       = go && !first_half;
  assign next_pc    = !done ? issue_q.pc : flow.op == OpJump ? flow.target : issue_q.pc + 1'b1;
  assign then_need  = done ? word.next_need : word.need;

  assign sfu_start_o = '{valid: go && word.need == NeedSfu, warp: issue_q.warp};
  assign mem_start_o = '{valid: go && word.instr.op inside {OpLoad, OpTex}, warp: issue_q.warp};

  // A warp keeps its registers until all that is coming to them has come.
  assign outcome_o = '{
          valid: issue_q.valid,
          warp: issue_q.warp,
          wake: !hit || (word.legal && (!done || word.wake == WakeAtIssue)),
          missed: !hit,
          halfway: go && first_half,
          wait_sfu: (done && word.instr.wait_sfu) || then_need == NeedRetire,
          wait_mem: (done && word.instr.wait_mem) || then_need == NeedRetire,
          need: then_need
      };

  always_ff @(posedge clk_i) begin
    if ((go || !SkipIdleStages) && !turn_in(1, turn_i)) begin
      instr_o   <= word.instr;
      sources_o <= steer(word.instr, halfway_o);
      issued_o <= '{
          valid: go,
          warp: issue_q.warp,
          span: issue_q.span,
          ctx: issue_q.ctx,
          op: word.instr.op,
          need: word.need,
          writes: writes_register(word.instr.op),
          wake: first_half ? WakeAtIssue : word.wake,
          second_half: halfway_o,
          dst: word.instr.dst,
          flag: word.instr.sat,
          tail: word.instr[63:50]
      };
    end
    issued_o.valid <= go && !rst_i;
  end

  always_ff @(posedge clk_i) begin
    automatic warps_t tried = warps_t'(issue_q.valid) << issue_q.warp;

    read_q   <= fetch;
    issue_q  <= read_q;
    fault_o  <= issue_q.valid && hit && !word.legal;
    fresh_q  <= (fresh_q & ~tried) | warps_t'(launch_i.valid) << launch_i.warp;
    jumped_q <= (jumped_q & ~tried) | warps_t'(jump_i.valid) << jump_i.warp;
    if (go && word.need == NeedMem) halfway_o <= first_half;

    if (rst_i) begin
      read_q.valid  <= 1'b0;
      issue_q.valid <= 1'b0;
      fault_o       <= 1'b0;
      halfway_o     <= 1'b0;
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
      .we_i   (issue_q.valid),
      .waddr_i(issue_q.warp),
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
      .valid_i  (pick_i.valid),
      .code_i   (code),
      .pc_i     (fetch.pc),
      .hit_o    (hit),
      .fetched_o(word),
      .rd_valid_o,
      .rd_ready_i,
      .rd_o,
      .rd_rsp_i
  );
endmodule
