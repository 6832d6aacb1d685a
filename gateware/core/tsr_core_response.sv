// SPDX-License-Identifier: MIT
//
// Brings the memory unit's answers to the registers, for up to 15 outstanding
// instructions. It takes a thread a clock, and stalls only when four whole
// answers are waiting for the register file's write port.
//
// An answer comes a thread at a time but is written a register at a time, so it
// is transposed through the lanes' buffers. Thread t's four words go there over
// bus t % 4, in the four clocks before that bus is wanted again. Then each word
// takes an issue slot that writes no register itself. Slots are emptied for that
// only once another answer is waiting: until then the lanes have other work.
// On 8 lanes answers are half as many slots apart, so it takes two.

module tsr_core_response
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  issued_t  issued_i[StageRead:StageWake],
    input  threads_t active_i,                       // in StageMask
    output logic     room_o,

    input  logic     valid_i,
    output logic     ready_o,
    input  mem_rsp_t rsp_i,

    output lanes_t       buffer_write_o,
    output buffer_addr_t buffer_addr_o[4],
    output logic [31:0]  buffer_data_o[4],

    // Stage 0.
    output logic [2:0] urgent_o,     // words
    input  logic       slot_free_i,
    output write_t     write_o,

    input logic release_i  // an answer's last word has left the buffers
);
  localparam int Outstanding = 16;

  typedef struct packed {
    warp_t      warp;
    span_t      span;
    logic [6:0] dst;
    logic [3:0] words;
    threads_t   active;
  } request_t;

  request_t request, head, current_q;
  logic expects, head_valid, next, accept, requests_ready;
  logic [$clog2(Outstanding):0] outstanding;
  logic [1:0] write_q, read_q, channel;
  logic [2:0] held_q, unread_q, words_q;

  assign ready_o = !held_q[2];
  assign accept = valid_i && ready_o;
  assign urgent_o = (unread_q >> (Turns - 1)) != '0 ? words_q : '0;

  assign expects = issued_i[StageMask].valid && issued_i[StageMask].op inside {OpLoad, OpTex};
  assign request = '{
          warp: issued_i[StageMask].warp,
          span: issued_i[StageMask].span,
          dst: issued_i[StageMask].dst,
          words: issued_i[StageMask].op == OpTex ? issued_i[StageMask].tail[3:0] :
              ~(4'b1110 << issued_i[StageMask].tail[1:0]),
          active: active_i
      };

  // An instruction without active threads sent no message, and gets no answer.
  assign next = head_valid && words_q == '0 && (unread_q != '0 || head.active == '0);
  assign channel = current_q.words[0] ? 2'd0 : current_q.words[1] ? 2'd1 :
      current_q.words[2] ? 2'd2 : 2'd3;

  assign write_o = '{
          valid: words_q != '0 && slot_free_i,
          addr: register_address(current_q.warp, current_q.span, current_q.dst),
          threads: current_q.active,
          buffer: {read_q, channel},
          last: words_q == 3'd1,
          warp: current_q.warp
      };

  always_ff @(posedge clk_i) begin
    automatic logic complete = accept && rsp_i.last;
    automatic logic answered = next && head.active != '0;

    room_o   <= outstanding < 5'(Outstanding - 1);
    write_q  <= write_q + 2'(complete);
    read_q   <= read_q + 2'(answered);
    held_q   <= held_q + 3'(complete) - 3'(release_i);
    unread_q <= unread_q + 3'(complete) - 3'(answered);

    if (write_o.valid) begin
      current_q.words <= current_q.words & ~(4'b1 << channel);
      current_q.dst   <= current_q.dst + 1'b1;
      words_q         <= words_q - 1'b1;
    end
    if (next) begin
      current_q <= head;
      words_q   <= 3'($countones(head.words));
    end

    if (rst_i) begin
      write_q  <= '0;
      read_q   <= '1;
      held_q   <= '0;
      unread_q <= '0;
      words_q  <= '0;
    end
  end

  for (genvar bus = 0; bus < 4; bus++) begin : g_bus
    logic [3:0][31:0] data_q;
    logic [3:0] quad_q;  // one-hot while the bus is busy
    logic [1:0] answer_q, word_q;

    assign buffer_addr_o[bus] = buffer_addr_t'({quad_q[3:2] != '0, answer_q, word_q});
    assign buffer_data_o[bus] = data_q[0];

    for (genvar q = 0; q < Lanes / 4; q++) begin : g_quad
      assign buffer_write_o[4*q+bus] = quad_q[q] || quad_q[(WarpThreads-Lanes)/4+q];
    end

    always_ff @(posedge clk_i) begin
      if (accept && rsp_i.lane[1:0] == bus) begin
        data_q   <= rsp_i.data;
        quad_q   <= 4'b1 << rsp_i.lane[3:2];
        answer_q <= write_q;
        word_q   <= '0;
      end else if (quad_q != '0 || !SkipIdleStages) begin
        data_q[2:0] <= data_q[3:1];
        word_q      <= word_q + 1'b1;
        if (word_q == '1) quad_q <= '0;
      end
      if (rst_i) quad_q <= '0;
    end
  end

  tsr_fifo #(
      .Width($bits(request_t)),
      .Depth(Outstanding)
  ) u_requests (
      .clk_i,
      .rst_i,
      .in_valid_i (expects),
      .in_ready_o (requests_ready),
      .in_i       (request),
      .out_valid_o(head_valid),
      .out_ready_i(next),
      .out_o      (head),
      .count_o    (outstanding)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) expects |-> requests_ready);
endmodule
