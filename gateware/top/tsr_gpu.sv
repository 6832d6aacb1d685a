// SPDX-License-Identifier: MIT
//
// The whole GPU, with flat ports for a system on a chip: an AXI4-Lite register
// port, an AXI4 master for the engine and a read-only one for the display, an
// interrupt, and parallel video.
//
// Every port but the video is on the bus's clock. Each master uses one ID, so it
// has none. The display's should have first claim on memory. The two resets must
// overlap for eight clocks of each of the three.

module tsr_gpu
  import tsr_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic bus_clk_i,
    input logic bus_rst_i,
    input logic pix_clk_i,

    input  logic [2:0] pix_clocks_i,  // a bit for each display_clock_e that can be selected
    output logic [1:0] pix_clock_select_o,
    output logic       irq_o,

    input  logic        reg_awvalid_i,
    output logic        reg_awready_o,
    input  logic [11:0] reg_awaddr_i,
    input  logic        reg_wvalid_i,
    output logic        reg_wready_o,
    input  logic [31:0] reg_wdata_i,
    input  logic [3:0]  reg_wstrb_i,
    output logic        reg_bvalid_o,
    input  logic        reg_bready_i,
    output logic [1:0]  reg_bresp_o,
    input  logic        reg_arvalid_i,
    output logic        reg_arready_o,
    input  logic [11:0] reg_araddr_i,
    output logic        reg_rvalid_o,
    input  logic        reg_rready_i,
    output logic [31:0] reg_rdata_o,
    output logic [1:0]  reg_rresp_o,

    output logic        mem_awvalid_o,
    input  logic        mem_awready_i,
    output logic [31:0] mem_awaddr_o,
    output logic [7:0]  mem_awlen_o,
    output logic [2:0]  mem_awsize_o,
    output logic [1:0]  mem_awburst_o,
    output logic        mem_wvalid_o,
    input  logic        mem_wready_i,
    output logic [63:0] mem_wdata_o,
    output logic [7:0]  mem_wstrb_o,
    output logic        mem_wlast_o,
    input  logic        mem_bvalid_i,
    output logic        mem_bready_o,
    input  logic [1:0]  mem_bresp_i,
    output logic        mem_arvalid_o,
    input  logic        mem_arready_i,
    output logic [31:0] mem_araddr_o,
    output logic [7:0]  mem_arlen_o,
    output logic [2:0]  mem_arsize_o,
    output logic [1:0]  mem_arburst_o,
    input  logic        mem_rvalid_i,
    output logic        mem_rready_o,
    input  logic [63:0] mem_rdata_i,
    input  logic [1:0]  mem_rresp_i,
    input  logic        mem_rlast_i,

    output logic        scan_arvalid_o,
    input  logic        scan_arready_i,
    output logic [31:0] scan_araddr_o,
    output logic [7:0]  scan_arlen_o,
    output logic [2:0]  scan_arsize_o,
    output logic [1:0]  scan_arburst_o,
    input  logic        scan_rvalid_i,
    output logic        scan_rready_o,
    input  logic [63:0] scan_rdata_i,
    input  logic [1:0]  scan_rresp_i,
    input  logic        scan_rlast_i,

    output logic        video_de_o,
    output logic        video_hsync_o,
    output logic        video_vsync_o,
    output logic [23:0] video_rgb_o
);
  localparam logic [2:0] EightBytes = 3'd3;
  localparam logic [1:0] Incrementing = 2'b01, Okay = 2'b00;

  axi_out_t axi_out;
  axi_in_t axi_in;
  logic [10:2] addr;
  logic [31:0] wdata, engine_rdata, display_rdata;
  logic write, engine_valid, engine_ready, display_valid, engine_irq, display_irq;
  logic unused_active, unused_running, unused_latch, unused_vblank, unused_bytes;

  assign irq_o        = engine_irq || display_irq;
  assign reg_rresp_o  = Okay;
  assign unused_bytes = ^{reg_awaddr_i[1:0], reg_araddr_i[1:0]};

  assign {mem_awsize_o, mem_arsize_o, scan_arsize_o}    = {3{EightBytes}};
  assign {mem_awburst_o, mem_arburst_o, scan_arburst_o} = {3{Incrementing}};

  assign mem_awvalid_o = axi_out.aw_valid;
  assign mem_awaddr_o  = {axi_out.aw.addr, 3'b0};
  assign mem_awlen_o   = 8'(axi_out.aw.len);
  assign mem_wvalid_o  = axi_out.w_valid;
  assign mem_wdata_o   = axi_out.w.beat.data;
  assign mem_wstrb_o   = axi_out.w.beat.strb;
  assign mem_wlast_o   = axi_out.w.last;
  assign mem_bready_o  = axi_out.b_ready;
  assign mem_arvalid_o = axi_out.ar_valid;
  assign mem_araddr_o  = {axi_out.ar.addr, 3'b0};
  assign mem_arlen_o   = 8'(axi_out.ar.len);
  assign mem_rready_o  = axi_out.r_ready;
  assign scan_rready_o = 1'b1;

  assign axi_in = '{
          ar_ready: mem_arready_i,
          r_valid: mem_rvalid_i,
          r: '{error: mem_rresp_i != Okay, last: mem_rlast_i, data: mem_rdata_i},
          aw_ready: mem_awready_i,
          w_ready: mem_wready_i,
          b_valid: mem_bvalid_i,
          b_error: mem_bresp_i != Okay
      };

  tsr_axi_lite u_registers (
      .clk_i(bus_clk_i), .rst_i(bus_rst_i),
      .awvalid_i(reg_awvalid_i), .awready_o(reg_awready_o), .awaddr_i(reg_awaddr_i[11:2]),
      .wvalid_i(reg_wvalid_i), .wready_o(reg_wready_o), .wdata_i(reg_wdata_i), .wstrb_i(reg_wstrb_i),
      .bvalid_o(reg_bvalid_o), .bready_i(reg_bready_i), .bresp_o(reg_bresp_o),
      .arvalid_i(reg_arvalid_i), .arready_o(reg_arready_o), .araddr_i(reg_araddr_i[11:2]),
      .rvalid_o(reg_rvalid_o), .rready_i(reg_rready_i), .rdata_o(reg_rdata_o),
      .write_o(write), .addr_o(addr), .wdata_o(wdata),
      .engine_valid_o(engine_valid), .engine_ready_i(engine_ready), .engine_rdata_i(engine_rdata),
      .display_valid_o(display_valid), .display_rdata_i(display_rdata)
  );

  tsr_engine u_engine (
      .clk_i, .rst_i, .active_o(unused_active), .bus_clk_i, .bus_rst_i,
      .reg_valid_i(engine_valid), .reg_ready_o(engine_ready), .reg_write_i(write),
      .reg_addr_i(addr), .reg_wdata_i(wdata), .reg_rdata_o(engine_rdata), .irq_o(engine_irq),
      .axi_o(axi_out), .axi_i(axi_in)
  );

  tsr_display u_display (
      .clk_i(bus_clk_i), .rst_i(bus_rst_i),
      .reg_valid_i(display_valid), .reg_write_i(write), .reg_addr_i(addr), .reg_wdata_i(wdata),
      .reg_rdata_o(display_rdata), .irq_o(display_irq),
      .axi_arvalid_o(scan_arvalid_o), .axi_arready_i(scan_arready_i),
      .axi_araddr_o(scan_araddr_o), .axi_arlen_o(scan_arlen_o),
      .axi_rvalid_i(scan_rvalid_i), .axi_rdata_i(scan_rdata_i), .axi_rresp_i(scan_rresp_i),
      .axi_rlast_i(scan_rlast_i),
      .clocks_i(pix_clocks_i), .clock_select_o(pix_clock_select_o),
      .pix_clk_i, .video_de_o, .video_hsync_o, .video_vsync_o, .video_rgb_o,
      .running_o(unused_running), .latch_o(unused_latch), .vblank_o(unused_vblank), .skip_i(1'b0)
  );
endmodule
