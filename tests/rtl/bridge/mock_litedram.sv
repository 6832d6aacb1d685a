// SPDX-License-Identifier: MIT
//
// Two native ports of LiteDRAM, as its crossbar and bank machines behave: a bank
// serves one port's commands in order, a port has one bank at a time, and banks
// take turns in any order. It stalls at random, as it does for rows and refreshes.

module mock_litedram
  import tb_pkg::*;
#(
    parameter bit Masks = 1'b1,
    parameter int Words = 4096
) (
    input logic clk_i,
    input logic rst_i,
    input int   stall_percent_i,

    input  logic [1:0]        cmd_valid_i,
    output logic [1:0]        cmd_ready_o,
    input  logic [1:0]        cmd_we_i,
    input  logic [31:4]       cmd_word_i,
    output logic [1:0]        wdata_ready_o,
    input  logic [1:0][127:0] wdata_i,
    input  logic [1:0][15:0]  wdata_we_i,
    output logic [1:0]        rdata_valid_o,
    output logic [127:0]      rdata_o
);
  localparam int WriteLatency = 4, ReadLatency = 14, QueueWords = 9;

  typedef struct packed {
    logic       valid, we, port;
    logic [31:4] word;
  } command_t;

  logic [127:0] memory[Words] = '{default: '0};
  command_t queue[2][$];
  command_t [WriteLatency-1:0] issued_q;
  struct packed {
    logic [1:0]   valid;
    logic [127:0] data;
  } [ReadLatency-WriteLatency-1:0] read_q;
  command_t due;
  logic [1:0][2:0] bank_q;
  logic [1:0] holds_q, room_q;

  assign due                      = issued_q[WriteLatency-1];
  assign wdata_ready_o            = 2'(due.valid && due.we) << due.port;
  assign {rdata_valid_o, rdata_o} = read_q[$high(read_q)];

  for (genvar i = 0; i < 2; i++) begin : g_port
    assign cmd_ready_o[i] = room_q[i] && (!holds_q[i] || bank_q[i] == cmd_word_i[13:11]) &&
                            !(holds_q[1-i] && bank_q[1-i] == cmd_word_i[13:11]);
  end

  always @(posedge clk_i) begin
    automatic logic port = tb_chance(50);
    automatic logic [$clog2(Words)-1:0] at = $clog2(Words)'(due.word);

    issued_q <= issued_q << $bits(command_t);
    if (!issued_q[0].valid && queue[port].size() > 0 && !tb_chance(stall_percent_i))
      issued_q[0] <= queue[port].pop_front();

    for (int i = 0; i < 2; i++) begin
      if (cmd_valid_i[i] && cmd_ready_o[i] && !rst_i) begin
        queue[i].push_back('{1'b1, cmd_we_i[i], 1'(i), cmd_word_i});
        bank_q[i] <= cmd_word_i[13:11];
      end
      holds_q[i] <= queue[i].size() > 0;
      room_q[i]  <= queue[i].size() < QueueWords && !tb_chance(stall_percent_i / 2);
    end

    read_q <= {read_q[$high(read_q)-1:0], 2'(due.valid && !due.we) << due.port, memory[at]};
    for (int i = 0; i < 16; i++) begin
      if (due.valid && due.we && (wdata_we_i[due.port][i] || !Masks))
        memory[at][8*i+:8] <= wdata_i[due.port][8*i+:8];
    end
    if (rst_i) {issued_q, read_q} <= '0;
  end
endmodule
