// SPDX-License-Identifier: MIT
//
// The GPU without its display. It runs on its own clock, and all its ports but
// active_o are on the bus's. The two resets must overlap for eight clocks.

module tsr_engine
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input  logic clk_i,
    input  logic rst_i,
    output logic active_o,  // while low, the clock is needed only for register accesses

    input logic bus_clk_i,
    input logic bus_rst_i,

    input  logic        reg_valid_i,
    output logic        reg_ready_o,
    input  logic        reg_write_i,
    input  logic [10:2] reg_addr_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o,
    output logic        irq_o,

    output axi_out_t axi_o,
    input  axi_in_t  axi_i
);
  logic aborting, abort_q, halt, bus_idle, user_flush, job_flush, flushing;
  logic job_valid, job_done, running, physical;
  logic run_start, run_resume, run_done, run_stopped, reserved;
  logic binning, rendering, clear_heap, render, rendered, idle, flush_caches;
  logic progress, event_command;
  logic [31:4] job_entry;
  logic [31:5] reached;
  logic [31:12] root, fault_page;
  logic [31:0] fence, stall_limit, job_limit, events, counter;
  logic [4:0] counter_index;
  cmd_run_t run;
  pass_t pass;
  fault_e fault, bus_fault, command_fault, pipeline_fault, watchdog_fault;
  client_e fault_client;

  logic [Readers-1:0] rd_valid, rd_ready;
  logic [Writers-1:0] wr_valid, wr_ready, wr_idle;
  rd_req_t rd[Readers];
  rd_rsp_t rd_rsp[Readers];
  wr_req_t wr[Writers];

  // The reset reaches the whole chip, so it starts from a register of its own.
  always_ff @(posedge clk_i) abort_q <= aborting;

  always_comb begin
    if (bus_fault != FaultNone) fault = bus_fault;
    else if (command_fault != FaultNone) fault = command_fault;
    else if (pipeline_fault != FaultNone) fault = pipeline_fault;
    else fault = watchdog_fault;
  end

  assign events[int'(CounterBusy)] = running && !halt;
  assign events[int'(CounterGeometry)] = binning && !halt;
  assign events[int'(CounterBeats)-1:int'(CounterPartialRenders)+1] = '0;
  assign events[31:int'(CounterBeats)+Clients] = '0;

  tsr_registers u_registers (
      .bus_clk_i, .bus_rst_i,
      .reg_valid_i, .reg_ready_o, .reg_write_i, .reg_addr_i, .reg_wdata_i, .reg_rdata_o, .irq_o,
      .clk_i, .rst_i,
      .abort_o(aborting), .bus_idle_i(bus_idle), .halt_o(halt),
      .flush_tlb_o(user_flush), .flushing_i(flushing), .active_o,
      .job_valid_o(job_valid), .job_entry_o(job_entry), .job_done_i(job_done), .fence_i(fence),
      .stall_limit_o(stall_limit), .job_limit_o(job_limit),
      .fault_i(fault), .fault_client_i(fault_client), .fault_page_i(fault_page),
      .fault_command_i(reached),
      .counter_index_i(counter_index), .counter_i(counter)
  );

  tsr_counters u_counters (.clk_i, .rst_i, .events_i(events), .index_o(counter_index), .count_o(counter));

  tsr_watchdog u_watchdog (
      .clk_i, .running_i(running), .progress_i(progress || event_command),
      .stall_limit_i(stall_limit), .job_limit_i(job_limit), .fault_o(watchdog_fault)
  );

  tsr_command u_command (
      .clk_i, .rst_i(abort_q),
      .job_valid_i(job_valid), .job_entry_i(job_entry), .job_done_o(job_done), .fence_o(fence),
      .running_o(running), .reached_o(reached),
      .rd_valid_o(rd_valid[0]), .rd_ready_i(rd_ready[0]), .rd_o(rd[0]), .rd_physical_o(physical),
      .rd_rsp_i(rd_rsp[0]), .root_o(root), .flush_tlb_o(job_flush),
      .run_o(run), .run_start_o(run_start), .run_resume_o(run_resume),
      .run_done_i(run_done), .run_stopped_i(run_stopped), .reserved_i(reserved),
      .pass_o(pass), .binning_o(binning), .rendering_o(rendering), .clear_heap_o(clear_heap),
      .render_o(render), .rendered_i(rendered), .idle_i(idle), .flush_caches_o(flush_caches),
      .fault_o(command_fault), .event_command_o(event_command),
      .event_partial_o(events[int'(CounterPartialRenders)])
  );

  tsr_pipeline u_pipeline (
      .clk_i, .rst_i(abort_q),
      .run_i(run), .run_start_i(run_start), .run_resume_i(run_resume),
      .run_done_o(run_done), .run_stopped_o(run_stopped), .reserved_o(reserved),
      .pass_i(pass), .binning_i(binning), .rendering_i(rendering), .clear_heap_i(clear_heap),
      .render_i(render), .rendered_o(rendered), .idle_o(idle), .flush_i(flush_caches),
      .rd_valid_o(rd_valid[Readers-1:1]), .rd_ready_i(rd_ready[Readers-1:1]),
      .rd_o(rd[1:Readers-1]), .rd_rsp_i(rd_rsp[1:Readers-1]),
      .wr_valid_o(wr_valid), .wr_ready_i(wr_ready), .wr_o(wr), .wr_idle_i(wr_idle),
      .fault_o(pipeline_fault), .progress_o(progress),
      .events_o(events[int'(CounterTiles):int'(CounterAlu)])
  );

  tsr_bus u_bus (
      .clk_i, .rst_i, .abort_i(abort_q), .idle_o(bus_idle),
      .root_i(root), .halt_i(halt), .flush_i(user_flush || job_flush), .flushing_o(flushing),
      .rd_valid_i(rd_valid), .rd_ready_o(rd_ready), .rd_i(rd), .rd_rsp_o(rd_rsp),
      .command_physical_i(physical),
      .wr_valid_i(wr_valid), .wr_ready_o(wr_ready), .wr_i(wr), .wr_idle_o(wr_idle),
      .fault_o(bus_fault), .fault_client_o(fault_client), .fault_page_o(fault_page),
      .event_miss_o(events[int'(CounterTlbMisses)]),
      .event_beat_o(events[int'(CounterBeats)+:Clients]),
      .bus_clk_i, .bus_rst_i, .axi_o, .axi_i
  );
endmodule
