// SPDX-License-Identifier: MIT
//
// The depth and stencil test, for early and late quads alike. It takes a pair
// of pixels a clock and never stalls. For a quad's top pair, and a clock later
// for its bottom one:
//
//   0  the request; the buffer and the state are read
//   1  z_i and mask_i
//   2  stored_i; compare
//   3  pass_o and the write

module tsr_tile_test
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input state_write_t state_write_i,

    input logic        valid_i,
    input ctx_t        ctx_i,
    input logic        back_i,
    input depth_pair_t z_i,
    input logic [1:0]  mask_i,
    input pair_t       stored_i,

    output logic [1:0] pass_o,
    output logic [7:0] strb_o,
    output pair_t      pair_o
);
  typedef struct packed {
    logic     write;
    compare_e func;
  } depth_state_t;

  typedef enum logic [1:0] {
    BaseValue,
    BaseZero,
    BaseReference,
    BaseInverse
  } base_e;

  // A stencil operation, as base + step.
  typedef struct packed {
    base_e base;
    logic  step;
    logic  down;
  } update_t;

  function automatic logic compare(compare_e func, logic less, logic equal);
    return less ? func[0] : equal ? func[1] : func[2];
  endfunction

  function automatic update_t decode(stencil_op_e op, logic [7:0] value);
    case (op)
      StencilOpZero:     return '{BaseZero, 1'b0, 1'b0};
      StencilOpReplace:  return '{BaseReference, 1'b0, 1'b0};
      StencilOpIncr:     return '{BaseValue, value != '1, 1'b0};
      StencilOpDecr:     return '{BaseValue, value != '0, value != '0};
      StencilOpIncrWrap: return '{BaseValue, 1'b1, 1'b0};
      StencilOpDecrWrap: return '{BaseValue, 1'b1, 1'b1};
      default:           return '{BaseInverse, 1'b0, 1'b0};  // or keep, which writes nothing
    endcase
  endfunction

  function automatic logic [7:0] apply(update_t update, logic [7:0] value, logic [7:0] reference);
    logic [7:0] base;

    case (update.base)
      BaseValue:     base = value;
      BaseZero:      base = '0;
      BaseReference: base = reference;
      default:       base = ~value;
    endcase
    return base + {{7{update.down}}, update.step};
  endfunction

  logic [2:1] valid_q;
  ctx_t ctx_q;
  stencil_t stencil, stencil_q;
  depth_state_t depth, depth_q;
  depth_pair_t z2_q, z3_q;
  logic [1:0] mask_q;
  logic [7:0] reference_q, write_mask_q, value_q[2];
  update_t update_q[2];

  /* verilator lint_off UNUSEDSIGNAL */
  zs_state_t written;
  /* verilator lint_on UNUSEDSIGNAL */
  assign written = {2{state_write_i.data}};

  tsr_ram #(
      .Width($bits(stencil_t)),
      .Depth(2 * Contexts)
  ) u_stencil (
      .clk_i,
      .we_i   (state_write_i.valid && state_write_i.word != StateBlend),
      .waddr_i({state_write_i.ctx, state_write_i.word[1]}),
      .wdata_i(written.front),
      .re_i   (valid_i),
      .raddr_i({ctx_i, back_i}),
      .rdata_o(stencil)
  );

  tsr_lutram #(
      .Width($bits(depth_state_t)),
      .Depth(Contexts)
  ) u_depth (
      .clk_i,
      .we_i   (state_write_i.valid && state_write_i.word == StateZsLow),
      .waddr_i(state_write_i.ctx),
      .wdata_i({written.depth_write, written.depth_func}),
      .raddr_i(ctx_q),
      .rdata_o(depth)
  );

  always_ff @(posedge clk_i) begin
    valid_q <= rst_i ? '0 : {valid_q[1], valid_i};
    ctx_q   <= ctx_i;

    if (valid_q[1]) begin
      stencil_q <= stencil;
      depth_q   <= depth;
      z2_q      <= z_i;
      mask_q    <= mask_i;
    end

    pass_o <= '0;
    strb_o <= '0;
    if (valid_q[2]) begin
      z3_q         <= z2_q;
      reference_q  <= stencil_q.reference;
      write_mask_q <= stencil_q.write_mask;

      for (int i = 0; i < 2; i++) begin
        logic [7:0] value, left, right;
        logic depth_ok, stencil_ok, pass;
        stencil_op_e op;

        value      = stored_i[i][31:24];
        left       = stencil_q.reference & stencil_q.test_mask;
        right      = value & stencil_q.test_mask;
        stencil_ok = compare(stencil_q.func, left < right, left == right);
        depth_ok   = compare(depth_q.func, z2_q[i] < stored_i[i][23:0], z2_q[i] == stored_i[i][23:0]);
        pass       = mask_q[i] && stencil_ok && depth_ok;
        op         = !stencil_ok ? stencil_q.fail : depth_ok ? stencil_q.pass : stencil_q.depth_fail;

        value_q[i]     <= value;
        update_q[i]    <= decode(op, value);
        pass_o[i]      <= pass;
        strb_o[4*i+:3] <= {3{pass && depth_q.write}};
        strb_o[4*i+3]  <= mask_q[i] && op != StencilOpKeep && stencil_q.write_mask != '0;
      end
    end
    if (rst_i) strb_o <= '0;
  end

  for (genvar i = 0; i < 2; i++) begin : g_pixel
    assign pair_o[i] = {
      apply(update_q[i], value_q[i], reference_q) & write_mask_q | value_q[i] & ~write_mask_q, z3_q[i]
    };
  end
endmodule
