// SPDX-License-Identifier: MIT
//
// The display's ports alone. The bench reads and drives them.

module tsr_display (
    input  logic        clk_i, rst_i, pix_clk_i, skip_i, reg_valid_i, reg_write_i,
    input  logic        axi_arready_i, axi_rvalid_i, axi_rlast_i,
    output logic        irq_o, axi_arvalid_o, video_de_o, video_hsync_o, video_vsync_o,
    output logic        running_o, latch_o, vblank_o,
    input  logic [10:2] reg_addr_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o, axi_araddr_o,
    output logic [7:0]  axi_arlen_o,
    input  logic [63:0] axi_rdata_i,
    input  logic [1:0]  axi_rresp_i,
    input  logic [2:0]  clocks_i,
    output logic [1:0]  clock_select_o,
    output logic [23:0] video_rgb_o
);
endmodule
