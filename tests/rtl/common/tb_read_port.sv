// SPDX-License-Identifier: MIT
//
// Serves a read client from the bench's memory. When calm, it takes a request
// every clock and answers 48 clocks later at full rate. When rough, it stalls
// both at random and the latency varies. Data is read when the request is taken.

module tb_read_port
  import tsr_pkg::*;
  import tb_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic rough_i,

    input  logic    valid_i,
    output logic    ready_o,
    input  rd_req_t req_i,
    output rd_rsp_t rsp_o
);
  typedef struct packed {
    int unsigned due;
    rd_rsp_t     rsp;
  } beat_t;

  beat_t beats[$];
  int unsigned now = 0;

  always_ff @(posedge clk_i) begin
    now     <= now + 1;
    ready_o <= !rough_i || tb_chance(60);
    rsp_o   <= '{valid: 1'b0, last: tb_chance(50), data: {tb_random(), tb_random()}};

    if (rst_i) begin
      beats.delete();
    end else begin
      if (beats.size() != 0 && beats[0].due <= now && (!rough_i || tb_chance(70))) begin
        rsp_o <= beats[0].rsp;
        void'(beats.pop_front());
      end

      if (valid_i && ready_o) begin
        automatic int unsigned due = now + (rough_i ? 2 + tb_below(120) : 48);

        assert (10'(req_i.addr[11:3]) + 10'(req_i.len) < 512)
        else $fatal(1, "%m: a burst crosses a page");
        for (int i = 0; i <= int'(req_i.len); i++) begin
          beats.push_back({due, 1'b1, i == int'(req_i.len), tb_read_beat({req_i.addr, 3'b0} + 8 * i)});
        end
      end
    end
  end
endmodule
