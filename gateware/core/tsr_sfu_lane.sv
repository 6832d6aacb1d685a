// SPDX-License-Identifier: MIT
//
// The special functions, for a thread a clock. The result leaves stage 9, eight
// clocks after the source enters stage 1, and nothing stalls.
//
// The source is reduced to a fraction, one of eight tables (see sfu_table.py) is
// interpolated at it, and the value is normalised. Negative arguments of exp2
// and results of log2 have tables of their own, which saves negating them.

module tsr_sfu_lane
  import tsr_spec_pkg::*;
  import tsr_core_pkg::*;
  import tsr_sfu_table_pkg::*;
(
    input logic clk_i,

    input logic [8:1]  valid_i,  // which stages have work
    input op_e         op_i,
    input logic [31:0] a_i,

    output logic [31:0] result_o
);
  typedef enum logic [2:0] {
    TableRcp,
    TableSin,
    TableRsq,
    TableRsqOdd,
    TableExp2,
    TableExp2Negative,
    TableLog2,
    TableLog2Negative
  } table_e;

  // What goes round the arithmetic. If `exact`, `word` is the result; otherwise
  // only its sign is used.
  typedef struct packed {
    logic        exact;
    logic [31:0] word;
  } bypass_t;

  (* rom_style = "block" *) logic [63:0] rom[$size(SfuTable)];
  initial for (int i = 0; i < $size(SfuTable); i++) rom[i] = SfuTable[i];

  logic [8:1] run;
  bypass_t bypass_q[2:9];
  logic [8:0] exponent_q[2:8];  // of a value from 1 to 2
  logic [6:0] whole_q[2:5];
  table_e table2_q, table3_q;
  logic [22:0] fraction2_q;
  logic [5:0] shift2_q;
  logic cosine2_q, cosine3_q;
  logic [29:0] fixed3_q;
  logic signed [16:0] dx4_q, dx5_q, dx6_q;
  logic [63:0] entry4_q, entry5_q;
  logic signed [17:0] slope6_q;
  logic [32:0] base6_q;
  logic [31:0] value7_q, value8_q;
  logic [4:3] zeros8_q;
  logic [22:0] fraction9_q;
  logic [9:0] exponent9_q;
  logic nonzero9_q;

  assign run = SkipIdleStages ? valid_i : '1;

  always_comb begin
    result_o = bypass_q[9].word;
    if (!bypass_q[9].exact && nonzero9_q && !exponent9_q[9] && exponent9_q != '0) begin
      result_o[30:0] |= {exponent9_q[7:0], fraction9_q};
    end
  end

  always_ff @(posedge clk_i) begin
    // Stages 8 and 7: normalise.
    if (run[8]) begin
      automatic logic [31:0] x = value8_q;
      automatic logic [2:0] zeros;

      zeros[2] = x[31:28] == '0;
      if (zeros[2]) x = x << 4;
      zeros[1] = x[31:30] == '0;
      if (zeros[1]) x = x << 2;
      zeros[0] = !x[31];
      if (zeros[0]) x = x << 1;
      {nonzero9_q, fraction9_q} <= x[31:8];
      exponent9_q <= 10'(exponent_q[8]) - 10'({zeros8_q, zeros});
      bypass_q[9] <= bypass_q[8];
    end

    if (run[7]) begin
      automatic logic [31:0] x = value7_q;
      automatic logic [4:3] zeros;

      zeros[4] = x[31:16] == '0;
      if (zeros[4]) x = x << 16;
      zeros[3] = x[31:24] == '0;
      if (zeros[3]) x = x << 8;
      value8_q      <= x;
      zeros8_q      <= zeros;
      exponent_q[8] <= exponent_q[7] + 9'd6;
      bypass_q[8]   <= bypass_q[7];
    end

    // Stages 6 and 5: the quadratic.
    if (run[6]) begin
      automatic logic signed [34:0] rise = slope6_q * dx6_q;

      value7_q      <= 32'((base6_q + 33'(rise >>> 13)) >> 1);
      exponent_q[7] <= exponent_q[6];
      bypass_q[7]   <= bypass_q[6];
    end

    if (run[5]) begin
      automatic logic signed [30:0] bend = $signed(entry5_q[63:50]) * dx5_q;

      slope6_q      <= 18'((entry5_q[49:28] + 22'(bend >>> 15)) >> 4);
      base6_q       <= {whole_q[5] + 7'(entry5_q[27:26]), entry5_q[25:0]};
      dx6_q         <= dx5_q;
      exponent_q[6] <= exponent_q[5];
      bypass_q[6]   <= bypass_q[5];
    end

    if (run[4]) begin
      entry5_q      <= entry4_q;
      dx5_q         <= dx4_q;
      whole_q[5]    <= whole_q[4];
      exponent_q[5] <= exponent_q[4];
      bypass_q[5]   <= bypass_q[4];
    end

    // Stage 3: fold a sine into its first quarter, and look the segment up.
    if (run[3]) begin
      automatic logic [1:0] quarter = table3_q == TableSin ? fixed3_q[24:23] + 2'(cosine3_q) : '0;
      automatic logic [22:0] fraction = fixed3_q[22:0] ^ {23{quarter[0]}};

      entry4_q   <= rom[{table3_q, fraction[22:17]}];
      dx4_q      <= {!fraction[16], fraction[15:0]};
      whole_q[4] <= whole_q[3];
      case (table3_q)
        TableExp2: exponent_q[4] <= 9'd127 + 9'(fixed3_q[29:23]);
        TableExp2Negative: exponent_q[4] <= {2'b0, ~fixed3_q[29:23]};
        default: exponent_q[4] <= exponent_q[3];
      endcase
      bypass_q[4] <= bypass_q[3] ^ {1'b0, quarter[1] && !bypass_q[3].exact, 31'b0};
    end

    // Stage 2: to fixed point.
    if (run[2]) begin
      fixed3_q      <= 30'({1'b1, fraction2_q, 24'b0} >> shift2_q);
      table3_q      <= table2_q;
      cosine3_q     <= cosine2_q;
      whole_q[3]    <= whole_q[2];
      exponent_q[3] <= exponent_q[2];
      bypass_q[3]   <= bypass_q[2];
    end

    // Stage 1: choose the table, and sort out the special values.
    if (run[1]) begin
      automatic logic negative = a_i[31];
      automatic logic [7:0] e = a_i[30:23];
      automatic logic below_one = !e[7] && !(&e[6:0]);
      automatic logic trig = op_i inside {OpSin, OpCos};
      automatic logic [8:0] shift = (trig ? 9'd149 : 9'd151) - 9'(e);
      automatic logic [8:0] exponent = 9'd127;
      automatic logic nan = &e && a_i[22:0] != '0, infinite = 1'b0, zero = 1'b0, sign = 1'b0;

      fraction2_q   <= a_i[22:0];
      cosine2_q     <= op_i == OpCos;
      shift2_q      <= !trig && op_i != OpExp2 ? 6'd24 : shift[8:6] != '0 ? '1 : shift[5:0];
      whole_q[2]    <= op_i != OpLog2 ? '0 : below_one ? 7'd126 - e[6:0] : e[6:0] + 7'd1;

      case (op_i)
        OpRcp: begin
          table2_q <= TableRcp;
          exponent = 9'd254 - 9'(e);
          {sign, infinite, zero} = {negative, e == '0, &e};
        end
        OpRsq: begin
          table2_q <= e[0] ? TableRsq : TableRsqOdd;
          exponent = (9'd382 - 9'(e)) >> 1;
          nan |= negative && e != '0;
          {sign, infinite, zero} = {negative, e == '0, &e};
        end
        OpExp2: begin
          table2_q <= negative ? TableExp2Negative : TableExp2;
          if (e >= 8'd134) {infinite, zero} = {!negative, negative};
        end
        OpLog2: begin
          table2_q <= below_one ? TableLog2Negative : TableLog2;
          nan |= negative && e != '0;
          {sign, infinite} = {below_one, e == '0 || &e};
        end
        default: begin
          table2_q <= TableSin;
          nan  = &e;
          sign = negative && op_i == OpSin;
        end
      endcase

      exponent_q[2] <= exponent;
      bypass_q[2] <= '{
          exact: op_i == OpQuad || nan || infinite || zero,
          word: op_i == OpQuad ? a_i : {sign && !nan, {8{nan || infinite}}, nan, 22'b0}
      };
    end
  end
endmodule
