// SPDX-License-Identifier: MIT
//
// Launches the warps of a draw or a dispatch. It is done with a command once the
// last warp is launched, so that the next draw overlaps this one in another
// context. A draw's warp waits for its space in the bin heap; when there is none,
// the launcher stops between two warps until the heap has been rendered.
//
// Rate: a warp every three clocks.

module tsr_launcher
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // The command stays steady from start_i until it has been launched.
    input  cmd_run_t command_i,
    input  logic     start_i,
    input  logic     resume_i,
    output logic     done_o,
    output logic     stopped_o,

    output logic        reserve_valid_o,
    input  logic        reserve_ready_i,
    input  logic [31:8] reserve_records_i,
    input  logic        full_i,

    output logic      ctx_load_valid_o,
    input  logic      ctx_load_ready_i,
    output ctx_load_t ctx_load_o,

    output logic    launch_valid_o,
    input  logic    launch_ready_i,
    output launch_t launch_o,

    input logic retired_i  // one of its warps
);
  typedef enum logic [2:0] {Idle, Claim, Load, Next, Reserve, Launch, Stopped} state_e;

  state_e state_q;
  ctx_t ctx_q;
  logic [27:4] thread_q;
  logic [31:8] records_q;
  logic [15:0] threads_q;
  logic last_q;

  // Warps are numbered as they launch, and retire in that order.
  logic [4:0] launched_q, retired_q, newest_q[Contexts];
  logic [Contexts-1:0] used_q;

  assign done_o           = state_q == Idle;
  assign stopped_o        = state_q == Stopped;
  assign reserve_valid_o  = state_q == Reserve;
  assign ctx_load_valid_o = state_q == Load;
  assign ctx_load_o       = '{ctx: ctx_q, shader: command_i.shader};
  assign launch_valid_o   = state_q == Launch;
  assign launch_o = '{
      ctx: ctx_q, run: threads_q, live: threads_q, quad: '0, thread: thread_q, records: records_q
  };

  always_ff @(posedge clk_i) begin
    if (retired_i) begin
      retired_q <= retired_q + 1'b1;
      for (int i = 0; i < Contexts; i++) if (newest_q[i] == retired_q) used_q[i] <= 1'b0;
    end

    unique case (state_q)
      Idle: begin
        thread_q <= '0;
        if (start_i && command_i.threads != '0) begin
          ctx_q   <= ctx_q + 1'b1;
          state_q <= Claim;
        end
      end

      Claim: if (!used_q[ctx_q]) state_q <= Load;
      Load: if (ctx_load_ready_i) state_q <= Next;

      Next: begin
        automatic logic partial = thread_q == command_i.threads[27:4];

        threads_q <= partial ? ~(16'hffff << command_i.threads[3:0]) : '1;
        last_q    <= partial;
        if (partial && command_i.threads[3:0] == '0) state_q <= Idle;
        else state_q <= command_i.command == CommandDraw ? Reserve : Launch;
        records_q <= '0;
      end

      Reserve: begin
        records_q <= reserve_records_i;
        if (reserve_ready_i) state_q <= Launch;
        else if (full_i) state_q <= Stopped;
      end

      Launch: begin
        if (launch_ready_i) begin
          used_q[ctx_q]   <= 1'b1;
          newest_q[ctx_q] <= launched_q;
          launched_q      <= launched_q + 1'b1;
          thread_q        <= thread_q + 1'b1;
          state_q         <= last_q ? Idle : Next;
        end
      end

      // Rendering took the contexts.
      default: if (resume_i) state_q <= Load;
    endcase

    if (rst_i) begin
      state_q <= Idle;
      {ctx_q, launched_q, retired_q, used_q} <= '0;
    end
  end

  logic unused;
  assign unused = ^{command_i[127:60], command_i[31:8]};
endmodule
