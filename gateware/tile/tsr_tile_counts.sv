// SPDX-License-Identifier: MIT
//
// Counts the pixels that pass the depth and stencil test, for occlusion queries.
// It follows tsr_tile_test, a pair of pixels a clock, and never stalls.
//
// A pass starts its counts from zero. At its end the sweeper adds each word of
// memory to its count here, and stores the sum.

module tsr_tile_counts
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic start_i,

    input state_write_t state_write_i,

    input ctx_t       ctx_i,
    input logic [1:0] pass_i,  // three clocks later

    // Once every pixel is tested. count_o follows index_i by a clock, and add_i by two.
    input  logic        sweeping_i,
    input  query_t      index_i,
    input  logic        add_i,
    input  logic [31:0] addend_i,
    output logic [31:0] count_o,

    output logic [Queries-1:0] used_o  // five clocks after ctx_i
);
  ctx_t ctx_q;
  query_t query, query2_q, query3_q, index_q;
  logic add_q;
  logic [31:0] addend_q;

  /* verilator lint_off UNUSEDSIGNAL */
  zs_state_t written;
  /* verilator lint_on UNUSEDSIGNAL */
  assign written = {2{state_write_i.data}};

  tsr_lutram #(
      .Width($bits(query_t)),
      .Depth(Contexts)
  ) u_query (
      .clk_i,
      .we_i   (state_write_i.valid && state_write_i.word == StateZsLow),
      .waddr_i(state_write_i.ctx),
      .wdata_i(written.query),
      .raddr_i(ctx_q),
      .rdata_o(query)
  );

  always_ff @(posedge clk_i) begin
    ctx_q    <= ctx_i;
    query2_q <= query;
    query3_q <= query2_q;

    index_q  <= sweeping_i ? index_i : query3_q;
    add_q    <= add_i || pass_i != '0 && query3_q != '0;
    addend_q <= add_i ? addend_i : {30'b0, &pass_i, ^pass_i};

    if (add_q) used_o[index_q] <= 1'b1;
    if (start_i) used_o <= '0;
  end

  tsr_lutram #(
      .Width(32),
      .Depth(Queries)
  ) u_counts (
      .clk_i,
      .we_i   (add_q),
      .waddr_i(index_q),
      .wdata_i((used_o[index_q] ? count_o : '0) + addend_q),
      .raddr_i(index_q),
      .rdata_o(count_o)
  );
endmodule
