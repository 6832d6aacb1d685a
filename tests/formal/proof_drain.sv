// SPDX-License-Identifier: MIT
//
// When tsr_axi_port says that it is idle, no burst is on the bus or on its way to
// or from it, whenever abort_i came. During an abort it queues no more bytes, gives
// no client an answer, and needs nothing from them to finish.

module proof_drain
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input logic        clk_i,
    input logic        rst_i,
    input logic        abort_i,
    input logic        access_valid_i,
    input access_t     access_i,
    input logic        beat_valid_i,
    input write_beat_t beat_i,
    input axi_in_t     axi_i
);
  logic started, idle, aborted_q, unused_error, unused_access_ready, unused_beat_ready;
  logic [Writers-1:0] done;
  rd_rsp_t rsp[Readers+1];
  axi_out_t axi;
  logic unused;

  assign unused = ^{axi.ar, axi.aw};

  tsr_axi_port u (
      .clk_i, .rst_i, .abort_i, .idle_o(idle), .error_o(unused_error),
      .access_valid_i, .access_ready_o(unused_access_ready), .access_i,
      .beat_valid_i, .beat_ready_o(unused_beat_ready), .beat_i, .rsp_o(rsp), .wr_done_o(done),
      .bus_clk_i(clk_i), .bus_rst_i(rst_i), .axi_o(axi), .axi_i
  );

  prove_reset u_reset (.clk_i, .rst_i, .started_o(started));

  typedef enum {Ar, Aw, W, R, B, Channels} channel_e;

  logic [Channels-1:0] push, last, valid, ready, out_last;
  logic [7:0] bursts[Channels], loose[Channels];

  assign push     = {axi_i.b_valid && axi.b_ready, axi_i.r_valid && axi.r_ready, u.w_valid && u.w_room, u.write, u.read};
  assign last     = {1'b1, axi_i.r.last, u.w.last, 2'b11};
  assign valid    = {u.b_valid, u.r_valid, axi.w_valid, axi.aw_valid, axi.ar_valid};
  assign ready    = {2'b11, axi_i.w_ready, axi_i.aw_ready, axi_i.ar_ready};
  assign out_last = {1'b1, u.r.last, axi.w.last, 2'b11};

  for (genvar c = 0; c < Channels; c++) begin : g_channel
    prove_crossing u_crossing (
        .clk_i, .rst_i, .push_i(push[c]), .last_i(last[c]), .out_valid_i(valid[c]), .out_ready_i(ready[c]),
        .out_last_i(out_last[c]), .bursts_o(bursts[c]), .loose_o(loose[c])
    );
  end

  // The memory answers only what it was asked, and a write only once it has all of it.
  logic [7:0] reads_q, addresses_q, datas_q;

  always_ff @(posedge clk_i) begin
    reads_q     <= reads_q + 8'(valid[Ar] && ready[Ar]) - 8'(push[R] && last[R]);
    addresses_q <= addresses_q + 8'(valid[Aw] && ready[Aw]) - 8'(push[B]);
    datas_q     <= datas_q + 8'(valid[W] && ready[W] && out_last[W]) - 8'(push[B]);
    aborted_q   <= abort_i;
    if (rst_i) {reads_q, addresses_q, datas_q} <= '0;
  end

  always_comb begin
    assume (!axi_i.r_valid || reads_q != '0);
    assume (!axi_i.b_valid || addresses_q != '0 && datas_q != '0);

    if (started) begin
      assert (!idle || valid == '0 && reads_q == '0 && addresses_q == '0 && datas_q == '0);
      for (int c = 0; c < Channels; c++) assert (!idle || bursts[c] == '0 && loose[c] == '0);
      assert (!(abort_i && u.sending) || u.w_valid && u.w.beat.strb == '0);
      for (int i = 0; i <= Readers; i++) assert (!aborted_q || !rsp[i].valid && done == '0);
      cover (abort_i && aborted_q && u.b_valid);
      cover (abort_i && aborted_q && u.r_valid);

      // Every burst that the port counts is in just one place.
      assert (10'(u.unused_readers) == 10'(bursts[Ar]) + 10'(reads_q) + 10'(bursts[R]));
      assert (10'(u.unused_writers) == 10'(bursts[Aw]) + 10'(addresses_q) + 10'(bursts[B]));
      assert (10'(u.unused_writers) == 10'(u.unused_lens) + 10'(bursts[W]) + 10'(datas_q) + 10'(bursts[B]));
      assert (u.unused_readers <= 6'd32 && u.unused_writers <= 5'd16);
      assert (loose[Ar] == '0 && loose[Aw] == '0 && loose[B] == '0);
      assert ((loose[R] == '0 || reads_q != '0) && (loose[W] == '0 || u.sending));
    end
  end
endmodule
