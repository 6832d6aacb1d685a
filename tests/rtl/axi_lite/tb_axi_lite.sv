// SPDX-License-Identifier: MIT
//
// Reads and writes race through the register port, with every channel late at
// random, to two files of registers that answer as the engine and display do.

module tb_axi_lite
  import tb_pkg::*;
(
    input logic clk
);
  localparam int unsigned Accesses = 2000;

  int unsigned now = 0, writes = 0, reads = 0, refusals = 0, wrong = 0;
  logic [31:0] registers[1024], promised[1024];

  logic rst, awvalid = 0, wvalid = 0, arvalid = 0, bready = 0, rready = 0, writing = 0, reading = 0;
  logic awready, wready, bvalid, arready, rvalid, aw_sent = 0, w_sent = 0;
  logic write, engine_valid, engine_ready = 0, display_valid;
  logic [11:2] awaddr, araddr;
  logic [10:2] addr;
  logic [31:0] wdata, rdata, port_wdata, engine_rdata, display_rdata, awaited;
  logic [3:0] wstrb;
  logic [1:0] bresp;

  assign rst = now < 4;

  tsr_axi_lite u_port (
      .clk_i(clk), .rst_i(rst),
      .awvalid_i(awvalid), .awready_o(awready), .awaddr_i(awaddr),
      .wvalid_i(wvalid), .wready_o(wready), .wdata_i(wdata), .wstrb_i(wstrb),
      .bvalid_o(bvalid), .bready_i(bready), .bresp_o(bresp),
      .arvalid_i(arvalid), .arready_o(arready), .araddr_i(araddr),
      .rvalid_o(rvalid), .rready_i(rready), .rdata_o(rdata),
      .write_o(write), .addr_o(addr), .wdata_o(port_wdata),
      .engine_valid_o(engine_valid), .engine_ready_i(engine_ready), .engine_rdata_i(engine_rdata),
      .display_valid_o(display_valid), .display_rdata_i(display_rdata)
  );

  function automatic logic [11:2] some_address();
    return 10'(tb_random()) & 10'h303;
  endfunction

  initial foreach (registers[i]) {registers[i], promised[i]} = {2{i}};

  always @(posedge clk) begin
    engine_ready  <= 1'b0;
    engine_rdata  <= tb_random();
    display_rdata <= tb_random();
    if (!rst && engine_valid && !engine_ready && tb_chance(30)) begin
      engine_ready <= 1'b1;
      engine_rdata <= registers[{1'b0, addr}];
      if (write) registers[{1'b0, addr}] <= port_wdata;
    end
    if (!rst && display_valid) begin
      display_rdata <= registers[{1'b1, addr}];
      if (write) registers[{1'b1, addr}] <= port_wdata;
    end
  end

  always @(posedge clk) begin
    now    <= now + 1;
    bready <= tb_chance(50);
    rready <= tb_chance(50);

    if (!rst && !writing && tb_chance(20)) begin
      {writing, aw_sent, w_sent} <= 3'b100;
      awaddr <= some_address();
      wdata  <= tb_random();
      wstrb  <= tb_chance(90) ? '1 : 4'(tb_below(15));
    end
    if (writing && !aw_sent && tb_chance(50)) {awvalid, aw_sent} <= '1;
    if (writing && !w_sent && tb_chance(50)) {wvalid, w_sent} <= '1;
    if (awvalid && awready) awvalid <= 1'b0;
    if (wvalid && wready) begin
      wvalid <= 1'b0;
      if (wstrb == '1) promised[awaddr] <= wdata;
    end

    if (!rst && !reading && tb_chance(20)) {reading, arvalid, araddr} <= {2'b11, some_address()};
    if (arvalid && arready) {arvalid, awaited} <= {1'b0, promised[araddr]};

    if (!rst && bvalid && bready) begin
      if (!writing || bresp != {wstrb != '1, 1'b0}) wrong <= wrong + 1;
      {writing, writes, refusals} <= {1'b0, writes + 32'd1, refusals + 32'(bresp[1])};
    end
    if (!rst && rvalid && rready) begin
      if (!reading || rdata != awaited) wrong <= wrong + 1;
      {reading, reads} <= {1'b0, reads + 32'd1};
    end

    if (now == 40 * Accesses) begin
      tb_check(wrong == 0 && reads > Accesses && writes > Accesses && refusals > 0,
               "reads see the whole-word writes before them, and part-word writes are refused");
      $finish;
    end
  end
endmodule
