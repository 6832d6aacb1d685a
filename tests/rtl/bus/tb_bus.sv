// SPDX-License-Identifier: MIT
//
// Every client at once, through the MMU and across to a bus on another clock.
// Each round has a new page table, and ends in one of three ways: the traffic
// drains, one client faults, or the GPU is reset in the thick of it. The TLB
// is also flushed at random under the traffic, and once after each fault.

module tb_bus
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  import "DPI-C" function void bus_new_space();
  import "DPI-C" function int unsigned bus_good_page(int unsigned client, int unsigned spread);
  import "DPI-C" function int unsigned bus_bad_page(int unsigned flaw);
  import "DPI-C" function int unsigned bus_root();
  import "DPI-C" function int unsigned bus_model_fault();
  import "DPI-C" function longint unsigned bus_model_read(int unsigned client, int unsigned address);
  import "DPI-C" function void bus_model_write(int unsigned client, int unsigned address,
                                               longint unsigned data, int unsigned strobes);
  import "DPI-C" function bit bus_same();

  localparam int Rounds = 38, Traffic = 3000, Patience = 20000, FlushPatience = 2000;

  typedef enum {Reset, Flush, Busy, Quiet, Provoke, Halted} phase_e;

  // What is wrong with an access. Whatever is lost lies past the end of memory.
  typedef enum {Unmapped, ReadOnly, NoExecute, LostData, LostLeaves, LostRoot} flaw_e;

  phase_e phase = Reset;
  int unsigned now = 0, since = 0, round = 0, moved = 0, culprit = 0;
  bit data_ok = 1, faults_ok = 1, resets_ok = 1, provoked = 0;
  int unsigned busy_flushes = 0, flush_age = 0;
  bit flushes_ok = 1, halted_flushes_ok = 1, busy_flush = 0, was_flushing = 0;
  logic [31:12] bad_page, root;
  flaw_e flaw = Unmapped;
  fault_e wanted = FaultNone;

  // The first two rounds measure the rates of reads and of writes, with equal clocks.
  logic rough, slow_q = 1'b0, core_clk, bus_clk;
  assign rough = round >= 2;
  always_ff @(negedge clk) slow_q <= rough && tb_chance(30);
  assign core_clk = clk && !(slow_q && round[0]);
  assign bus_clk  = clk && !(slow_q && !round[0]);

  logic rst, abort, idle, flush, flushing, halt, slave_idle, unused_miss;
  logic [Readers-1:0] rd_valid, rd_ready;
  logic [Writers-1:0] wr_valid, wr_ready, wr_idle;
  logic [Clients-1:0] beats;
  logic [31:12] fault_page;
  rd_req_t rd[Readers];
  rd_rsp_t rsp[Readers];
  wr_req_t wr[Writers];
  fault_e fault;
  client_e fault_client;
  axi_out_t axi_out;
  axi_in_t axi_in;
  logic [64:0] expected[Readers][$];
  logic [4:0] index[Writers];

  assign rst   = now < 16;
  assign abort = phase == Reset;
  assign flush = (phase inside {Flush, Halted} && since == 0) || busy_flush;

  tsr_bus u_bus (
      .clk_i(core_clk), .rst_i(rst), .abort_i(abort), .idle_o(idle),
      .root_i(root), .halt_i(halt), .flush_i(flush), .flushing_o(flushing),
      .rd_valid_i(rd_valid), .rd_ready_o(rd_ready), .rd_i(rd), .rd_rsp_o(rsp), .command_physical_i(1'b0),
      .wr_valid_i(wr_valid), .wr_ready_o(wr_ready), .wr_i(wr), .wr_idle_o(wr_idle),
      .fault_o(fault), .fault_client_o(fault_client), .fault_page_o(fault_page),
      .event_miss_o(unused_miss), .event_beat_o(beats),
      .bus_clk_i(bus_clk), .bus_rst_i(rst), .axi_o(axi_out), .axi_i(axi_in));

  // Six rounds pair each ending with each slow clock, so the slave keeps a habit for that long.
  bus_slave u_slave (
      .clk_i(bus_clk), .rst_i(rst), .rough_i(rough),
      .aw_waits_i(round / 6 % 3 == 1), .w_waits_i(round / 6 % 3 == 2),
      .axi_i(axi_out), .axi_o(axi_in), .idle_o(slave_idle));

  function automatic bit wants(int unsigned client);
    if (phase == Provoke) return client == culprit && since == 1;
    return phase == Busy && (rough ? tb_chance(3) : (client >= Readers) == round[0]);
  endfunction

  function automatic rd_req_t burst(int unsigned client);
    int unsigned len = !rough ? (round[0] ? 31 : 1) : tb_below(tb_chance(70) ? 4 : 32);
    int unsigned page = phase == Provoke ? {bad_page, 12'b0} : bus_good_page(client, rough ? 64 : 1);

    return '{addr: 29'(page / 8 + tb_below(512 - len)), len: 5'(len)};
  endfunction

  function automatic bit drained();
    foreach (expected[i]) if (expected[i].size() != 0) return 0;
    return rd_valid == '0 && wr_valid == '0 && wr_idle == '1 && index.or() == '0;
  endfunction

  always @(posedge core_clk) begin
    for (int i = 0; i < Readers; i++) begin
      if (rsp[i].valid && !abort) begin
        if (expected[i].size() == 0 || expected[i][0] != {rsp[i].last, rsp[i].data}) data_ok <= 0;
        void'(expected[i].pop_front());
      end
      if (!rd_valid[i] || rd_ready[i]) begin
        automatic rd_req_t req = burst(i);
        automatic bit go = wants(i);

        {rd_valid[i], rd[i]} <= {go, req};
        for (int beat = 0; go && beat <= int'(req.len); beat++) begin
          expected[i].push_back({beat == int'(req.len), bus_model_read(i, {req.addr, 3'b0} + 8 * beat)});
        end
      end
      if (abort) expected[i].delete();
    end

    for (int i = 0; i < Writers; i++) begin
      if (!wr_valid[i] || wr_ready[i]) begin
        automatic rd_req_t req = index[i] == '0 ? burst(Readers + i) : {wr[i].addr, wr[i].len};
        automatic bit go = index[i] == '0 ? wants(Readers + i) : !rough || tb_chance(80);
        automatic wr_req_t beat = {req, index[i] == req.len, 8'(tb_random()), tb_random(), tb_random()};

        wr_valid[i] <= go;
        if (go && !abort) begin
          wr[i]    <= beat;
          index[i] <= beat.last ? '0 : index[i] + 1'b1;
          bus_model_write(Readers + i, {req.addr + 29'(index[i]), 3'b0}, beat.data, 32'(beat.strb));
        end
      end
      if (abort) index[i] <= '0;
    end
    if (fault != FaultNone) halt <= 1'b1;
    if (abort) {rd_valid, wr_valid, halt} <= '0;
  end

  always @(posedge core_clk) begin
    busy_flush   <= rough && phase == Busy && tb_below(Traffic / 2) == 0;
    was_flushing <= flushing && !abort;
    flush_age    <= flushing && !flush ? flush_age + 1 : 0;
    if (busy_flush && !idle) busy_flushes <= busy_flushes + 1;
    if (flush_age > FlushPatience) flushes_ok <= 0;
    if (was_flushing && !flushing && !slave_idle) flushes_ok <= 0;
  end

  task automatic enter(phase_e next);
    phase <= next;
    since <= 0;
  endtask

  task automatic plan_fault();
    case (flaw)
      Unmapped:  wanted <= FaultUnmapped;
      ReadOnly:  wanted <= FaultReadOnly;
      NoExecute: wanted <= FaultNoExecute;
      default:   wanted <= FaultBus;
    endcase
    flaw     <= flaw.next();
    bad_page <= 20'(bus_bad_page(flaw) >> 12);
    if (flaw == NoExecute) culprit <= 32'(ClientShader);
    else culprit <= flaw == ReadOnly ? Readers + tb_below(Writers) : tb_below(Clients);
    enter(Provoke);
  endtask

  always @(posedge core_clk) begin
    now   <= now + 1;
    since <= since + 1;
    root  <= 20'(bus_root() >> 12);
    assert (since < Patience) else $fatal(1, "stuck in %s of round %0d", phase.name(), round);

    case (phase)
      Reset:
      if (since > 32 && idle) begin
        if (!slave_idle || axi_out.ar_valid || axi_out.aw_valid || axi_out.w_valid) resets_ok <= 0;
        if (provoked && !bus_same()) faults_ok <= 0;
        provoked <= 0;
        enter(Flush);
      end

      Flush: begin
        if (since == 0) bus_new_space();
        moved <= 0;
        if (since > 2 && !flushing) enter(Busy);
      end

      Busy: begin
        moved <= moved + $countones(beats);
        if (since == Traffic) begin
          if (round == 0) tb_check(moved > Traffic * 9 / 10, "two-beat reads fill 90% of the bus");
          if (round == 1) tb_check(moved > Traffic * 9 / 10, "long writes fill 90% of the bus");
          if (round % 3 == 2) round <= round + 1;
          enter(round % 3 == 2 ? Reset : Quiet);
        end
      end

      Quiet:
      if (drained()) begin
        if (!bus_same() || bus_model_fault() != 0) data_ok <= 0;
        round <= round + 1;
        if (round % 3 == 1) plan_fault();
        else enter(Flush);
      end

      Provoke:
      if (fault != FaultNone) begin
        if (fault != wanted || 32'(fault) != bus_model_fault()) faults_ok <= 0;
        if (32'(fault_client) != culprit || fault_page != bad_page) faults_ok <= 0;
        provoked <= 1;
        enter(Halted);
      end

      Halted:
      if (since > 2 && (!flushing || since == FlushPatience)) begin
        if (flushing) halted_flushes_ok <= 0;
        enter(Reset);
      end
    endcase

    if (phase != Provoke && !halt && !abort && fault != FaultNone) data_ok <= 0;

    if (round == Rounds) begin
      tb_check(data_ok, "reads and writes match the model through changing page tables");
      tb_check(faults_ok, "a bad access faults as in the model, and writes nothing");
      tb_check(halted_flushes_ok, "a flush ends after a fault, even a bus error in a page walk");
      tb_check(resets_ok, "a reset leaves no transfer open on the bus");
      tb_check(flushes_ok && busy_flushes > Rounds / 2,
               "a flush under traffic ends, and only once the older transfers have");
      $finish;
    end
  end
endmodule
