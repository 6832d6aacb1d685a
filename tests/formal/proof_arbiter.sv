// SPDX-License-Identifier: MIT
//
// tsr_bus_arbiter takes a burst from one client at a time, and passes it on once,
// under that client's number. Only the command processor's may be physical.

module proof_arbiter
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input logic                  clk_i,
    input logic                  rst_i,
    input logic [Readers-1:0]    rd_valid_i,
    input rd_req_t [Readers-1:0] rd_i,
    input logic                  physical_i,
    input logic [Writers-1:0]    wr_valid_i,
    input wr_req_t [Writers-1:0] wr_i,
    input logic [Writers-1:0]    wr_done_i,
    input logic                  ready_i,
    input logic                  beat_ready_i
);
  logic started, valid, unused_beat_valid, expected_q, in_burst_q;
  logic [Readers-1:0] rd_ready;
  logic [Writers-1:0] wr_ready, unused_idle;
  rd_req_t rd[Readers];
  wr_req_t wr[Writers];
  access_t access, taken_q;
  write_beat_t unused_beat;

  tsr_bus_arbiter u (
      .clk_i, .rst_i, .rd_valid_i, .rd_ready_o(rd_ready), .rd_i(rd), .command_physical_i(physical_i),
      .wr_valid_i, .wr_ready_o(wr_ready), .wr_i(wr), .wr_idle_o(unused_idle), .wr_done_i,
      .access_valid_o(valid), .access_ready_i(ready_i), .access_o(access),
      .beat_valid_o(unused_beat_valid), .beat_ready_i, .beat_o(unused_beat)
  );

  prove_reset u_reset (.clk_i, .rst_i, .started_o(started));
  prove_stream #(.Width($bits(access_t))) u_access (.clk_i, .rst_i, .valid_i(valid), .ready_i, .data_i(access));

  for (genvar i = 0; i < Readers; i++) begin : g_reader
    assign rd[i] = rd_i[i];
    prove_stream #(.Width($bits(rd_req_t)), .Promised(1'b0)) u_stream (
        .clk_i, .rst_i, .valid_i(rd_valid_i[i]), .ready_i(rd_ready[i]), .data_i(rd_i[i])
    );
  end

  for (genvar i = 0; i < Writers; i++) begin : g_writer
    assign wr[i] = wr_i[i];
    prove_stream #(.Width($bits(wr_req_t)), .Promised(1'b0)) u_stream (
        .clk_i, .rst_i, .valid_i(wr_valid_i[i]), .ready_i(wr_ready[i]), .data_i(wr_i[i])
    );
  end

  logic [Clients-1:0] starts;

  assign starts = {in_burst_q ? '0 : wr_valid_i & wr_ready, rd_valid_i & rd_ready};

  always_ff @(posedge clk_i) begin
    expected_q <= !rst_i && (starts != '0 || expected_q && !ready_i);
    for (int i = 0; i < Readers; i++) begin
      if (starts[i]) taken_q <= {1'b0, i == int'(ClientCommand) && physical_i, client_e'(i), rd_i[i]};
    end
    for (int i = 0; i < Writers; i++) begin
      if (starts[Readers+i]) taken_q <= {2'b10, client_e'(Readers + i), wr_i[i].addr, wr_i[i].len};
      if (wr_valid_i[i] && wr_ready[i]) in_burst_q <= !wr_i[i].last;
    end
    if (rst_i) in_burst_q <= 1'b0;
  end

  always_comb begin
    if (started) begin
      assert ((starts & starts - 1'b1) == '0 && (wr_ready & wr_ready - 1'b1) == '0);
      assert (starts == '0 || !expected_q);
      assert (valid == expected_q && (!valid || access == taken_q));
      cover (valid && access.write);
      cover (valid && access.physical);

      assert (rd_ready == (u.read_granted_q ? Readers'(1) << u.reader_q : '0));
      assert (u.writing_q == (u.write_granted_q || in_burst_q ? Writers'(1) << u.writer_q : '0));
      assert (!(u.write_granted_q || in_burst_q) || u.writing_q != '0);
      assert (u.write_granted_q == (starts[Readers+:Writers] != '0) && u.read_granted_q == (starts[Readers-1:0] != '0));
    end
  end
endmodule
