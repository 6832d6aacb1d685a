// SPDX-License-Identifier: MIT
//
// The tile unit between a mock rasteriser, a mock core and memory. The C beside
// this file makes the passes, runs them on the model and compares the memories.

module tb_tile
  import tsr_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  typedef int unsigned word_t;

  import "DPI-C" function bit bench_next(output bit [255:0] target, setup, output word_t rough, reset_after);
  import "DPI-C" function void bench_access(word_t address, beats);
  import "DPI-C" function void bench_done(word_t clocks, warps, tiles);
  import "DPI-C" function void mock_progress(word_t done_pos, bit hungry);
  import "DPI-C" function bit mock_token(output word_t kind, coef, x, y, ctx, back, mask, output bit [127:0] z);
  import "DPI-C" function bit mock_state(output word_t ctx, word, output bit [63:0] data);
  import "DPI-C" function bit mock_can_launch();
  import "DPI-C" function void mock_launch_quad(word_t index, x, y, coef);
  import "DPI-C" function void mock_launch(word_t ctx, run, live);
  import "DPI-C" function bit mock_retire(output word_t last, live, output bit [63:0] a, b);

  logic rst = 1'b1, running = 1'b0, start = 1'b0, rough = 1'b0, done, hungry;
  word_t pause = 3, clocks, reset_at, warps, tiles;
  pass_t pass;
  logic token_valid, token_ready, launch_valid, launch_ready, retire_valid, retire_ready;
  logic rd_valid, rd_ready, wr_valid, wr_ready, wr_idle, event_warp, event_tile;
  token_t token;
  state_write_t state_write;
  coef_pos_t done_pos;
  launch_t launch;
  retire_t retire;
  rd_req_t rd;
  rd_rsp_t rsp;
  wr_req_t wr;

  tsr_tile u_tile (
      .clk_i(clk), .rst_i(rst), .pass_i(pass), .start_i(start), .done_o(done),
      .token_valid_i(token_valid), .token_ready_o(token_ready), .token_i(token),
      .state_write_i(state_write), .done_pos_o(done_pos), .hungry_o(hungry),
      .launch_valid_o(launch_valid), .launch_ready_i(launch_ready), .launch_o(launch),
      .retire_valid_i(retire_valid), .retire_ready_o(retire_ready), .retire_i(retire),
      .tile_load_rd_valid_o(rd_valid), .tile_load_rd_ready_i(rd_ready), .tile_load_rd_o(rd),
      .tile_load_rd_rsp_i(rsp), .tile_store_wr_valid_o(wr_valid), .tile_store_wr_ready_i(wr_ready),
      .tile_store_wr_o(wr), .tile_store_wr_idle_i(wr_idle),
      .event_fragment_warps_o(event_warp), .event_tiles_o(event_tile));
  tb_read_port u_read (
      .clk_i(clk), .rst_i(rst), .rough_i(rough), .valid_i(rd_valid), .ready_o(rd_ready), .req_i(rd), .rsp_o(rsp));
  tb_write_port u_write (
      .clk_i(clk), .rst_i(rst), .rough_i(rough), .valid_i(wr_valid), .ready_o(wr_ready), .req_i(wr), .idle_o(wr_idle));

  /* verilator lint_off UNUSEDSIGNAL */
  task automatic drive_mocks();
    word_t kind, coef, x, y, ctx, back, mask, word, last, live;
    bit [127:0] z;
    bit [63:0] a, b;
    bit valid;

    mock_progress(32'(done_pos), hungry);

    if (!token_valid || token_ready) begin
      valid = mock_token(kind, coef, x, y, ctx, back, mask, z);
      token_valid <= valid;
      token <= {kind[2:0], coef[9:0], x[9:0], y[9:0], ctx[1:0], back[0], mask[3:0],
                z[96+:24], z[64+:24], z[32+:24], z[0+:24]};
    end

    valid = mock_state(ctx, word, a);
    state_write <= {valid, ctx[1:0], word[1:0], a};

    if (launch_valid && launch_ready) begin
      for (int q = 0; q < 4; q++) begin
        mock_launch_quad(q, 32'(launch.quad[q].x), 32'(launch.quad[q].y), 32'(launch.quad[q].coef));
      end
      mock_launch(32'(launch.ctx), 32'(launch.run), 32'(launch.live));
    end
    launch_ready <= mock_can_launch();

    if (!retire_valid || retire_ready) begin
      valid = mock_retire(last, live, a, b);
      retire_valid <= valid;
      retire <= {last[0], live[1:0], a, b};
    end
  endtask

  logic unused;
  assign unused = ^{launch.thread, launch.records};
  /* verilator lint_on UNUSEDSIGNAL */

  always_ff @(posedge clk) begin
    start <= 1'b0;

    if (!running) begin
      {token_valid, retire_valid, launch_ready, state_write.valid} <= '0;
      pause <= pause - 1;
      if (pause <= 1) rst <= 1'b0;

      if (pause == 0) begin
        bit [255:0] target, setup;
        word_t is_rough, reset_after;

        if (!bench_next(target, setup, is_rough, reset_after)) $finish;
        pass     <= {target, setup};
        rough    <= is_rough != 0;
        reset_at <= reset_after;
        start    <= 1'b1;
        running  <= 1'b1;
        {clocks, warps, tiles} <= '0;
      end
    end else begin
      if (!start) drive_mocks();
      if (rd_valid && rd_ready) bench_access({rd.addr, 3'b0}, 32'(rd.len) + 1);
      if (wr_valid && wr_ready) bench_access({wr.addr, 3'b0}, 32'(wr.len) + 1);

      clocks <= clocks + 1;
      warps  <= warps + 32'(event_warp);
      tiles  <= tiles + 32'(event_tile);
      if (clocks == 1000000) $fatal(1, "the pass hangs");

      if (done) begin
        bench_done(clocks, warps, tiles);
        running <= 1'b0;
        pause   <= tb_chance(80) ? tb_below(3) : 1200;
      end else if (clocks + 1 == reset_at) begin
        rst     <= 1'b1;
        running <= 1'b0;
        pause   <= 1 + tb_below(2);
      end
    end
  end

  // Streams hold until they are taken.
  assert property (@(posedge clk) disable iff (rst) launch_valid && !launch_ready |=> launch_valid && $stable(launch));
  assert property (@(posedge clk) disable iff (rst) rd_valid && !rd_ready |=> rd_valid && $stable(rd));
  assert property (@(posedge clk) disable iff (rst) wr_valid && !wr_ready |=> wr_valid && $stable(wr));
endmodule
