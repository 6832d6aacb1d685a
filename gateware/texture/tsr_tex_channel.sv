// SPDX-License-Identifier: MIT
//
// Filters one byte of four texels: along x, along y, and then between this pass
// and the one before. Each is a stage for the difference and one for the product.
// The result has 9 fraction bits, which is what the multipliers have room for.

module tsr_tex_channel (
    input logic       clk_i,
    input logic [5:0] load_i,  // for each stage

    input logic [3:0][7:0] texel_i,
    input logic [7:0]      x_weight_i,      // with stage 1's load
    input logic [7:0]      y_weight_i,      // with stage 3's
    input logic [7:0]      level_weight_i,  // with stage 5's; of the pass before

    output logic [16:0] value_o
);
  logic [7:0] left_q[2];
  logic signed [8:0] across_q[2];
  logic [15:0] row_q[2], top_q;
  logic signed [16:0] down_q;
  logic [16:0] level_q, fine_q;
  logic signed [17:0] coarser_q;

  always_ff @(posedge clk_i) begin
    if (load_i[0]) begin
      for (int i = 0; i < 2; i++) begin
        left_q[i]   <= texel_i[2*i];
        across_q[i] <= 9'(texel_i[2*i+1]) - 9'(texel_i[2*i]);
      end
    end

    if (load_i[1]) begin
      for (int i = 0; i < 2; i++) begin
        automatic logic signed [15:0] product = 16'(across_q[i]) * 16'(signed'({1'b0, x_weight_i}));

        row_q[i] <= {left_q[i] + product[15:8], product[7:0]};
      end
    end

    if (load_i[2]) begin
      top_q  <= row_q[0];
      down_q <= 17'(row_q[1]) - 17'(row_q[0]);
    end

    if (load_i[3]) begin
      automatic logic signed [23:0] product = 24'(down_q) * 24'(signed'({1'b0, y_weight_i}));

      level_q <= 17'(({top_q, 2'b01} + 18'(product >> 6)) >> 1);
    end

    if (load_i[4]) begin
      fine_q    <= level_q;
      coarser_q <= 18'(fine_q) - 18'(level_q);
    end

    if (load_i[5]) begin
      automatic logic signed [24:0] product = 25'(coarser_q) * 25'(signed'({1'b0, level_weight_i}));

      value_o <= 17'(({fine_q, 1'b1} + 18'(product >> 7)) >> 1);
    end
  end
endmodule
