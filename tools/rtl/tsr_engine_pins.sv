// SPDX-License-Identifier: MIT
//
// tsr_engine with its AXI structs spread out, for Verilator's C++ side.

module tsr_engine_pins
  import tsr_bus_pkg::*;
(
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
);
  axi_out_t axi_o;
  axi_in_t axi_i;

  assign {arvalid_o, araddr_o, arlen_o} = {axi_o.ar_valid, axi_o.ar.addr, 3'b0, axi_o.ar.len};
  assign {awvalid_o, awaddr_o, awlen_o} = {axi_o.aw_valid, axi_o.aw.addr, 3'b0, axi_o.aw.len};
  assign {wvalid_o, wlast_o, wstrb_o, wdata_o} = {axi_o.w_valid, axi_o.w};
  assign {rready_o, bready_o} = {axi_o.r_ready, axi_o.b_ready};
  assign axi_i = '{
      ar_ready: arready_i, aw_ready: awready_i, w_ready: wready_i,
      r_valid: rvalid_i, r: '{error: rerror_i, last: rlast_i, data: rdata_i},
      b_valid: bvalid_i, b_error: berror_i
  };

  tsr_engine u_engine (.*, .bus_rst_i(rst_i));
endmodule
