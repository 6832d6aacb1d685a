// SPDX-License-Identifier: MIT
//
// Works out the cache lines and words of a pass through the filter, a load or a
// store. One a clock; all stages move on advance_i.
//
// A pass takes seven clocks. Loads and stores join it for the last three, and
// to keep their order may do so only when no pass is in the stages before.

module tsr_mem_address
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_mem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic advance_i,

    input logic       pass_valid_i,
    input tex_pass_t  pass_i,
    input tex_level_t level_i,       // of the pass taken last

    input logic        direct_valid_i,
    input mem_op_e     direct_op_i,
    input mem_thread_t direct_thread_i,
    input logic [31:0] direct_base_i,
    input logic [11:0] direct_offset_i,
    input logic [1:0]  direct_count_i,
    input logic [63:0] direct_data_i,

    output logic        valid_o,
    output mem_access_t access_o,
    output line_t       line_o[4],

    output logic sampling_o,  // a load or store cannot join
    output logic idle_o
);
  // Stages, by what their registers hold.
  localparam int Level = 1;
  localparam int Span = 3;
  localparam int Offsets = 4;
  localparam int Rows = 5;
  localparam int Lines = 6;

  // The base 2 logarithm of a texel's bytes.
  function automatic logic [1:0] texel_shift(texel_format_e format);
    unique case (format)
      TexelFormat8:                  return 2'd0;
      TexelFormat88, TexelFormat565: return 2'd1;
      default:                       return 2'd2;
    endcase
  endfunction

  // Bytes from the start of a row, or of a row of blocks, to a texel.
  function automatic logic [14:0] row_offset(logic block, logic [1:0] shift, logic [10:0] x,
                                             logic [1:0] y);
    logic [14:0] texels = block ? {2'b0, x[10:2], y, x[1:0]} : 15'(x);
    return shift[1] ? texels << 2 : shift[0] ? texels << 1 : texels;
  endfunction

  logic [Lines:0] valid_q;
  logic [Lines:0] load;
  tex_pass_t pass_q[Span+1];
  logic [31:7] layer_q;
  tex_size_t size_q;
  line_t base_q[Level:Offsets];
  logic [15:6] stride_q[Level:Span];
  logic [1:0] shift_q;
  tex_span_t span[2];
  mem_access_t access_q[Offsets:Rows];
  logic [20:0] row_offset_q[2];
  logic [8:0] column_q, columns_q[2];
  logic next_column_q, first_column_q;
  line_t row_q[2];

  assign valid_o    = valid_q[Lines];
  assign sampling_o = valid_q[Span:0] != '0;
  assign idle_o     = valid_q == '0;

  always_comb begin
    load = {valid_q[Lines-1:0], pass_valid_i};
    load[Offsets] |= direct_valid_i;
    if (!advance_i) load = '0;
  end

  for (genvar i = 0; i < 2; i++) begin : g_axis
    tsr_tex_span u_span (
        .clk_i,
        .load_i    (load[Span:Level+1]),
        .fraction_i(pass_q[Level].fraction[i]),
        .size_i    (i == 0 ? size_q.width : size_q.height),
        .linear_i  (pass_q[Level].linear),
        .repeats_i (pass_q[Level].image.wrap[i] == WrapRepeat),
        .span_o    (span[i])
    );
  end

  always_ff @(posedge clk_i) begin
    if (advance_i) valid_q <= load;
    if (rst_i) valid_q <= '0;

    if (load[0]) begin
      pass_q[0] <= pass_i;
      layer_q   <= 25'(pass_i.layer) * 25'(pass_i.image.layer_stride);
    end

    if (load[Level]) begin
      pass_q[Level]   <= pass_q[0];
      size_q          <= level_i.size;
      base_q[Level]   <= level_i.address + {layer_q, 1'b0};
      stride_q[Level] <= level_i.stride;
    end

    for (int i = Level + 1; i <= Span; i++) begin
      if (load[i]) begin
        pass_q[i]   <= pass_q[i-1];
        base_q[i]   <= base_q[i-1];
        stride_q[i] <= stride_q[i-1];
      end
    end
    if (load[Span]) shift_q <= texel_shift(pass_q[Span-1].image.format);

    if (load[Offsets]) begin
      automatic mem_access_t access;
      automatic tex_span_t x = span[0], y = span[1];
      automatic logic block = pass_q[Span].image.layout == LayoutBlock;
      automatic logic [10:0] row = block ? y.first >> 2 : y.first;
      automatic logic [20:0] product = 21'(row) * 21'(stride_q[Span]);

      access.filter = '{
          format: pass_q[Span].image.format,
          swizzle: pass_q[Span].image.swizzle,
          more: pass_q[Span].more,
          level_weight: pass_q[Span].level_weight,
          weight: {y.weight, x.weight}
      };
      access.data = direct_data_i;
      access.offset = '0;

      if (valid_q[Span]) begin
        // The second texel's low bits are enough: one more shows a new line.
        automatic logic [1:0][6:0] xs = {x.wraps ? 7'b0 : x.first[6:0] + 7'(x.steps), x.first[6:0]};
        automatic logic [1:0][1:0] ys = {y.wraps ? 2'b0 : y.first[1:0] + 2'(y.steps), y.first[1:0]};
        automatic logic [8:0] column = 9'(row_offset(block, shift_q, x.first, '0) >> 6);
        automatic logic odd_beside = 1'(row_offset(block, shift_q, 11'(xs[1]), '0) >> 6);
        automatic logic two_columns = x.wraps || odd_beside != column[0];
        automatic logic two_rows = y.wraps || (y.steps && (!block || &ys[0]));

        access.op     = MemTex;
        access.thread = pass_q[Span].thread;
        access.needed = {two_rows && two_columns, two_rows, two_columns, 1'b1};
        for (int i = 0; i < 2; i++) begin
          if (block) access.order[i] = shift_q[0] ? OrderPlain : OrderAlternate;
          else access.order[i] = ys[i][0] ? OrderSwapped : OrderPlain;
        end
        for (int i = 0; i < 4; i++) begin
          automatic logic [5:0] at = 6'(row_offset(block, shift_q, 11'(xs[i%2]), ys[i/2]));

          access.word[i]     = at[5:2] ^ {2'b0, order_swaps(access.order[i/2], at[4]), 1'b0};
          access.offset[i%2] = at[1:0];
          access.lookup[i]   = 2'(i) & {two_rows, two_columns};
        end

        base_q[Offsets] <= base_q[Span];
        row_offset_q[0] <= product;
        row_offset_q[1] <= y.wraps ? '0 : product + 21'(stride_q[Span]);
        column_q        <= column;
        next_column_q   <= 1'b1;
        first_column_q  <= x.wraps;
      end else begin
        automatic logic [31:2] address = 30'((direct_base_i + 32'(direct_offset_i)) >> 2);
        automatic logic [3:0] beyond;

        for (int i = 0; i < 4; i++) begin
          {beyond[i], access.word[i]} = 5'(address[5:2]) + 5'(i);
          access.lookup[i] = {1'b0, beyond[i]};
        end
        access.op     = direct_op_i;
        access.thread = direct_thread_i;
        access.order  = {OrderLoad, OrderLoad};
        access.needed = direct_op_i == MemLoad ? {2'b0, beyond[direct_count_i], 1'b1} : '0;

        base_q[Offsets] <= address[31:6];
        row_offset_q    <= '{default: '0};
        column_q        <= '0;
        next_column_q   <= access.needed[1];
        first_column_q  <= 1'b0;
      end

      if (!access.thread.active) access.needed = '0;
      access_q[Offsets] <= access;
    end

    if (load[Rows]) begin
      access_q[Rows] <= access_q[Offsets];
      for (int i = 0; i < 2; i++) row_q[i] <= base_q[Offsets] + 26'(row_offset_q[i]);
      columns_q[0] <= column_q;
      columns_q[1] <= first_column_q ? '0 : column_q + 9'(next_column_q);
    end

    if (load[Lines]) begin
      access_o <= access_q[Rows];
      for (int i = 0; i < 4; i++) line_o[i] <= row_q[i/2] + 26'(columns_q[i%2]);
    end
  end

  assert property (@(posedge clk_i) disable iff (rst_i) direct_valid_i |-> !sampling_o);
endmodule
