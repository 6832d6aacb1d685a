// SPDX-License-Identifier: MIT
//
// The ports that engine.cpp drives. Each top that it is built with includes them.

    input  logic clk_i,
    input  logic bus_clk_i,
    input  logic rst_i,
    output logic active_o,
    output logic irq_o,

    input  logic        reg_valid_i, reg_write_i,
    output logic        reg_ready_o,
    input  logic [10:2] reg_addr_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o,

    output logic        arvalid_o, awvalid_o, wvalid_o, wlast_o, rready_o, bready_o,
    input  logic        arready_i, awready_i, wready_i, rvalid_i, rlast_i, rerror_i, bvalid_i, berror_i,
    output logic [31:0] araddr_o, awaddr_o,
    output logic [4:0]  arlen_o, awlen_o,
    output logic [7:0]  wstrb_o,
    output logic [63:0] wdata_o,
    input  logic [63:0] rdata_i
