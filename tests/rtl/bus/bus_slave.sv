// SPDX-License-Identifier: MIT
//
// An AXI4 slave on the bench's memory, which checks that WLAST ends each burst
// and that AR, AW and W hold until they are taken. Past the memory's end it
// answers with errors. When rough it stalls at random.
//
// AXI lets a slave wait for a write's data before it takes the address, or the
// reverse. A master whose valids wait for those readies then hangs.

module bus_slave
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
  import tb_pkg::*;
(
    input  logic     clk_i,
    input  logic     rst_i,
    input  logic     rough_i,
    input  logic     aw_waits_i,  // for the burst's w_valid
    input  logic     w_waits_i,   // for the burst's aw_valid
    input  axi_out_t axi_i,
    output axi_in_t  axi_o,
    output logic     idle_o
);
  axi_r_t reads[$];
  rd_req_t writes[$];
  axi_w_t beats[$];
  logic acks[$];
  int unsigned beat = 0;
  int lead = 0;  // addresses taken, less last beats taken

  function automatic logic go();
    return !rough_i || tb_chance(60);
  endfunction

  function automatic logic outside(logic [31:3] addr);
    return addr >= 29'(16 << 17);
  endfunction

  always @(posedge clk_i) begin
    automatic int aw_taken = int'(axi_i.aw_valid && axi_o.aw_ready);
    automatic int last_taken = int'(axi_i.w_valid && axi_o.w_ready && axi_i.w.last);

    // Whether the other channel has shown the burst that this one takes next.
    automatic bit w_seen = lead + aw_taken < int'(axi_i.w_valid);
    automatic bit aw_seen = lead + int'(axi_i.aw_valid) > last_taken;

    lead           <= rst_i ? 0 : lead + aw_taken - last_taken;
    axi_o.ar_ready <= go();
    axi_o.aw_ready <= go() && (!aw_waits_i || w_seen);
    axi_o.w_ready  <= go() && (!w_waits_i || aw_seen);

    if (axi_i.ar_valid && axi_o.ar_ready && !rst_i) begin
      for (int i = 0; i <= int'(axi_i.ar.len); i++) begin
        reads.push_back({outside(axi_i.ar.addr), i == int'(axi_i.ar.len),
                         tb_read_beat({axi_i.ar.addr, 3'b0} + 8 * i)});
      end
    end
    if (axi_i.aw_valid && axi_o.aw_ready && !rst_i) writes.push_back(axi_i.aw);
    if (axi_i.w_valid && axi_o.w_ready && !rst_i) beats.push_back(axi_i.w);

    if (writes.size() != 0 && beats.size() != 0 && go()) begin
      automatic rd_req_t burst = writes[0];
      automatic axi_w_t w = beats.pop_front();

      assert (w.last == (beat == 32'(burst.len))) else $fatal(1, "WLAST is misplaced");
      if (!outside(burst.addr)) tb_write_beat({burst.addr, 3'b0} + 8 * beat, w.beat.data, 32'(w.beat.strb));
      beat <= w.last ? 0 : beat + 1;
      if (w.last) begin
        acks.push_back(outside(burst.addr));
        void'(writes.pop_front());
      end
    end

    if (axi_i.r_ready || !axi_o.r_valid || rst_i) begin
      axi_o.r_valid <= 1'b0;
      if (reads.size() != 0 && go()) {axi_o.r_valid, axi_o.r} <= {1'b1, reads.pop_front()};
    end
    if (axi_i.b_ready || !axi_o.b_valid || rst_i) begin
      axi_o.b_valid <= 1'b0;
      if (acks.size() != 0 && go()) {axi_o.b_valid, axi_o.b_error} <= {1'b1, acks.pop_front()};
    end

    idle_o <= reads.size() + writes.size() + beats.size() + acks.size() == 0;
  end

  assert property (@(posedge clk_i) disable iff (rst_i)
                   axi_i.ar_valid && !axi_o.ar_ready |=> axi_i.ar_valid && $stable(axi_i.ar));
  assert property (@(posedge clk_i) disable iff (rst_i)
                   axi_i.aw_valid && !axi_o.aw_ready |=> axi_i.aw_valid && $stable(axi_i.aw));
  assert property (@(posedge clk_i) disable iff (rst_i)
                   axi_i.w_valid && !axi_o.w_ready |=> axi_i.w_valid && $stable(axi_i.w));
endmodule
