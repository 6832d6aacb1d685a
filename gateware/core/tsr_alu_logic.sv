// SPDX-License-Identifier: MIT
//
// A lane's logic unit and comparator, stages 3 to 8, on operands b and c.
//
// A selection clears one operand and ors the two. Equality is their xor being
// zero. The float adder's addend also passes through here, and the conversions
// give it the exponent at which a float's last bit is worth one.

module tsr_alu_logic
  import tsr_core_pkg::*;
#(
    parameter bit SkipIdle = SkipIdleStages
) (
    input logic clk_i,

    input alu_ctl_t ctl_i[StageRead:StageWrite],

    input logic [31:0] b3_i,
    input logic [31:0] c3_i,
    input logic        a_zero4_i,
    input logic        full_byte6_i,

    output logic [23:0] c4_o,
    output term_t       addend6_o,
    output logic [31:0] logic9_o
);
  localparam logic [7:0] ExponentOfOne = 8'd127, ExponentOfIntegers = 8'd150;

  typedef struct packed {
    logic less;
    logic unordered;
    logic both_zero;
  } order_t;

  typedef struct packed {
    logic nan;
    logic infinite;
    logic sign;
    logic hidden;
  } flags_t;

  logic [31:0] b4_q, c4_q, b5_q, c5_q, logic6_q, logic7_q, logic8_q;
  logic less4_q, b_nan4_q, c_nan4_q, b_zero4_q, c_zero4_q, true7_q, low_true7_q;
  logic [7:0] exponent5_q, exponent6_q;
  order_t order5_q, order6_q;
  flags_t flags5_q, flags6_q;

  assign c4_o      = c4_q[23:0];
  assign addend6_o = {flags6_q, exponent6_q, logic6_q[22:0]};

  always_ff @(posedge clk_i) begin
    if (!SkipIdle || ctl_i[8].valid) logic9_o <= logic8_q;

    if (!SkipIdle || ctl_i[7].valid) begin
      logic8_q <= {true7_q ? 24'hffffff : logic7_q[31:8], low_true7_q ? 8'hff : logic7_q[7:0]};
    end

    // Stage 6: finish a comparison. With a NaN only "not equal" is true.
    if (!SkipIdle || ctl_i[6].valid) begin
      automatic logic truth = 1'b0;

      if (ctl_i[6].compare) begin
        automatic logic equal = logic6_q == '0 || order6_q.both_zero;

        if (ctl_i[6].test_less) begin
          truth = !order6_q.unordered && (order6_q.less && !equal) != ctl_i[6].invert;
        end else begin
          truth = (equal && !order6_q.unordered) != ctl_i[6].invert;
        end
      end
      true7_q     <= truth;
      low_true7_q <= truth || (ctl_i[6].pack && full_byte6_i);
      logic7_q    <= ctl_i[6].compare || ctl_i[6].is_float ? '0 : logic6_q;
    end

    // Stage 5. The fraction of a small negative number is taken from one.
    if (!SkipIdle || ctl_i[5].valid) begin
      automatic logic below_one = !exponent5_q[7] && !(&exponent5_q[6:0]);

      logic6_q    <= ctl_i[5].logic_and ? b5_q & c5_q :
                     ctl_i[5].logic_xor ? b5_q ^ c5_q : b5_q | c5_q;
      exponent6_q <= ctl_i[5].fract && flags5_q.sign && below_one ? ExponentOfOne : exponent5_q;
      order6_q    <= order5_q;
      flags6_q    <= flags5_q;
    end

    // Stage 4: choose.
    if (!SkipIdle || ctl_i[4].valid) begin
      automatic logic keep_b = 1'b0, keep_c = 1'b0;

      case (ctl_i[4].keep)
        KeepC: keep_c = 1'b1;
        KeepAddend: keep_c = !c_zero4_q;
        KeepBoth: {keep_b, keep_c} = 2'b11;
        KeepSelected: {keep_b, keep_c} = {!a_zero4_i, a_zero4_i};
        KeepSmaller, KeepLarger: begin
          keep_b = c_nan4_q || (!b_nan4_q && less4_q == (ctl_i[4].keep == KeepSmaller));
          keep_c = !keep_b;
        end
        default: ;
      endcase
      b5_q <= keep_b ? b4_q : '0;
      c5_q <= keep_c ? c4_q : '0;

      if (!SkipIdle || ctl_i[4].compare) begin
        order5_q <= '{
            less: less4_q,
            unordered: ctl_i[4].float_order && (b_nan4_q || c_nan4_q),
            both_zero: ctl_i[4].float_order && b_zero4_q && c_zero4_q
        };
      end
      if (!SkipIdle || ctl_i[4].is_float) begin
        exponent5_q <= ctl_i[4].mad || ctl_i[4].fract ? c4_q[30:23] : ExponentOfIntegers;
        flags5_q <= '{
            nan: ctl_i[4].mad && c_nan4_q,
            infinite: ctl_i[4].mad && &c4_q[30:23],
            sign: c4_q[31],
            hidden: (ctl_i[4].mad && !c_zero4_q) || (ctl_i[4].u2f && c4_q[23])
        };
      end
    end

    // Stage 3: compare. `less` may be either for equal floats.
    if (!SkipIdle || ctl_i[3].valid) begin
      automatic logic smaller = b3_i[30:0] < c3_i[30:0];

      less4_q   <= b3_i[31] != c3_i[31] ? b3_i[31] : smaller != (b3_i[31] && ctl_i[3].float_order);
      b_nan4_q  <= &b3_i[30:23] && b3_i[22:0] != '0;
      c_nan4_q  <= &c3_i[30:23] && c3_i[22:0] != '0;
      b_zero4_q <= b3_i[30:23] == '0;
      c_zero4_q <= c3_i[30:23] == '0;
      b4_q      <= b3_i;
      c4_q      <= c3_i;
    end
  end
endmodule
