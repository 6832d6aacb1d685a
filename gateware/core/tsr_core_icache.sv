// SPDX-License-Identifier: MIT
//
// The instruction cache: 8 KiB, direct-mapped, with lines of 64 bytes. It takes
// an address every clock and answers two clocks later, hit or miss. One line is
// filled at a time, while the others go on hitting.
//
// Shaders tend to start at round addresses, so a line's place is not taken from
// its address. It is its number in the shader, scrambled by the shader's address:
// shaders spread out, and one of up to 8 KiB never evicts itself.
//
// Instructions are checked as they are filled. Each is stored with the unit that
// it needs and with the one that its successor in the line needs, from which the
// scheduler knows not to pick a warp whose unit is busy.

module tsr_core_icache
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_core_pkg::*;
  import tsr_decode_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic flush_i,
    output logic flushing_o,
    output logic filling_o,

    input logic        valid_i,
    input logic [31:6] code_i,
    input logic [15:0] pc_i,

    output logic     hit_o,
    output fetched_t fetched_o,

    output logic    rd_valid_o,
    input  logic    rd_ready_i,
    output rd_req_t rd_o,
    input  rd_rsp_t rd_rsp_i
);
  typedef struct packed {
    logic [31:6] tag;
    logic [6:0]  index;
  } line_t;

  line_t line1_q, line2_q, fill_q;
  logic valid1_q, filling1_q, wanted2_q, tag_valid;
  logic [31:6] tag;
  logic [6:0] index;
  fetched_t word, filled;

  // A beat waits in held_q for its successor.
  instr_alu_t held_q;
  logic holding_q, last_q, write;
  logic [2:0] beat_q;

  for (genvar i = 0; i < 7; i++) begin : g_index
    assign index[i] = pc_i[3+i] ^ code_i[6+i] ^ code_i[19-i] ^ code_i[26-i];
  end

  assign rd_o  = '{addr: {fill_q.tag, 3'b0}, len: 5'd7};
  assign write = last_q || (holding_q && rd_rsp_i.valid);

  always_comb begin
    filled = '0;
    if (holding_q || !SkipIdleStages) begin
      filled = '{
          legal: legal(held_q),
          twice: held_q.op == OpStore && &held_q[51:50],
          wake: wake_of(held_q),
          need: need_of(held_q.op),
          next_need: last_q || held_q.op == OpJump ? NeedNone : need_of(op_e'(rd_rsp_i.data[6:0])),
          instr: held_q
      };
    end
  end

  // A fetch from the line being filled misses, but does not ask for it again.
  always_ff @(posedge clk_i) begin
    automatic logic hit = tag_valid && tag == line1_q.tag;
    automatic logic blocked = filling1_q && line1_q.index == fill_q.index;

    valid1_q   <= valid_i;
    line1_q    <= '{tag: code_i + 26'(pc_i[15:3]), index: index};
    filling1_q <= filling_o;

    hit_o      <= hit && !blocked;
    wanted2_q  <= valid1_q && !hit && !blocked;
    line2_q    <= line1_q;
    fetched_o  <= word;

    if (rst_i) begin
      valid1_q  <= 1'b0;
      wanted2_q <= 1'b0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rd_ready_i) rd_valid_o <= 1'b0;
    if (wanted2_q && !filling_o) begin
      fill_q     <= line2_q;
      filling_o  <= 1'b1;
      rd_valid_o <= 1'b1;
    end

    last_q <= rd_rsp_i.valid && rd_rsp_i.last;
    if (rd_rsp_i.valid) begin
      held_q    <= rd_rsp_i.data;
      holding_q <= 1'b1;
    end
    if (write) beat_q <= beat_q + 1'b1;
    if (last_q) begin
      holding_q <= 1'b0;
      filling_o <= 1'b0;
    end

    if (flushing_o) begin
      fill_q.index <= fill_q.index + 1'b1;
      flushing_o   <= fill_q.index != '1;
    end
    if (flush_i || rst_i) begin
      fill_q.index <= '0;
      flushing_o   <= 1'b1;
    end
    if (rst_i) begin
      filling_o  <= 1'b0;
      rd_valid_o <= 1'b0;
      holding_q  <= 1'b0;
      last_q     <= 1'b0;
      beat_q     <= '0;
    end
  end

  tsr_ram #(
      .Width(1 + $bits(tag)),
      .Depth(128)
  ) u_tags (
      .clk_i,
      .we_i   (last_q || flushing_o),
      .waddr_i(fill_q.index),
      .wdata_i({!flushing_o, fill_q.tag}),
      .re_i   (valid_i),
      .raddr_i(index),
      .rdata_o({tag_valid, tag})
  );

  tsr_ram #(
      .Width($bits(fetched_t)),
      .Depth(1024)
  ) u_words (
      .clk_i,
      .we_i   (write),
      .waddr_i({fill_q.index, beat_q}),
      .wdata_i(filled),
      .re_i   (valid_i),
      .raddr_i({index, pc_i[2:0]}),
      .rdata_o(word)
  );
endmodule
