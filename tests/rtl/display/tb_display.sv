// SPDX-License-Identifier: MIT
//
// The display engine's pins, driven and watched by bench.c. Its two clocks are
// gated copies of the bench's, so that they can have any ratio and jitter.
//
// With WHOLE_GPU they are the pins of tsr_gpu, for `make verilog-check`.

module tb_display (
    input logic clk
);
  import "DPI-C" function bit display_bench_edge(
    input  bit can_skip, reg_ready, irq, ar_valid, de, hsync, vsync,
    input  int unsigned rdata, ar_addr, ar_len, rgb,
    output bit bus_edge, pixel_edge, rst, skip, reg_valid, reg_write, ar_ready, r_valid, r_last, r_error,
    output int unsigned reg_offset, wdata,
    output longint unsigned r_data);

  logic bus_clk = 0, pix_clk = 0, low_q = 1;
  bit bus_edge, pixel_edge, rst, skip, reg_valid, reg_write, ar_ready, r_valid, r_last, r_error;
  /* verilator lint_off UNUSEDSIGNAL */
  int unsigned reg_offset;
  /* verilator lint_on UNUSEDSIGNAL */
  int unsigned wdata;
  longint unsigned r_data;

  logic reg_ready, irq, ar_valid, de, hsync, vsync;
  logic [31:0] rdata, ar_addr;
  logic [23:0] rgb;
  logic [7:0] ar_len;
  logic [1:0] unused_select;

`ifdef WHOLE_GPU
  localparam bit CanSkip = 0;

  logic written, read;

  assign reg_ready = written || read;

  // The engine's clock stops once it has been reset.
  tsr_gpu u_gpu (
      .clk_i(bus_clk && rst), .rst_i(rst), .bus_clk_i(bus_clk), .bus_rst_i(rst), .pix_clk_i(pix_clk),
      .pix_clocks_i(3'b011), .pix_clock_select_o(unused_select), .irq_o(irq),

      .reg_awvalid_i(reg_valid && reg_write), .reg_awaddr_i(reg_offset[11:0]),
      .reg_wvalid_i(reg_valid && reg_write), .reg_wdata_i(wdata), .reg_wstrb_i('1),
      .reg_bvalid_o(written), .reg_bready_i(1'b1),
      .reg_arvalid_i(reg_valid && !reg_write), .reg_araddr_i(reg_offset[11:0]),
      .reg_rvalid_o(read), .reg_rready_i(1'b1), .reg_rdata_o(rdata),

      .mem_awready_i(1'b0), .mem_wready_i(1'b0), .mem_bvalid_i(1'b0), .mem_arready_i(1'b0), .mem_rvalid_i(1'b0),

      .scan_arvalid_o(ar_valid), .scan_arready_i(ar_ready), .scan_araddr_o(ar_addr), .scan_arlen_o(ar_len),
      .scan_rvalid_i(r_valid), .scan_rdata_i(r_data), .scan_rresp_i({r_error, 1'b0}), .scan_rlast_i(r_last),

      .video_de_o(de), .video_hsync_o(hsync), .video_vsync_o(vsync), .video_rgb_o(rgb)
  );
`else
  localparam bit CanSkip = 1;

  logic unused_running, unused_latch, unused_vblank;

  assign reg_ready = 1'b1;

  tsr_display u_display (
      .clk_i(bus_clk), .rst_i(rst),
      .reg_valid_i(reg_valid), .reg_write_i(reg_write), .reg_addr_i(reg_offset[10:2]),
      .reg_wdata_i(wdata), .reg_rdata_o(rdata), .irq_o(irq),
      .axi_arvalid_o(ar_valid), .axi_arready_i(ar_ready), .axi_araddr_o(ar_addr), .axi_arlen_o(ar_len),
      .axi_rvalid_i(r_valid), .axi_rdata_i(r_data), .axi_rresp_i({r_error, 1'b0}), .axi_rlast_i(r_last),
      .clocks_i(3'b011), .clock_select_o(unused_select),
      .pix_clk_i(pix_clk), .video_de_o(de), .video_hsync_o(hsync), .video_vsync_o(vsync), .video_rgb_o(rgb),
      .running_o(unused_running), .latch_o(unused_latch), .vblank_o(unused_vblank), .skip_i(skip)
  );
`endif

  always @(posedge clk or negedge clk) begin
    low_q <= !low_q;
    if (low_q) begin
      {bus_clk, pix_clk} <= '0;
      if (!display_bench_edge(CanSkip, reg_ready, irq, ar_valid, de, hsync, vsync,
                              rdata, ar_addr, 32'(ar_len), 32'(rgb),
                              bus_edge, pixel_edge, rst, skip, reg_valid, reg_write,
                              ar_ready, r_valid, r_last, r_error, reg_offset, wdata, r_data))
        $finish;
    end else begin
      {bus_clk, pix_clk} <= {bus_edge, pixel_edge};
    end
  end
endmodule
