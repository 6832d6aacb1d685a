// SPDX-License-Identifier: MIT
//
// Turns a thread's sample into one or two passes through the filter: makes the
// coordinates fixed point, finds the level of detail, and picks the levels.
//
// A thread a clock, or two clocks when it blends two levels; 17 clocks of
// latency. The threads wait for their quad's level of detail in a plain shift
// register, which costs no LUTs. That needs a quad to stay together, so a gap
// in the input within a quad stops every stage, as does a pass not taken.

module tsr_tex_select
  import tsr_spec_pkg::*;
  import tsr_mem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic             valid_i,
    output logic             ready_o,
    input  mem_thread_t      thread_i,
    input  tex_entry_t       entry_i,
    input  logic             explicit_lod_i,
    input  logic [1:0][31:0] coord_i,
    input  logic [31:0]      param_i,

    output tex_entry_t   size_entry_o,
    input  tex_size_t    size_i,
    output tex_entry_t   sampler_entry_o,
    input  tex_sampler_t sampler_i,

    // pass_valid_o falls during a gap, even if the pass was not taken.
    output logic      pass_valid_o,
    input  logic      pass_ready_i,
    output tex_pass_t pass_o,

    output logic busy_o
);
  // Stages, by what their registers hold.
  localparam int Fixed = 1;
  localparam int Biased = Fixed + 12;  // when tsr_tex_lod has its result
  localparam int Summed = Biased + 1;
  localparam int Clamped = Summed + 1;
  localparam int Pass = Clamped + 1;

  typedef struct packed {
    mem_thread_t thread;
    tex_entry_t  entry;
    logic        explicit_lod;
    logic [15:0] layer;
  } info_t;

  // All that wrapping needs of a coordinate.
  typedef struct packed {
    logic        negative;
    logic        whole;
    logic        odd;
    logic [20:0] fraction;
  } part_t;

  function automatic part_t part_of(tex_coord_t coord);
    return {coord.negative, coord.whole, coord.value[21:0]};
  endfunction

  function automatic logic [20:0] fold(part_t part, wrap_e wrap);
    if (wrap == WrapClampToEdge && (part.negative || part.whole)) return {21{!part.negative}};
    return part.fraction ^ {21{wrap == WrapMirror && part.odd}};
  endfunction

  logic [Pass:0] valid_q;
  logic in_quad_q, gap, step;
  info_t info_q[Clamped+1];
  logic signed [15:0] param_q[Biased];
  part_t [1:0] part_q[Fixed+1:Clamped];
  tex_sampler_t sampler_q[Biased:Clamped];
  tex_coord_t coord[2];
  logic signed [13:0] quad_lod;
  logic signed [16:0] bias_q, lod_q;
  logic [11:0] clamped_q;
  logic [3:0] fine_level_q;

  assign gap             = in_quad_q && !valid_i;
  assign ready_o         = pass_ready_i && !pass_o.more;
  assign step            = ready_o && !gap && (valid_i || busy_o);
  assign pass_valid_o    = valid_q[Pass] && !gap;
  assign size_entry_o    = info_q[Fixed+4].entry;
  assign sampler_entry_o = info_q[Biased-1].entry;

  for (genvar i = 0; i < 2; i++) begin : g_axis
    tsr_tex_fixed u_fixed (
        .clk_i,
        .load_i ({2{step}}),
        .float_i(coord_i[i]),
        .coord_o(coord[i])
    );
  end

  tsr_tex_lod u_lod (
      .clk_i,
      .rst_i,
      .step_i (step),
      .start_i(valid_q[Fixed] && info_q[Fixed].thread.lane[1:0] == '0),
      .s_i    (coord[0].value),
      .t_i    (coord[1].value),
      .size_i,
      .lod_o  (quad_lod)
  );

  always_ff @(posedge clk_i) begin
    if (step) begin
      automatic mip_filter_e filter = sampler_q[Clamped].mip.mip_filter;
      automatic logic [3:0] last_level = sampler_q[Clamped].mip.last_level;
      automatic tex_image_t image = sampler_q[Clamped].image;
      automatic logic signed [16:0] min_lod = 17'(sampler_q[Summed].mip.min_lod);
      automatic logic signed [16:0] max_lod = 17'(sampler_q[Summed].mip.max_lod);
      automatic logic rounds_up = filter == MipFilterNearest && clamped_q[7:0] > 8'h80;
      automatic logic [3:0] level = filter == MipFilterNone ? '0 : clamped_q[11:8];
      automatic logic at_last = level >= last_level;
      automatic logic blends = filter == MipFilterLinear && !at_last;
      automatic logic more = valid_q[Clamped] && info_q[Clamped].thread.active && blends &&
                             clamped_q[7:0] != '0;

      valid_q   <= {valid_q[Pass-1:0], valid_i};
      busy_o    <= valid_i || valid_q[Pass-1:0] != '0;
      in_quad_q <= valid_i && thread_i.lane[1:0] != 2'd3;

      info_q[0]         <= '{thread_i, entry_i, explicit_lod_i, param_i[31:16]};
      param_q[0]        <= param_i[15:0];
      part_q[Fixed+1]   <= {part_of(coord[1]), part_of(coord[0])};
      sampler_q[Biased] <= sampler_i;
      for (int i = 0; i < Clamped; i++) info_q[i+1] <= info_q[i];
      for (int i = 0; i < Biased - 1; i++) param_q[i+1] <= param_q[i];
      for (int i = Fixed + 1; i < Clamped; i++) part_q[i+1] <= part_q[i];
      for (int i = Biased; i < Clamped; i++) sampler_q[i+1] <= sampler_q[i];

      bias_q    <= 17'(param_q[Biased-1]) + 17'(sampler_i.mip.bias);
      lod_q     <= bias_q + (info_q[Biased].explicit_lod ? 17'sd0 : 17'(quad_lod));
      clamped_q <= 12'(lod_q < min_lod ? min_lod : lod_q > max_lod ? max_lod : lod_q);

      fine_level_q <= level;
      pass_o <= '{
          thread: info_q[Clamped].thread,
          entry: info_q[Clamped].entry,
          image: image,
          level: at_last ? last_level : level + 4'(rounds_up || more),
          layer: info_q[Clamped].layer,
          fraction: {
            fold(part_q[Clamped][1], image.wrap[1]), fold(part_q[Clamped][0], image.wrap[0])
          },
          linear: clamped_q != '0 ? sampler_q[Clamped].mip.min_linear
                                  : sampler_q[Clamped].mip.mag_linear,
          more: more,
          level_weight: blends ? clamped_q[7:0] : '0
      };
    end else if (pass_valid_o && pass_ready_i) begin
      pass_o.more  <= 1'b0;
      pass_o.level <= fine_level_q;
    end

    if (rst_i) begin
      valid_q     <= '0;
      busy_o      <= 1'b0;
      in_quad_q   <= 1'b0;
      pass_o.more <= 1'b0;
    end
  end

  assert property (@(posedge clk_i) disable iff (rst_i)
                   valid_i |-> in_quad_q == (thread_i.lane[1:0] != '0));
endmodule
