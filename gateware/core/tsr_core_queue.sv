// SPDX-License-Identifier: MIT
//
// A queue in block RAM between the core, which never stalls, and a stream that
// may. room_o stays high only while Reserve more words fit. The output is a
// register, so that the RAM's delay does not reach the next block. It moves a
// word a clock, with a latency of three.

module tsr_core_queue #(
    parameter int Width   = 32,
    parameter int Depth   = 64,
    parameter int Reserve = 16
) (
    input logic clk_i,
    input logic rst_i,

    input  logic             push_i,
    input  logic [Width-1:0] in_i,
    output logic             room_o,
    output logic             empty_o,

    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_o
);
  logic in_ready, head_valid, advance;
  logic [Width-1:0] head;
  logic [$clog2(Depth):0] count;

  assign advance = !out_valid_o || out_ready_i;
  assign empty_o = count == '0 && !out_valid_o;

  always_ff @(posedge clk_i) begin
    room_o <= int'(count) <= Depth - Reserve;
    if (advance) out_valid_o <= head_valid;
    if (advance && head_valid) out_o <= head;
    if (rst_i) out_valid_o <= 1'b0;
  end

  tsr_fifo #(
      .Width(Width),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .rst_i,
      .in_valid_i (push_i),
      .in_ready_o (in_ready),
      .in_i,
      .out_valid_o(head_valid),
      .out_ready_i(advance),
      .out_o      (head),
      .count_o    (count)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) push_i |-> in_ready);
endmodule
