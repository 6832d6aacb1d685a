// SPDX-License-Identifier: MIT
//
// Turns the corners of an access into the unit's response: unpacks, filters,
// converts to floats and swizzles. Every format is filtered as four bytes. The
// filter is linear, so a depth is the sum of its three filtered bytes.
//
// A pass a clock, with 11 clocks of latency. A load's words go straight to the
// response, once the samples before them have. A response not taken stalls all.

module tsr_tex_filter
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_mem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic         valid_i,
    output logic         ready_o,
    input  mem_corners_t corners_i,

    output logic     rsp_valid_o,
    input  logic     rsp_ready_i,
    output mem_rsp_t rsp_o,

    output logic idle_o
);
  // Stages, by what their registers hold.
  localparam int Filtered = 5;
  localparam int Summed = 6;
  localparam int Scaled = 7;
  localparam int Floats = 9;

  typedef struct packed {
    logic        last;
    logic [3:0]  lane;
    tex_filter_t filter;
  } info_t;

  function automatic logic [3:0][7:0] unpack(logic [31:0] word, logic [1:0] offset, logic is_565);
    logic [15:0] half = offset[1] ? word[31:16] : word[15:0];

    if (is_565) return {word[31:24], expand_565(half)};
    return {word[31:16], half[15:8], offset[0] ? half[15:8] : half[7:0]};
  endfunction

  logic [Floats:0] valid_q, load;
  logic advance, busy_q, bypass;
  info_t info_q[Floats+1];
  logic [3:0][7:0] texel[4];
  logic [16:0] filtered[4], unorm_q[4], scaled_q[1:3];
  logic [23:0] depth_q;
  logic [24:0] first_q;
  logic [31:0] floats[4];

  assign advance = !rsp_valid_o || rsp_ready_i;
  assign ready_o = advance && (corners_i.sample || !busy_q);
  assign bypass  = valid_i && !corners_i.sample && !busy_q;
  assign idle_o  = !busy_q && !rsp_valid_o;

  always_comb begin
    load = {valid_q[Floats-1:0], valid_i && corners_i.sample};
    if (info_q[Filtered-1].filter.more) load[Filtered] = 1'b0;
    if (!advance) load = '0;

    for (int i = 0; i < 4; i++) begin
      texel[i] = unpack(corners_i.word[i], corners_i.offset[i%2],
                        corners_i.filter.format == TexelFormat565);
    end
  end

  for (genvar c = 0; c < 4; c++) begin : g_channel
    tsr_tex_channel u_channel (
        .clk_i,
        .load_i        (load[Filtered:0]),
        .texel_i       ({texel[3][c], texel[2][c], texel[1][c], texel[0][c]}),
        .x_weight_i    (info_q[0].filter.weight[0]),
        .y_weight_i    (info_q[2].filter.weight[1]),
        .level_weight_i(info_q[4].filter.level_weight),
        .value_o       (filtered[c])
    );

    if (c == 0) begin : g_depth
      tsr_tex_float #(
          .Bits(24)
      ) u_float (
          .clk_i,
          .load_i (load[Floats-:2]),
          .value_i(first_q),
          .float_o(floats[c])
      );
    end else begin : g_colour
      tsr_tex_float u_float (
          .clk_i,
          .load_i (load[Floats-:2]),
          .value_i(scaled_q[c]),
          .float_o(floats[c])
      );
    end
  end

  always_ff @(posedge clk_i) begin
    if (load[0]) info_q[0] <= '{corners_i.last, corners_i.lane, corners_i.filter};
    for (int i = 1; i <= Floats; i++) if (load[i]) info_q[i] <= info_q[i-1];

    // Repeating a value's bits below it scales it so that all ones becomes 1.
    if (load[Summed]) begin
      for (int c = 0; c < 4; c++) begin
        unorm_q[c] <= 17'(filtered[c][16:1]) + 17'(filtered[c][16:9]) + 17'(filtered[c][16]);
      end
      depth_q <= {filtered[2], 7'b0} + 24'(filtered[1][16:1]) + 24'(filtered[0][16:9]);
    end

    if (load[Scaled]) begin
      first_q <= info_q[Summed].filter.format == TexelFormatZ24 ? 25'(depth_q) + 25'(depth_q[23])
                                                                : {unorm_q[0], 8'b0};
      for (int c = 1; c < 4; c++) scaled_q[c] <= unorm_q[c];
    end

    if (advance) begin
      valid_q     <= load;
      busy_q      <= load != '0;
      rsp_valid_o <= valid_q[Floats] || bypass;

      if (valid_q[Floats]) begin
        rsp_o.last <= info_q[Floats].last;
        rsp_o.lane <= info_q[Floats].lane;
        for (int c = 0; c < 4; c++) begin
          automatic swizzle_e swizzle = info_q[Floats].filter.swizzle[c];

          rsp_o.data[c] <= swizzle < SwizzleZero ? floats[swizzle[1:0]] :
                           swizzle[0] ? 32'h3f800000 : '0;
        end
      end else if (bypass) begin
        rsp_o <= '{corners_i.last, corners_i.lane, corners_i.word};
      end
    end

    if (rst_i) begin
      valid_q     <= '0;
      busy_q      <= 1'b0;
      rsp_valid_o <= 1'b0;
    end
  end
endmodule
