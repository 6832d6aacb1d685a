// SPDX-License-Identifier: MIT
//
// What an instruction asks of the shader core. It relies on the order of the
// opcodes, as gateware/spec/isa.toml says.

package tsr_decode_pkg;
  import tsr_spec_pkg::*;
  import tsr_core_pkg::*;

  // Each function looks only at the fields that concern it.
  /* verilator lint_off UNUSEDSIGNAL */

  function automatic logic uses_a(op_e op);
    return !(op inside {OpNop, OpMovi, OpJump, OpElse, OpPush, OpPop, OpLoop});
  endfunction

  function automatic logic uses_b(op_e op);
    return op inside {[OpSel : OpFmul], [OpPack : OpFge], OpStore, OpTex, OpEnd};
  endfunction

  function automatic logic uses_c(op_e op);
    return op inside {OpSel, OpImad, OpFmad, OpFadd, OpTex};
  endfunction

  function automatic logic writes_register(op_e op);
    return op_unit_alu(op) && op != OpNop;
  endfunction

  function automatic logic may_jump(op_e op);
    return op_format_flow(op) && !(op inside {OpJump, OpPush, OpDiscard});
  endfunction

  // The instruction before this one issued at least four clocks earlier, and the
  // one before that is in time anyway.
  function automatic wake_e wake_of(instr_alu_t i);
    if (i.op == OpEnd) return WakeNever;
    if (may_jump(i.op) || (i.dist_ == 2'd1 && writes_register(i.op))) return WakeLate;
    return i.dist_ inside {2'd1, 2'd2} ? WakeEarly : WakeAtIssue;
  endfunction

  function automatic logic legal_source(logic [7:0] from, logic allow_any);
    return !from[7] || from == 8'(SrcZero) || (allow_any && from <= 8'(SrcPixelY));
  endfunction

  function automatic logic legal(instr_alu_t i);
    instr_mem_t mem = i;
    instr_tex_t tex = i;
    logic any = !op_unit_mem(i.op);
    logic sources = (!uses_a(i.op) || legal_source(i.a, any)) &&
        (!uses_b(i.op) || legal_source(i.b, any)) && (!uses_c(i.op) || legal_source(i.c, any));
    logic pair = i.space == SpaceImm || (i.index[11:7] == '0 &&
        (i.space != SpaceSpecial || i.index[6:0] <= 7'(SpecialSlot)));

    if (!sources) return 1'b0;
    if (op_format_imm(i.op)) return instr_imm_valid(i);
    if (op_format_tex(i.op)) return instr_tex_valid(tex) && tex.mask != '0;
    if (op_format_flow(i.op)) return instr_flow_valid(i) && pair;
    if (op_format_mem(i.op)) begin
      return instr_mem_valid(mem) && (i.op == OpLoad || (!mem.b[7] && mem.count != 2'd2));
    end
    return instr_alu_valid(i) && pair && (!i.sat || op_saturates(i.op)) &&
        (i.op != OpQuad || i.space == SpaceImm);
  endfunction

  // The ALU multiplies its operands 0 and 1, and has its logic unit and its
  // comparator on 1 and 2. Steering sources to suit costs a few multiplexers
  // here, where steering values would cost them in every lane.
  function automatic source_t [2:0] steer(instr_alu_t i, logic second_half);
    source_t a = {i.a_abs, i.a_neg, i.a};
    source_t b = {i.b_abs, i.b_neg, i.b};
    source_t c = {i.c_abs, i.c_neg, i.c};
    source_t zero = fixed_source(FromZero);
    source_t minus_zero = '{abs: 1'b0, neg: 1'b1, from: zero.from};
    source_t one = fixed_source(FromFloatOne);
    logic [6:0] even = i.b[6:0] + {5'b0, second_half, 1'b0};
    logic [6:0] odd = i.b[6:0] + {5'b0, second_half, 1'b1};

    case (i.op)
      OpSel, OpImad, OpFmad, OpTex: return {c, b, a};
      OpMov, OpU2f: return {a, zero, zero};
      OpMovi: return {fixed_source(FromLo), zero, zero};
      OpIadd, OpAnd, OpOr, OpXor, OpIeq, OpIne, OpIlt, OpIge, OpFmin, OpFmax, OpFeq, OpFne, OpFlt,
          OpFge:
      return {b, a, fixed_source(FromOne)};
      OpIsub: return {a, b, fixed_source(FromAllOnes)};
      OpUmulh, OpFmul, OpEnd: return {minus_zero, b, a};
      OpFadd: return {c, one, a};
      OpPack: return {b, fixed_source(FromFloat255), a};
      OpStore: return {3'b0, odd, 3'b0, even, a};
      OpFloor, OpFract, OpF2u: return {a, one, a};
      default: return {zero, zero, a};
    endcase
  endfunction

  function automatic alu_ctl_t alu_control(instr_alu_t i);
    alu_ctl_t ctl = '0;

    ctl.valid        = 1'b1;
    ctl.logic_and    = i.op == OpAnd;
    ctl.compare      = i.op inside {[OpIeq : OpIge], [OpFeq : OpFge]};
    ctl.logic_xor    = i.op == OpXor || ctl.compare;
    ctl.float_order  = i.op[4];
    ctl.test_less    = i.op[1];
    ctl.invert       = i.op[0];
    ctl.product_low  = i.op inside {OpIadd, OpIsub, OpImad};
    ctl.product_high = i.op == OpUmulh;
    ctl.is_float     = i.op inside {[OpFmad : OpPack]};
    ctl.mad          = i.op inside {OpFmad, OpFmul, OpFadd};
    ctl.floor        = i.op == OpFloor;
    ctl.fract        = i.op == OpFract;
    ctl.u2f          = i.op == OpU2f;
    ctl.truncate     = i.op inside {OpFloor, OpF2u};
    ctl.whole        = i.op inside {OpF2u, OpPack};
    ctl.pack         = i.op == OpPack;
    ctl.sat          = i.sat && ctl.mad;

    if (ctl.mad) ctl.keep = KeepAddend;
    else if (ctl.compare || i.op inside {OpAnd, OpOr, OpXor}) ctl.keep = KeepBoth;
    else if (ctl.product_low || i.op inside {OpMov, OpMovi, OpU2f}) ctl.keep = KeepC;
    else if (i.op == OpSel) ctl.keep = KeepSelected;
    else if (i.op == OpFmin) ctl.keep = KeepSmaller;
    else if (i.op == OpFmax) ctl.keep = KeepLarger;
    return ctl;
  endfunction

  /* verilator lint_on UNUSEDSIGNAL */
endpackage
