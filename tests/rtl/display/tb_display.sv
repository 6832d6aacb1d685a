// SPDX-License-Identifier: MIT
//
// The display engine's pins, driven and watched by bench.c. Its two clocks are
// gated copies of the bench's, so that they can have any ratio and jitter.

module tb_display (
    input logic clk
);
  import "DPI-C" function bit display_bench_edge(
    input  bit irq, ar_valid, de, hsync, vsync,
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

  logic irq, ar_valid, de, hsync, vsync, unused_running, unused_latch, unused_vblank;
  logic [31:0] rdata, ar_addr;
  logic [23:0] rgb;
  logic [7:0] ar_len;
  logic [1:0] unused_select;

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

  always @(posedge clk or negedge clk) begin
    low_q <= !low_q;
    if (low_q) begin
      {bus_clk, pix_clk} <= '0;
      if (!display_bench_edge(irq, ar_valid, de, hsync, vsync, rdata, ar_addr, 32'(ar_len), 32'(rgb),
                              bus_edge, pixel_edge, rst, skip, reg_valid, reg_write,
                              ar_ready, r_valid, r_last, r_error, reg_offset, wdata, r_data))
        $finish;
    end else begin
      {bus_clk, pix_clk} <= {bus_edge, pixel_edge};
    end
  end
endmodule
