// SPDX-License-Identifier: MIT
//
// tsr_engine with its AXI structs spread out, for Verilator's C++ side.

module tsr_engine_pins
  import tsr_bus_pkg::*;
(
    `include "tools/rtl/tsr_engine_ports.svh"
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
