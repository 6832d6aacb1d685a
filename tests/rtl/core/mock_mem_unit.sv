// SPDX-License-Identifier: MIT
//
// Stands in for the memory unit, and checks the form of the core's messages.
// When calm it takes a beat a clock and answers 42 clocks later. When rough it
// stalls, now briefly and now for long enough to fill the core's queues.

module mock_mem_unit
  import tsr_pkg::*;
  import tb_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic rough_i,

    input  logic     req_valid_i,
    output logic     req_ready_o,
    input  mem_req_t req_i,

    output logic     rsp_valid_o,
    input  logic     rsp_ready_i,
    output mem_rsp_t rsp_o
);
  import "DPI-C" function int unsigned mock_texel(
      int unsigned descriptor, bit explicit_lod, int unsigned channel, int unsigned s,
      int unsigned t, int unsigned param, int unsigned neighbour);

  typedef struct packed {
    int unsigned due;
    mem_rsp_t    rsp;
  } answer_t;

  answer_t answers[$];
  int unsigned now = 0, pause = 0;
  mem_req_t previous;
  logic quad_active;
  logic [63:0] staged[16];

  function automatic logic [31:0] load(logic [31:0] address);
    return 32'(tb_read_beat(address & ~32'h3));
  endfunction

  always_ff @(posedge clk_i) begin
    now         <= now + 1;
    pause       <= pause != 0 ? pause - 1 : rough_i && tb_below(3000) == 0 ? tb_below(800) : 0;
    req_ready_o <= !rough_i || (pause == 0 && tb_chance(80));

    if (!rsp_valid_o || rsp_ready_i) begin
      rsp_valid_o <= 1'b0;
      if (answers.size() != 0 && answers[0].due <= now && (!rough_i || tb_chance(90))) begin
        rsp_valid_o <= 1'b1;
        rsp_o       <= answers[0].rsp;
        void'(answers.pop_front());
      end
    end

    if (rst_i) begin
      answers.delete();
      rsp_valid_o <= 1'b0;
      previous    <= '{op: MemTex, last: 1'b1, lane: '1, default: '0};
    end else if (req_valid_i && req_ready_o) begin
      automatic logic [31:0] address = req_i.a + 32'(req_i.offset);
      automatic logic [63:0] data = {req_i.c, req_i.b};
      automatic logic starts_quad = req_i.lane[1:0] == '0;
      automatic logic any_active = req_i.active || (!starts_quad && quad_active);
      automatic mem_rsp_t rsp = '{last: req_i.last, lane: req_i.lane, data: {4{tb_random()}}};

      assert (req_i.lane[1:0] == previous.lane[1:0] + 1'b1 &&
              (previous.last || (req_i.lane > previous.lane && req_i.op == previous.op)) &&
              (starts_quad || req_i.lane[3:2] == previous.lane[3:2]) &&
              (req_i.lane[1:0] == '1 ? any_active : !req_i.last) &&
              (!previous.last || (previous.op == MemStage) == (req_i.op == MemStore4)))
      else $fatal(1, "%m: a malformed message");
      previous    <= req_i;
      quad_active <= any_active;

      if (req_i.active) begin
        case (req_i.op)
          MemTex:
          for (int i = 0; i < 4; i++) begin
            rsp.data[i] = mock_texel({req_i.texture, 7'b0}, req_i.explicit_lod, i, req_i.a, req_i.b,
                                     req_i.c, starts_quad ? 0 : previous.a);
          end
          MemLoad: for (int i = 0; i <= int'(req_i.count); i++) rsp.data[i] = load(address + 4 * i);
          MemStore1: tb_write_beat(address & ~32'h3, data, 32'h0f);
          MemStore2: tb_write_beat(address & ~32'h7, data, 32'hff);
          MemStage: staged[req_i.lane] <= data;
          default: begin
            tb_write_beat(address & ~32'hf, staged[req_i.lane], 32'hff);
            tb_write_beat((address & ~32'hf) + 8, data, 32'hff);
          end
        endcase
      end
      if (req_i.op inside {MemTex, MemLoad}) begin
        answers.push_back({now + (!rough_i ? 42 : tb_below(200) == 0 ? 600 : 2), rsp});
      end
    end
  end

  logic unused;
  assign unused = ^previous;
endmodule
