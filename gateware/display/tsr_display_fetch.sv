// SPDX-License-Identifier: MIT
//
// Reads a frame into the queue. Each line is the cursor's row, if it has one,
// and then the beats that hold the primary plane's pixels, if it has any.
//
// It runs as far ahead of the beam as the queue allows, which is what hides the
// page walks: it keeps one entry of each level, and reads the next behind the
// last burst of the page before. A burst starts every two clocks, up to eight
// are in flight, and none crosses a multiple of 256 bytes.
//
// When frame_i falls it drops the frame, finished or not, and it starts the next
// only once every old read has come back.

module tsr_display_fetch
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
  import tsr_display_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic            frame_i,
    input  logic [31:12]    root_i,
    input  display_coord_t  last_y_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  display_planes_t planes_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic            latch_i,
    input  logic            pause_i,          // hold before the next line
    output logic            between_lines_o,  // and with no read in flight
    output logic            fault_o,

    output logic    ar_valid_o,
    input  logic    ar_ready_i,
    output rd_req_t ar_o,
    input  logic    r_valid_i,
    input  axi_r_t  r_i,

    input  logic       room_i,     // for 32 more beats
    output logic       reserve_o,  // ar_o.len + 1 beats
    output logic       push_o      // r_i.data
);
  typedef enum logic [3:0] {
    Idle,
    Line,
    Primary,
    Ask,
    Asked,
    WalkRoot,
    WalkLeaf,
    NextLine,
    Done,
    Faulted
  } state_e;

  state_e state_q;
  display_coord_t y_q, last_column;
  display_overlap_t cursor_row;
  logic [26:3] row_offset_q;
  logic [31:3] addr_q;
  logic [10:0] span_q, left_q, rest;  // beats, less one
  logic [3:0] in_flight_q;
  logic is_cursor_q, has_primary_q;

  logic [31:22] table_tag_q;
  logic [21:12] page_tag_q;
  logic [31:12] table_q, page_q;
  logic table_valid_q, page_valid_q, table_hit, page_hit;

  logic can_ask, ask, walking, entry_valid, ends_run;
  /* verilator lint_off UNUSEDSIGNAL */
  pte_t entry;
  logic [12:1] last_byte;
  /* verilator lint_on UNUSEDSIGNAL */

  assign cursor_row  = display_overlap(y_q, planes_i.cursor_y);
  assign last_column = planes_i.columns.last - planes_i.columns.first;
  assign last_byte   = (planes_i.rgb565 ? {1'b0, last_column} : {last_column, 1'b0}) +
                       12'({planes_i.address[2], planes_i.address[1] && planes_i.rgb565});

  assign table_hit = table_valid_q && table_tag_q == addr_q[31:22];
  assign page_hit  = table_hit && page_valid_q && page_tag_q == addr_q[21:12];
  assign can_ask   = state_q == Ask && !ar_valid_o && !in_flight_q[3];
  assign ask       = can_ask && (room_i || !page_hit);

  // What would be left after a burst up to the next multiple of 256 bytes.
  assign rest     = left_q + {6'h3f, addr_q[7:3]};
  assign ends_run = rest[10];

  // Nothing is asked for behind a walk, so its answer is the last one in flight.
  assign walking     = state_q inside {WalkRoot, WalkLeaf};
  assign entry_valid = r_valid_i && walking && in_flight_q == 4'd1;
  assign entry       = (state_q == WalkRoot ? addr_q[22] : addr_q[12]) ? r_i.data[63:32] : r_i.data[31:0];

  logic wanted;
  assign wanted    = r_valid_i && !(state_q inside {Idle, Faulted});
  assign fault_o   = wanted && (r_i.error || entry_valid && !entry.valid);
  assign push_o    = wanted && !entry_valid && !r_i.error;
  assign reserve_o = state_q == Asked;

  assign between_lines_o = state_q inside {Idle, Line, Done, Faulted} && in_flight_q == '0;

  always_ff @(posedge clk_i) begin
    in_flight_q   <= in_flight_q + 4'(ask) - 4'(r_valid_i && r_i.last);
    span_q        <= 11'(last_byte[12:3]);
    has_primary_q <= planes_i.primary && display_covers(planes_i.rows, y_q);

    if (ar_ready_i) ar_valid_o <= 1'b0;
    if (ask) ar_valid_o <= 1'b1;
    if (can_ask) begin
      if (page_hit) ar_o <= '{addr: {page_q, addr_q[11:3]}, len: ends_run ? left_q[4:0] : ~addr_q[7:3]};
      else if (table_hit) ar_o <= '{addr: {table_q, addr_q[21:13]}, len: '0};
      else ar_o <= '{addr: {root_i, addr_q[31:23]}, len: '0};
    end

    unique case (state_q)
      Idle: begin
        {y_q, row_offset_q, table_valid_q} <= '0;
        if (in_flight_q == '0) state_q <= Line;
      end
      Line: begin
        addr_q      <= {planes_i.cursor_address + 18'(cursor_row.index[6:5]), cursor_row.index[4:0], 6'b0};
        left_q      <= 11'd63;
        is_cursor_q <= 1'b1;
        if (!pause_i) state_q <= planes_i.cursor && cursor_row.hit ? Ask : Primary;
      end
      Primary: begin
        addr_q      <= planes_i.address[31:3] + 29'(row_offset_q);
        left_q      <= span_q;
        is_cursor_q <= 1'b0;
        state_q     <= has_primary_q ? Ask : NextLine;
      end
      Ask: if (ask) state_q <= page_hit ? Asked : table_hit ? WalkLeaf : WalkRoot;
      Asked: begin
        addr_q  <= {addr_q[31:8] + 1'b1, 5'b0};
        left_q  <= rest;
        state_q <= !ends_run ? Ask : is_cursor_q ? Primary : NextLine;
      end
      WalkRoot: begin
        {table_q, table_tag_q, table_valid_q, page_valid_q} <= {entry.page, addr_q[31:22], 2'b10};
        if (entry_valid) state_q <= Ask;
      end
      WalkLeaf: begin
        {page_q, page_tag_q, page_valid_q} <= {entry.page, addr_q[21:12], 1'b1};
        if (entry_valid) state_q <= Ask;
      end
      NextLine: begin
        y_q     <= y_q + 1'b1;
        state_q <= y_q == last_y_i ? Done : Line;
        if (has_primary_q) row_offset_q <= row_offset_q + 24'(planes_i.stride);
      end
      default: ;
    endcase

    if (latch_i) table_valid_q <= 1'b0;
    if (fault_o) state_q <= Faulted;
    if (!frame_i || rst_i) state_q <= Idle;
    if (rst_i) {ar_valid_o, in_flight_q} <= '0;
  end

  assert property (@(posedge clk_i) disable iff (rst_i) r_valid_i |-> in_flight_q != '0);
  assert property (@(posedge clk_i) disable iff (rst_i) ar_valid_o && !ar_ready_i |=> ar_valid_o && $stable(ar_o));
endmodule
