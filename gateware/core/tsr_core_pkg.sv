// SPDX-License-Identifier: MIT
//
// The shader core's pipeline, and what its parts tell each other.
//
// A warp is picked, its instruction is fetched in the next two clocks, and in
// the one after it issues or is sent back to try again. Then comes stage 0, and
// from there nothing stalls.
//
// On 8 lanes an issue slot lasts two clocks, and a warp's threads take turns:
// threads 8 to 15 follow the others down the lanes, a clock behind. Stages are
// counted for the first turn, and only that one is marked valid outside the lanes.

/* verilator lint_off UNUSEDPARAM */
package tsr_core_pkg;
  import tsr_spec_pkg::*;

  localparam int Lanes = tsr_pkg::CoreLanes;
  localparam int Turns = WarpThreads / Lanes;

  localparam int PickToIssue = 4;  // clocks from a pick to its stage 0
  localparam int StageRead = 1;  // the RAMs take their addresses
  localparam int StageSelect = 2;  // and give their data
  localparam int StageOperands = 3;
  localparam int StageMask = 4;  // the active threads are known
  localparam int StageWrite = 11;

  // A warp woken from this stage next reads its registers just after StageWrite.
  localparam int StageWake = 5 + Turns;

  // Whose turn it is in a stage, given whose it is in stage 0.
  function automatic logic turn_in(int stage, logic turn);
    return Turns > 1 && turn != (stage % 2 == 1);
  endfunction

  // An idle stage computes rubbish that nothing uses. Simulation skips it for
  // speed; in the FPGA the enables would only be more wires to route.
`ifdef SYNTHESIS
  localparam bit SkipIdleStages = 1'b0;
`else
  localparam bit SkipIdleStages = 1'b1;
`endif

  // ------------------------------------------------------------------ warps

  // A warp has 1, 2 or 4 consecutive slots of 32 registers, wrapping round, and
  // is named after the first. Its span is their number, less one.
  typedef logic [$clog2(WarpSlots)-1:0] warp_t;
  typedef logic [WarpSlots-1:0] warps_t;
  typedef logic [1:0] span_t;
  typedef logic [WarpThreads-1:0] threads_t;
  typedef logic [Lanes-1:0] lanes_t;
  typedef logic [8:0] reg_addr_t;

  function automatic reg_addr_t register_address(warp_t warp, span_t span, logic [6:0] number);
    return {warp + {2'b0, number[6:5] & span}, number[4:0]};
  endfunction

  // The shared unit that an instruction must have booked before it is picked.
  typedef enum logic [1:0] {
    NeedNone,
    NeedSfu,
    NeedMem,
    NeedRetire
  } need_e;

  function automatic need_e need_of(op_e op);
    if (op_unit_sfu(op)) return NeedSfu;
    if (op_unit_mem(op)) return NeedMem;
    return op == OpEnd ? NeedRetire : NeedNone;
  endfunction

  // The stage that wakes an instruction's warp, for a period of 4, 7 or 11 clocks.
  // With two turns those become 4, 8 and 12.
  typedef enum logic [1:0] {
    WakeAtIssue,
    WakeEarly,    // StageSelect
    WakeLate,     // StageWake
    WakeNever
  } wake_e;

  // An instruction, with what the cache worked out about it.
  typedef struct packed {
    logic       legal;
    logic       twice;      // a four-word store
    wake_e      wake;
    need_e      need;
    need_e      next_need;  // its successor's, or none if that is not known
    instr_alu_t instr;
  } fetched_t;

  typedef struct packed {
    logic  valid;
    warp_t warp;
  } warp_event_t;

  typedef struct packed {
    logic   valid;
    warp_t  warp;
    warps_t one_hot;
    need_e  booked;
  } pick_t;

  // What became of a pick.
  typedef struct packed {
    logic  valid;
    warp_t warp;
    logic  wake;      // otherwise a later stage wakes it, if any does
    logic  missed;
    logic  halfway;   // through a four-word store
    logic  wait_sfu;
    logic  wait_mem;
    need_e need;
  } outcome_t;

  // An instruction that has issued.
  typedef struct packed {
    logic        valid;
    warp_t       warp;
    span_t       span;
    logic [1:0]  ctx;
    op_e         op;
    need_e       need;
    logic        writes;       // a register, in StageWrite
    wake_e       wake;
    logic        second_half;
    logic [6:0]  dst;          // or `levels`
    logic        flag;         // `helpers` or `invert`
    logic [13:0] tail;         // the instruction's top bits
  } issued_t;

  // A use of the register file's write port, by an instruction or by a result
  // that has come back from another unit.
  typedef struct packed {
    logic       valid;
    reg_addr_t  addr;
    threads_t   threads;
    logic [3:0] buffer;   // for the memory unit: where the lanes hold the word
    logic       last;     // of its instruction
    warp_t      warp;
  } write_t;

  // --------------------------------------------------------------- operands

  typedef struct packed {
    logic       abs;
    logic       neg;
    logic [7:0] from;
  } source_t;

  // The low bits of a source that is not a register. The first five are the
  // instruction set's; the others make one opcode out of another.
  typedef enum logic [3:0] {
    FromLo,
    FromHi,
    FromZero,
    FromPixelX,
    FromPixelY,
    FromOne,
    FromAllOnes,
    FromFloatOne,
    FromFloat255,
    FromSfu
  } from_e;

  function automatic source_t fixed_source(from_e from);
    return '{abs: 1'b0, neg: 1'b0, from: {4'b1000, from}};
  endfunction

  // 5120.5, less the 1024 that goes with a quad's coordinate; and where that goes.
  localparam logic [31:0] PixelBase = 32'h45800400, PixelField = 32'h007ff000;

  function automatic logic [31:0] fixed_value(from_e from);
    case (from)
      FromPixelX: return PixelBase;
      FromPixelY: return PixelBase | PixelField;
      FromOne: return 32'h1;
      FromAllOnes, FromSfu: return '1;
      FromFloatOne: return 32'h3f800000;
      FromFloat255: return 32'h437f0000;
      default: return '0;
    endcase
  endfunction

  // How a lane makes one of its three operands.
  typedef struct packed {
    logic own;        // from its own registers, not from its quad's constant
    logic add_x;      // the bits of a special value that differ between threads
    logic add_y;
    logic add_index;
    logic abs;
    logic neg;
  } operand_ctl_t;

  // A word in a lane's buffer. With two turns, the top bit is the turn.
  typedef logic [$clog2(16 * Turns)-1:0] buffer_addr_t;

  // What all the lanes are told about their RAMs and operands.
  typedef struct packed {
    logic [2:0]         read;         // StageRead
    reg_addr_t [2:0]    read_addr;
    operand_ctl_t [2:0] operand;      // StageSelect
    buffer_addr_t       buffer_addr;  // StageMask
    reg_addr_t          write_addr;   // StageWrite
    logic               turn;         // stage 0
  } lane_ctl_t;

  // -------------------------------------------------------------------- ALU

  // Which of b and c reach the logic unit; the other is zero.
  typedef enum logic [2:0] {
    KeepNone,
    KeepC,
    KeepBoth,
    KeepSelected,
    KeepSmaller,
    KeepLarger,
    KeepAddend
  } keep_e;

  typedef struct packed {
    logic valid;

    keep_e keep;
    logic  logic_and;
    logic  logic_xor;      // neither: or
    logic  compare;
    logic  float_order;
    logic  test_less;      // otherwise equality
    logic  invert;

    logic product_low;
    logic product_high;
    logic returned;        // the result is a word from the memory unit

    logic is_float;
    logic mad;
    logic floor;
    logic fract;
    logic u2f;
    logic pack;
    logic truncate;        // `floor` and `f2u`
    logic whole;           // `f2u` and `pack`
    logic sat;
  } alu_ctl_t;

  // A float on its way into the adder. Zero has no `hidden` bit.
  typedef struct packed {
    logic        nan;
    logic        infinite;
    logic        sign;
    logic        hidden;
    logic [7:0]  exponent;
    logic [22:0] fraction;
  } term_t;

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic reg_addr_t destination(issued_t issued);
    return register_address(issued.warp, issued.span, issued.dst);
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */
endpackage
