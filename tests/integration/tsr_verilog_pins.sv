// SPDX-License-Identifier: MIT
//
// The generated Verilog's tsr_gpu, behind the engine's ports. Its display is left off, and
// its reset is cut to the least that docs/integration.md allows.

module tsr_verilog_pins (
    `include "tools/rtl/tsr_engine_ports.svh"
);
  localparam int ResetClocks = 8;

  int clocks_q = 0;
  logic written, read, rst;
  logic [11:0] reg_addr;
  logic [7:0] arlen, awlen;

  always_ff @(posedge bus_clk_i) if (rst) clocks_q <= clocks_q + 1;

  assign rst         = rst_i && clocks_q < ResetClocks;
  assign active_o    = 1'b1;
  assign reg_ready_o = written || read;
  assign reg_addr    = {1'b0, reg_addr_i, 2'b0};
  assign arlen_o     = arlen[4:0];
  assign awlen_o     = awlen[4:0];

  tsr_gpu u_gpu (
      .clk_i, .rst_i(rst), .bus_clk_i, .bus_rst_i(rst), .pix_clk_i(bus_clk_i),
      .pix_clocks_i(3'b010), .pix_clock_select_o(), .irq_o,

      .reg_awvalid_i(reg_valid_i && reg_write_i), .reg_awready_o(), .reg_awaddr_i(reg_addr),
      .reg_wvalid_i(1'b1), .reg_wready_o(), .reg_wdata_i, .reg_wstrb_i('1),
      .reg_bvalid_o(written), .reg_bready_i(1'b1), .reg_bresp_o(),
      .reg_arvalid_i(reg_valid_i && !reg_write_i), .reg_arready_o(), .reg_araddr_i(reg_addr),
      .reg_rvalid_o(read), .reg_rready_i(1'b1), .reg_rdata_o, .reg_rresp_o(),

      .mem_awvalid_o(awvalid_o), .mem_awready_i(awready_i),
      .mem_awaddr_o(awaddr_o), .mem_awlen_o(awlen), .mem_awsize_o(), .mem_awburst_o(),
      .mem_wvalid_o(wvalid_o), .mem_wready_i(wready_i),
      .mem_wdata_o(wdata_o), .mem_wstrb_o(wstrb_o), .mem_wlast_o(wlast_o),
      .mem_bvalid_i(bvalid_i), .mem_bready_o(bready_o), .mem_bresp_i({berror_i, 1'b0}),
      .mem_arvalid_o(arvalid_o), .mem_arready_i(arready_i),
      .mem_araddr_o(araddr_o), .mem_arlen_o(arlen), .mem_arsize_o(), .mem_arburst_o(),
      .mem_rvalid_i(rvalid_i), .mem_rready_o(rready_o), .mem_rdata_i(rdata_i),
      .mem_rresp_i({rerror_i, 1'b0}), .mem_rlast_i(rlast_i),

      .scan_arvalid_o(), .scan_arready_i(1'b0),
      .scan_araddr_o(), .scan_arlen_o(), .scan_arsize_o(), .scan_arburst_o(),
      .scan_rvalid_i(1'b0), .scan_rready_o(), .scan_rdata_i('0), .scan_rresp_i('0), .scan_rlast_i(1'b0),

      .video_de_o(), .video_hsync_o(), .video_vsync_o(), .video_rgb_o()
  );
endmodule
