// SPDX-License-Identifier: MIT
//
// The ECPIX-5 around its FPGA: joins the SoC's pins to the C models of sim.h.

module tsr_soc_sim (
    input logic clk_i,
    input logic pix_clk_i,
    input logic rst_i
);
  import "DPI-C" function void sim_serial_put(byte unsigned data);
  import "DPI-C" function int sim_serial_get();
  import "DPI-C" function byte unsigned sim_card_clock(bit command);
  import "DPI-C" function bit sim_i2c_lines(bit scl, bit sda);
  import "DPI-C" function void sim_video_clock(bit de, bit hsync, bit vsync, int unsigned rgb);
  import "DPI-C" function void sim_cpu_clock(bit retires, int unsigned pc);
  import "DPI-C" function void sim_gpu_written(int unsigned offset, int unsigned value);

  tri1 scl, sda, sd_command;
  tri1 [3:0] sd_data;
  logic sd_clk, sd_clk_q, tx_valid, rx_ready, hdmi_clk, de, hsync, vsync;
  logic [1:0] i2c_q;
  logic [7:0] tx_data;
  logic [8:0] rx_q;
  logic [4:0] card_q;
  logic sda_q;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [11:0] red, green, blue;
  /* verilator lint_on UNUSEDSIGNAL */

  // The card only ever pulls a line low, which is as good as driving it here.
  assign sda        = sda_q ? 1'bz : 1'b0;
  assign sd_command = card_q[4] ? 1'bz : 1'b0;
  for (genvar i = 0; i < 4; i++) begin : g_data
    assign sd_data[i] = card_q[i] ? 1'bz : 1'b0;
  end

  always_ff @(posedge clk_i) begin
    {sd_clk_q, i2c_q} <= {sd_clk, scl, sda};
    if (rst_i) begin
      {card_q, sda_q, rx_q[8]} <= '1;
    end else begin
      if (tx_valid) sim_serial_put(tx_data);
      if (rx_q[8] || rx_ready) rx_q <= 9'(sim_serial_get());
      if (sd_clk && !sd_clk_q) card_q <= 5'(sim_card_clock(sd_command));
      if (i2c_q != {scl, sda}) sda_q <= sim_i2c_lines(scl, sda);
    end
  end

  // These only watch.
  always_ff @(posedge clk_i) begin
    if (!u_board.VexRiscv.CsrPlugin_inWfi)
      sim_cpu_clock(u_board.VexRiscv.lastStageIsFiring, u_board.VexRiscv.lastStagePc);
    if (u_board.tsr_litex_gpu.wb_ack_o && u_board.tsr_litex_gpu.wb_we_i)
      sim_gpu_written({20'b0, u_board.tsr_litex_gpu.wb_adr_i, 2'b0}, u_board.tsr_litex_gpu.wb_dat_i);
  end

  // What an input reaches is evaluated twice more each clock, so the reset gets a register.
  logic rst_q = 1'b1;
  always @(posedge clk_i) rst_q <= rst_i;

  always_ff @(posedge hdmi_clk) begin
    sim_video_clock(de, hsync, vsync, {8'b0, red[11:4], green[11:4], blue[11:4]});
  end

  /* verilator lint_off PINCONNECTEMPTY */
  board u_board (
      .clocks_sys(clk_i), .clocks_pix(pix_clk_i), .clocks_reset(rst_q),
      .bytes_source_valid(tx_valid), .bytes_source_ready(1'b1), .bytes_source_data(tx_data),
      .bytes_sink_valid(!rx_q[8]), .bytes_sink_ready(rx_ready), .bytes_sink_data(rx_q[7:0]),
      .sdcard_clk(sd_clk), .sdcard_cmd(sd_command), .sdcard_data(sd_data), .sdcard_cd(1'b0),
      .sdcard_cmd_dir(), .sdcard_dat0_dir(), .sdcard_dat13_dir(),
      .hdmi_scl(scl), .hdmi_sda(sda), .hdmi_clk, .hdmi_de(de), .hdmi_hsync(hsync), .hdmi_vsync(vsync),
      .hdmi_r(red), .hdmi_g(green), .hdmi_b(blue)
  );
  /* verilator lint_on PINCONNECTEMPTY */
endmodule
