// SPDX-License-Identifier: MIT
//
// Follows the finished tiles in row order, decides which of their images must
// be stored, and keeps the clear maps. A tile that needs no store takes two
// clocks. Each row of tiles also reads and writes a word of each map. After
// the last row, each query that was used has its word read, added to and written.
// It waits for each move, and at the end for the writes to reach memory.
//
// A map's word rotates by a bit for each tile, so that bit 0 is always the
// current tile's, and goes on round to its place at the end of the row.

module tsr_tile_sweeper
  import tsr_spec_pkg::*;
  import tsr_pkg::*;
  import tsr_tile_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic start_i,

    input image_ops_t  ops_i[2],
    input logic [1:0]  has_map_i,
    input tile_index_t last_tile_i,

    input  logic      finished_valid_i,
    output logic      finished_ready_o,
    input  finished_t finished_i,

    // A move is offered until it is complete.
    output logic        move_valid_o,
    input  logic        move_done_i,
    output move_t       move_o,
    output logic [31:0] map_o,
    input  logic [31:0] map_i,

    // The timing is tsr_tile_counts's. Its addend is map_i.
    input  logic [Queries-1:0] queries_i,  // those to store
    output logic               sweeping_o,
    output logic               add_o,
    input  logic [31:0]        count_i,

    input  logic drained_i,  // every write has reached memory
    output logic done_o
);
  typedef enum logic [3:0] {
    Idle,
    LoadMap,
    Tile,
    Realign,
    StoreMap,
    FindCount,
    LoadCount,
    StoreCount,
    Drain
  } state_e;

  state_e state_q;
  logic image_q, written, step;
  tile_index_t tile_q;
  logic [31:0] map_q[2];
  image_ops_t ops;

  assign ops     = ops_i[image_q];
  assign map_o   = sweeping_o ? count_i : map_q[image_q];
  assign written = finished_i.written[image_q];
  assign add_o   = state_q == LoadCount && move_done_i;

  always_comb begin
    move_o       = '{op: MoveStoreMap, counts: sweeping_o, image: image_q, buffer: finished_i.buffer, tile: tile_q};
    move_valid_o = 1'b0;
    case (state_q)
      LoadMap: begin
        move_o.op    = MoveLoadMap;
        move_valid_o = ops.store && has_map_i[image_q] && ops.map_valid;
      end
      Tile: begin
        move_o.op    = written ? MoveStore : MoveFill;
        move_valid_o = finished_valid_i && ops.store && (written || !ops.load && !map_q[image_q][0]);
      end
      StoreMap: move_valid_o = ops.store && has_map_i[image_q];
      LoadCount: begin
        move_o.op    = MoveLoadMap;
        move_valid_o = 1'b1;
      end
      StoreCount: move_valid_o = 1'b1;
      default: ;
    endcase
  end

  // Each of these states takes a step for colour and then one for depth.
  assign step = (state_q inside {LoadMap, StoreMap} || state_q == Tile && finished_valid_i) &&
                (move_done_i || !move_valid_o);

  assign finished_ready_o = state_q == Tile && step && image_q == Zs || done_o;

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    if (step) image_q <= !image_q;

    for (int i = 0; i < 2; i++) begin
      logic mine;

      mine = step && image_q == 1'(i);
      if (state_q == LoadMap && mine) map_q[i] <= move_done_i ? map_i : '0;
      if (state_q == Tile && mine) map_q[i] <= {!written && (map_q[i][0] || !ops.load), map_q[i][31:1]};
      if (state_q == Realign) map_q[i] <= {map_q[i][0], map_q[i][31:1]};
    end

    case (state_q)
      Idle: begin
        tile_q     <= '0;
        image_q    <= Colour;
        sweeping_o <= 1'b0;
        if (start_i) state_q <= LoadMap;
      end
      LoadMap: if (step && image_q == Zs) state_q <= Tile;
      Tile: begin
        if (step && image_q == Zs) begin
          tile_q.x <= tile_q.x + 1'b1;
          if (tile_q.x == last_tile_i.x) state_q <= &tile_q.x ? StoreMap : Realign;
        end
      end
      Realign: begin
        tile_q.x <= tile_q.x + 1'b1;
        if (&tile_q.x) state_q <= StoreMap;
      end
      StoreMap: begin
        if (step && image_q == Zs) begin
          tile_q.y <= tile_q.y + 1'b1;
          state_q  <= LoadMap;
          if (tile_q.y == last_tile_i.y) begin
            tile_q.y   <= '0;
            sweeping_o <= 1'b1;
            state_q    <= queries_i != '0 ? FindCount : Drain;
          end
        end
      end
      FindCount: begin
        tile_q.y <= tile_q.y + 1'b1;
        if (&query_t'(tile_q.y)) state_q <= Drain;
        else if (queries_i[query_t'(tile_q.y + 1'b1)]) state_q <= LoadCount;
      end
      LoadCount: if (move_done_i) state_q <= StoreCount;
      StoreCount: if (move_done_i) state_q <= FindCount;
      default: begin
        if (finished_valid_i && drained_i) begin
          done_o  <= 1'b1;
          state_q <= Idle;
        end
      end
    endcase

    if (rst_i) begin
      state_q <= Idle;
      done_o  <= 1'b0;
    end
  end

  logic unused;
  assign unused = finished_i.done;

  assert property (@(posedge clk_i) disable iff (rst_i)
                   finished_valid_i && state_q inside {Tile, Drain} |-> finished_i.done == (state_q == Drain));
endmodule
