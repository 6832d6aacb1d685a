// SPDX-License-Identifier: MIT
//
// Cuts each record into the triangles of its fan. It keeps its own copy of the
// coefficient ring, and reads each triangle out as eight words on consecutive
// clocks, which is the schedule that all of set-up follows:
//
//   head, v0, v1, v2, v0, z, dzdx, dzdy
//
// The head waits for its context; the rest never wait, except that everything
// stands still while run_i is low. A tile's own token takes the same eight
// clocks. It stops for good at a record with more vertices than room for them.

module tsr_raster_fan
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_raster_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic [4:0]  last_column_i,
    input coef_write_t beat_i,

    input  logic job_valid_i,
    output logic job_ready_o,
    input  job_t job_i,

    output logic want_ctx_o,  // for the state that word_o names
    input  logic found_i,
    input  ctx_t ctx_i,

    input  logic        run_i,
    output logic        head_valid_o,
    output head_t       head_o,        // between jobs, `coef` is the end of the last record
    output logic [31:0] word_o,

    output logic fault_o
);
  // Where things are in a record, in words.
  localparam logic [7:0] WordHead = 3, WordZ = 4, WordDzdx = 5, WordDzdy = 6, WordV3 = 7;
  localparam logic [5:0] TailUnits = 2;

  job_t job_q;
  logic [2:0] slot_q;
  logic [3:0] triangle_q;
  logic [7:0] v1_q, v2_q, offset;
  logic [CoefBits:1] pos_q;
  logic [CoefBits:0] address;
  tile_index_t tile_q;
  logic more_q, issue, advance;

  logic [1:0][31:0] pair;
  logic read_q, read_head_q, read_half_q, at_head_q, is_record_q, stopped_q;

  /* verilator lint_off UNUSEDSIGNAL */
  record_t record;  // with word_o as its head word
  /* verilator lint_on UNUSEDSIGNAL */
  logic malformed;

  assign record = record_t'(word_o) << 32 * WordHead;
  assign malformed = record.extra_vertices > 4'(MaxPolygonVertices - 3) ||
                     (record.extra_vertices > 1 && job_q.units < HeadUnits + TailUnits);

  assign want_ctx_o = at_head_q && is_record_q && !malformed;
  assign head_valid_o = at_head_q && (!is_record_q || (!malformed && found_i));
  assign fault_o = at_head_q && is_record_q && malformed && !stopped_q;
  assign head_o = '{
          kind: job_q.kind,
          coef: {pos_q, 1'b0},
          tile: tile_q,
          ctx: ctx_i,
          back: record.back,
          negative: record.negative
      };

  assign advance = run_i && (!at_head_q || head_valid_o);
  assign issue = slot_q != '0 || job_valid_i;
  assign job_ready_o = run_i && &slot_q && !more_q;
  assign address = {pos_q[CoefBits-1:1], 2'b0} + (CoefBits + 1)'(offset);

  always_comb begin
    unique case (slot_q)
      3'd0: offset = WordHead;
      3'd2: offset = v1_q;
      3'd3: offset = v2_q;
      3'd5: offset = WordZ;
      3'd6: offset = WordDzdx;
      3'd7: offset = WordDzdy;
      default: offset = '0;
    endcase
  end

  tsr_ram #(
      .Width(64),
      .Depth(2 ** CoefBits)
  ) u_ring (
      .clk_i,
      .we_i   (beat_i.valid),
      .waddr_i(beat_i.addr),
      .wdata_i(beat_i.data),
      .re_i   (advance && issue),
      .raddr_i(address[CoefBits:1]),
      .rdata_o(pair)
  );

  always_ff @(posedge clk_i) begin
    if (advance) begin
      if (issue) slot_q <= slot_q + 1'b1;
      read_q      <= issue;
      read_head_q <= issue && slot_q == '0;
      read_half_q <= address[0];
      at_head_q   <= read_head_q;
      if (read_q) word_o <= pair[read_half_q];
    end

    if (slot_q == 3'd1) begin
      job_q       <= job_i;
      is_record_q <= job_i.kind == TokQuad;
      if (triangle_q == '0) {v1_q, v2_q} <= {8'd1, 8'd2};
    end
    if (at_head_q) more_q <= is_record_q && triangle_q != record.extra_vertices;
    if (fault_o) stopped_q <= 1'b1;

    if (run_i && &slot_q) begin
      triangle_q <= more_q ? triangle_q + 1'b1 : '0;
      v1_q       <= v2_q;
      unique case (triangle_q)
        4'd0: v2_q <= WordV3;
        4'd1: v2_q <= {job_q.units - TailUnits, 2'b0};
        default: v2_q <= v2_q + 1'b1;
      endcase
    end

    if (job_ready_o && is_record_q) pos_q <= pos_q + CoefBits'(job_q.units);
    if (job_ready_o && job_q.kind inside {TokEnd, TokEmpty}) begin
      if (tile_q.x != last_column_i) tile_q.x <= tile_q.x + 1'b1;
      else tile_q <= '{x: '0, y: tile_q.y + 1'b1};
    end

    if (rst_i) begin
      slot_q      <= '0;
      triangle_q  <= '0;
      pos_q       <= '0;
      tile_q      <= '0;
      read_head_q <= 1'b0;
      at_head_q   <= 1'b0;
      stopped_q   <= 1'b0;
    end
  end
endmodule
