// SPDX-License-Identifier: MIT
//
// The GPU as LiteX sees it: a Wishbone slave for the registers, and two native ports
// of LiteDRAM. tessera.py makes the instance.

module tsr_litex_gpu
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic bus_clk_i,
    input logic bus_rst_i,
    input logic pix_clk_i,

    input  logic [2:0] pix_clocks_i,
    output logic       irq_o,

    input  logic        wb_request_i,
    input  logic        wb_we_i,
    input  logic [11:2] wb_adr_i,
    input  logic [3:0]  wb_sel_i,
    input  logic [31:0] wb_dat_i,
    output logic [31:0] wb_dat_o,
    output logic        wb_ack_o,

    output logic [1:0]        cmd_valid_o,
    input  logic [1:0]        cmd_ready_i,
    output logic              cmd_we_o,
    output logic [31:4]       cmd_word_o,
    input  logic [1:0]        wdata_ready_i,
    output logic [1:0][127:0] wdata_o,
    output logic [1:0][15:0]  wdata_we_o,
    input  logic [1:0]        rdata_valid_i,
    input  logic [127:0]      rdata_i,

    output logic        video_de_o,
    output logic        video_hsync_o,
    output logic        video_vsync_o,
    output logic [23:0] video_rgb_o
);
  axi_out_t out;
  axi_in_t in;
  axi_r_t scan_r;
  rd_req_t scan_ar;
  logic scan_ar_valid, scan_ar_ready, scan_r_valid, written, read, asking_q;

  // Bursts are aligned to a beat, and have at most 32.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [31:0] aw_addr, ar_addr, scan_addr;
  logic [7:0] aw_len, ar_len, scan_len;
  /* verilator lint_on UNUSEDSIGNAL */

  assign out.aw  = '{addr: aw_addr[31:3], len: aw_len[4:0]};
  assign out.ar  = '{addr: ar_addr[31:3], len: ar_len[4:0]};
  assign scan_ar = '{addr: scan_addr[31:3], len: scan_len[4:0]};

  // The register port is deaf until it has answered, so the request can simply stay up.
  // It waits a clock, to keep the bus's address decoder out of the GPU's paths.
  assign wb_ack_o = written || read;
  always_ff @(posedge bus_clk_i) asking_q <= wb_request_i && !wb_ack_o;

  /* verilator lint_off PINCONNECTEMPTY */
  tsr_gpu u_gpu (
      .clk_i, .rst_i, .bus_clk_i, .bus_rst_i, .pix_clk_i,
      .pix_clocks_i, .pix_clock_select_o(), .irq_o,

      .reg_awvalid_i(asking_q && wb_we_i), .reg_awready_o(), .reg_awaddr_i({wb_adr_i, 2'b0}),
      .reg_wvalid_i(1'b1), .reg_wready_o(), .reg_wdata_i(wb_dat_i), .reg_wstrb_i(wb_sel_i),
      .reg_bvalid_o(written), .reg_bready_i(1'b1), .reg_bresp_o(),
      .reg_arvalid_i(asking_q && !wb_we_i), .reg_arready_o(), .reg_araddr_i({wb_adr_i, 2'b0}),
      .reg_rvalid_o(read), .reg_rready_i(1'b1), .reg_rdata_o(wb_dat_o), .reg_rresp_o(),

      .mem_awvalid_o(out.aw_valid), .mem_awready_i(in.aw_ready),
      .mem_awaddr_o(aw_addr), .mem_awlen_o(aw_len), .mem_awsize_o(), .mem_awburst_o(),
      .mem_wvalid_o(out.w_valid), .mem_wready_i(in.w_ready),
      .mem_wdata_o(out.w.beat.data), .mem_wstrb_o(out.w.beat.strb), .mem_wlast_o(out.w.last),
      .mem_bvalid_i(in.b_valid), .mem_bready_o(out.b_ready), .mem_bresp_i({in.b_error, 1'b0}),
      .mem_arvalid_o(out.ar_valid), .mem_arready_i(in.ar_ready),
      .mem_araddr_o(ar_addr), .mem_arlen_o(ar_len), .mem_arsize_o(), .mem_arburst_o(),
      .mem_rvalid_i(in.r_valid), .mem_rready_o(out.r_ready), .mem_rdata_i(in.r.data),
      .mem_rresp_i({in.r.error, 1'b0}), .mem_rlast_i(in.r.last),

      .scan_arvalid_o(scan_ar_valid), .scan_arready_i(scan_ar_ready),
      .scan_araddr_o(scan_addr), .scan_arlen_o(scan_len), .scan_arsize_o(), .scan_arburst_o(),
      .scan_rvalid_i(scan_r_valid), .scan_rready_o(), .scan_rdata_i(scan_r.data),
      .scan_rresp_i({scan_r.error, 1'b0}), .scan_rlast_i(scan_r.last),

      .video_de_o, .video_hsync_o, .video_vsync_o, .video_rgb_o
  );
  /* verilator lint_on PINCONNECTEMPTY */

  tsr_dram_bridge u_bridge (
      .clk_i(bus_clk_i), .rst_i(bus_rst_i),
      .engine_i(out), .engine_o(in),
      .scan_ar_valid_i(scan_ar_valid), .scan_ar_ready_o(scan_ar_ready), .scan_ar_i(scan_ar),
      .scan_r_valid_o(scan_r_valid), .scan_r_o(scan_r),
      .cmd_valid_o, .cmd_ready_i, .cmd_we_o, .cmd_word_o,
      .wdata_ready_i, .wdata_o, .wdata_we_o, .rdata_valid_i, .rdata_i
  );
endmodule
