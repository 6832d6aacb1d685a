// SPDX-License-Identifier: MIT
//
// Once flushed, tsr_mmu passes a client's burst only to the frame that the page
// table gives it, and only with the permission that it needs. Its own accesses
// are reads, and after a fault it passes nothing.
//
// The solver picks one page and its two entries, which memory then holds. All
// else in memory, and the TLB's contents before the flush, may be anything.

module proof_mmu
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input logic        clk_i,
    input logic        rst_i,
    input logic        halt_i,
    input logic        flush_i,
    input logic        port_idle_i,
    input logic        in_valid_i,
    input access_t     in_i,
    input logic        out_ready_i,
    input logic        answer_i,
    input logic [63:0] data_i
);
  // Chosen once.
  logic [31:12] root_q, page_q;
  pte_t directory_q, leaf_q;

  always_ff @(posedge clk_i) {root_q, page_q, directory_q, leaf_q} <= {root_q, page_q, directory_q, leaf_q};

  logic started, in_ready, out_valid, unused_flushing, unused_miss;
  access_t out;
  rd_rsp_t rsp;
  fault_e fault;
  client_e unused_client;
  logic [31:12] unused_page;

  tsr_mmu u (
      .clk_i, .rst_i, .root_i(root_q), .halt_i, .flush_i, .port_idle_i, .flushing_o(unused_flushing),
      .in_valid_i, .in_ready_o(in_ready), .in_i, .out_valid_o(out_valid), .out_ready_i, .out_o(out),
      .walk_rsp_i(rsp), .fault_o(fault), .client_o(unused_client), .page_o(unused_page),
      .event_miss_o(unused_miss)
  );

  prove_reset u_reset (.clk_i, .rst_i, .started_o(started));
  prove_stream #(.Width($bits(access_t))) u_out (
      .clk_i, .rst_i, .valid_i(out_valid), .ready_i(out_ready_i), .data_i(out)
  );

  // Yosys cannot reach another module's constants.
  typedef enum logic [3:0] {
    Idle, Check, ReadRoot, AwaitRoot, ReadLeaves, AwaitLeaves, Retry, Sweep, Drain, Faulted
  } state_e;

  state_e state;
  assign state = state_e'(u.state_q);

  // The port answers a walk at its own pace, and a reset drops the rest.
  logic walk, walking_q;
  rd_req_t left_q;

  assign walk = out_valid && !out.write && out.client == Walker;
  assign rsp  = '{valid: walking_q && answer_i, last: left_q.len == '0, data: data_i};

  always_ff @(posedge clk_i) begin
    if (rsp.valid) {walking_q, left_q} <= {!rsp.last, left_q.addr + 1'b1, left_q.len - 1'b1};
    if (walk && out_ready_i) {walking_q, left_q} <= {1'b1, out.burst};
    if (rst_i) walking_q <= 1'b0;
  end

  always_comb begin
    assume (in_i.write || in_i.client != Walker);
    assume (left_q.addr != {root_q, page_q[31:23]} || data_i[32*page_q[22]+:32] == directory_q);
    assume (left_q.addr != {directory_q.page, page_q[21:13]} || data_i[32*page_q[12]+:32] == leaf_q);
  end

  // The burst last taken, and the one that the output was made from.
  access_t taken_q, sent_q;
  logic asked_flush_q, flushed_q, sent_flushed_q, faulted_q;

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready) taken_q <= in_i;
    if (!out_valid || out_ready_i) {sent_q, sent_flushed_q} <= {taken_q, flushed_q};
    if (flush_i) asked_flush_q <= 1'b1;
    if (state == Sweep && u.index_q == '1) flushed_q <= 1'b1;
    if (fault != FaultNone) faulted_q <= 1'b1;
    if (rst_i) {asked_flush_q, flushed_q, faulted_q} <= '0;
  end

  always_comb begin
    if (started) begin
      if (out_valid && !walk) begin
        assert (out.write == sent_q.write && out.client == sent_q.client);
        assert (out.burst.len == sent_q.burst.len && out.burst.addr[11:3] == sent_q.burst.addr[11:3]);
      end
      if (out_valid && !walk && sent_flushed_q && !sent_q.physical && sent_q.burst.addr[31:12] == page_q) begin
        assert (directory_q.valid && leaf_q.valid && out.burst.addr[31:12] == leaf_q.page);
        assert (leaf_q.write || !out.write);
        assert (leaf_q.execute || out.client != ClientShader);
      end
      assert (!faulted_q || !out_valid && !in_ready);
      assert (!(asked_flush_q && in_ready) || flushed_q);
      cover (out_valid && out.write && !sent_q.physical && sent_flushed_q && sent_q.burst.addr[31:12] == page_q);
      cover (fault == FaultReadOnly);
    end
  end

  // What follows is true of every reachable state, and makes the above inductive.

  typedef logic [56:0] pair_t;  // as in tsr_mmu: present, a tag, and two entries

  function automatic logic true_of_page(pair_t pair);
    logic [22:0] entry = pair[23*page_q[12]+:23];

    return pair[$bits(pair)-1-:11] != {1'b1, page_q[31:22]} ||
        directory_q.valid && entry == {leaf_q.page, leaf_q.execute, leaf_q.write, leaf_q.valid};
  endfunction

  rd_req_t walk_left;
  logic has_table, swept;

  assign walk_left = walking_q ? left_q : out.burst;
  assign has_table = state == ReadLeaves || state == AwaitLeaves;
  assign swept     = flushed_q || state == Sweep && u.index_q > page_q[21:13];

  for (genvar way = 0; way < 2; way++) begin : g_way
    always_comb begin
      assume (u.g_way[way].u_ram.address_q == page_q[21:13]);
      if (started) begin
        assert (!swept || true_of_page(u.g_way[way].u_ram.word_q));
        assert (!(flushed_q && state == Check && u.page_o == page_q) || true_of_page(u.pairs[way]));
        assert (!(u.g_way[way].u_ram.we_i && u.g_way[way].u_ram.re_i));
      end
    end
  end

  always_comb begin
    if (started) begin
      assert (state <= Faulted);
      assert (!(faulted_q || fault != FaultNone) || state == Faulted && !out_valid);
      assert (!asked_flush_q || flushed_q || u.flush_q || state == Sweep || state == Faulted);
      assert (!(state == ReadRoot || state == ReadLeaves) || !out_valid);
      assert (!has_table || u.page_o[31:22] != page_q[31:22] ||
              directory_q.valid && u.table_q == directory_q.page);

      if (state >= Check && state <= Retry) begin
        assert (u.access_q == taken_q && (taken_q.write || taken_q.client != Walker));
      end

      if (state == AwaitRoot) begin
        assert (walking_q ? !out_valid : walk);
        assert (walk_left == {root_q, u.page_o[31:23], 5'd0});
      end else if (state == AwaitLeaves) begin
        assert (walking_q ? !out_valid : walk);
        assert (walk_left == {u.table_q, u.index_q, 2'b0, ~u.index_q[2:0]});
        assert (u.index_q[8:3] == u.page_o[21:16]);
      end else if (state != Faulted) begin
        assert (!walking_q && !walk);
      end
    end
  end
endmodule
