// SPDX-License-Identifier: MIT
//
// tsr_axi_lite passes each access on as it came, gives it one answer of its own
// kind, and keeps the rule of streams towards the engine and a bus that keeps it too.

module proof_axi_lite (
    input logic        clk_i,
    input logic        rst_i,
    input logic        awvalid_i,
    input logic [11:2] awaddr_i,
    input logic        wvalid_i,
    input logic [31:0] wdata_i,
    input logic [3:0]  wstrb_i,
    input logic        bready_i,
    input logic        arvalid_i,
    input logic [11:2] araddr_i,
    input logic        rready_i,
    input logic        engine_ready_i,
    input logic [31:0] engine_rdata_i,
    input logic [31:0] display_rdata_i
);
  logic started, awready, wready, bvalid, arready, rvalid, write, engine_valid, display_valid;
  logic writing_q, reading_q;
  logic [1:0] bresp;
  logic [10:2] addr;
  logic [11:2] addr_q;
  logic [31:0] rdata, wdata, wdata_q;

  tsr_axi_lite u (
      .clk_i, .rst_i, .awvalid_i, .awready_o(awready), .awaddr_i, .wvalid_i, .wready_o(wready), .wdata_i,
      .wstrb_i, .bvalid_o(bvalid), .bready_i, .bresp_o(bresp), .arvalid_i, .arready_o(arready), .araddr_i,
      .rvalid_o(rvalid), .rready_i, .rdata_o(rdata), .write_o(write), .addr_o(addr), .wdata_o(wdata),
      .engine_valid_o(engine_valid), .engine_ready_i, .engine_rdata_i,
      .display_valid_o(display_valid), .display_rdata_i
  );

  prove_reset u_reset (.clk_i, .rst_i, .started_o(started));
  prove_stream #(.Width(10), .Promised(0)) u_aw (
      .clk_i, .rst_i, .valid_i(awvalid_i), .ready_i(awready), .data_i(awaddr_i)
  );
  prove_stream #(.Width(36), .Promised(0)) u_w (
      .clk_i, .rst_i, .valid_i(wvalid_i), .ready_i(wready), .data_i({wstrb_i, wdata_i})
  );
  prove_stream #(.Width(10), .Promised(0)) u_ar (
      .clk_i, .rst_i, .valid_i(arvalid_i), .ready_i(arready), .data_i(araddr_i)
  );
  prove_stream #(.Width(2)) u_b (.clk_i, .rst_i, .valid_i(bvalid), .ready_i(bready_i), .data_i(bresp));
  prove_stream #(.Width(32)) u_r (.clk_i, .rst_i, .valid_i(rvalid), .ready_i(rready_i), .data_i(rdata));
  prove_stream #(.Width(42)) u_engine (
      .clk_i, .rst_i, .valid_i(engine_valid), .ready_i(engine_ready_i), .data_i({write, addr, wdata})
  );

  always_ff @(posedge clk_i) begin
    writing_q <= !rst_i && (awvalid_i && awready || writing_q && !(bvalid && bready_i));
    reading_q <= !rst_i && (arvalid_i && arready || reading_q && !(rvalid && rready_i));
    if (awvalid_i && awready) {addr_q, wdata_q} <= {awaddr_i, wdata_i};
    if (arvalid_i && arready) addr_q <= araddr_i;
  end

  always_comb begin
    if (started) begin
      assert ((awvalid_i && awready) == (wvalid_i && wready));
      assert (!(writing_q || reading_q) || !awready && !arready);
      assert ((!bvalid || writing_q) && (!rvalid || reading_q));
      assert (!(engine_valid || display_valid) || {display_valid, addr} == addr_q && (!write || wdata == wdata_q));
      cover (bvalid && bresp == '0);
      cover (rvalid);

      // An access is at just one step.
      assert ((!awready || awvalid_i && wvalid_i && !arready) && (!arready || arvalid_i));
      assert (u.busy_q ? {writing_q, reading_q} == {write, !write} : !writing_q && !reading_q);
      assert (3'(u.busy_q) == 3'(engine_valid) + 3'(display_valid) + 3'(u.display_ready_q) + 3'(bvalid) + 3'(rvalid));
    end
  end
endmodule
