// SPDX-License-Identifier: MIT
//
// Feeds the rasteriser the model's lists. The first passes measure its rates,
// with calm ports and a token taken every second clock. The rest are random, with
// stalls on every port, malformed input, and resets at any moment.

module tb_raster
  import tsr_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  import "DPI-C" function bit raster_next_pass(output int max_x, output int max_y, output int heap);
  import "DPI-C" function bit raster_item(int index, output int kind, output int entry);
  import "DPI-C" function void raster_coef_write(int address, longint data);
  import "DPI-C" function void raster_state_write(int ctx, int beat, longint data);
  import "DPI-C" function void raster_token(
    int kind, int coef, int x, int y, int ctx, bit back, int mask, bit [127:0] z);
  import "DPI-C" function int raster_clock(output bit room, output bit hungry);
  import "DPI-C" function void raster_done(int quads_counted);
  import "DPI-C" function void raster_fault(bit in_state);
  import "DPI-C" function void raster_report();

  localparam int RatePasses = 5;

  typedef enum {Reset, Next, Start, Run} state_e;

  state_e state = Reset;
  int passes = 0, quiet = 0, items, quads;
  logic rst, rough, item_valid, item_ready, token_valid, token_ready, load_valid, load_ready, hungry;
  logic record_valid, record_ready, state_valid, state_ready, bad_record, bad_state, quad, unused_stall;
  pass_t pass;
  list_item_t item;
  token_t token;
  ctx_load_t load;
  coef_write_t coef;
  state_write_t fixed;
  coef_pos_t done_pos;
  rd_req_t record_req, state_req;
  rd_rsp_t record_rsp, state_rsp;

  assign rst   = state == Reset;
  assign rough = passes > RatePasses && passes % 3 != 0;

  tsr_raster u_raster (
      .clk_i(clk), .rst_i(rst), .pass_i(pass), .start_i(state == Start),
      .item_valid_i(item_valid), .item_ready_o(item_ready), .item_i(item),
      .ctx_load_valid_o(load_valid), .ctx_load_ready_i(load_ready), .ctx_load_o(load),
      .coef_write_o(coef), .token_valid_o(token_valid), .token_ready_i(token_ready), .token_o(token),
      .state_write_o(fixed), .done_pos_i(done_pos), .hungry_i(hungry),
      .record_rd_valid_o(record_valid), .record_rd_ready_i(record_ready), .record_rd_o(record_req),
      .record_rd_rsp_i(record_rsp),
      .state_rd_valid_o(state_valid), .state_rd_ready_i(state_ready), .state_rd_o(state_req),
      .state_rd_rsp_i(state_rsp),
      .fault_record_o(bad_record), .fault_state_o(bad_state), .event_quad_o(quad),
      .event_stall_o(unused_stall));
  tb_read_port u_records (
      .clk_i(clk), .rst_i(rst), .rough_i(rough), .valid_i(record_valid), .ready_o(record_ready),
      .req_i(record_req), .rsp_o(record_rsp));
  tb_read_port u_states (
      .clk_i(clk), .rst_i(rst), .rough_i(rough), .valid_i(state_valid), .ready_o(state_ready),
      .req_i(state_req), .rsp_o(state_rsp));

  always_ff @(posedge clk) begin
    quiet <= state != Run || token_valid && token_ready ? 0 : quiet + 1;
    if (quiet > 50000) $fatal(1, "pass %0d hangs", passes);

    unique case (state)
      Reset: begin
        {item_valid, token_ready} <= '0;
        state <= Next;
      end
      Next: begin
        automatic int max_x, max_y, heap;

        if (!raster_next_pass(max_x, max_y, heap)) begin
          raster_report();
          $finish;
        end
        assert (max_x < 2048 && max_y < 2048);
        pass.target.max_x <= 11'(max_x);
        pass.target.max_y <= 11'(max_y);
        pass.setup.heap   <= heap;
        passes            <= passes + 1;
        state             <= Start;
      end
      Start: begin
        {items, quads, done_pos} <= '0;
        state <= Run;
      end
      Run: begin
        automatic bit room, wants;
        automatic int kind, entry;

        if (item_ready) item_valid <= 1'b0;
        if ((!item_valid || item_ready) && (!rough || tb_chance(30))) begin
          automatic bit more = raster_item(items, kind, entry);

          if (more) assert (kind >= 0 && kind <= int'(TokDone));
          item_valid <= more;
          item       <= '{kind: token_e'(kind), entry: entry};
          items      <= items + 1;
        end

        if (coef.valid) raster_coef_write(32'(coef.addr), coef.data);
        if (fixed.valid) raster_state_write(32'(fixed.ctx), 3 + 32'(fixed.word), fixed.data);
        if (load_valid && load_ready) begin
          for (int i = 0; i < 2; i++) raster_state_write(32'(load.ctx), i, load.shader[64*i+:64]);
        end
        if (token_valid && token_ready) begin
          raster_token(32'(token.kind), 32'(token.coef), 32'(token.x), 32'(token.y), 32'(token.ctx),
                       token.back, 32'(token.mask),
                       {32'(token.z[3]), 32'(token.z[2]), 32'(token.z[1]), 32'(token.z[0])});
          if (token.kind == TokDone) begin
            raster_done(quads);
            state <= Next;
          end
        end

        done_pos    <= coef_pos_t'(raster_clock(room, wants));
        hungry      <= wants;
        load_ready  <= !rough || tb_chance(10);
        token_ready <= room && (rough ? tb_chance(70) : !(token_valid && token_ready));
        if (quad) quads <= quads + 1;
        if (record_valid) assert (record_req.addr[31:30] == pass.setup.heap[31:30]);

        if (bad_record || bad_state) raster_fault(bad_state);
        if (bad_record || bad_state || (rough && tb_below(200000) == 0)) state <= Reset;
      end
    endcase
  end

  assert property (@(posedge clk) disable iff (rst) token_valid |-> token.kind inside {[TokQuad : TokDone]});

  // Tokens hold until they are taken.
  assert property (@(posedge clk) disable iff (rst) token_valid && !token_ready |=> token_valid && $stable(token));
endmodule
