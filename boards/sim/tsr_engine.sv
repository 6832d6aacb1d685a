// SPDX-License-Identifier: MIT
//
// Stands in for the engine, and passes its pins to the real one, which is
// verilated apart: that costs nothing while its clock is stopped, and shares the
// RTL library's build. The engine is stepped in the middle of the bus's clock, so
// no input may depend on an output of the same clock.

module tsr_engine
  import tsr_bus_pkg::*;
(
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic clk_i,
    input  logic rst_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic active_o,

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
  import "DPI-C" function void sim_engine_registers(
    input bit reset, valid, write, input int unsigned offset, wdata);
  import "DPI-C" function void sim_engine_answers(
    input bit ar_ready, aw_ready, w_ready, b_valid, r_valid, r_last, input longint unsigned r_data);
  import "DPI-C" function bit sim_engine_clock(
    output bit irq, ready, output int unsigned rdata,
    output bit ar_valid, aw_valid, w_valid, w_last, r_ready, b_ready,
    output int unsigned ar_addr, ar_len, aw_addr, aw_len, w_strb, output longint unsigned w_data);

  /* verilator lint_off UNUSEDSIGNAL */
  bit irq, ready, ar_valid, aw_valid, w_valid, w_last, r_ready, b_ready, awake = 1'b1;
  int unsigned rdata, ar_addr, ar_len, aw_addr, aw_len, w_strb;
  longint unsigned w_data;
  logic unused_errors;
  /* verilator lint_on UNUSEDSIGNAL */

  assign active_o      = awake;
  assign unused_errors = axi_i.r.error || axi_i.b_error;

  always @(negedge bus_clk_i) begin
    if (awake || reg_valid_i || bus_rst_i) begin
      sim_engine_registers(bus_rst_i, reg_valid_i, reg_write_i, {21'b0, reg_addr_i, 2'b0}, reg_wdata_i);
      sim_engine_answers(axi_i.ar_ready, axi_i.aw_ready, axi_i.w_ready, axi_i.b_valid, axi_i.r_valid,
                         axi_i.r.last, axi_i.r.data);
      awake <= sim_engine_clock(irq, ready, rdata, ar_valid, aw_valid, w_valid, w_last, r_ready, b_ready,
                                ar_addr, ar_len, aw_addr, aw_len, w_strb, w_data);
      {irq_o, reg_ready_o, reg_rdata_o} <= {irq, ready, rdata};
      axi_o <= '{
          ar_valid: ar_valid, ar: {ar_addr[31:3], ar_len[4:0]}, r_ready: r_ready,
          aw_valid: aw_valid, aw: {aw_addr[31:3], aw_len[4:0]},
          w_valid: w_valid, w: {w_last, w_strb[7:0], w_data}, b_ready: b_ready
      };
    end
  end
endmodule
