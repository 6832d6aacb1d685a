// SPDX-License-Identifier: MIT
//
// Fetches the records that the lists name into the coefficient ring, one after
// another, and offers each as a job once all of it has arrived.
//
// It asks for a record every 3 clocks, and 2 more for each further burst. It
// waits for ring space, and runs at most 16 bursts and 32 jobs ahead. It stops
// for good at an entry too small to be a record's.

module tsr_raster_fetch
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_raster_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic [31:30] region_i,

    input  logic       item_valid_i,
    output logic       item_ready_o,
    input  list_item_t item_i,
    input  coef_pos_t  done_pos_i,

    output logic    rd_valid_o,
    input  logic    rd_ready_i,
    output rd_req_t rd_o,
    input  rd_rsp_t rd_rsp_i,

    output coef_write_t beat_o,        // as it is in memory
    output coef_write_t coef_write_o,  // as shaders see it

    output logic job_valid_o,
    input  logic job_ready_i,
    output job_t job_o,

    output logic starved_o,  // no jobs, and no room in the ring for the next
    output logic fault_o
);
  localparam int Jobs = 32;
  localparam int Bursts = 16;

  typedef enum logic [1:0] {
    Take,
    Split,
    Ask,
    Stopped
  } state_e;

  // The float 4096 + coordinate / 16.
  function automatic logic [31:0] as_float(logic [15:0] coordinate);
    return {1'b0, 8'd139, coordinate, 7'b0};
  endfunction

  // Sizes and positions are in record units, of two beats.
  state_e state_q;
  logic [CoefBits:1] asked_q, room_q;
  logic [31:4] addr_q;
  logic [5:0] left_q;
  logic [4:0] burst_q, longest;
  logic is_record, fits, job_room, burst_room, last_burst;

  coef_addr_t filled_q;
  logic [$clog2(Jobs):0] arrived_q, unused_jobs;
  logic [$clog2(Bursts):0] unused_bursts;
  logic first_beat_q, ends_record, arrives, leaves, queued, expected, unused;

  assign is_record    = item_i.kind == TokQuad;
  assign fits         = CoefBits'(item_i.entry.units) <= room_q;
  assign item_ready_o = state_q == Take && job_room && (!is_record || fits);
  assign starved_o    = state_q == Take && item_valid_i && is_record && !fits && !queued;
  assign fault_o      = state_q == Split && left_q < HeadUnits && burst_q == '0;
  assign unused       = done_pos_i[0];

  assign longest      = &addr_q[11:8] ? 5'd16 - 5'(addr_q[7:4]) : 5'd16;
  assign last_burst   = left_q == 6'(burst_q);
  assign rd_valid_o   = state_q == Ask && burst_room;
  assign rd_o         = '{addr: {addr_q, 1'b0}, len: {burst_q[3:0] - 1'b1, 1'b1}};

  always_ff @(posedge clk_i) begin
    room_q <= done_pos_i[CoefBits:1] + CoefBits'(2 ** (CoefBits - 1)) - asked_q;

    unique case (state_q)
      Take:
      if (item_valid_i && item_ready_o && is_record) begin
        asked_q <= asked_q + CoefBits'(item_i.entry.units);
        addr_q  <= {region_i, item_i.entry.address};
        left_q  <= item_i.entry.units;
        burst_q <= '0;
        state_q <= Split;
      end
      Split: begin
        burst_q <= left_q < 6'(longest) ? left_q[4:0] : longest;
        state_q <= fault_o ? Stopped : Ask;
      end
      Ask:
      if (rd_valid_o && rd_ready_i) begin
        addr_q  <= addr_q + 28'(burst_q);
        left_q  <= left_q - 6'(burst_q);
        state_q <= last_burst ? Take : Split;
      end
      Stopped: ;
    endcase

    if (rst_i) begin
      state_q <= Take;
      asked_q <= '0;
    end
  end

  tsr_fifo #(
      .Width(1),
      .Depth(Bursts)
  ) u_bursts (
      .clk_i,
      .rst_i,
      .in_valid_i (rd_valid_o && rd_ready_i),
      .in_ready_o (burst_room),
      .in_i       (last_burst),
      .out_valid_o(expected),
      .out_ready_i(rd_rsp_i.valid && rd_rsp_i.last),
      .out_o      (ends_record),
      .count_o    (unused_bursts)
  );

  tsr_fifo #(
      .Width($bits(job_t)),
      .Depth(Jobs)
  ) u_jobs (
      .clk_i,
      .rst_i,
      .in_valid_i (item_valid_i && item_ready_o),
      .in_ready_o (job_room),
      .in_i       ({item_i.kind, item_i.entry.units}),
      .out_valid_o(queued),
      .out_ready_i(job_ready_i),
      .out_o      (job_o),
      .count_o    (unused_jobs)
  );

  assign arrives     = rd_rsp_i.valid && rd_rsp_i.last && ends_record;
  assign leaves      = job_ready_i && job_o.kind == TokQuad;
  assign job_valid_o = queued && (job_o.kind != TokQuad || arrived_q != '0);
  assign beat_o      = '{valid: rd_rsp_i.valid, addr: filled_q, data: rd_rsp_i.data};

  always_ff @(posedge clk_i) begin
    coef_write_o.valid <= rd_rsp_i.valid;
    if (rd_rsp_i.valid) begin
      coef_write_o.addr <= filled_q;
      coef_write_o.data <= rd_rsp_i.data;
      if (first_beat_q) begin
        coef_write_o.data <= {as_float(rd_rsp_i.data[31:16]), as_float(rd_rsp_i.data[15:0])};
      end
      filled_q     <= filled_q + 1'b1;
      first_beat_q <= arrives;
    end
    if (arrives != leaves) arrived_q <= arrived_q + {{$clog2(Jobs) {leaves}}, 1'b1};

    if (rst_i) begin
      coef_write_o.valid <= 1'b0;
      filled_q           <= '0;
      first_beat_q       <= 1'b1;
      arrived_q          <= '0;
    end
  end

  a_answers_were_asked_for :
  assert property (@(posedge clk_i) disable iff (rst_i) rd_rsp_i.valid |-> expected);
  a_only_offered_jobs_leave :
  assert property (@(posedge clk_i) disable iff (rst_i) job_ready_i |-> job_valid_o);
endmodule
