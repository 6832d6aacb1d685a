// SPDX-License-Identifier: MIT
//
// Runs the batches of batch.c on the core. Each flushes the cache, fills the
// coefficient RAM, and launches its warps, reloading contexts as they come free.
// Some are cut short by a reset, at a random moment or after a fault.

module tb_core
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  typedef enum int {BatchNone, BatchCalm, BatchRough, BatchReset, BatchFault} batch_e;
  typedef enum {Reset, Begin, Coefs, Run} state_e;

  localparam int unsigned Patience = 200_000, Mutants = 500_000;

  import "DPI-C" function int batch_begin(output int unsigned warp_count);
  import "DPI-C" function int unsigned batch_coef(int unsigned word);
  import "DPI-C" function void batch_warp(int unsigned index, output int unsigned fields[10]);
  import "DPI-C" function void batch_shader(int unsigned index, output int unsigned words[4]);
  import "DPI-C" function void batch_retire(int unsigned index, int unsigned thread, bit live,
                                            int unsigned a, int unsigned b, int unsigned clock);
  import "DPI-C" function void batch_end(int unsigned instructions, int unsigned lanes);
  import "DPI-C" function void batch_report();
  import "DPI-C" function bit batch_mutant(output longint unsigned bits);

  state_e state = Reset;
  batch_e kind = BatchCalm;
  int unsigned now = 0, progress = 0, pause = 0;
  int unsigned step, warps, launched, beats, instructions, reset_at;
  int unsigned faults = 0, fault_batches = 0;
  int unsigned shader_in[Contexts], last_user[Contexts];

  logic rst, rough, flush, idle, fault, issue, unused_stall, unused_sfu;
  logic load_valid, load_ready, launch_valid, launch_ready, retire_valid, retire_ready;
  logic req_valid, req_ready, rsp_valid, rsp_ready;
  logic rd_valid[2], rd_ready[2];
  ctx_load_t load;
  coef_write_t coef;
  launch_t launch;
  retire_t retire;
  mem_req_t req;
  mem_rsp_t rsp;
  rd_req_t rd[2];
  rd_rsp_t rd_rsp[2];

  assign rst   = state == Reset;
  assign rough = kind != BatchCalm;

  tsr_core u_core (
      .clk_i(clk), .rst_i(rst), .flush_i(flush), .idle_o(idle),
      .ctx_load_valid_i(load_valid), .ctx_load_ready_o(load_ready), .ctx_load_i(load),
      .coef_write_i(coef),
      .launch_valid_i(launch_valid), .launch_ready_o(launch_ready), .launch_i(launch),
      .retire_valid_o(retire_valid), .retire_ready_i(retire_ready), .retire_o(retire),
      .mem_req_valid_o(req_valid), .mem_req_ready_i(req_ready), .mem_req_o(req),
      .mem_rsp_valid_i(rsp_valid), .mem_rsp_ready_o(rsp_ready), .mem_rsp_i(rsp),
      .shader_rd_valid_o(rd_valid[0]), .shader_rd_ready_i(rd_ready[0]), .shader_rd_o(rd[0]),
      .shader_rd_rsp_i(rd_rsp[0]),
      .uniform_rd_valid_o(rd_valid[1]), .uniform_rd_ready_i(rd_ready[1]), .uniform_rd_o(rd[1]),
      .uniform_rd_rsp_i(rd_rsp[1]),
      .fault_instruction_o(fault), .event_alu_o(issue), .event_core_stall_o(unused_stall),
      .event_sfu_o(unused_sfu));

  mock_mem_unit u_mem_unit (
      .clk_i(clk), .rst_i(rst), .rough_i(rough),
      .req_valid_i(req_valid), .req_ready_o(req_ready), .req_i(req),
      .rsp_valid_o(rsp_valid), .rsp_ready_i(rsp_ready), .rsp_o(rsp));

  for (genvar i = 0; i < 2; i++) begin : g_port
    tb_read_port u_port (
        .clk_i(clk), .rst_i(rst), .rough_i(rough), .valid_i(rd_valid[i]), .ready_o(rd_ready[i]),
        .req_i(rd[i]), .rsp_o(rd_rsp[i]));
  end

  function automatic void finish();
    int unsigned disagreements = 0, valid = 0;

    for (int i = 0; i < Mutants; i++) begin
      longint unsigned bits;
      bit expected = batch_mutant(bits);

      valid += 32'(expected);
      if (tsr_decode_pkg::legal(bits) != expected) begin
        if (disagreements < 8) $display("# the model says that %h is legal: %b", bits, expected);
        disagreements++;
      end
    end
    tb_check(disagreements == 0 && valid inside {[Mutants / 4 : Mutants * 7 / 8]},
             "the same encodings are reserved as in the model");
    tb_check(faults == fault_batches && faults != 0, "a reserved encoding faults");
    $display("# %0d clocks", now);
    batch_report();
    $finish;
  endfunction

  // Offers the next warp, along with its context if that must be loaded.
  function automatic void offer();
    int unsigned fields[10], words[4];
    ctx_t ctx;

    batch_warp(launched, fields);
    ctx = ctx_t'(fields[1]);
    if (shader_in[ctx] != fields[0]) begin
      if (last_user[ctx] > beats / 8) return;
      batch_shader(fields[0], words);
      load       <= {ctx, words[3], words[2], words[1], words[0]};
      load_valid <= 1'b1;
    end
    shader_in[ctx] <= fields[0];
    last_user[ctx] <= launched + 1;
    launched       <= launched + 1;
    launch_valid   <= 1'b1;
    launch <= '{
        ctx: ctx,
        run: 16'(fields[2]),
        live: 16'(fields[3]),
        quad: {29'(fields[9]), 29'(fields[8]), 29'(fields[7]), 29'(fields[6])},
        thread: fields[4][27:4],
        records: fields[5][31:8]
    };
  endfunction

  always_ff @(posedge clk) begin
    now          <= now + 1;
    flush        <= 1'b0;
    coef.valid   <= 1'b0;
    pause        <= pause != 0 ? pause - 1 : rough && tb_below(4000) == 0 ? tb_below(3000) : 0;
    retire_ready <= !rough || (pause == 0 && tb_chance(70));

    case (state)
      Reset: begin
        {load_valid, launch_valid} <= '0;
        state <= Begin;
      end

      Begin: begin
        automatic int unsigned count;
        automatic batch_e next = batch_e'(batch_begin(count));

        if (next == BatchNone) finish();
        if (next == BatchFault) fault_batches <= fault_batches + 1;
        kind     <= next;
        warps    <= count;
        reset_at <= next == BatchReset ? now + 600 + tb_below(4000) : '1;
        progress <= now;
        {step, launched, beats, instructions} <= '0;
        state <= Coefs;
      end

      Coefs: begin
        coef <= {1'b1, coef_addr_t'(step), batch_coef(2 * step + 1), batch_coef(2 * step)};
        step <= step + 1;
        if (step < Contexts) {shader_in[step], last_user[step]} <= {32'hffffffff, 32'd0};
        if (step == 2 ** CoefBits - 1) begin
          flush <= 1'b1;
          state <= Run;
        end
      end

      default: begin
        if (load_ready) load_valid <= 1'b0;
        if (launch_ready) launch_valid <= 1'b0;
        if ((!launch_valid || launch_ready) && launched < warps) begin
          if (!rough || tb_chance(20)) offer();
        end
        instructions <= instructions + 32'(issue);

        if (retire_valid && retire_ready) begin
          for (int i = 0; i < 2; i++) begin
            batch_retire(beats / 8, beats % 8 * 2 + i, retire.live[i], retire.a[i], retire.b[i],
                         now);
          end
          assert (retire.last == (beats % 8 == 7) && beats < 8 * launched)
          else $fatal(1, "a stray beat retired");
          beats    <= beats + 1;
          progress <= now;
        end

        assert (!idle || beats == 8 * (launched - 32'(launch_valid)))
        else $fatal(1, "the core is idle with warps in it");
        assert (now - progress < Patience)
        else $fatal(1, "the core hangs");
        assert (!fault || kind == BatchFault)
        else $fatal(1, "the core faults");

        if (fault || now == reset_at || (beats == 8 * warps && idle)) begin
          batch_end(instructions, CoreLanes);
          faults <= faults + 32'(fault);
          state  <= idle && beats == 8 * warps ? Begin : Reset;
        end
      end
    endcase
  end
endmodule
