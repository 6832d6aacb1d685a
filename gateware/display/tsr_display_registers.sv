// SPDX-License-Identifier: MIT
//
// The display's registers, and the latching of the double-buffered ones. An
// access takes one clock, and a read's data follows on the next.

module tsr_display_registers
  import tsr_spec_pkg::*;
  import tsr_display_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        reg_valid_i,
    input  logic        reg_write_i,
    input  logic [10:2] reg_addr_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o,
    output logic        irq_o,

    input  logic [2:0]      clocks_i,
    output logic [1:0]      clock_select_o,
    output logic            running_o,
    output logic [31:12]    root_o,
    output display_axis_t   h_o,
    output display_axis_t   v_o,
    output display_planes_t planes_o,
    output logic            latch_o,  // planes_o changes at this edge
    output logic            pause_o,  // an address is waiting to be latched

    input logic        vblank_i,
    input logic        between_lines_i,
    input logic        fault_i,
    input logic        underrun_i,
    input logic        crc_valid_i,
    input logic [31:0] crc_i
);
  logic [11:0] offset;
  logic [3:0] irq_status_q, irq_enable_q, irq_clear, irq_set;  // the bits of display_irq_t
  logic [31:0] frames_q, crc_q;
  logic enable_q, window_q, crc_enable_q, at_vblank_q, at_once_q, latch_all, latch_address, write;
  display_planes_t next_q;

  // The written word, as each register would take it.
  /* verilator lint_off UNUSEDSIGNAL */
  display_commit_t commit;
  display_mode_t mode;
  display_size_t size;
  display_sync_t sync;
  display_control_t control;
  display_position_t position;
  /* verilator lint_on UNUSEDSIGNAL */

  assign {commit, mode, size, sync, control, position} = {6{reg_wdata_i}};

  assign offset        = {1'b1, reg_addr_i, 2'b0};
  assign write         = reg_valid_i && reg_write_i;
  assign latch_all     = at_vblank_q && (vblank_i || !running_o);
  assign latch_address = at_once_q && between_lines_i;
  assign latch_o       = latch_all || latch_address;
  assign pause_o       = at_once_q;
  assign irq_clear     = write && offset == RegDisplayIrqStatus ? reg_wdata_i[3:0] : '0;
  assign irq_set = 4'(display_irq_t'{
      vblank: vblank_i, latch: latch_o, underrun: underrun_i, fault: fault_i, default: '0
  });

  always_ff @(posedge clk_i) begin
    irq_status_q <= irq_status_q & ~irq_clear | irq_set;
    irq_o        <= (irq_status_q & irq_enable_q) != '0;

    if (vblank_i) frames_q <= frames_q + 1'b1;
    if (crc_valid_i && crc_enable_q) crc_q <= crc_i;

    if (latch_all) begin
      planes_o    <= next_q;
      running_o   <= enable_q;
      at_vblank_q <= 1'b0;
      if (!window_q) {planes_o.columns, planes_o.rows} <= {11'd0, h_o.last_visible, 11'd0, v_o.last_visible};
    end
    if (latch_address) begin
      planes_o.address[31:3] <= next_q.address[31:3];
      at_once_q              <= 1'b0;
    end

    if (reg_valid_i) begin
      unique case (offset)
        RegDisplayClocks: reg_rdata_o <= 32'(clocks_i);
        RegDisplayCommit: reg_rdata_o <= display_commit_t'{vblank: at_vblank_q, now: at_once_q, default: '0};
        RegDisplayIrqStatus: reg_rdata_o <= 32'(irq_status_q);
        RegDisplayFrames: reg_rdata_o <= frames_q;
        RegDisplayCrc: reg_rdata_o <= crc_q;
        default: reg_rdata_o <= '0;
      endcase
    end

    if (write) begin
      unique case (offset)
        RegDisplayCommit: begin
          if (commit.cancel || commit.vblank) at_vblank_q <= commit.vblank;
          if (commit.now) at_once_q <= 1'b1;
        end
        RegDisplayIrqEnable: irq_enable_q <= reg_wdata_i[3:0];
        RegDisplayCrcEnable: crc_enable_q <= reg_wdata_i[0];
        RegDisplayPageTable: root_o <= reg_wdata_i[31:12];
        RegDisplayMode: {clock_select_o, h_o.negative, v_o.negative} <= {mode.clock, mode.h_negative, mode.v_negative};
        RegDisplayHSize: {h_o.last_visible, h_o.last} <= {size.last_visible, size.last};
        RegDisplayVSize: {v_o.last_visible, v_o.last} <= {size.last_visible, size.last};
        RegDisplayHSync: {h_o.sync_before, h_o.sync_last} <= {sync.previous, sync.last};
        RegDisplayVSync: {v_o.sync_before, v_o.sync_last} <= {sync.previous, sync.last};
        RegDisplayControl: begin
          {enable_q, window_q} <= {control.enable, control.window};
          {next_q.primary, next_q.rgb565, next_q.cursor} <= {control.primary, control.rgb565, control.cursor};
        end
        RegDisplayPrimary: next_q.address <= reg_wdata_i[31:1];
        RegDisplayStride: next_q.stride <= reg_wdata_i[15:3];
        RegDisplayCursor: next_q.cursor_address <= reg_wdata_i[31:14];
        RegDisplayCursorPosition: {next_q.cursor_x, next_q.cursor_y} <= {position.x, position.y};
        RegDisplayWindowFirst: {next_q.columns.first, next_q.rows.first} <= {position.x, position.y};
        RegDisplayWindowLast: {next_q.columns.last, next_q.rows.last} <= {position.x, position.y};
        default: ;
      endcase
    end

    if (rst_i) begin
      {irq_status_q, irq_enable_q, irq_o, frames_q, crc_q, crc_enable_q} <= '0;
      {enable_q, running_o, at_vblank_q, at_once_q, clock_select_o} <= '0;
    end
  end
endmodule
