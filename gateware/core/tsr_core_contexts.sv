// SPDX-License-Identifier: MIT
//
// The contexts: each a shader's addresses and its uniforms.
//
// One context loads at a time, at the memory's rate, in bursts that are all
// asked for at once. Warps of the other contexts run meanwhile.

module tsr_core_contexts
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic      load_valid_i,
    output logic      load_ready_o,
    input  ctx_load_t load_i,

    output logic    rd_valid_o,
    input  logic    rd_ready_i,
    output rd_req_t rd_o,
    input  rd_rsp_t rd_rsp_i,

    input  ctx_t        launch_ctx_i,
    output logic        launch_loaded_o,
    output logic [31:6] launch_code_o,
    output span_t       launch_span_o,

    input  ctx_t        textures_ctx_i,
    output logic [31:7] textures_o,

    // The pair comes a clock later.
    input  logic        uniform_read_i,
    input  ctx_t        uniform_ctx_i,
    input  logic [6:0]  uniform_index_i,
    output logic [63:0] uniform_o
);
  localparam int Pairs = MaxUniformWords / 2;

  logic load, busy_q, asking_q, unused;
  ctx_t ctx_q;
  logic [31:3] addr_q;
  logic [6:0] unasked_q, last_q, index_q;  // the first two are counts, less one
  logic [7:0] pairs;
  logic [6:0] last;
  logic [4:0] room;
  logic final_burst;

  assign load            = load_valid_i && !busy_q;
  assign load_ready_o    = !busy_q;
  assign launch_loaded_o = !(busy_q && ctx_q == launch_ctx_i) &&
      !(load_valid_i && load_i.ctx == launch_ctx_i);
  assign pairs           = load_i.shader.uniform_pairs;
  assign last            = pairs[7] ? '1 : pairs[6:0] - 1'b1;
  assign unused          = ^{load_i.shader, rd_rsp_i.last};

  // A burst ends at a multiple of 256 bytes, so it stays in its page.
  assign room        = ~addr_q[7:3];
  assign final_burst = unasked_q <= 7'(room);
  assign rd_valid_o  = asking_q;
  assign rd_o        = '{addr: addr_q, len: final_burst ? unasked_q[4:0] : room};

  always_ff @(posedge clk_i) begin
    if (asking_q && rd_ready_i) begin
      addr_q    <= {addr_q[31:8] + 1'b1, 5'b0};
      unasked_q <= unasked_q + ~7'(room);
      asking_q  <= !final_burst;
    end
    if (rd_rsp_i.valid) begin
      index_q <= index_q + 1'b1;
      busy_q  <= index_q != last_q;
    end
    if (load) begin
      ctx_q     <= load_i.ctx;
      addr_q    <= {load_i.shader.uniforms[31:4], 1'b0};
      unasked_q <= last;
      last_q    <= last;
      index_q   <= '0;
      busy_q    <= pairs != '0;
      asking_q  <= pairs != '0;
    end
    if (rst_i) begin
      busy_q   <= 1'b0;
      asking_q <= 1'b0;
    end
  end

  tsr_lutram #(
      .Width(26 + $bits(span_t)),
      .Depth(Contexts)
  ) u_code (
      .clk_i,
      .we_i   (load),
      .waddr_i(load_i.ctx),
      .wdata_i({load_i.shader.code[31:6], load_i.shader.registers[1], |load_i.shader.registers}),
      .raddr_i(launch_ctx_i),
      .rdata_o({launch_code_o, launch_span_o})
  );

  tsr_lutram #(
      .Width(25),
      .Depth(Contexts)
  ) u_textures (
      .clk_i,
      .we_i   (load),
      .waddr_i(load_i.ctx),
      .wdata_i(load_i.shader.textures[31:7]),
      .raddr_i(textures_ctx_i),
      .rdata_o(textures_o)
  );

  tsr_ram #(
      .Width(64),
      .Depth(Contexts * Pairs)
  ) u_uniforms (
      .clk_i,
      .we_i   (rd_rsp_i.valid),
      .waddr_i({ctx_q, index_q}),
      .wdata_i(rd_rsp_i.data),
      .re_i   (uniform_read_i),
      .raddr_i({uniform_ctx_i, uniform_index_i}),
      .rdata_o(uniform_o)
  );
endmodule
