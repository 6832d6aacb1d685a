// SPDX-License-Identifier: MIT
//
// Caches 16 texture descriptors with their level tables, direct mapped. The
// descriptors within an aligned 2 KiB go to consecutive entries, so they do not
// evict each other.
//
// A miss is one burst, checked as it arrives. It may replace an entry only when
// no sample is using it, so fetch_i must wait for an empty sampler. After a
// malformed descriptor it never finishes, until a reset.

module tsr_tex_descriptors
  import tsr_spec_pkg::*;
  import tsr_mem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic flush_i,

    // Lookup, without a clock.
    input  logic [31:7] lookup_i,
    output tex_entry_t  entry_o,
    output logic        hit_o,

    // The miss, steady until done_o.
    input  logic         fetch_i,
    input  logic [31:11] fetch_tag_i,
    input  tex_entry_t   fetch_entry_i,
    output logic         request_o,
    input  logic         beat_valid_i,
    input  logic [63:0]  beat_i,
    output logic         done_o,
    output logic         fault_o,

    input  tex_entry_t size_entry_i,
    output tex_size_t  size_o,

    input  tex_entry_t   sampler_entry_i,
    output tex_sampler_t sampler_o,

    // level_o comes a clock after level_read_i.
    input  logic       level_read_i,
    input  tex_entry_t level_entry_i,
    input  logic [3:0] level_i,
    output tex_level_t level_o
);
  // Beats are numbered so that a level's number is its own.
  localparam logic [3:0] FirstBeat = 4'(MaxTextureLevels);
  localparam logic [3:0] LastBeat = FirstBeat - 1'b1;

  // A channel that the format lacks is a constant.
  function automatic swizzle_e resolve(texel_format_e format, swizzle_e swizzle);
    unique case (swizzle)
      SwizzleY: return format inside {TexelFormat8, TexelFormatZ24} ? SwizzleZero : swizzle;
      SwizzleZ: return format inside {TexelFormat565, TexelFormat8888} ? swizzle : SwizzleZero;
      SwizzleW: return format == TexelFormat8888 ? swizzle : SwizzleOne;
      default:  return swizzle;
    endcase
  endfunction

  function automatic logic [11:0] halve(logic [11:0] size);
    return (size >> 1) | 12'(size[11:2] == '0);
  endfunction

  logic [15:0] valid_q;
  logic [31:11] tag;
  logic busy_q, malformed_q, checked_q;
  logic [3:0] beat_q;
  logic [63:0] first_q;
  tex_size_t size_q;
  texture_t head;
  texture_level_t level;
  tex_sampler_t sampler;
  logic write_head;

  assign entry_o    = lookup_i[10:7] + lookup_i[14:11] + lookup_i[18:15];
  assign hit_o      = valid_q[entry_o] && tag == lookup_i[31:11];
  assign request_o  = fetch_i && !busy_q;
  assign done_o     = checked_q && !malformed_q;
  assign fault_o    = checked_q && malformed_q;
  assign head       = texture_t'({128'b0, beat_i, first_q});
  assign level      = beat_i;
  assign write_head = beat_valid_i && beat_q == FirstBeat + 4'd1;

  always_comb begin
    sampler.mip = '{
        bias: head.lod_bias,
        min_lod: head.min_lod,
        max_lod: head.max_lod,
        last_level: head.last_level,
        mip_filter: head.mip_filter,
        min_linear: head.min_linear,
        mag_linear: head.mag_linear
    };
    sampler.image.format       = head.format;
    sampler.image.swizzle[0]   = resolve(head.format, head.swizzle_r);
    sampler.image.swizzle[1]   = resolve(head.format, head.swizzle_g);
    sampler.image.swizzle[2]   = resolve(head.format, head.swizzle_b);
    sampler.image.swizzle[3]   = resolve(head.format, head.swizzle_a);
    sampler.image.layout       = head.layout;
    sampler.image.wrap         = {head.wrap_t, head.wrap_s};
    sampler.image.layer_stride = head.layer_stride;
  end

  always_ff @(posedge clk_i) begin
    checked_q <= beat_valid_i && beat_q == LastBeat;
    if (request_o) busy_q <= 1'b1;

    if (beat_valid_i) begin
      beat_q <= beat_q + 1'b1;
      if (beat_q == FirstBeat) begin
        first_q <= beat_i;
      end else if (write_head) begin
        size_q <= '{width: 12'(head.max_x) + 1'b1, height: 12'(head.max_y) + 1'b1};
        if (!texture_valid(head) || head.last_level > LastBeat) malformed_q <= 1'b1;
      end else if (beat_q > FirstBeat) begin
        if (beat_i != '0) malformed_q <= 1'b1;
      end else if (beat_q <= head.last_level) begin
        size_q <= '{width: halve(size_q.width), height: halve(size_q.height)};
        if (!texture_level_valid(level) || {level.address[5:0], level.stride[5:0]} != '0) begin
          malformed_q <= 1'b1;
        end
      end
    end

    if (done_o) begin
      busy_q                 <= 1'b0;
      valid_q[fetch_entry_i] <= 1'b1;
    end
    if (rst_i || flush_i) valid_q <= '0;
    if (rst_i) begin
      busy_q      <= 1'b0;
      checked_q   <= 1'b0;
      malformed_q <= 1'b0;
      beat_q      <= FirstBeat;
    end
  end

  tsr_lutram #(
      .Width($bits(tag))
  ) u_tags (
      .clk_i,
      .we_i   (write_head),
      .waddr_i(fetch_entry_i),
      .wdata_i(fetch_tag_i),
      .raddr_i(entry_o),
      .rdata_o(tag)
  );

  tsr_lutram #(
      .Width($bits(tex_sampler_t))
  ) u_samplers (
      .clk_i,
      .we_i   (write_head),
      .waddr_i(fetch_entry_i),
      .wdata_i(sampler),
      .raddr_i(sampler_entry_i),
      .rdata_o(sampler_o)
  );

  tsr_lutram #(
      .Width($bits(tex_size_t))
  ) u_sizes (
      .clk_i,
      .we_i   (beat_valid_i && beat_q == '0),
      .waddr_i(fetch_entry_i),
      .wdata_i(size_q),
      .raddr_i(size_entry_i),
      .rdata_o(size_o)
  );

  tsr_ram #(
      .Width($bits(tex_level_t)),
      .Depth(256)
  ) u_levels (
      .clk_i,
      .we_i   (beat_valid_i),
      .waddr_i({fetch_entry_i, beat_q}),
      .wdata_i({size_q, level.stride[15:6], level.address[31:6]}),
      .re_i   (level_read_i),
      .raddr_i({level_entry_i, level_i}),
      .rdata_o(level_o)
  );

  assert property (@(posedge clk_i) disable iff (rst_i) beat_valid_i |-> busy_q);
endmodule
