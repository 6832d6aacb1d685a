// SPDX-License-Identifier: MIT
//
// tsr_registers holds the GPU in reset until the bus has drained, and starts no
// job meanwhile or after a fault.

module proof_registers
  import tsr_spec_pkg::*;
(
    input logic        clk_i,
    input logic        rst_i,
    input logic        valid_i,
    input logic        write_i,
    input logic [10:2] addr_i,
    input logic [31:0] data_i,
    input logic        bus_idle_i,
    input logic        job_done_i,
    input fault_e      fault_i
);
  logic started, abort, halt, job_valid, draining_q, halted_q;

  /* verilator lint_off PINMISSING */
  tsr_registers u (
      .bus_clk_i(clk_i), .bus_rst_i(rst_i), .reg_valid_i(valid_i), .reg_write_i(write_i), .reg_addr_i(addr_i),
      .reg_wdata_i(data_i), .clk_i, .rst_i, .abort_o(abort), .bus_idle_i, .halt_o(halt), .flushing_i(1'b0),
      .job_valid_o(job_valid), .job_done_i, .fence_i('0), .fault_i, .fault_client_i(ClientCommand),
      .fault_page_i('0), .fault_command_i('0), .counter_index_i('0), .counter_i('0)
  );
  /* verilator lint_on PINMISSING */

  prove_reset u_reset (.clk_i, .rst_i, .started_o(started));

  always_ff @(posedge clk_i) begin
    draining_q <= rst_i || abort && !bus_idle_i;
    halted_q   <= !abort && (halt || fault_i != FaultNone);
  end

  always_comb begin
    if (started) begin
      assert (!draining_q || abort);
      assert (!halted_q || halt);
      assert (!(abort || halt) || !job_valid);
      cover (job_valid);
    end
  end
endmodule
