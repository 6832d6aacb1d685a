// SPDX-License-Identifier: MIT
//
// Random bursts of any length and alignment from the engine and the display. A
// read must give what the answered writes left, however closely it follows them.

module bridge_rig
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
  import tb_pkg::*;
#(
    parameter bit Masks = 1'b1
) (
    input logic clk_i,
    input logic rst_i,
    input logic asking_i,
    input int   stall_percent_i,

    output logic idle_o,
    output int   right_o,  // beats
    output int   wrong_o
);
  localparam int Beats = 8192;

  axi_out_t out;
  axi_in_t in;
  rd_req_t scan_ar;
  axi_r_t scan_r;
  logic scan_valid, scan_ready, scan_r_valid;

  logic [63:0] shadow[Beats] = '{default: '0};
  rd_req_t writes[$], reads[2][$], answered;
  axi_w_t unsent[$];
  logic [4:0] place[2];

  function automatic logic overlap(rd_req_t a, rd_req_t b);
    return a.addr <= b.addr + 29'(b.len) && b.addr <= a.addr + 29'(a.len);
  endfunction

  function automatic logic touches(rd_req_t burst, ref rd_req_t others[$]);
    foreach (others[i]) if (overlap(burst, others[i])) return 1'b1;
    return 1'b0;
  endfunction

  // No burst crosses a page.
  function automatic rd_req_t random_burst();
    int len = tb_below(tb_chance(50) ? 3 : 32);
    return '{addr: 29'(tb_below(Beats / 512) * 512 + tb_below(512 - len)), len: 5'(len)};
  endfunction

  /* verilator lint_off BLKSEQ */
  task automatic take(logic client, axi_r_t r);
    rd_req_t burst = reads[client][0];

    if (r == {1'b0, place[client] == burst.len, shadow[int'(burst.addr)+int'(place[client])]}) right_o++;
    else wrong_o++;
    place[client] = r.last ? '0 : place[client] + 1'b1;
    if (r.last) void'(reads[client].pop_front());
  endtask

  always @(posedge clk_i) begin
    automatic rd_req_t burst;

    if (in.r_valid && out.r_ready) take(1'b0, in.r);
    if (scan_r_valid) take(1'b1, scan_r);
    if (in.b_valid && out.b_ready) answered = writes.pop_front();
    if (in.b_error) wrong_o++;
    out.r_ready <= !tb_chance(stall_percent_i);
    out.b_ready <= !tb_chance(stall_percent_i);

    if (in.ar_ready) out.ar_valid <= 1'b0;
    burst = tb_chance(50) ? answered : random_burst();
    if (asking_i && (!out.ar_valid || in.ar_ready) && tb_chance(10) && !touches(burst, writes)) begin
      {out.ar_valid, out.ar} <= {1'b1, burst};
      reads[0].push_back(burst);
    end

    if (scan_ready) scan_valid <= 1'b0;
    burst = random_burst();
    if (asking_i && !scan_valid && tb_chance(1) && !touches(burst, writes)) begin
      {scan_valid, scan_ar} <= {1'b1, burst};
      reads[1].push_back(burst);
    end

    if (in.aw_ready) out.aw_valid <= 1'b0;
    burst = random_burst();
    if (asking_i && (!out.aw_valid || in.aw_ready) && writes.size() < 16 &&
        !touches(burst, reads[0]) && !touches(burst, reads[1])) begin
      automatic logic whole = tb_chance(80);

      {out.aw_valid, out.aw} <= {1'b1, burst};
      writes.push_back(burst);
      for (int i = 0; i <= int'(burst.len); i++) begin
        automatic write_beat_t beat = {whole ? 8'hff : 8'(tb_random()), tb_random(), tb_random()};

        unsent.push_back({i == int'(burst.len), beat});
        for (int j = 0; j < 8; j++) if (beat.strb[j]) shadow[int'(burst.addr)+i][8*j+:8] = beat.data[8*j+:8];
      end
    end

    if (in.w_ready) out.w_valid <= 1'b0;
    if ((!out.w_valid || in.w_ready) && unsent.size() > 0 && !tb_chance(stall_percent_i)) begin
      out.w_valid <= 1'b1;
      out.w       <= unsent.pop_front();
    end

    idle_o <= writes.size() + reads[0].size() + reads[1].size() == 0;
    if (rst_i) begin
      {out, scan_valid} <= '0;
      {right_o, wrong_o, place[0], place[1], answered} = '0;
      writes.delete();
      foreach (reads[i]) reads[i].delete();
    end
  end
  /* verilator lint_on BLKSEQ */

  logic [1:0] valid, ready, taken, arrived, dram_valid, dram_ready, dram_we, dram_taken, dram_arrived;
  logic [1:0][127:0] wdata, dram_wdata;
  logic [1:0][15:0] mask;
  logic [127:0] rdata;
  logic [31:4] word;
  logic we;

  tsr_dram_bridge u_bridge (
      .clk_i, .rst_i, .engine_i(out), .engine_o(in),
      .scan_ar_valid_i(scan_valid), .scan_ar_ready_o(scan_ready), .scan_ar_i(scan_ar),
      .scan_r_valid_o(scan_r_valid), .scan_r_o(scan_r),
      .cmd_valid_o(valid), .cmd_ready_i(ready), .cmd_we_o(we), .cmd_word_o(word),
      .wdata_ready_i(taken), .wdata_o(wdata), .wdata_we_o(mask), .rdata_valid_i(arrived), .rdata_i(rdata)
  );

  if (Masks) begin : g_direct
    assign {dram_valid, dram_we, dram_wdata} = {valid, {2{we}}, wdata};
    assign {ready, taken, arrived}           = {dram_ready, dram_taken, dram_arrived};
  end else begin : g_whole_words
    tsr_dram_whole_words u_port[1:0] (
        .clk_i, .rst_i,
        .user_cmd_valid_i(valid), .user_cmd_ready_o(ready), .user_cmd_we_i(we),
        .user_wdata_ready_o(taken), .user_wdata_i(wdata), .user_wdata_we_i(mask), .user_rdata_valid_o(arrived),
        .cmd_valid_o(dram_valid), .cmd_ready_i(dram_ready), .cmd_we_o(dram_we),
        .wdata_ready_i(dram_taken), .wdata_o(dram_wdata), .rdata_valid_i(dram_arrived), .rdata_i(rdata)
    );
  end

  mock_litedram #(.Masks(Masks), .Words(Beats / 2)) u_dram (
      .clk_i, .rst_i, .stall_percent_i,
      .cmd_valid_i(dram_valid), .cmd_ready_o(dram_ready), .cmd_we_i(dram_we), .cmd_word_i(word),
      .wdata_ready_o(dram_taken), .wdata_i(dram_wdata), .wdata_we_i(mask),
      .rdata_valid_o(dram_arrived), .rdata_o(rdata)
  );
endmodule
