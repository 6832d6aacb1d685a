// SPDX-License-Identifier: MIT
//
// The GPU has more ports than the device has pins. To place it alone, its inputs
// come from a shift register and its outputs fold into another, so that every
// port has a timed path to a flip-flop and nothing is optimised away. This costs
// about 130 LUTs, which count against the GPU.

module tsr_fit (
    input logic clk_i,
    input logic bus_clk_i,
    input logic pix_clk_i,
    input logic rst_i,

    input  logic bus_i,
    output logic bus_o,
    output logic video_o
);
  typedef struct packed {
    logic        valid;
    logic [31:0] addr;
    logic [7:0]  len;
    logic [2:0]  size;
    logic [1:0]  burst;
  } address_t;

  typedef struct packed {
    logic        valid;
    logic [63:0] data;
    logic [1:0]  resp;
    logic        last;
  } read_t;

  struct packed {
    logic [2:0]  pix_clocks;
    logic        awvalid, wvalid, bready, arvalid, rready;
    logic [11:0] awaddr, araddr;
    logic [31:0] wdata;
    logic [3:0]  wstrb;
    logic        mem_awready, mem_wready, mem_bvalid, mem_arready, scan_arready;
    logic [1:0]  mem_bresp;
    read_t       mem_r, scan_r;
  } in_q;

  struct packed {
    logic [1:0]  pix_clock_select;
    logic        irq, awready, wready, bvalid, arready, rvalid;
    logic [1:0]  bresp, rresp;
    logic [31:0] rdata;
    address_t    mem_aw, mem_ar, scan_ar;
    logic        mem_wvalid, mem_wlast, mem_bready, mem_rready, scan_rready;
    logic [63:0] mem_wdata;
    logic [7:0]  mem_wstrb;
  } out;

  localparam int Folds = ($bits(out) + 2) / 3;

  logic [2:0][Folds-1:0] thirds;
  logic [Folds-1:0] fold_q;
  logic [26:0] video, video_q;
  logic rst_q, bus_rst_q;

  assign thirds  = $bits(thirds)'(out);
  assign bus_o   = fold_q[Folds-1];
  assign video_o = video_q[26];

  always_ff @(posedge clk_i) rst_q <= rst_i;
  always_ff @(posedge pix_clk_i) video_q <= (video_q << 1) ^ video;

  always_ff @(posedge bus_clk_i) begin
    bus_rst_q <= rst_i;
    in_q      <= {in_q[$bits(in_q)-2:0], bus_i};
    fold_q    <= (fold_q << 1) ^ thirds[0] ^ thirds[1] ^ thirds[2];
  end

  tsr_gpu u_gpu (
      .clk_i, .rst_i(rst_q), .bus_clk_i, .bus_rst_i(bus_rst_q), .pix_clk_i,
      .pix_clocks_i(in_q.pix_clocks), .pix_clock_select_o(out.pix_clock_select), .irq_o(out.irq),

      .reg_awvalid_i(in_q.awvalid), .reg_awready_o(out.awready), .reg_awaddr_i(in_q.awaddr),
      .reg_wvalid_i(in_q.wvalid), .reg_wready_o(out.wready),
      .reg_wdata_i(in_q.wdata), .reg_wstrb_i(in_q.wstrb),
      .reg_bvalid_o(out.bvalid), .reg_bready_i(in_q.bready), .reg_bresp_o(out.bresp),
      .reg_arvalid_i(in_q.arvalid), .reg_arready_o(out.arready), .reg_araddr_i(in_q.araddr),
      .reg_rvalid_o(out.rvalid), .reg_rready_i(in_q.rready),
      .reg_rdata_o(out.rdata), .reg_rresp_o(out.rresp),

      .mem_awvalid_o(out.mem_aw.valid), .mem_awready_i(in_q.mem_awready),
      .mem_awaddr_o(out.mem_aw.addr), .mem_awlen_o(out.mem_aw.len),
      .mem_awsize_o(out.mem_aw.size), .mem_awburst_o(out.mem_aw.burst),
      .mem_wvalid_o(out.mem_wvalid), .mem_wready_i(in_q.mem_wready),
      .mem_wdata_o(out.mem_wdata), .mem_wstrb_o(out.mem_wstrb), .mem_wlast_o(out.mem_wlast),
      .mem_bvalid_i(in_q.mem_bvalid), .mem_bready_o(out.mem_bready), .mem_bresp_i(in_q.mem_bresp),
      .mem_arvalid_o(out.mem_ar.valid), .mem_arready_i(in_q.mem_arready),
      .mem_araddr_o(out.mem_ar.addr), .mem_arlen_o(out.mem_ar.len),
      .mem_arsize_o(out.mem_ar.size), .mem_arburst_o(out.mem_ar.burst),
      .mem_rvalid_i(in_q.mem_r.valid), .mem_rready_o(out.mem_rready), .mem_rdata_i(in_q.mem_r.data),
      .mem_rresp_i(in_q.mem_r.resp), .mem_rlast_i(in_q.mem_r.last),

      .scan_arvalid_o(out.scan_ar.valid), .scan_arready_i(in_q.scan_arready),
      .scan_araddr_o(out.scan_ar.addr), .scan_arlen_o(out.scan_ar.len),
      .scan_arsize_o(out.scan_ar.size), .scan_arburst_o(out.scan_ar.burst),
      .scan_rvalid_i(in_q.scan_r.valid), .scan_rready_o(out.scan_rready),
      .scan_rdata_i(in_q.scan_r.data), .scan_rresp_i(in_q.scan_r.resp), .scan_rlast_i(in_q.scan_r.last),

      .video_de_o(video[26]), .video_hsync_o(video[25]), .video_vsync_o(video[24]),
      .video_rgb_o(video[23:0])
  );
endmodule
