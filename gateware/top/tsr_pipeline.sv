// SPDX-License-Identifier: MIT
//
// The blocks that draw, joined up. The one shader core serves the launcher and
// the binner, and then, while the tiles are rendered, the rasteriser and the
// tile unit.

module tsr_pipeline
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  cmd_run_t run_i,
    input  logic     run_start_i,
    input  logic     run_resume_i,
    output logic     run_done_o,
    output logic     run_stopped_o,
    output logic     reserved_o,

    input  pass_t pass_i,
    input  logic  binning_i,
    input  logic  rendering_i,
    input  logic  clear_heap_i,
    input  logic  render_i,
    output logic  rendered_o,
    output logic  idle_o,
    input  logic  flush_i,

    // By `client`. The command processor is reader 0.
    output logic [Readers-1:1] rd_valid_o,
    input  logic [Readers-1:1] rd_ready_i,
    output rd_req_t            rd_o[1:Readers-1],
    input  rd_rsp_t            rd_rsp_i[1:Readers-1],
    output logic [Writers-1:0] wr_valid_o,
    input  logic [Writers-1:0] wr_ready_i,
    output wr_req_t            wr_o[Writers],
    input  logic [Writers-1:0] wr_idle_i,

    output fault_e      fault_o,
    output logic        progress_o,
    output logic [int'(CounterTiles):int'(CounterAlu)] events_o
);
  localparam int Shader = int'(ClientShader), Uniform = int'(ClientUniform);
  localparam int Texture = int'(ClientTexture), List = int'(ClientList);
  localparam int Record = int'(ClientRecord), State = int'(ClientState);
  localparam int TileLoad = int'(ClientTileLoad), Store = int'(ClientStore) - Readers;
  localparam int Binner = int'(ClientBinner) - Readers, TileStore = int'(ClientTileStore) - Readers;

  logic run_load_valid, raster_load_valid, load_ready;
  logic run_launch_valid, tile_launch_valid, launch_ready;
  logic retire_valid, retire_ready, bin_retire_ready, tile_retire_ready, retired_q;
  logic reserve_valid, reserve_ready, heap_full;
  logic mem_req_valid, mem_req_ready, mem_rsp_valid, mem_rsp_ready;
  logic item_valid, item_ready, token_valid, token_ready, hungry;
  logic core_idle, mem_idle, binner_idle;
  logic bad_instruction, bad_texture, bad_entry, bad_record, bad_state;
  logic [31:8] records;
  ctx_load_t run_load, raster_load;
  launch_t run_launch, tile_launch, launch;
  retire_t retire;
  mem_req_t mem_req;
  mem_rsp_t mem_rsp;
  list_item_t item;
  token_t token;
  coef_write_t coef_write;
  state_write_t state_write;
  coef_pos_t done_pos;

  assign reserved_o   = reserve_valid && reserve_ready;
  assign retire_ready = rendering_i ? tile_retire_ready : !binning_i || bin_retire_ready;

  // Each kind of warp ignores the other's fields, so those need no multiplexer.
  always_comb begin
    launch         = rendering_i ? tile_launch : run_launch;
    launch.quad    = tile_launch.quad;
    launch.thread  = run_launch.thread;
    launch.records = run_launch.records;
  end

  always_ff @(posedge clk_i) begin
    retired_q  <= retire_valid && retire_ready && retire.last && !rst_i;
    progress_o <= retired_q || events_o[int'(CounterTiles)] || events_o[int'(CounterQuads)] ||
        (token_valid && token_ready && token.kind inside {TokEnd, TokEmpty});
    idle_o     <= core_idle && mem_idle && (binner_idle || !binning_i);

    if (rst_i) fault_o <= FaultNone;
    else if (bad_instruction) fault_o <= FaultInstruction;
    else if (bad_texture) fault_o <= FaultTexture;
    else if (bad_entry || bad_record) fault_o <= FaultRecord;
    else fault_o <= bad_state ? FaultState : FaultNone;
  end

  tsr_launcher u_launcher (
      .clk_i, .rst_i,
      .command_i(run_i), .start_i(run_start_i), .resume_i(run_resume_i),
      .done_o(run_done_o), .stopped_o(run_stopped_o),
      .reserve_valid_o(reserve_valid), .reserve_ready_i(reserve_ready),
      .reserve_records_i(records), .full_i(heap_full),
      .ctx_load_valid_o(run_load_valid), .ctx_load_ready_i(load_ready), .ctx_load_o(run_load),
      .launch_valid_o(run_launch_valid), .launch_ready_i(launch_ready), .launch_o(run_launch),
      .retired_i(retired_q && !rendering_i)
  );

  tsr_core u_core (
      .clk_i, .rst_i, .flush_i, .idle_o(core_idle),
      .ctx_load_valid_i(run_load_valid || raster_load_valid), .ctx_load_ready_o(load_ready),
      .ctx_load_i(rendering_i ? raster_load : run_load),
      .coef_write_i(coef_write),
      .launch_valid_i(run_launch_valid || tile_launch_valid), .launch_ready_o(launch_ready),
      .launch_i(launch),
      .retire_valid_o(retire_valid), .retire_ready_i(retire_ready), .retire_o(retire),
      .mem_req_valid_o(mem_req_valid), .mem_req_ready_i(mem_req_ready), .mem_req_o(mem_req),
      .mem_rsp_valid_i(mem_rsp_valid), .mem_rsp_ready_o(mem_rsp_ready), .mem_rsp_i(mem_rsp),
      .shader_rd_valid_o(rd_valid_o[Shader]), .shader_rd_ready_i(rd_ready_i[Shader]),
      .shader_rd_o(rd_o[Shader]), .shader_rd_rsp_i(rd_rsp_i[Shader]),
      .uniform_rd_valid_o(rd_valid_o[Uniform]), .uniform_rd_ready_i(rd_ready_i[Uniform]),
      .uniform_rd_o(rd_o[Uniform]), .uniform_rd_rsp_i(rd_rsp_i[Uniform]),
      .fault_instruction_o(bad_instruction),
      .event_alu_o(events_o[int'(CounterAlu)]),
      .event_core_stall_o(events_o[int'(CounterCoreStall)]),
      .event_sfu_o(events_o[int'(CounterSfu)])
  );

  tsr_mem_unit u_mem_unit (
      .clk_i, .rst_i, .flush_i, .idle_o(mem_idle),
      .req_valid_i(mem_req_valid), .req_ready_o(mem_req_ready), .req_i(mem_req),
      .rsp_valid_o(mem_rsp_valid), .rsp_ready_i(mem_rsp_ready), .rsp_o(mem_rsp),
      .texture_rd_valid_o(rd_valid_o[Texture]), .texture_rd_ready_i(rd_ready_i[Texture]),
      .texture_rd_o(rd_o[Texture]), .texture_rd_rsp_i(rd_rsp_i[Texture]),
      .store_wr_valid_o(wr_valid_o[Store]), .store_wr_ready_i(wr_ready_i[Store]),
      .store_wr_o(wr_o[Store]), .store_wr_idle_i(wr_idle_i[Store]),
      .fault_texture_o(bad_texture),
      .event_samples_o(events_o[int'(CounterSamples)]),
      .event_mem_stall_o(events_o[int'(CounterMemStall)])
  );

  tsr_binner u_binner (
      .clk_i, .rst_i, .pass_i, .clear_i(clear_heap_i), .render_i, .idle_o(binner_idle),
      .reserve_valid_i(reserve_valid), .reserve_ready_o(reserve_ready),
      .reserve_units_i(run_i.record_units), .reserve_records_o(records), .full_o(heap_full),
      .retire_valid_i(retire_valid && binning_i), .retire_ready_o(bin_retire_ready), .retire_i(retire),
      .item_valid_o(item_valid), .item_ready_i(item_ready), .item_o(item),
      .binner_wr_valid_o(wr_valid_o[Binner]), .binner_wr_ready_i(wr_ready_i[Binner]),
      .binner_wr_o(wr_o[Binner]), .binner_wr_idle_i(wr_idle_i[Binner]),
      .list_rd_valid_o(rd_valid_o[List]), .list_rd_ready_i(rd_ready_i[List]),
      .list_rd_o(rd_o[List]), .list_rd_rsp_i(rd_rsp_i[List]),
      .fault_record_o(bad_entry),
      .event_primitive_o(events_o[int'(CounterPrimitives)])
  );

  tsr_raster u_raster (
      .clk_i, .rst_i, .pass_i, .start_i(render_i),
      .item_valid_i(item_valid), .item_ready_o(item_ready), .item_i(item),
      .ctx_load_valid_o(raster_load_valid), .ctx_load_ready_i(load_ready), .ctx_load_o(raster_load),
      .coef_write_o(coef_write),
      .token_valid_o(token_valid), .token_ready_i(token_ready), .token_o(token),
      .state_write_o(state_write), .done_pos_i(done_pos), .hungry_i(hungry),
      .record_rd_valid_o(rd_valid_o[Record]), .record_rd_ready_i(rd_ready_i[Record]),
      .record_rd_o(rd_o[Record]), .record_rd_rsp_i(rd_rsp_i[Record]),
      .state_rd_valid_o(rd_valid_o[State]), .state_rd_ready_i(rd_ready_i[State]),
      .state_rd_o(rd_o[State]), .state_rd_rsp_i(rd_rsp_i[State]),
      .fault_record_o(bad_record), .fault_state_o(bad_state),
      .event_quad_o(events_o[int'(CounterQuads)]),
      .event_stall_o(events_o[int'(CounterRasterStall)])
  );

  tsr_tile u_tile (
      .clk_i, .rst_i, .pass_i, .start_i(render_i), .done_o(rendered_o),
      .token_valid_i(token_valid), .token_ready_o(token_ready), .token_i(token),
      .state_write_i(state_write), .done_pos_o(done_pos), .hungry_o(hungry),
      .launch_valid_o(tile_launch_valid), .launch_ready_i(launch_ready), .launch_o(tile_launch),
      .retire_valid_i(retire_valid && rendering_i), .retire_ready_o(tile_retire_ready), .retire_i(retire),
      .tile_load_rd_valid_o(rd_valid_o[TileLoad]), .tile_load_rd_ready_i(rd_ready_i[TileLoad]),
      .tile_load_rd_o(rd_o[TileLoad]), .tile_load_rd_rsp_i(rd_rsp_i[TileLoad]),
      .tile_store_wr_valid_o(wr_valid_o[TileStore]), .tile_store_wr_ready_i(wr_ready_i[TileStore]),
      .tile_store_wr_o(wr_o[TileStore]), .tile_store_wr_idle_i(wr_idle_i[TileStore]),
      .event_fragment_warps_o(events_o[int'(CounterFragmentWarps)]),
      .event_tiles_o(events_o[int'(CounterTiles)])
  );
endmodule
