// SPDX-License-Identifier: MIT
//
// A queue of 16 words between two clocks, with Gray-coded pointers. It moves a
// word a clock at each end, about four clocks late. The two resets must overlap
// for three clocks of each side.

module tsr_async_fifo #(
    parameter int Width = 32
) (
    input  logic             in_clk_i,
    input  logic             in_rst_i,
    input  logic             in_valid_i,
    output logic             in_ready_o,
    input  logic [Width-1:0] in_i,

    input  logic             out_clk_i,
    input  logic             out_rst_i,
    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_o
);
  typedef logic [4:0] pointer_t;

  function automatic pointer_t gray(pointer_t p);
    return p ^ (p >> 1);
  endfunction

  pointer_t write_q, write_gray_q, write_seen, read_q, read_gray_q, read_seen;
  logic [Width-1:0] head;
  logic push, pop;

  assign in_ready_o = write_gray_q != (read_seen ^ 5'b11000);
  assign push       = in_valid_i && in_ready_o;
  assign pop        = read_gray_q != write_seen && (!out_valid_o || out_ready_i);

  always_ff @(posedge in_clk_i) begin
    if (push) begin
      write_q      <= write_q + 1'b1;
      write_gray_q <= gray(write_q + 1'b1);
    end
    if (in_rst_i) {write_q, write_gray_q} <= '0;
  end

  always_ff @(posedge out_clk_i) begin
    if (out_ready_i) out_valid_o <= 1'b0;
    if (pop) begin
      read_q      <= read_q + 1'b1;
      read_gray_q <= gray(read_q + 1'b1);
      out_valid_o <= 1'b1;
      out_o       <= head;
    end
    if (out_rst_i) {read_q, read_gray_q, out_valid_o} <= '0;
  end

  tsr_sync #(.Width(5)) u_write (.clk_i(out_clk_i), .d_i(write_gray_q), .q_o(write_seen));
  tsr_sync #(.Width(5)) u_read (.clk_i(in_clk_i), .d_i(read_gray_q), .q_o(read_seen));

  tsr_lutram #(.Width(Width), .Depth(16)) u_ram (
      .clk_i  (in_clk_i),
      .we_i   (push),
      .waddr_i(write_q[3:0]),
      .wdata_i(in_i),
      .raddr_i(read_q[3:0]),
      .rdata_o(head)
  );
endmodule
