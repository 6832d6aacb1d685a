// SPDX-License-Identifier: MIT
//
// Block RAM with a write port and a read port. Data comes a clock after re_i
// and holds until the next read. Reading a word while it is written gives an
// undefined value; simulation inverts it, so that relying on one shows.

module tsr_ram #(
    parameter int Width = 32,
    parameter int Depth = 512,
    parameter int Lanes = 1    // write enables; they divide the word evenly
) (
    input logic clk_i,

    input logic [Lanes-1:0]         we_i,
    input logic [$clog2(Depth)-1:0] waddr_i,
    input logic [Width-1:0]         wdata_i,

    input  logic                     re_i,
    input  logic [$clog2(Depth)-1:0] raddr_i,
    output logic [Width-1:0]         rdata_o
);
  localparam int LaneWidth = Width / Lanes;

  (* ram_style = "block", no_rw_check *) logic [Width-1:0] mem[Depth];

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    always_ff @(posedge clk_i) begin
      if (we_i[i]) mem[waddr_i][i*LaneWidth+:LaneWidth] <= wdata_i[i*LaneWidth+:LaneWidth];
    end
  end

  always_ff @(posedge clk_i) begin
    if (re_i) begin
      rdata_o <= mem[raddr_i];
`ifndef SYNTHESIS
      if (|we_i && waddr_i == raddr_i) rdata_o <= ~mem[raddr_i];
`endif
    end
  end
endmodule
