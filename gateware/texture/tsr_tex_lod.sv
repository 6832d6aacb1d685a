// SPDX-License-Identifier: MIT
//
// A quad's level of detail:
//
//   max(log2(width) + log2(max |ds|), log2(height) + log2(max |dt|))
//
// with differences taken from the quad's bottom left thread. Those are four
// logarithms for four threads, so one table serves them in turn and nothing is
// multiplied. The result is within 1/256 of the formula's.
//
// The threads must come on consecutive steps. With thread 0 at step 0, size_i
// is read at steps 4 and 6, and lod_o holds the result from step 12 to step 15.

module tsr_tex_lod
  import tsr_mem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic step_i,

    input logic        start_i,  // thread 0
    input logic [31:0] s_i,
    input logic [31:0] t_i,
    input tex_size_t   size_i,

    output logic signed [13:0] lod_o  // 8 fraction bits
);
  localparam int LogBits = 10;
  localparam int Entries = 1 << LogBits;

  // Takes away the coordinates' 21 fraction bits, and rounds to the result's 8.
  localparam logic signed [15:0] Offset = 16'(2 - (21 << LogBits));

  typedef logic [LogBits-1:0] table_t[Entries];

  function automatic table_t logarithms();
    table_t result;
    for (int i = 0; i < Entries; i++) begin
      result[i] = LogBits'(int'(Entries * $ln(1.0 + real'(i) / Entries) / $ln(2.0)));
    end
    return result;
  endfunction

  localparam table_t Logarithms = logarithms();

  (* rom_style = "block" *) table_t log2_table = Logarithms;

  logic [11:1] at_q;  // at_q[n]: some quad is at its step n
  logic [31:0] s_q, t_q, ds_q, dt_q, dt_late_q, dt_later_q;
  logic [30:0] distance_q, previous_q, value_q;
  logic [17:0] coarse_q;
  logic [1:0] byte_q;
  logic [4:0] exponent_q;
  logic [LogBits-1:0] fraction_q;
  logic signed [15:0] addend_q, sum_q, along_s_q;

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      automatic logic [31:0] difference = at_q[3] || at_q[4] ? ds_q : dt_later_q;
      automatic logic [31:0] wide = 32'(value_q);
      automatic logic [17:0] narrow = coarse_q;
      automatic logic [4:0] exponent;

      at_q <= {at_q[10:1], start_i};

      // Thread 2 less thread 0, then 3 less 2. Those of t follow those of s.
      if (start_i || at_q[2]) begin
        s_q <= s_i;
        t_q <= t_i;
      end
      ds_q       <= s_i - s_q;
      dt_q       <= t_i - t_q;
      dt_late_q  <= dt_q;
      dt_later_q <= dt_late_q;
      distance_q <= difference[30:0] ^ {31{difference[31]}};

      previous_q <= distance_q;
      if (at_q[4] || at_q[6]) value_q <= {19'b0, at_q[4] ? size_i.width : size_i.height};
      else value_q <= distance_q > previous_q ? distance_q : previous_q;

      // Normalises in two stages. Zero counts as one.
      exponent[4] = wide[31:16] != '0;
      if (!exponent[4]) wide <<= 16;
      exponent[3] = wide[31:24] != '0;
      if (!exponent[3]) wide <<= 8;
      coarse_q <= wide[31:14];
      byte_q   <= exponent[4:3];

      exponent[2] = narrow[17:14] != '0;
      if (!exponent[2]) narrow <<= 4;
      exponent[1] = narrow[17:16] != '0;
      if (!exponent[1]) narrow <<= 2;
      exponent[0] = narrow[17];
      if (!exponent[0]) narrow <<= 1;
      fraction_q <= log2_table[narrow[16-:LogBits]];
      exponent_q <= {byte_q, exponent[2:0]};

      addend_q <= {1'b0, exponent_q, fraction_q} + Offset;
      sum_q    <= {1'b0, exponent_q, fraction_q} + addend_q;
      if (at_q[9]) along_s_q <= sum_q;
      if (at_q[11]) lod_o <= sum_q > along_s_q ? sum_q[15:2] : along_s_q[15:2];
    end
    if (rst_i) at_q <= '0;
  end
endmodule
