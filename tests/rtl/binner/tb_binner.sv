// SPDX-License-Identifier: MIT
//
// Plays the command processor, the core and the rasteriser around the binner.
// Two calm passes measure its rates. The rest are random, with stalls on every
// port, tiny heaps, damaged links, and resets at any moment.

module tb_binner
  import tsr_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  import "DPI-C" function bit binner_next_pass(
    output int max_x, output int max_y, output int heap, output int pages, output int warps, output int units);
  import "DPI-C" function void binner_clear();
  import "DPI-C" function void binner_reserved(int warp, int records);
  import "DPI-C" function void binner_full();
  import "DPI-C" function bit binner_thread(int warp, int thread, output int a, output int b);
  import "DPI-C" function void binner_lists_written(int primitives);
  import "DPI-C" function void binner_item(int kind, int entry);
  import "DPI-C" function void binner_fault();
  import "DPI-C" function void binner_report();

  localparam int MeshPass = 1, CulledPass = 2;

  typedef enum {Reset, Next, Clear, Bin, Settle, Write, Read} state_e;

  state_e state = Reset;
  int passes = 0, warps, launched, retired, beat, launched_at_clear;
  int clocks = 0, quiet = 0, primitives, bursts, reads, started;
  logic rst, rough, clear = 0, render = 0, idle, full, fault, primitive_binned;
  logic reserve_valid, reserve_ready, retire_valid, retire_ready, item_valid, item_ready;
  logic wr_valid, wr_ready, wr_idle, rd_valid, rd_ready;
  logic [5:0] units;
  logic [31:8] records;
  pass_t pass;
  retire_t retire;
  list_item_t item;
  wr_req_t wr;
  rd_req_t rd;
  rd_rsp_t rsp;

  assign rst   = state == Reset;
  assign rough = passes > CulledPass && passes % 4 != 0;

  tsr_binner u_binner (
      .clk_i(clk), .rst_i(rst), .pass_i(pass), .clear_i(clear), .render_i(render), .idle_o(idle),
      .reserve_valid_i(reserve_valid), .reserve_ready_o(reserve_ready), .reserve_units_i(units),
      .reserve_records_o(records), .full_o(full),
      .retire_valid_i(retire_valid), .retire_ready_o(retire_ready), .retire_i(retire),
      .item_valid_o(item_valid), .item_ready_i(item_ready), .item_o(item),
      .binner_wr_valid_o(wr_valid), .binner_wr_ready_i(wr_ready), .binner_wr_o(wr),
      .binner_wr_idle_i(wr_idle),
      .list_rd_valid_o(rd_valid), .list_rd_ready_i(rd_ready && state == Read), .list_rd_o(rd),
      .list_rd_rsp_i(rsp), .fault_record_o(fault), .event_primitive_o(primitive_binned));
  tb_write_port u_write (
      .clk_i(clk), .rst_i(rst), .rough_i(rough), .valid_i(wr_valid), .ready_o(wr_ready),
      .req_i(wr), .idle_o(wr_idle));
  tb_read_port u_read (
      .clk_i(clk), .rst_i(rst), .rough_i(rough), .valid_i(rd_valid && state == Read),
      .ready_o(rd_ready), .req_i(rd), .rsp_o(rsp));

  function automatic void at_most(string what, int count, int per, real limit);
    $display("# %s: %.2f", what, real'(count) / per);
    tb_check(real'(count) / per <= limit, $sformatf("at most %.2f %s", limit, what));
  endfunction

  function automatic retire_t make_beat();
    retire_t made;

    made.last = beat == 7;
    for (int i = 0; i < 2; i++) made.live[i] = binner_thread(retired, 2 * beat + i, made.a[i], made.b[i]);
    return made;
  endfunction

  always_ff @(posedge clk) begin
    clocks     <= clocks + 1;
    quiet      <= rst || reserve_ready || item_valid && item_ready ? 0 : quiet + 1;
    clear      <= 1'b0;
    render     <= 1'b0;
    item_ready <= state == Read && (!rough || tb_chance(clocks[9] ? 90 : 10));
    if (quiet > 200000) $fatal(1, "pass %0d hangs in %s", passes, state.name());
    if (primitive_binned) primitives <= primitives + 1;
    if (wr_valid && wr_ready && wr.last) bursts <= bursts + 1;
    if (rd_valid && rd_ready) reads <= reads + 1;

    if (retire_ready) retire_valid <= 1'b0;
    if ((!retire_valid || retire_ready) && retired < launched && (!rough || tb_chance(50))) begin
      retire_valid <= 1'b1;
      retire       <= make_beat();
      beat         <= (beat + 1) % 8;
      if (beat == 7) retired <= retired + 1;
    end

    unique case (state)
      Reset: begin
        {reserve_valid, retire_valid, launched, retired, beat} <= '0;
        state <= Next;
      end
      Next:
      if (idle) begin
        automatic int max_x, max_y, heap, pages, count, size;

        if (!binner_next_pass(max_x, max_y, heap, pages, count, size)) begin
          binner_report();
          $finish;
        end
        assert (max_x < 2048 && max_y < 2048 && pages < 16384 && size < 64);
        pass.target.max_x     <= 11'(max_x);
        pass.target.max_y     <= 11'(max_y);
        pass.setup.heap       <= heap;
        pass.setup.heap_pages <= 14'(pages);
        units                 <= 6'(size);
        warps                 <= count;
        passes                <= passes + 1;
        {launched, retired}   <= '0;
        state                 <= Clear;
      end
      Clear:
      if (idle) begin
        binner_clear();
        {primitives, bursts, reads} <= '0;
        launched_at_clear           <= launched;
        clear                       <= 1'b1;
        state                       <= Bin;
      end
      Bin:
      if (reserve_valid && reserve_ready) begin
        binner_reserved(launched, {records, 8'b0});
        if (launched == 0) started <= clocks;
        launched      <= launched + 1;
        reserve_valid <= 1'b0;
      end else if (reserve_valid && full) begin
        binner_full();
        if (launched == launched_at_clear) warps <= launched;  // the heap is too small
        reserve_valid <= 1'b0;
        state         <= Settle;
      end else if (launched == warps) begin
        state <= Settle;
      end else if (launched - retired < 16 && (!rough || tb_chance(20))) begin
        reserve_valid <= 1'b1;
      end
      Settle:
      if (idle) begin
        if (passes == MeshPass) at_most("clocks a small triangle", clocks - started, primitives, 8);
        if (passes == CulledPass) at_most("clocks a culled warp", clocks - started, warps, 16.5);
        render <= 1'b1;
        state  <= Write;
      end
      Write:
      if (rd_valid || item_valid) begin
        if (passes == MeshPass) at_most("bursts a small triangle", bursts, primitives, 0.1);
        binner_lists_written(primitives);
        started <= clocks;
        state   <= Read;
      end
      Read:
      if (fault) begin
        binner_fault();
        state <= Reset;
      end else if (item_valid && item_ready) begin
        binner_item(32'(item.kind), item.entry);
        if (item.kind == TokDone) state <= launched == warps ? Next : Clear;
        if (item.kind == TokDone && passes == CulledPass) begin
          at_most("clocks an empty tile", clocks - started, 13 * 19, 3.1);
          tb_check(reads == 0 && bursts == 0, "empty tiles do not touch memory");
        end
      end
    endcase

    if (rough && tb_below(100000) == 0) state <= Reset;
  end
endmodule
