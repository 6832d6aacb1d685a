// SPDX-License-Identifier: MIT
//
// The engine's ports alone. The bench reads and drives them.

module tsr_engine
  import tsr_bus_pkg::*;
(
    input  logic        clk_i, rst_i, bus_clk_i, bus_rst_i, reg_valid_i, reg_write_i,
    output logic        active_o, reg_ready_o, irq_o,
    input  logic [10:2] reg_addr_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o,
    output axi_out_t    axi_o,
    input  axi_in_t     axi_i
);
endmodule
