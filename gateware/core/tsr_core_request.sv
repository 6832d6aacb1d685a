// SPDX-License-Identifier: MIT
//
// Turns a memory instruction into a message for the memory unit: an instruction
// every 16 clocks, a thread a beat, leaving out the quads that have no active
// thread. When the queue fills, the scheduler holds memory instructions back.

module tsr_core_request
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input issued_t issued_i[StageRead:StageWake],

    // StageOperands
    input logic [31:0] a_i[Lanes],
    input logic [31:0] b_i[Lanes],
    input logic [31:0] c_i[Lanes],

    // StageMask
    input logic [31:7] textures_i,
    input threads_t    active_i,
    input threads_t    live_i,

    output logic room_o,
    output logic idle_o,

    output logic     valid_o,
    input  logic     ready_i,
    output mem_req_t req_o
);
  // A sample's fields and those of a load or store share `detail`, which keeps
  // the queue to four block RAMs.
  typedef struct packed {
    mem_op_e     op;
    logic        explicit_lod;
    logic [24:0] detail;
  } header_t;

  typedef struct packed {
    header_t     header;
    logic        last;
    logic [3:0]  lane;
    logic        active;
    logic [31:0] a;
    logic [31:0] b;
    logic [31:0] c;
  } beat_t;

  logic [31:0] a_q[WarpThreads], b_q[WarpThreads], c_q[WarpThreads];
  logic [31:0] a5_q, b5_q, c5_q;
  logic [3:0] lane_q, lane5_q, quads;
  logic start, first_q, busy_q, busy5_q, empty;
  header_t header5_q;
  threads_t active5_q;
  beat_t beat, head;

  assign start  = issued_i[StageOperands].valid && issued_i[StageOperands].need == NeedMem;
  assign idle_o = empty && !busy_q && !busy5_q;

  always_ff @(posedge clk_i) begin
    first_q <= start;
    busy5_q <= busy_q;

    if (first_q) begin
      automatic op_e op = issued_i[StageMask].op;
      automatic logic [13:0] tail = issued_i[StageMask].tail;

      active5_q <= op == OpStore && !issued_i[StageMask].flag ? active_i & live_i : active_i;
      header5_q.explicit_lod <= tail[9];
      header5_q.detail <= textures_i + 25'(tail[8:4]);
      if (op != OpTex) header5_q.detail[13:0] <= tail;

      if (op != OpStore) header5_q.op <= op == OpTex ? MemTex : MemLoad;
      else if (!tail[1]) header5_q.op <= tail[0] ? MemStore2 : MemStore1;
      else header5_q.op <= issued_i[StageMask].second_half ? MemStore4 : MemStage;
    end

    if (busy_q) begin
      a5_q    <= a_q[lane_q];
      b5_q    <= b_q[lane_q];
      c5_q    <= c_q[lane_q];
      lane5_q <= lane_q;
      lane_q  <= lane_q + 1'b1;
      busy_q  <= lane_q != '1;
    end
    if (start) busy_q <= 1'b1;

    for (int t = 0; t < WarpThreads; t++) begin
      if (t < Lanes ? start : first_q) begin
        a_q[t] <= a_i[t%Lanes];
        b_q[t] <= b_i[t%Lanes];
        c_q[t] <= c_i[t%Lanes];
      end
    end

    if (rst_i) begin
      busy_q  <= 1'b0;
      busy5_q <= 1'b0;
      lane_q  <= '0;
    end
  end

  // The quads that have an active thread, from the present one upwards.
  assign quads = {|active5_q[15:12], |active5_q[11:8], |active5_q[7:4], |active5_q[3:0]} >>
      lane5_q[3:2];

  assign beat = '{
          header: header5_q,
          last: lane5_q[1:0] == '1 && quads[3:1] == '0,
          lane: lane5_q,
          active: active5_q[lane5_q],
          a: a5_q,
          b: b5_q,
          c: c5_q
      };

  assign req_o = '{
          op: head.header.op,
          last: head.last,
          lane: head.lane,
          active: head.active,
          explicit_lod: head.header.explicit_lod,
          texture: head.header.detail,
          count: head.header.detail[1:0],
          offset: head.header.detail[13:2],
          a: head.a,
          b: head.b,
          c: head.c
      };

  tsr_core_queue #(
      .Width  ($bits(beat_t)),
      .Depth  (256),
      .Reserve(2 * WarpThreads)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i     (busy5_q && quads[0]),
      .in_i       (beat),
      .room_o,
      .empty_o    (empty),
      .out_valid_o(valid_o),
      .out_ready_i(ready_i),
      .out_o      (head)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) start && busy_q |-> lane_q == '1);
endmodule
