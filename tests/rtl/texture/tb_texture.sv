// SPDX-License-Identifier: MIT
//
// Plays the rounds that bench.c makes up into the memory unit, and tells it all
// that comes out: responses, reads of memory and faults.

module tb_texture
  import tsr_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  import "DPI-C" function bit bench_begin(output bit reset, output int unsigned flushes,
                                          output bit rough, output int unsigned gap_percent,
                                          output int unsigned stall_percent,
                                          output int unsigned patience);
  import "DPI-C" function bit bench_request(output int unsigned fields[11]);
  import "DPI-C" function void bench_response(bit last, int unsigned lane, bit [127:0] data);
  import "DPI-C" function void bench_read(int unsigned address, int unsigned beats);
  import "DPI-C" function void bench_end(bit finished, bit faulted, int unsigned clocks,
                                         int unsigned passes);
  import "DPI-C" pure function int unsigned bench_physical(int unsigned address);

  typedef enum {
    Begin,
    Flush,
    Run
  } state_e;

  state_e state = Begin;
  logic rst = 1'b1, flush = 1'b0, rough = 1'b0, req_valid = 1'b0, rsp_ready = 1'b0, sent;
  int unsigned flushes_left, gaps, stalls, limit, clocks, passes;
  logic idle, req_ready, rsp_valid, rd_valid, rd_ready, wr_valid, wr_ready, wr_idle;
  logic fault, pass, unused_stall;
  mem_req_t req;
  mem_rsp_t rsp;
  rd_req_t rd, physical_rd;
  rd_rsp_t rd_rsp;
  wr_req_t wr, physical_wr;

  tsr_mem_unit u_unit (
      .clk_i(clk), .rst_i(rst), .flush_i(flush), .idle_o(idle),
      .req_valid_i(req_valid), .req_ready_o(req_ready), .req_i(req),
      .rsp_valid_o(rsp_valid), .rsp_ready_i(rsp_ready), .rsp_o(rsp),
      .texture_rd_valid_o(rd_valid), .texture_rd_ready_i(rd_ready), .texture_rd_o(rd),
      .texture_rd_rsp_i(rd_rsp),
      .store_wr_valid_o(wr_valid), .store_wr_ready_i(wr_ready), .store_wr_o(wr),
      .store_wr_idle_i(wr_idle),
      .fault_texture_o(fault), .event_samples_o(pass), .event_mem_stall_o(unused_stall));
  tb_read_port u_read (
      .clk_i(clk), .rst_i(rst), .rough_i(rough), .valid_i(rd_valid), .ready_o(rd_ready),
      .req_i(physical_rd), .rsp_o(rd_rsp));
  tb_write_port u_write (
      .clk_i(clk), .rst_i(rst), .rough_i(rough), .valid_i(wr_valid), .ready_o(wr_ready),
      .req_i(physical_wr), .idle_o(wr_idle));

  always_comb begin
    physical_rd      = rd;
    physical_rd.addr = 29'(bench_physical({rd.addr, 3'b0}) >> 3);
    physical_wr      = wr;
    physical_wr.addr = 29'(bench_physical({wr.addr, 3'b0}) >> 3);
  end

  always_ff @(posedge clk) begin
    rst       <= 1'b0;
    flush     <= 1'b0;
    rsp_ready <= !tb_chance(stalls);

    unique case (state)
      Begin: begin
        automatic bit reset, rough_memory;
        automatic int unsigned flushes, gap_percent, stall_percent, patience;

        if (!bench_begin(reset, flushes, rough_memory, gap_percent, stall_percent, patience)) begin
          $finish;
        end
        rst          <= reset;
        flushes_left <= flushes;
        rough        <= rough_memory;
        gaps         <= gap_percent;
        stalls       <= stall_percent;
        limit        <= patience;
        clocks       <= 0;
        passes       <= 0;
        sent         <= 1'b0;
        state        <= Flush;
      end

      Flush: begin
        flush        <= flushes_left != 0;
        flushes_left <= flushes_left - 1;
        if (flushes_left == 0) state <= Run;
      end

      Run: begin
        automatic int unsigned fields[11];
        automatic bit finished = sent && !req_valid && idle;

        clocks <= clocks + 1;
        if (pass) passes <= passes + 1;
        if (rsp_valid && rsp_ready) bench_response(rsp.last, 32'(rsp.lane), rsp.data);
        if (rd_valid && rd_ready) bench_read({rd.addr, 3'b0}, 32'(rd.len) + 1);

        if (req_ready) req_valid <= 1'b0;
        if ((!req_valid || req_ready) && !sent && !tb_chance(gaps)) begin
          automatic bit more = bench_request(fields);

          sent      <= !more;
          req_valid <= more;
          req <= '{
              op: mem_op_e'(fields[0]),
              last: fields[1][0],
              lane: 4'(fields[2]),
              active: fields[3][0],
              explicit_lod: fields[4][0],
              texture: fields[5][31:7],
              count: 2'(fields[6]),
              offset: 12'(fields[7]),
              a: fields[8],
              b: fields[9],
              c: fields[10]
          };
        end

        // A round that does not finish is followed by a reset.
        if (finished || fault || clocks == limit) begin
          bench_end(finished, fault, clocks, passes);
          rst       <= !finished;
          req_valid <= 1'b0;
          state     <= Begin;
        end
      end
    endcase
  end

  assert property (@(posedge clk) disable iff (rst)
                   rsp_valid && !rsp_ready |=> rsp_valid && $stable(rsp));
  assert property (@(posedge clk) disable iff (rst)
                   rd_valid && !rd_ready |=> rd_valid && $stable(rd));
  assert property (@(posedge clk) disable iff (rst)
                   wr_valid && !wr_ready |=> wr_valid && $stable(wr));
endmodule
