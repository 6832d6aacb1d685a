// SPDX-License-Identifier: MIT
//
// The core's registers, with the ring's pointers, the fault latch and the reset
// sequence. An access comes from the bus's clock, and stays steady until it is
// answered: about eight clocks, or up to forty for a counter.

module tsr_registers
  import tsr_spec_pkg::*;
(
    input  logic        bus_clk_i,
    input  logic        bus_rst_i,
    input  logic        reg_valid_i,
    output logic        reg_ready_o,
    input  logic        reg_write_i,
    input  logic [10:2] reg_addr_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o,
    output logic        irq_o,

    input logic clk_i,
    input logic rst_i,

    output logic abort_o,   // resets all but these registers and the bus port
    input  logic bus_idle_i,
    output logic halt_o,    // a fault is latched
    output logic flush_tlb_o,
    input  logic flushing_i,
    output logic active_o,  // more clocks would change something

    output logic        job_valid_o,
    output logic [31:4] job_entry_o,
    input  logic        job_done_i,
    input  logic [31:0] fence_i,

    output logic [31:0] stall_limit_o,
    output logic [31:0] job_limit_o,

    input fault_e       fault_i,
    input client_e      fault_client_i,
    input logic [31:12] fault_page_i,
    input logic [31:5]  fault_command_i,

    input logic [4:0]  counter_index_i,
    input logic [31:0] counter_i
);
  // Each side toggles its flag to hand the access to the other.
  logic asked_q, asked, answered_q, answered, waiting_q, irq_q;

  tsr_sync u_asked (.clk_i, .d_i(asked_q), .q_o(asked));
  tsr_sync u_answered (.clk_i(bus_clk_i), .d_i(answered_q), .q_o(answered));
  tsr_sync u_irq (.clk_i(bus_clk_i), .d_i(irq_q), .q_o(irq_o));

  assign reg_ready_o = waiting_q && answered == asked_q;

  always_ff @(posedge bus_clk_i) begin
    if (reg_valid_i && !waiting_q) {asked_q, waiting_q} <= {!asked_q, 1'b1};
    if (reg_ready_o) waiting_q <= 1'b0;
    if (bus_rst_i) {asked_q, waiting_q} <= '0;
  end

  logic [11:0] offset;
  logic [1:0] irq_status_q, irq_enable_q;  // the bits of irq_t
  logic [31:12] ring_base_q, fault_page_q;
  logic [7:0] head_q, tail_q;
  logic [31:0] fence_q;
  logic [31:5] fault_command_q;
  logic [2:0] abort_clocks_q;
  logic is_counter, access;
  fault_e fault_q;
  client_e fault_client_q;
  control_t control;

  assign offset      = {1'b0, reg_addr_i, 2'b0};
  assign control     = reg_wdata_i;
  assign is_counter  = offset[11:7] == RegCounters[11:7];
  assign access      = asked != answered_q && (!is_counter || counter_index_i == offset[6:2]);
  assign job_valid_o = head_q != tail_q && !halt_o && !abort_o;
  assign job_entry_o = {ring_base_q, head_q};
  assign active_o    = job_valid_o || abort_o || flushing_i || flush_tlb_o || !bus_idle_i;

  function automatic logic [31:0] read();
    unique case (offset)
      RegId: return id_t'{magic: 16'(IdMagic), lanes: 8'(tsr_pkg::CoreLanes), architecture: 8'(Architecture)};
      RegStatus: return status_t'{busy: head_q != tail_q, flushing: flushing_i, resetting: abort_o, default: '0};
      RegIrqStatus: return 32'(irq_status_q);
      RegIrqEnable: return 32'(irq_enable_q);
      RegRingBase: return {ring_base_q, 12'b0};
      RegRingHead: return 32'(head_q);
      RegRingTail: return 32'(tail_q);
      RegFence: return fence_q;
      RegStallLimit: return stall_limit_o;
      RegJobLimit: return job_limit_o;
      RegFaultStatus: return fault_status_t'{cause: fault_q, client: fault_client_q, default: '0};
      RegFaultAddress: return {fault_page_q, 12'b0};
      RegFaultCommand: return {fault_command_q, 5'b0};
      default: return is_counter ? counter_i : '0;
    endcase
  endfunction

  always_ff @(posedge clk_i) begin
    flush_tlb_o <= 1'b0;
    irq_q       <= (irq_status_q & irq_enable_q) != '0;

    // A few clocks at least, for the reset to reach the end of every pipeline.
    if (abort_o) begin
      if (abort_clocks_q != '1) abort_clocks_q <= abort_clocks_q + 1'b1;
      else if (bus_idle_i) abort_o <= 1'b0;
    end

    if (access) begin
      answered_q  <= asked;
      reg_rdata_o <= read();
      if (reg_write_i) begin
        unique case (offset)
          RegControl: begin
            flush_tlb_o <= control.flush_tlb;
            if (control.reset) {abort_o, abort_clocks_q} <= 4'b1000;
          end
          RegIrqStatus: irq_status_q <= irq_status_q & ~reg_wdata_i[1:0];
          RegIrqEnable: irq_enable_q <= reg_wdata_i[1:0];
          RegRingBase: ring_base_q <= reg_wdata_i[31:12];
          RegRingTail: tail_q <= reg_wdata_i[7:0];
          RegStallLimit: stall_limit_o <= reg_wdata_i;
          RegJobLimit: job_limit_o <= reg_wdata_i;
          default: ;
        endcase
      end
    end

    if (!halt_o && !abort_o) begin
      if (fault_i != FaultNone) begin
        halt_o          <= 1'b1;
        irq_status_q[1] <= 1'b1;
        fault_q         <= fault_i;
        fault_command_q <= fault_command_i;
        if (fault_i inside {FaultUnmapped, FaultReadOnly, FaultNoExecute}) begin
          fault_client_q <= fault_client_i;
          fault_page_q   <= fault_page_i;
        end
      end else if (job_done_i) begin
        irq_status_q[0] <= 1'b1;
        head_q          <= head_q + 1'b1;
        fence_q         <= fence_i;
      end
    end

    if (abort_o) begin
      {halt_o, irq_status_q, head_q, tail_q, fault_page_q} <= '0;
      fault_q        <= FaultNone;
      fault_client_q <= ClientCommand;
    end

    if (rst_i) begin
      {abort_o, abort_clocks_q} <= 4'b1000;
      {answered_q, irq_enable_q, ring_base_q, fence_q, fault_command_q} <= '0;
      {stall_limit_o, job_limit_o} <= '0;
    end
  end

  logic unused;
  assign unused = ^control.reserved2;
endmodule
