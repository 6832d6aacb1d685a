// SPDX-License-Identifier: MIT
//
// Copies memory through both kinds of queue and a skid buffer, from a read port
// to a write port that stall at random.

module tb_fifo
  import tsr_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  localparam int unsigned Beats = 8192;
  localparam logic [31:0] From = 32'h0, To = 32'h100000;

  import "DPI-C" function void fifo_prepare(int unsigned from, int unsigned to, int unsigned size);

  int unsigned now = 0, asked = 0, written = 0;
  logic rst, rd_valid, rd_ready, idle, room, wr_ready;
  logic [2:0] valid;
  logic [1:0] ready;
  logic [63:0] data[3];
  rd_rsp_t rsp;
  logic [6:0] unused_long;
  logic [2:0] unused_short;
  logic unused_last;

  assign rst         = now < 4;
  assign rd_valid    = !rst && asked < Beats && asked + 4 <= written + 64;
  assign unused_last = rsp.last;

  tb_read_port u_read (
      .clk_i(clk), .rst_i(rst), .rough_i(1'b1), .valid_i(rd_valid), .ready_o(rd_ready),
      .req_i({From[31:3] + 29'(asked), 5'd3}), .rsp_o(rsp));
  tsr_fifo #(.Width(64), .Depth(64)) u_long (
      .clk_i(clk), .rst_i(rst), .in_valid_i(rsp.valid), .in_ready_o(room), .in_i(rsp.data),
      .out_valid_o(valid[0]), .out_ready_i(ready[0]), .out_o(data[0]), .count_o(unused_long));
  tsr_fifo #(.Width(64), .Depth(4)) u_short (
      .clk_i(clk), .rst_i(rst), .in_valid_i(valid[0]), .in_ready_o(ready[0]), .in_i(data[0]),
      .out_valid_o(valid[1]), .out_ready_i(ready[1]), .out_o(data[1]), .count_o(unused_short));
  tsr_skid #(.Width(64)) u_skid (
      .clk_i(clk), .rst_i(rst), .in_valid_i(valid[1]), .in_ready_o(ready[1]), .in_i(data[1]),
      .out_valid_o(valid[2]), .out_ready_i(wr_ready), .out_o(data[2]));
  tb_write_port u_write (
      .clk_i(clk), .rst_i(rst), .rough_i(1'b1), .valid_i(valid[2]), .ready_o(wr_ready),
      .req_i({To[31:3] + 29'(written), 5'd0, 1'b1, 8'hff, data[2]}), .idle_o(idle));

  always_ff @(posedge clk) begin
    now <= now + 1;
    if (now == 0) fifo_prepare(From, To, 8 * Beats);
    if (!rst) begin
      assert (room || !rsp.valid) else $fatal(1, "a queue of 64 refused its 64th word");
      if (rd_valid && rd_ready) asked <= asked + 4;
      if (valid[2] && wr_ready) written <= written + 1;
    end
    if ((written == Beats && idle) || now == 20 * Beats) begin
      tb_check(tb_same(To, 8 * Beats), "queues keep every word, in order");
      $finish;
    end
  end
endmodule
