// SPDX-License-Identifier: MIT
//
// The top level's wiring. The engine and the display are empty shells, and every
// wire into the top, from outside or from them, changes at random each clock.

`include "tests/rtl/gpu/tsr_display.sv"
`include "tests/rtl/gpu/tsr_engine.sv"

module tb_gpu
  import tsr_bus_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  localparam int Clocks = 20000;

  logic clk_i, rst_i, bus_clk_i, bus_rst_i, pix_clk_i, irq_o;
  logic reg_awvalid_i, reg_awready_o, reg_wvalid_i, reg_wready_o, reg_bvalid_o, reg_bready_i;
  logic reg_arvalid_i, reg_arready_o, reg_rvalid_o, reg_rready_i;
  logic mem_awvalid_o, mem_awready_i, mem_wvalid_o, mem_wready_i, mem_wlast_o, mem_bvalid_i;
  logic mem_bready_o, mem_arvalid_o, mem_arready_i, mem_rvalid_i, mem_rready_o, mem_rlast_i;
  logic scan_arvalid_o, scan_arready_i, scan_rvalid_i, scan_rready_o, scan_rlast_i;
  logic video_de_o, video_hsync_o, video_vsync_o;
  logic [1:0] pix_clock_select_o, reg_bresp_o, reg_rresp_o, mem_bresp_i, mem_rresp_i, scan_rresp_i;
  logic [1:0] mem_awburst_o, mem_arburst_o, scan_arburst_o;
  logic [2:0] pix_clocks_i, mem_awsize_o, mem_arsize_o, scan_arsize_o;
  logic [3:0] reg_wstrb_i;
  logic [7:0] mem_awlen_o, mem_arlen_o, scan_arlen_o, mem_wstrb_o;
  logic [11:0] reg_awaddr_i, reg_araddr_i;
  logic [23:0] video_rgb_o;
  logic [31:0] reg_wdata_i, reg_rdata_o, mem_awaddr_o, mem_araddr_o, scan_araddr_o;
  logic [63:0] mem_wdata_o, mem_rdata_i, scan_rdata_i;

  tsr_gpu u_gpu (.*);

  `define ENGINE u_gpu.u_engine
  `define DISPLAY u_gpu.u_display

  int unsigned now = 0, reads[2] = '{0, 0}, writes[2] = '{0, 0};
  bit system_ok = 1, memory_ok = 1, display_ok = 1, registers_ok = 1;
  axi_out_t out;

  assign bus_clk_i = clk;
  assign bus_rst_i = now < 4;
  assign out       = `ENGINE.axi_o;

  function automatic logic [255:0] noise();
    for (int i = 0; i < 8; i++) noise[32*i+:32] = tb_random();
  endfunction

  /* verilator lint_off WIDTHTRUNC */
  always @(posedge clk) begin
    {clk_i, rst_i, pix_clk_i, pix_clocks_i, reg_bready_i, reg_rready_i} <= noise();
    if (!reg_awvalid_i || reg_awready_o) begin
      reg_awvalid_i <= tb_chance(15);
      reg_awaddr_i  <= tb_random();
    end
    if (!reg_arvalid_i || reg_arready_o) {reg_arvalid_i, reg_araddr_i} <= noise();
    if (!reg_wvalid_i || reg_wready_o) begin
      {reg_wvalid_i, reg_wdata_i} <= noise();
      reg_wstrb_i <= tb_chance(80) ? '1 : tb_random();
    end
    {mem_awready_i, mem_wready_i, mem_bvalid_i, mem_bresp_i, mem_arready_i, mem_rvalid_i, mem_rlast_i,
     mem_rresp_i, mem_rdata_i} <= noise();
    {scan_arready_i, scan_rvalid_i, scan_rlast_i, scan_rresp_i, scan_rdata_i} <= noise();
    {`ENGINE.active_o, `ENGINE.irq_o, `ENGINE.reg_ready_o, `ENGINE.reg_rdata_o, `ENGINE.axi_o} <= noise();
    {`DISPLAY.irq_o, `DISPLAY.reg_rdata_o, `DISPLAY.axi_arvalid_o, `DISPLAY.axi_araddr_o,
     `DISPLAY.axi_arlen_o, `DISPLAY.clock_select_o, `DISPLAY.video_de_o, `DISPLAY.video_hsync_o,
     `DISPLAY.video_vsync_o, `DISPLAY.video_rgb_o, `DISPLAY.running_o, `DISPLAY.latch_o,
     `DISPLAY.vblank_o} <= noise();
  end
  /* verilator lint_on WIDTHTRUNC */

  function automatic bit system_wired();
    return {`ENGINE.clk_i, `ENGINE.rst_i, `DISPLAY.pix_clk_i} == {clk_i, rst_i, pix_clk_i} &&
        {`ENGINE.bus_clk_i, `DISPLAY.clk_i} == {2{bus_clk_i}} &&
        {`ENGINE.bus_rst_i, `DISPLAY.rst_i} == {2{bus_rst_i}} &&
        irq_o == (`ENGINE.irq_o || `DISPLAY.irq_o);
  endfunction

  function automatic bit memory_wired();
    return {mem_arvalid_o, mem_awvalid_o, mem_wvalid_o} == {out.ar_valid, out.aw_valid, out.w_valid} &&
        {mem_rready_o, mem_bready_o} == {out.r_ready, out.b_ready} &&
        mem_araddr_o == 8 * out.ar.addr && mem_arlen_o == 8'(out.ar.len) &&
        mem_awaddr_o == 8 * out.aw.addr && mem_awlen_o == 8'(out.aw.len) &&
        {mem_wlast_o, mem_wstrb_o, mem_wdata_o} == out.w &&
        {mem_arsize_o, mem_arburst_o, mem_awsize_o, mem_awburst_o} == {2{3'd3, 2'd1}} &&
        `ENGINE.axi_i == {mem_arready_i, mem_rvalid_i, |mem_rresp_i, mem_rlast_i, mem_rdata_i,
                          mem_awready_i, mem_wready_i, mem_bvalid_i, |mem_bresp_i};
  endfunction

  function automatic bit display_wired();
    return {scan_arvalid_o, scan_araddr_o, scan_arlen_o} ==
        {`DISPLAY.axi_arvalid_o, `DISPLAY.axi_araddr_o, `DISPLAY.axi_arlen_o} &&
        {scan_arsize_o, scan_arburst_o, scan_rready_o} == {3'd3, 2'd1, 1'b1} &&
        {scan_arready_i, scan_rvalid_i, scan_rlast_i, scan_rresp_i, scan_rdata_i} ==
        {`DISPLAY.axi_arready_i, `DISPLAY.axi_rvalid_i, `DISPLAY.axi_rlast_i, `DISPLAY.axi_rresp_i,
         `DISPLAY.axi_rdata_i} &&
        {video_de_o, video_hsync_o, video_vsync_o, video_rgb_o} ==
        {`DISPLAY.video_de_o, `DISPLAY.video_hsync_o, `DISPLAY.video_vsync_o, `DISPLAY.video_rgb_o} &&
        {pix_clocks_i, pix_clock_select_o} == {`DISPLAY.clocks_i, `DISPLAY.clock_select_o} &&
        !`DISPLAY.skip_i;
  endfunction

  // The register access that is open.
  logic write, refused, display_answers;
  logic [11:2] address;
  logic [31:0] data;

  function automatic bit reaches(bit upper, logic is_write, logic [10:2] addr, logic [31:0] wdata);
    return {is_write, upper, addr} == {write, address} && (!write || (wdata == data && !refused));
  endfunction

  always @(posedge clk) begin
    if (reg_awvalid_i && reg_awready_o && reg_wvalid_i && reg_wready_o) begin
      {write, refused, address, data} <= {1'b1, reg_wstrb_i != '1, reg_awaddr_i[11:2], reg_wdata_i};
    end
    if (reg_arvalid_i && reg_arready_o) {write, address} <= {1'b0, reg_araddr_i[11:2]};

    display_answers <= `DISPLAY.reg_valid_i && !bus_rst_i;
    if (!bus_rst_i) begin
      if (`ENGINE.reg_valid_i) begin
        if (!reaches(0, `ENGINE.reg_write_i, `ENGINE.reg_addr_i, `ENGINE.reg_wdata_i)) registers_ok <= 0;
        if (`ENGINE.reg_ready_o && write) writes[0] <= writes[0] + 1;
        if (`ENGINE.reg_ready_o && !write) data <= `ENGINE.reg_rdata_o;
      end
      if (`DISPLAY.reg_valid_i) begin
        if (!reaches(1, `DISPLAY.reg_write_i, `DISPLAY.reg_addr_i, `DISPLAY.reg_wdata_i)) registers_ok <= 0;
        if (write) writes[1] <= writes[1] + 1;
      end
      if (display_answers && !write) data <= `DISPLAY.reg_rdata_o;

      if (reg_bvalid_o && (!write || reg_bresp_o != {refused, 1'b0})) registers_ok <= 0;
      if (reg_rvalid_o && (write || reg_rresp_o != '0 || reg_rdata_o != data)) registers_ok <= 0;
      if (reg_rvalid_o && reg_rready_i) reads[address[11]] <= reads[address[11]] + 1;
    end

    if (!system_wired()) system_ok <= 0;
    if (!memory_wired()) memory_ok <= 0;
    if (!display_wired()) display_ok <= 0;

    now <= now + 1;
    if (now == Clocks) begin
      tb_check(system_ok, "clocks, resets and interrupts reach their blocks");
      tb_check(memory_ok, "the engine's bursts reach the memory port");
      tb_check(display_ok, "the display reaches the scan-out and video ports");
      tb_check(registers_ok && reads[0] > 100 && reads[1] > 100 && writes[0] > 100 && writes[1] > 100,
               "each half of the register window reaches its block");
      $finish;
    end
  end
endmodule
