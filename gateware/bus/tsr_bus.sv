// SPDX-License-Identifier: MIT
//
// The memory system: clients -> arbiter -> MMU -> AXI4. It adds about 16 clocks
// to a read's latency.

module tsr_bus
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // The GPU's reset, which also follows rst_i. Hold it until idle_o.
    input  logic abort_i,
    output logic idle_o,

    input  logic [31:12] root_i,
    input  logic         halt_i,
    input  logic         flush_i,
    output logic         flushing_o,

    input  logic [Readers-1:0] rd_valid_i,
    output logic [Readers-1:0] rd_ready_o,
    input  rd_req_t            rd_i[Readers],
    output rd_rsp_t            rd_rsp_o[Readers],
    input  logic               command_physical_i,

    input  logic [Writers-1:0] wr_valid_i,
    output logic [Writers-1:0] wr_ready_o,
    input  wr_req_t            wr_i[Writers],
    output logic [Writers-1:0] wr_idle_o,

    output fault_e             fault_o,
    output client_e            fault_client_o,
    output logic [31:12]       fault_page_o,
    output logic               event_miss_o,
    output logic [Clients-1:0] event_beat_o,

    input  logic     bus_clk_i,
    input  logic     bus_rst_i,
    output axi_out_t axi_o,
    input  axi_in_t  axi_i
);
  logic asked_valid, asked_ready, translated_valid, translated_ready, beat_valid, beat_ready;
  logic bus_error, port_idle;
  logic [Writers-1:0] wr_done;
  access_t asked, translated;
  write_beat_t beat;
  rd_rsp_t rsp[Readers+1];
  fault_e mmu_fault;

  assign fault_o = bus_error ? FaultBus : mmu_fault;
  assign idle_o  = port_idle && !translated_valid;

  for (genvar i = 0; i < Readers; i++) begin : g_reader
    assign rd_rsp_o[i]     = rsp[i];
    assign event_beat_o[i] = rsp[i].valid;
  end
  assign event_beat_o[Readers+:Writers] = wr_valid_i & wr_ready_o;

  tsr_bus_arbiter u_arbiter (
      .clk_i,
      .rst_i(abort_i),
      .rd_valid_i, .rd_ready_o, .rd_i, .command_physical_i,
      .wr_valid_i, .wr_ready_o, .wr_i, .wr_idle_o, .wr_done_i(wr_done),
      .access_valid_o(asked_valid), .access_ready_i(asked_ready), .access_o(asked),
      .beat_valid_o(beat_valid), .beat_ready_i(beat_ready), .beat_o(beat)
  );

  tsr_mmu u_mmu (
      .clk_i,
      .rst_i(abort_i),
      .root_i, .halt_i, .flush_i, .port_idle_i(port_idle), .flushing_o,
      .in_valid_i(asked_valid), .in_ready_o(asked_ready), .in_i(asked),
      .out_valid_o(translated_valid), .out_ready_i(translated_ready), .out_o(translated),
      .walk_rsp_i(rsp[Readers]),
      .fault_o(mmu_fault), .client_o(fault_client_o), .page_o(fault_page_o), .event_miss_o
  );

  tsr_axi_port u_port (
      .clk_i, .rst_i, .abort_i, .idle_o(port_idle), .error_o(bus_error),
      .access_valid_i(translated_valid), .access_ready_o(translated_ready), .access_i(translated),
      .beat_valid_i(beat_valid), .beat_ready_o(beat_ready), .beat_i(beat),
      .rsp_o(rsp), .wr_done_o(wr_done),
      .bus_clk_i, .bus_rst_i, .axi_o, .axi_i
  );
endmodule
