// SPDX-License-Identifier: MIT
//
// Translates every burst, and checks its permission.
//
// The TLB is two ways of 1,024 entries in block RAM, so it reaches 8 MiB: a
// linear tile alone spans dozens of pages. A miss reads the root entry and then
// 16 entries at once. It holds up later bursts but not earlier ones, and no
// client can refuse its data, so a walk always ends.
//
// Rate: a burst every two clocks, two clocks late. A flush takes 512 clocks.
// After a fault it passes nothing more.

module tsr_mmu
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic [31:12] root_i,
    input logic         halt_i,

    // The flush ends once the bursts that were already translated have.
    input  logic flush_i,
    input  logic port_idle_i,
    output logic flushing_o,

    input  logic    in_valid_i,
    output logic    in_ready_o,
    input  access_t in_i,

    output logic    out_valid_o,
    input  logic    out_ready_i,
    output access_t out_o,

    input rd_rsp_t walk_rsp_i,

    // The client and page are those of the last burst taken.
    output fault_e       fault_o,
    output client_e      client_o,
    output logic [31:12] page_o,
    output logic         event_miss_o
);
  typedef struct packed {
    logic [31:12] page;
    logic         execute;
    logic         write;
    logic         valid;
  } entry_t;

  typedef struct packed {
    logic         present;
    logic [31:22] tag;
    entry_t [1:0] entries;
  } pair_t;

  typedef enum logic [3:0] {
    Idle, Check, ReadRoot, AwaitRoot, ReadLeaves, AwaitLeaves, Retry, Sweep, Drain, Faulted
  } state_e;

  function automatic entry_t entry_of(pte_t pte);
    logic unused = ^pte.reserved3;

    return '{pte.page, pte.execute, pte.write, pte.valid};
  endfunction

  state_e state_q;
  access_t access_q;
  logic [31:12] table_q;
  logic [8:0] index_q;  // of the pair being written
  logic victim_q, flush_q, out_free, permitted;
  logic [1:0] hit;
  pair_t pairs[2], fill;
  entry_t entry, root_entry;

  assign page_o     = access_q.burst.addr[31:12];
  assign client_o   = access_q.client;
  assign flushing_o = flush_q || state_q == Sweep || state_q == Drain;
  assign in_ready_o = state_q == Idle && !flush_q && !halt_i;
  assign out_free   = !out_valid_o || out_ready_i;

  assign fill = '{
      present: state_q != Sweep,
      tag: page_o[31:22],
      entries: {entry_of(walk_rsp_i.data[63:32]), entry_of(walk_rsp_i.data[31:0])}
  };
  assign root_entry = fill.entries[page_o[22]];

  for (genvar way = 0; way < 2; way++) begin : g_way
    tsr_ram #(.Width($bits(pair_t)), .Depth(512)) u_ram (
        .clk_i,
        .we_i   (state_q == Sweep || (state_q == AwaitLeaves && walk_rsp_i.valid && victim_q == way)),
        .waddr_i(index_q),
        .wdata_i(fill),
        .re_i   ((state_q == Idle && in_valid_i) || state_q == Retry),
        .raddr_i(state_q == Retry ? page_o[21:13] : in_i.burst.addr[21:13]),
        .rdata_o(pairs[way])
    );
    assign hit[way] = pairs[way].present && pairs[way].tag == page_o[31:22];
  end

  assign entry = pairs[hit[1]].entries[page_o[12]];
  assign permitted = entry.valid && (entry.write || !access_q.write) &&
      (entry.execute || access_q.client != ClientShader);

  always_ff @(posedge clk_i) begin
    if (out_ready_i) out_valid_o <= 1'b0;
    fault_o      <= FaultNone;
    event_miss_o <= 1'b0;

    unique case (state_q)
      Idle: begin
        index_q <= '0;
        if (flush_q) begin
          flush_q <= 1'b0;
          state_q <= Sweep;
        end else if (in_valid_i && !halt_i) begin
          access_q <= in_i;
          state_q  <= Check;
        end
      end

      Check: begin
        if (out_free) begin
          out_o <= access_q;
          if (!access_q.physical) out_o.burst.addr[31:12] <= entry.page;

          if (access_q.physical || (hit != '0 && permitted)) begin
            out_valid_o <= 1'b1;
            state_q     <= Idle;
          end else if (hit == '0) begin
            state_q <= ReadRoot;
          end else begin
            fault_o <= !entry.valid ? FaultUnmapped : access_q.write ? FaultReadOnly : FaultNoExecute;
            state_q <= Faulted;
          end
        end
      end

      // The output is free in both of these states.
      ReadRoot, ReadLeaves: begin
        out_valid_o  <= 1'b1;
        out_o.write  <= 1'b0;
        out_o.client <= Walker;
        if (state_q == ReadRoot) begin
          out_o.burst  <= '{addr: {root_i, page_o[31:23]}, len: 5'd0};
          event_miss_o <= 1'b1;
          state_q      <= AwaitRoot;
        end else begin
          out_o.burst <= '{addr: {table_q, page_o[21:16], 3'd0}, len: 5'd7};
          index_q     <= {page_o[21:16], 3'd0};
          state_q     <= AwaitLeaves;
        end
      end

      AwaitRoot: begin
        if (walk_rsp_i.valid) begin
          table_q <= root_entry.page;
          if (!root_entry.valid) fault_o <= FaultUnmapped;
          state_q <= root_entry.valid ? ReadLeaves : Faulted;
        end
      end

      AwaitLeaves: begin
        if (walk_rsp_i.valid) begin
          index_q <= index_q + 1'b1;
          if (walk_rsp_i.last) state_q <= Retry;
        end
      end

      Retry: begin
        victim_q <= !victim_q;
        state_q  <= Check;
      end

      Sweep: begin
        index_q <= index_q + 1'b1;
        if (index_q == '1) state_q <= Drain;
      end

      Drain: if (port_idle_i && !out_valid_o) state_q <= Idle;

      default: if (port_idle_i && !out_valid_o) flush_q <= 1'b0;
    endcase

    // A bus error means that a walk's data may never come.
    if (halt_i && (state_q == AwaitRoot || state_q == AwaitLeaves)) state_q <= Faulted;
    if (flush_i) flush_q <= 1'b1;

    if (rst_i) begin
      state_q <= Idle;
      fault_o <= FaultNone;
      {out_valid_o, victim_q, flush_q} <= '0;
    end
  end

  logic unused;
  assign unused = root_entry.write ^ root_entry.execute;

`ifndef SYNTHESIS
  assert property (@(posedge clk_i) disable iff (rst_i)
      state_q == Check && !access_q.physical |-> hit != 2'b11);
`endif
endmodule
