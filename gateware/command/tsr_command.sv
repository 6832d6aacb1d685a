// SPDX-License-Identifier: MIT
//
// The command processor: takes a job from the ring, and steps the pipeline
// through its commands.
//
// A command costs a memory latency, which a draw hides behind the warps of the
// one before. It waits for the pipeline to empty only where a phase changes:
// before and after the tiles are rendered, and after a dispatch.

module tsr_command
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // The ring.
    input  logic        job_valid_i,
    input  logic [31:4] job_entry_i,  // its bus address
    output logic        job_done_o,
    output logic [31:0] fence_o,
    output logic        running_o,
    output logic [31:5] reached_o,

    output logic         rd_valid_o,
    input  logic         rd_ready_i,
    output rd_req_t      rd_o,
    output logic         rd_physical_o,
    input  rd_rsp_t      rd_rsp_i,
    output logic [31:12] root_o,
    output logic         flush_tlb_o,

    // The launcher.
    output cmd_run_t run_o,
    output logic     run_start_o,
    output logic     run_resume_o,
    input  logic     run_done_i,
    input  logic     run_stopped_i,
    input  logic     reserved_i,  // a warp was given heap space

    // The pipeline.
    output pass_t pass_o,
    output logic  binning_o,
    output logic  rendering_o,
    output logic  clear_heap_o,
    output logic  render_o,
    input  logic  rendered_i,
    input  logic  idle_i,
    output logic  flush_caches_o,

    output fault_e fault_o,
    output logic   event_command_o,
    output logic   event_partial_o
);
  typedef enum logic [3:0] {
    Idle, Request, Receive, Check, OpenJob, Next, Execute, Start, Run, Drain, Render, Settle, Faulted
  } state_e;

  state_e state_q;
  logic [255:0] words_q;  // the command, or in the top half the ring entry
  logic [23:0] left_q;
  logic in_ring_q, first_q, legal_q, has_target_q, heap_used_q, partial_q;
  logic [1:0] asked_store_q;
  logic [1:0] idle_q;

  ring_entry_t entry;
  command_e command;

  assign entry         = words_q[255:128];
  assign command       = command_e'(words_q[7:0]);
  assign run_o         = words_q;
  assign running_o     = state_q != Idle;
  assign rd_valid_o    = state_q == Request;
  assign rd_physical_o = in_ring_q;
  assign rd_o          = in_ring_q ? {job_entry_i, 1'b0, 5'd1} : {reached_o, 2'b0, 5'd3};
  assign run_start_o   = state_q == Start;

  function automatic logic legal();
    unique case (command)
      CommandTarget: return !binning_o && cmd_target_valid(words_q);
      CommandBegin: return !binning_o && has_target_q && cmd_begin_valid(words_q);
      CommandDraw: return binning_o && cmd_run_valid(words_q);
      CommandDispatch: return !binning_o && cmd_run_valid(words_q);
      CommandEnd: return binning_o && cmd_end_valid(words_q);
      default: return 1'b0;
    endcase
  endfunction

  always_ff @(posedge clk_i) begin
    {job_done_o, flush_tlb_o, flush_caches_o, clear_heap_o, render_o, run_resume_o} <= '0;
    {event_command_o, event_partial_o} <= '0;
    fault_o <= FaultNone;

    // Work that is passing between two blocks may show in neither for a clock.
    idle_q <= (state_q == Drain || state_q == Settle) && idle_i ? {idle_q[0], 1'b1} : '0;
    if (reserved_i) heap_used_q <= 1'b1;

    unique case (state_q)
      Idle: begin
        in_ring_q <= 1'b1;
        if (job_valid_i && !job_done_o) state_q <= Request;
      end

      Request: if (rd_ready_i) state_q <= Receive;

      Receive: begin
        if (rd_rsp_i.valid) begin
          words_q <= {rd_rsp_i.data, words_q[255:64]};
          if (rd_rsp_i.last) state_q <= Check;
        end
      end

      Check: begin
        legal_q <= in_ring_q ? ring_entry_valid(entry) : legal();
        state_q <= in_ring_q ? OpenJob : Execute;
      end

      OpenJob: begin
        root_o    <= entry.page_table;
        reached_o <= entry.commands[31:5];
        left_q    <= entry.count;
        fence_o   <= entry.fence;
        {flush_tlb_o, flush_caches_o, first_q} <= '1;
        {in_ring_q, has_target_q} <= '0;
        state_q <= legal_q ? Next : Faulted;
        if (!legal_q) fault_o <= FaultCommand;
      end

      Next: begin
        if (left_q != '0) begin
          left_q  <= left_q - 1'b1;
          first_q <= 1'b0;
          if (!first_q) reached_o <= reached_o + 1'b1;
          state_q <= Request;
        end else if (binning_o) begin
          fault_o <= FaultCommand;
          state_q <= Faulted;
        end else begin
          job_done_o <= 1'b1;
          state_q    <= Idle;
        end
      end

      Execute: begin
        event_command_o <= 1'b1;
        partial_q       <= 1'b0;
        state_q         <= Next;
        if (!legal_q) begin
          fault_o <= FaultCommand;
          state_q <= Faulted;
        end else if (command == CommandTarget) begin
          pass_o.target <= words_q;
          has_target_q  <= 1'b1;
        end else if (command == CommandBegin) begin
          pass_o.setup <= words_q;
          {binning_o, clear_heap_o, heap_used_q} <= 3'b110;
        end else begin
          state_q <= command == CommandEnd ? Drain : Start;
        end
      end

      Start: state_q <= Run;

      Run: begin
        if (run_done_i) begin
          partial_q <= 1'b0;
          state_q   <= binning_o ? Next : Settle;
        end else if (run_stopped_i && !run_resume_o) begin
          partial_q     <= 1'b1;
          asked_store_q <= {pass_o.setup.colour_ops.store, pass_o.setup.zs_ops.store};
          state_q       <= heap_used_q ? Drain : Faulted;
          if (!heap_used_q) fault_o <= FaultHeap;
        end
      end

      Drain: begin
        if (partial_q) {pass_o.setup.colour_ops.store, pass_o.setup.zs_ops.store} <= '1;
        if (idle_q == '1) begin
          {binning_o, rendering_o, render_o} <= 3'b011;
          state_q <= Render;
        end
      end

      Render: if (rendered_i) state_q <= Settle;

      Settle: begin
        if (idle_q == '1) begin
          rendering_o    <= 1'b0;
          flush_caches_o <= 1'b1;
          state_q        <= Next;
          if (partial_q) begin
            pass_o.setup.colour_ops <= '{load: 1'b1, store: asked_store_q[1], map_valid: 1'b1};
            pass_o.setup.zs_ops     <= '{load: 1'b1, store: asked_store_q[0], map_valid: 1'b1};
            {binning_o, clear_heap_o, run_resume_o, event_partial_o, heap_used_q} <= 5'b11110;
            state_q <= Run;
          end
        end
      end

      default: ;
    endcase

    if (rst_i) begin
      state_q <= Idle;
      fault_o <= FaultNone;
      {binning_o, rendering_o, job_done_o, flush_tlb_o, clear_heap_o, render_o, run_resume_o} <= '0;
    end
  end
endmodule
