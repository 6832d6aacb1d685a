// SPDX-License-Identifier: MIT
//
// Serves a write client into the bench's memory. A beat lands some time after
// it is taken, so a client that does not wait for idle_o reads stale data. When
// rough, it also stalls at random.

module tb_write_port
  import tsr_pkg::*;
  import tb_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic rough_i,

    input  logic    valid_i,
    output logic    ready_o,
    input  wr_req_t req_i,
    output logic    idle_o
);
  typedef struct packed {
    int unsigned due;
    int unsigned address;
    logic [7:0]  strb;
    logic [63:0] data;
  } beat_t;

  beat_t beats[$];
  int unsigned now = 0;
  logic [4:0] index_q;
  logic [33:0] burst_q;

  always_ff @(posedge clk_i) begin
    now     <= now + 1;
    ready_o <= !rough_i || tb_chance(60);

    if (beats.size() != 0 && beats[0].due <= now) begin
      tb_write_beat(beats[0].address, beats[0].data, 32'(beats[0].strb));
      void'(beats.pop_front());
    end

    if (rst_i) begin
      beats.delete();
      index_q <= '0;
    end else if (valid_i && ready_o) begin
      automatic int unsigned due = now + (rough_i ? 2 + tb_below(80) : 24);

      assert (10'(req_i.addr[11:3]) + 10'(req_i.len) < 512)
      else $fatal(1, "%m: a burst crosses a page");
      assert (req_i.last == (index_q == req_i.len) && (index_q == 0 || burst_q == {req_i.addr, req_i.len}))
      else $fatal(1, "%m: the beats of a burst disagree");

      beats.push_back({due, req_i.addr + 29'(index_q), 3'b0, req_i.strb, req_i.data});
      burst_q <= {req_i.addr, req_i.len};
      index_q <= req_i.last ? '0 : index_q + 1'b1;
    end

    idle_o <= beats.size() == 0;
  end
endmodule
