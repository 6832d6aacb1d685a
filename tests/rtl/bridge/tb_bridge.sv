// SPDX-License-Identifier: MIT
//
// The bridge to LiteDRAM, on a DRAM that can mask bytes and on one that cannot.

module tb_bridge
  import tb_pkg::*;
(
    input logic clk
);
  localparam int Reset = 32, Traffic = 300000, Patience = 20000;

  int now = 0, stall_percent = 0;
  int right[2], wrong[2];
  logic [1:0] idle;

  for (genvar i = 0; i < 2; i++) begin : g_rig
    bridge_rig #(.Masks(i == 1)) u_rig (
        .clk_i(clk), .rst_i(now < Reset), .asking_i(now >= Reset && now < Traffic),
        .stall_percent_i(stall_percent), .idle_o(idle[i]), .right_o(right[i]), .wrong_o(wrong[i])
    );
  end

  always @(posedge clk) begin
    now <= now + 1;
    if (now % 2000 == 0) stall_percent <= tb_chance(50) ? 0 : tb_below(90);
    if (now == Traffic + Patience) begin
      tb_check(right[1] > 10000 && wrong[1] == 0, "reads follow writes");
      tb_check(right[0] > 10000 && wrong[0] == 0, "and do so without masks");
      tb_check(&idle, "every burst ends");
      $finish;
    end
  end
endmodule
