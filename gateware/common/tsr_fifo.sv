// SPDX-License-Identifier: MIT
//
// A queue of Depth words, a power of two. Up to 32 it is in LUT RAM, and a word
// comes out a clock after it goes in; beyond, in block RAM, and two clocks
// after. It moves a word a clock at each end, and neither end's handshake
// depends on the other's in the same clock.

module tsr_fifo #(
    parameter int Width = 32,
    parameter int Depth = 16
) (
    input logic clk_i,
    input logic rst_i,

    input  logic             in_valid_i,
    output logic             in_ready_o,
    input  logic [Width-1:0] in_i,

    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_o,

    output logic [$clog2(Depth):0] count_o  // words put in and not yet taken
);
  localparam int Bits = $clog2(Depth);

  logic [Bits-1:0] write_q, read_q;
  logic [Bits:0] count_q;
  logic push, pop, read;

  assign count_o    = count_q;
  assign in_ready_o = !count_q[Bits];
  assign push       = in_valid_i && in_ready_o;
  assign pop        = out_valid_o && out_ready_i;

  always_ff @(posedge clk_i) begin
    if (push) write_q <= write_q + 1'b1;
    if (read) read_q <= read_q + 1'b1;
    if (push != pop) count_q <= count_q + {{Bits{pop}}, 1'b1};
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
      count_q <= '0;
    end
  end

  if (Depth <= 32) begin : g_lut
    assign out_valid_o = count_q != '0;
    assign read        = pop;

    tsr_lutram #(
        .Width(Width),
        .Depth(Depth)
    ) u_ram (
        .clk_i,
        .we_i   (push),
        .waddr_i(write_q),
        .wdata_i(in_i),
        .raddr_i(read_q),
        .rdata_o(out_o)
    );
  end else begin : g_block
    // The RAM's output register is the head of the queue.
    assign read = write_q != read_q && (!out_valid_o || out_ready_i);

    always_ff @(posedge clk_i) begin
      if (read || pop) out_valid_o <= read;
      if (rst_i) out_valid_o <= 1'b0;
    end

    tsr_ram #(
        .Width(Width),
        .Depth(Depth)
    ) u_ram (
        .clk_i,
        .we_i   (push),
        .waddr_i(write_q),
        .wdata_i(in_i),
        .re_i   (read),
        .raddr_i(read_q),
        .rdata_o(out_o)
    );
  end
endmodule
