// SPDX-License-Identifier: MIT
//
// Which warps have results still to come from a unit that works in order. In
// place of a counter for each warp, instructions are numbered, and a warp is
// clear when the last one that it started finishes.

module tsr_core_pending
  import tsr_spec_pkg::*;
  import tsr_core_pkg::*;
#(
    parameter int Bits = 2  // fewer than 2 ** Bits are ever outstanding
) (
    input logic clk_i,
    input logic rst_i,

    input  warp_event_t start_i,
    input  warp_event_t finish_i,
    output warps_t      pending_o
);
  logic [Bits-1:0] started_q, finished_q, latest;

  always_ff @(posedge clk_i) begin
    automatic warps_t clear = warps_t'(finish_i.valid && latest == finished_q) << finish_i.warp;

    pending_o <= (pending_o & ~clear) | warps_t'(start_i.valid) << start_i.warp;
    if (start_i.valid) started_q <= started_q + 1'b1;
    if (finish_i.valid) finished_q <= finished_q + 1'b1;

    if (rst_i) begin
      pending_o  <= '0;
      started_q  <= '0;
      finished_q <= '0;
    end
  end

  tsr_lutram #(
      .Width(Bits),
      .Depth(WarpSlots)
  ) u_latest (
      .clk_i,
      .we_i   (start_i.valid),
      .waddr_i(start_i.warp),
      .wdata_i(started_q),
      .raddr_i(finish_i.warp),
      .rdata_o(latest)
  );
endmodule
