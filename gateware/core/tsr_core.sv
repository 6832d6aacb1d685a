// SPDX-License-Identifier: MIT
//
// The shader core: 16 or 8 lanes that run up to 16 warps of 16 threads.
//
//   slots -> scheduler -> issue -> operands -> lanes -+-> registers
//                                                     +-> sfu ------------> lanes
//                                                     +-> request   response -> lanes
//                                                     +-> retire
//
// It issues an instruction a clock. One warp issues every 4 clocks at best, and
// an ALU result takes 11, so it needs from 4 to 11 warps to stay busy. There is
// no bypass and no scoreboard: each instruction says what the next must wait for.
// Alongside, it starts a special function and an `end` every 8 clocks, and a
// memory instruction every 16. A register written by the special function or
// memory unit takes an issue slot of its own, unless a slot writes nothing.
//
// On 8 lanes it issues every other clock, and needs from 2 to 6 warps. The shared
// units keep their rates.
//
// Nothing stalls the pipeline: a warp that cannot go on is not picked. A launch
// waits for its context's uniforms, for free registers and for a flush, which
// takes 128 clocks. It must not be offered before its context's load is.

module tsr_core
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic flush_i,
    output logic idle_o,

    input  logic      ctx_load_valid_i,
    output logic      ctx_load_ready_o,
    input  ctx_load_t ctx_load_i,

    input coef_write_t coef_write_i,

    input  logic    launch_valid_i,
    output logic    launch_ready_o,
    input  launch_t launch_i,

    output logic    retire_valid_o,
    input  logic    retire_ready_i,
    output retire_t retire_o,

    output logic     mem_req_valid_o,
    input  logic     mem_req_ready_i,
    output mem_req_t mem_req_o,

    input  logic     mem_rsp_valid_i,
    output logic     mem_rsp_ready_o,
    input  mem_rsp_t mem_rsp_i,

    output logic    shader_rd_valid_o,
    input  logic    shader_rd_ready_i,
    output rd_req_t shader_rd_o,
    input  rd_rsp_t shader_rd_rsp_i,

    output logic    uniform_rd_valid_o,
    input  logic    uniform_rd_ready_i,
    output rd_req_t uniform_rd_o,
    input  rd_rsp_t uniform_rd_rsp_i,

    output logic fault_instruction_o,
    output logic event_alu_o,
    output logic event_core_stall_o,
    output logic event_sfu_o
);
  if (Lanes != 8 && Lanes != 16) begin : g_refuse
    $error("TSR_LANES must be 8 or 16");
  end

  logic turn_q, turn;  // in stage 0

  assign turn = turn_in(0, turn_q);
  always_ff @(posedge clk_i) turn_q <= !turn_q && !rst_i;

  // ------------------------------------------------------------------ launch

  warp_event_t launch;
  logic loaded, flushing, no_warps, ending;
  logic [31:6] launch_code;
  span_t launch_span;
  warps_t older;
  logic [31:7] textures;
  logic [63:0] uniform;

  issued_t issuing, issued[StageRead:StageWake];
  instr_alu_t instr;
  source_t [2:0] sources;

  assign launch_ready_o = launch.valid;
  assign ending = issued[StageOperands].valid && issued[StageOperands].need == NeedRetire;

  tsr_core_contexts u_contexts (
      .clk_i,
      .rst_i,
      .load_valid_i   (ctx_load_valid_i),
      .load_ready_o   (ctx_load_ready_o),
      .load_i         (ctx_load_i),
      .rd_valid_o     (uniform_rd_valid_o),
      .rd_ready_i     (uniform_rd_ready_i),
      .rd_o           (uniform_rd_o),
      .rd_rsp_i       (uniform_rd_rsp_i),
      .launch_ctx_i   (launch_i.ctx),
      .launch_loaded_o(loaded),
      .launch_code_o  (launch_code),
      .launch_span_o  (launch_span),
      .textures_ctx_i (issued[StageMask].ctx),
      .textures_o     (textures),
      .uniform_read_i (issuing.valid && instr.space == SpaceUniform),
      .uniform_ctx_i  (issuing.ctx),
      .uniform_index_i(instr.index[6:0]),
      .uniform_o      (uniform)
  );

  tsr_core_slots u_slots (
      .clk_i,
      .rst_i,
      .launch_valid_i(launch_valid_i && loaded && !flushing && !flush_i),
      .launch_span_i (launch_span),
      .launch_o      (launch),
      .free_i        (issued[StageSelect].valid && issued[StageSelect].need == NeedRetire),
      .free_span_i   (issued[StageSelect].span),
      .older_o       (older),
      .empty_o       (no_warps)
  );

  // ------------------------------------------------------------ pick and issue

  pick_t pick;
  outcome_t outcome;
  warp_event_t wake_early, wake_late, sfu_start, sfu_finish, mem_start, mem_finish;
  warps_t sfu_pending, mem_pending;
  logic filling, halfway, jump, sfu_claim, request_room, response_room, retire_room;
  logic [2:0] mem_words;

  assign wake_early = '{
          valid: issued[StageSelect].valid && issued[StageSelect].wake == WakeEarly,
          warp: issued[StageSelect].warp
      };
  assign wake_late = '{
          valid: issued[StageWake].valid && issued[StageWake].wake == WakeLate,
          warp: issued[StageWake].warp
      };

  tsr_core_scheduler u_scheduler (
      .clk_i,
      .rst_i,
      .turn_i       (turn),
      .launch_i     (launch),
      .older_i      (older),
      .pick_o       (pick),
      .outcome_i    (outcome),
      .wake_early_i (wake_early),
      .wake_late_i  (wake_late),
      .jumped_i     (jump),
      .filling_i    (filling),
      .halfway_i    (halfway),
      .sfu_pending_i(sfu_pending),
      .mem_pending_i(mem_pending),
      .mem_room_i   (request_room && response_room),
      .retire_room_i(retire_room),
      .sfu_claim_i  (sfu_claim),
      .mem_words_i  (mem_words)
  );

  tsr_core_issue u_issue (
      .clk_i,
      .rst_i,
      .turn_i       (turn),
      .flush_i,
      .flushing_o   (flushing),
      .filling_o    (filling),
      .launch_i     (launch),
      .launch_ctx_i (launch_i.ctx),
      .launch_code_i(launch_code),
      .launch_span_i(launch_span),
      .pick_i       (pick),
      .jump_i       ({wake_late.valid && jump, wake_late.warp}),
      .outcome_o    (outcome),
      .sfu_start_o  (sfu_start),
      .mem_start_o  (mem_start),
      .issued_o     (issuing),
      .instr_o      (instr),
      .sources_o    (sources),
      .halfway_o    (halfway),
      .fault_o      (fault_instruction_o),
      .rd_valid_o   (shader_rd_valid_o),
      .rd_ready_i   (shader_rd_ready_i),
      .rd_o         (shader_rd_o),
      .rd_rsp_i     (shader_rd_rsp_i)
  );

  tsr_core_pending #(
      .Bits(3)
  ) u_sfu_pending (
      .clk_i,
      .rst_i,
      .start_i  (sfu_start),
      .finish_i (sfu_finish),
      .pending_o(sfu_pending)
  );

  tsr_core_pending #(
      .Bits(5)
  ) u_mem_pending (
      .clk_i,
      .rst_i,
      .start_i  (mem_start),
      .finish_i (mem_finish),
      .pending_o(mem_pending)
  );

  // ------------------------------------------------------------------ execute

  alu_ctl_t ctl[StageRead:StageWrite];
  write_t sfu_write, mem_write;
  logic free_for_sfu, free_for_mem, mem_release;
  lane_ctl_t lane_ctl;
  logic [31:0] constant[Lanes/4][3];
  logic [31:0] a[Lanes], b[Lanes], c[Lanes], sfu_result[WarpThreads];
  threads_t active, live;
  lanes_t a_zero, write, buffer_write;
  buffer_addr_t buffer_write_addr[4];
  logic [31:0] buffer_data[4];

  assign lane_ctl.turn = turn;

  tsr_core_pipeline u_pipeline (
      .clk_i,
      .rst_i,
      .turn_i        (turn),
      .issued_i      (issuing),
      .instr_i       (instr),
      .sfu_write_i   (sfu_write),
      .free_for_sfu_o(free_for_sfu),
      .free_for_mem_o(free_for_mem),
      .mem_write_i   (mem_write),
      .issued_o      (issued),
      .ctl_o         (ctl),
      .active_i      (active),
      .buffer_addr_o (lane_ctl.buffer_addr),
      .sfu_finish_o  (sfu_finish),
      .mem_finish_o  (mem_finish),
      .mem_release_o (mem_release),
      .write_o       (write),
      .write_addr_o  (lane_ctl.write_addr)
  );

  tsr_core_operands u_operands (
      .clk_i,
      .launch_i    (launch),
      .launched_i  (launch_i),
      .coef_write_i,
      .turn_i      (turn),
      .next_warp_i (outcome.warp),
      .valid_i     (issuing.valid),
      .warp_i      (issuing.warp),
      .span_i      (issuing.span),
      .instr_i     (instr),
      .sources_i   (sources),
      .sfu_result_i(sfu_write.valid),
      .uniform_i   (uniform),
      .read_o      (lane_ctl.read),
      .read_addr_o (lane_ctl.read_addr),
      .operand_o   (lane_ctl.operand),
      .constant_o  (constant)
  );

  for (genvar t = 0; t < Lanes; t++) begin : g_lane
    localparam int Second = WarpThreads - Lanes + t;

    tsr_lane u_lane (
        .clk_i,
        .thread_i           (turn_in(StageSelect, turn) ? 4'(Second) : 4'(t)),
        .ctl_i              (ctl),
        .lane_i             (lane_ctl),
        .constant_i         (constant[t/4]),
        .sfu_result_i       (turn_in(StageSelect, turn) ? sfu_result[Second] : sfu_result[t]),
        .a_o                (a[t]),
        .b_o                (b[t]),
        .c_o                (c[t]),
        .a_zero_o           (a_zero[t]),
        .write_i            (write[t]),
        .buffer_write_i     (buffer_write[t]),
        .buffer_write_addr_i(buffer_write_addr[t%4]),
        .buffer_data_i      (buffer_data[t%4])
    );
  end

  tsr_core_flow u_flow (
      .clk_i,
      .launch_i     (launch),
      .launch_run_i (launch_i.run),
      .launch_live_i(launch_i.live),
      .issued_i     (issued),
      .a_zero_i     (a_zero),
      .active_o     (active),
      .live_o       (live),
      .jump_o       (jump)
  );

  // ------------------------------------------------------------- shared units

  logic request_idle, retire_idle;

  tsr_sfu u_sfu (
      .clk_i,
      .rst_i,
      .issued_i   (issued),
      .a_i        (a),
      .active_i   (active),
      .claim_o    (sfu_claim),
      .slot_free_i(free_for_sfu),
      .write_o    (sfu_write),
      .result_o   (sfu_result),
      .event_o    (event_sfu_o)
  );

  tsr_core_request u_request (
      .clk_i,
      .rst_i,
      .issued_i  (issued),
      .a_i       (a),
      .b_i       (b),
      .c_i       (c),
      .textures_i(textures),
      .active_i  (active),
      .live_i    (live),
      .room_o    (request_room),
      .idle_o    (request_idle),
      .valid_o   (mem_req_valid_o),
      .ready_i   (mem_req_ready_i),
      .req_o     (mem_req_o)
  );

  tsr_core_response u_response (
      .clk_i,
      .rst_i,
      .issued_i      (issued),
      .active_i      (active),
      .room_o        (response_room),
      .valid_i       (mem_rsp_valid_i),
      .ready_o       (mem_rsp_ready_o),
      .rsp_i         (mem_rsp_i),
      .buffer_write_o(buffer_write),
      .buffer_addr_o (buffer_write_addr),
      .buffer_data_o (buffer_data),
      .urgent_o      (mem_words),
      .slot_free_i   (free_for_mem),
      .write_o       (mem_write),
      .release_i     (mem_release)
  );

  tsr_core_retire u_retire (
      .clk_i,
      .rst_i,
      .start_i(ending),
      .a_i    (a),
      .b_i    (b),
      .live_i (live),
      .room_o (retire_room),
      .idle_o (retire_idle),
      .valid_o(retire_valid_o),
      .ready_i(retire_ready_i),
      .retire_o
  );

  assign idle_o = no_warps && ctx_load_ready_o && !filling && request_idle && retire_idle;

  // The two halves of a store count as one instruction.
  assign event_alu_o = issued[StageRead].valid &&
      !(issued[StageRead].need == NeedMem && issued[StageRead].second_half);
  assign event_core_stall_o = !no_warps && !issued[StageRead].valid &&
      !(Turns > 1 && issued[StageSelect].valid);

  assert property (@(posedge clk_i) disable iff (rst_i)
      issuing.valid && issuing.need == NeedRetire |->
      !sfu_pending[issuing.warp] && !mem_pending[issuing.warp]);
  assert property (@(posedge clk_i) disable iff (rst_i) issuing.valid |-> !turn);
endmodule
