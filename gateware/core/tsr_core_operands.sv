// SPDX-License-Identifier: MIT
//
// Finds an instruction's three operands, stages 0 to 2: the register addresses
// for the lanes, and for each quad the constants that stand in for registers.
// It takes an instruction every clock and never stalls.
//
// Each quad of lanes has its own copy of the coefficient RAM, as each may belong to a
// different primitive.
//
// Where a value must choose between a word that the whole warp shares and two
// that it does not, the shared word is all ones or all zeros and does the
// choosing, so that three inputs take one LUT.

module tsr_core_operands
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,

    input warp_event_t launch_i,
    input launch_t     launched_i,
    input coef_write_t coef_write_i,

    input warp_t next_warp_i,  // a clock before stage 0

    // Stage 0. A result of the special function unit arrives as operand 2.
    input logic          turn_i,
    input logic          valid_i,
    input warp_t         warp_i,
    input span_t         span_i,
    input instr_alu_t    instr_i,
    input source_t [2:0] sources_i,
    input logic          sfu_result_i,

    // StageRead. With two turns, the first two addresses are instead those of
    // tsr_lane_registers' RAMs for each turn.
    input  logic [63:0]     uniform_i,
    output logic [2:0]      read_o,
    output reg_addr_t [2:0] read_addr_o,

    // StageSelect
    output operand_ctl_t [2:0] operand_o,
    output logic [31:0]        constant_o[Lanes/4][3]
);
  localparam int Quads = Lanes / 4;

  logic [27:4] thread, thread0_q;
  logic [31:8] records, records0_q;
  warp_t warp1_q;
  logic [63:0] direct1_q;
  logic valid1_q, uniform1_q, coef1_q, indexed1_q;
  logic [2:0] fixed1_q, coef2_q;
  from_e from1_q[3];
  logic [2:0] abs1_q, neg1_q;
  logic [31:0] shared[3];
  logic [2:0] from_pair, from_x, from_y;
  reg_addr_t [2:0] read_addr1_q;
  logic valid, sfu_result, unused;

  assign unused = ^{launched_i.ctx, launched_i.run, launched_i.live, instr_i[31:7]};

  // The second turn repeats the first.
  assign valid      = turn_i ? valid1_q : valid_i;
  assign sfu_result = turn_i ? fixed1_q[2] && from1_q[2] == FromSfu : sfu_result_i;

  always_comb begin
    read_addr_o = read_addr1_q;
    if (Turns > 1) begin
      automatic reg_addr_t early = register_address(warp_i, span_i, sources_i[0].from[6:0]);

      read_addr_o[1:0] = turn_i ? {early, read_addr1_q[1]} : {read_addr1_q[1], early};
    end
  end

  always_ff @(posedge clk_i) begin
    if (!turn_in(1, turn_i)) begin
      thread0_q  <= thread;
      records0_q <= records;
    end
    valid1_q <= valid || sfu_result_i;
    warp1_q  <= warp_i;
    read_o   <= '0;

    if (valid || sfu_result_i || !SkipIdleStages) begin
      automatic source_t [2:0] sources = sources_i;
      automatic logic long_imm = instr_i.op == OpMovi;
      automatic space_e space = long_imm ? SpaceImm : instr_i.space;
      automatic special_e special = special_e'(instr_i.index[1:0]);

      if (sfu_result) sources[2] = fixed_source(FromSfu);
      for (int i = 0; i < 3; i++) begin
        read_o[i] <= !sources[i].from[7];
        read_addr1_q[i] <= register_address(warp_i, span_i, sources[i].from[6:0]);
        fixed1_q[i] <= sources[i].from[7];
        from1_q[i] <= from_e'(sources[i].from);
        abs1_q[i] <= sources[i].abs;
        neg1_q[i] <= sources[i].neg;
      end

      uniform1_q <= space == SpaceUniform;
      coef1_q    <= space == SpaceCoef;
      indexed1_q <= space == SpaceSpecial;

      case (space)
        SpaceImm:
        direct1_q <= {32'($signed(instr_i.index)), instr_i.index, long_imm ? instr_i[51:32] : 20'b0};
        SpaceSpecial:
        case (special)
          SpecialThread: direct1_q <= {records0_q, 12'b0, thread0_q, 4'b0};
          default: direct1_q <= {56'b0, warp_i, 4'b0};
        endcase
        default: direct1_q <= {32'hffffffff, 32'b0};
      endcase
    end
  end

  always_comb begin
    automatic logic [63:0] pair = uniform1_q ? uniform_i : direct1_q;

    for (int i = 0; i < 3; i++) begin
      from_pair[i] = fixed1_q[i] && from1_q[i] inside {FromLo, FromHi};
      from_x[i] = fixed1_q[i] && from1_q[i] == FromPixelX;
      from_y[i] = fixed1_q[i] && from1_q[i] == FromPixelY;
      if (from_pair[i]) shared[i] = from1_q[i] == FromHi ? pair[63:32] : pair[31:0];
      else shared[i] = fixed1_q[i] ? fixed_value(from1_q[i]) : '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (valid1_q || !SkipIdleStages) begin
      coef2_q <= coef1_q ? from_pair : '0;
      for (int i = 0; i < 3; i++) begin
        operand_o[i] <= '{
            own: !fixed1_q[i] || from1_q[i] == FromSfu,
            add_x: from_x[i],
            add_y: from_y[i],
            add_index: from_pair[i] && indexed1_q && from1_q[i] == FromLo,
            abs: abs1_q[i],
            neg: neg1_q[i]
        };
      end
    end
  end

  for (genvar q = 0; q < Quads; q++) begin : g_quad
    coef_addr_t bases[Turns], base, coef_addr1_q;
    logic [19:0] positions[Turns];
    logic [9:0] x, y;
    logic [63:0] coefs;
    logic [31:0] shared2_q[3];

    assign base   = turn_i ? bases[Turns-1] : bases[0];
    assign {x, y} = turn_in(StageRead, turn_i) ? positions[Turns-1] : positions[0];

    always_ff @(posedge clk_i) begin
      if (valid || !SkipIdleStages) coef_addr1_q <= base + coef_addr_t'(instr_i.index[6:0]);

      if (valid1_q || !SkipIdleStages) begin
        for (int i = 0; i < 3; i++) begin
          automatic logic [31:0] word = shared[i];

          if (from_x[i] || from_y[i]) begin
            word[22:12] = (word[22:12] & {y[9], !y[9], y[8:0]}) |
                (~word[22:12] & {x[9], !x[9], x[8:0]});
          end
          shared2_q[i] <= word;
        end
      end
    end

    for (genvar i = 0; i < 3; i++) begin : g_operand
      assign constant_o[q][i] = !coef2_q[i] ? shared2_q[i] :
          (shared2_q[i] & coefs[63:32]) | (~shared2_q[i] & coefs[31:0]);
    end

    for (genvar turn = 0; turn < Turns; turn++) begin : g_turn
      localparam int Quad = turn * Quads + q;

      tsr_lutram #(
          .Width($bits(coef_addr_t)),
          .Depth(WarpSlots)
      ) u_base (
          .clk_i,
          .we_i   (launch_i.valid),
          .waddr_i(launch_i.warp),
          .wdata_i(launched_i.quad[Quad].coef),
          .raddr_i(warp_i),
          .rdata_o(bases[turn])
      );

      tsr_lutram #(
          .Width(20),
          .Depth(WarpSlots)
      ) u_position (
          .clk_i,
          .we_i   (launch_i.valid),
          .waddr_i(launch_i.warp),
          .wdata_i({launched_i.quad[Quad].x, launched_i.quad[Quad].y}),
          .raddr_i(warp1_q),
          .rdata_o(positions[turn])
      );
    end

    tsr_ram #(
        .Width(64),
        .Depth(2 ** CoefBits)
    ) u_coefs (
        .clk_i,
        .we_i   (coef_write_i.valid),
        .waddr_i(coef_write_i.addr),
        .wdata_i(coef_write_i.data),
        .re_i   (coef1_q),
        .raddr_i(coef_addr1_q),
        .rdata_o(coefs)
    );
  end

  tsr_lutram #(
      .Width(48),
      .Depth(WarpSlots)
  ) u_thread (
      .clk_i,
      .we_i   (launch_i.valid),
      .waddr_i(launch_i.warp),
      .wdata_i({launched_i.thread, launched_i.records}),
      .raddr_i(next_warp_i),
      .rdata_o({thread, records})
  );
endmodule
