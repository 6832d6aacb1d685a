// SPDX-License-Identifier: MIT
//
// 512 beats of block RAM, from the bus's clock to the pixel clock. The writer
// reserves room before it asks memory, since it cannot refuse the answer. Each
// end moves a beat a clock.
//
// Once full, it has no room until a quarter has gone. Its reads then come in runs
// of a kilobyte, each of which turns the DRAM's bus around only once.
//
// The two ends are emptied at about the same time, while neither looks at the
// other's pointer, so those may then jump.

module tsr_display_queue (
    input  logic        in_clk_i,
    input  logic        in_clear_i,
    output logic        room_o,     // for 32 more beats
    input  logic        reserve_i,
    input  logic [4:0]  len_i,      // beats, less one
    input  logic        push_i,
    input  logic [63:0] in_i,

    input  logic        out_clk_i,
    input  logic        out_clear_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_o
);
  typedef logic [9:0] pointer_t;

  function automatic pointer_t gray(pointer_t p);
    return p ^ (p >> 1);
  endfunction

  (* ram_style = "block", no_rw_check *) logic [63:0] mem[512];

  pointer_t reserved_q, write_q, write_gray_q, write_seen, read_q, read_gray;
  logic [9:5] read_gray_q, read_seen_gray, read_seen_q;  // in units of 32 beats
  logic [9:5] used;
  logic pop, resting_q;

  assign used      = reserved_q[9:5] - read_seen_q;
  assign room_o    = used < (resting_q ? 5'd12 : 5'd15);
  assign read_gray = gray(read_q);
  assign pop       = read_gray != write_seen && (!out_valid_o || out_ready_i);

  always_ff @(posedge in_clk_i) begin
    write_gray_q <= gray(write_q);
    for (int i = 5; i <= 9; i++) read_seen_q[i] <= ^(read_seen_gray >> (i - 5));

    resting_q <= !room_o;
    if (reserve_i) reserved_q <= reserved_q - ~pointer_t'(len_i);
    if (push_i) begin
      mem[write_q[8:0]] <= in_i;
      write_q           <= write_q + 1'b1;
    end
    if (in_clear_i) {reserved_q, write_q} <= '0;
  end

  always_ff @(posedge out_clk_i) begin
    read_gray_q <= read_gray[9:5];

    if (out_ready_i) out_valid_o <= 1'b0;
    if (pop) begin
      out_o       <= mem[read_q[8:0]];
      out_valid_o <= 1'b1;
      read_q      <= read_q + 1'b1;
    end
    if (out_clear_i) {read_q, out_valid_o} <= '0;
  end

  tsr_sync #(.Width(10)) u_write (.clk_i(out_clk_i), .d_i(write_gray_q), .q_o(write_seen));
  tsr_sync #(.Width(5)) u_read (.clk_i(in_clk_i), .d_i(read_gray_q), .q_o(read_seen_gray));
endmodule
