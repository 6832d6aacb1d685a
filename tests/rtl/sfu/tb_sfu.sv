// SPDX-License-Identifier: MIT
//
// Runs random special functions, a thread a clock with some gaps, and compares
// each result with the model's. The core's bench covers the unit around them.

module tb_sfu
  import tsr_spec_pkg::*;
  import tb_pkg::*;
(
    input logic clk
);
  localparam int unsigned Clocks = 2_000_000;

  import "DPI-C" function int unsigned sfu_source();
  import "DPI-C" function int unsigned sfu_expected(int unsigned op, int unsigned a);
  import "DPI-C" function void sfu_check_model();

  int unsigned now = 0, checked = 0, errors = 0;
  logic [9:1] valid = '0;
  op_e op[1:9];
  logic [31:0] a[1:9];
  logic [31:0] result;

  tsr_sfu_lane u_lane (
      .clk_i(clk), .valid_i(valid[8:1]), .op_i(op[1]), .a_i(a[1]), .result_o(result));

  always_ff @(posedge clk) begin
    valid <= {valid[8:1], tb_chance(95)};
    op[1] <= op_e'(OpRcp + 7'(tb_below(7)));
    a[1]  <= sfu_source();
    for (int s = 2; s <= 9; s++) begin
      op[s] <= op[s-1];
      a[s]  <= a[s-1];
    end

    if (valid[9]) begin
      automatic logic [31:0] expected = op[9] == OpQuad ? a[9] : sfu_expected(32'(op[9]), a[9]);

      checked <= checked + 1;
      if (result != expected) begin
        errors <= errors + 1;
        if (errors < 8) $display("# %s of %h is %h, not %h", op[9].name(), a[9], result, expected);
      end
    end

    now <= now + 1;
    if (now == Clocks) begin
      sfu_check_model();
      tb_check(errors == 0 && checked > Clocks / 2, "the special functions match the model");
      $finish;
    end
  end
endmodule
