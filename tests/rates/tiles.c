// SPDX-License-Identifier: MIT
/*
 * The rates of the pixel pipeline and of tile stores. Each is a whole pass that
 * adds up layers of colour, every one a rectangle over the whole target.
 */

#include "rig.h"
#include "verdict.h"

#define DRAM_MHZ         75
#define DRAM_BEAT_BYTES  8
#define STORE_PEAK_SHARE 0.8

#define RECORD_UNITS 3
#define HEAP_PAGES   16
#define CLEAR_COLOUR 0x04030201

struct layer {
   float depth;
   uint32_t colour;
};

static struct tsr_vertex
vertex_at(unsigned x, unsigned y)
{
   return (struct tsr_vertex){(x + TSR_GUARD_BAND) << TSR_SUBPIXEL_BITS, (y + TSR_GUARD_BAND)
                                                                            << TSR_SUBPIXEL_BITS};
}

/* Tests and writes depth, and adds the colour that follows the record's head. */
static uint32_t
make_fragment_state(unsigned width, unsigned height)
{
   const struct tsr_blend_equation add = {.src_invert = true, .dst_invert = true};
   const struct tsr_stencil off = {.func = TSR_COMPARE_ALWAYS};
   const struct buffer buffer = new_buffer(TSR_FRAGMENT_STATE_BYTES);
   struct program p = {0};

   with_pair(emit(&p, TSR_OP_END, 0, TSR_SRC_LO, TSR_SRC_ZERO, 0), TSR_SPACE_COEF,
             TSR_RECORD_BYTES / 8);

   const struct tsr_fragment_state state = {
      .shader = upload(&p, NULL, 0),
      .raster = {.max_x = width - 1, .max_y = height - 1},
      .blend = {.colour = add, .alpha = add, .write_mask = 0xf},
      .zs = {.front = off, .back = off, .depth_func = TSR_COMPARE_LESS, .depth_write = true},
   };

   tsr_fragment_state_pack(buffer.bytes, &state);
   return buffer.address;
}

/* The records are ready-made, and thread n of the draw lists the nth in every tile. */
static struct tsr_shader
make_geometry(unsigned width, unsigned height, const struct layer *layers, unsigned count)
{
   const struct buffer records = new_buffer(count * RECORD_UNITS * TSR_RECORD_UNIT);
   const uint32_t state = make_fragment_state(width, height);
   uint32_t uniforms[4];
   struct program p = {0};

   for (unsigned i = 0; i < count; i++) {
      uint8_t *bytes = (uint8_t *)records.bytes + i * RECORD_UNITS * TSR_RECORD_UNIT;
      const struct tsr_record record = {
         .v0 = vertex_at(0, 0),
         .v1 = vertex_at(width, 0),
         .v2 = vertex_at(width, height),
         .v3 = vertex_at(0, height),
         .extra_vertices = 1,
         .state = state / 64,
         .z = layers[i].depth,
      };

      tsr_record_pack(bytes, &record);
      memcpy(bytes + TSR_RECORD_BYTES, &layers[i].colour, sizeof(layers[i].colour));
   }

   tsr_list_entry_pack(&uniforms[0], &(struct tsr_list_entry){.address = RECORD_UNITS});
   tsr_list_entry_pack(&uniforms[1],
                       &(struct tsr_list_entry){RECORD_UNITS, records.address / TSR_RECORD_UNIT});
   tsr_tile_bounds_pack(&uniforms[2], &(struct tsr_tile_bounds){.x1 = UINT8_MAX, .y1 = UINT8_MAX});

   with_pair(emit(&p, TSR_OP_MOV, 0, TSR_SRC_LO, 0, 0), TSR_SPACE_SPECIAL, TSR_SPECIAL_THREAD);
   with_pair(emit(&p, TSR_OP_IMAD, 0, 0, TSR_SRC_LO, TSR_SRC_HI), TSR_SPACE_UNIFORM, 0);
   with_pair(emit(&p, TSR_OP_END, 0, TSR_SRC_LO, 0, 0), TSR_SPACE_UNIFORM, 1);
   return upload(&p, uniforms, 3);
}

/* Returns how many pixels did not end up as `expected`. */
static unsigned
draw_layers(unsigned width, unsigned height, const struct layer *layers, unsigned count,
            uint32_t expected, uint32_t *clocks)
{
   const struct buffer image = new_buffer(4 * width * height), commands = new_buffer(1);
   const struct tsr_cmd_target target = {
      .command = TSR_COMMAND_TARGET,
      .has_colour = true,
      .max_x = width - 1,
      .max_y = height - 1,
      .colour = image.address,
      .colour_stride = 4 * width,
   };
   const struct tsr_cmd_begin begin = {
      .command = TSR_COMMAND_BEGIN,
      .colour_ops.store = true,
      .clear_colour = CLEAR_COLOUR,
      .clear_zs = 0xffffff,
      .heap = new_buffer(HEAP_PAGES * TSR_PAGE_SIZE).address,
      .heap_pages = HEAP_PAGES,
   };
   const struct tsr_cmd_run draw = {
      .command = TSR_COMMAND_DRAW,
      .threads = count,
      .shader = make_geometry(width, height, layers, count),
   };
   uint8_t(*bytes)[TSR_CMD_RUN_BYTES] = commands.bytes;
   unsigned wrong = 0;

   tsr_cmd_target_pack(bytes[0], &target);
   tsr_cmd_begin_pack(bytes[1], &begin);
   tsr_cmd_run_pack(bytes[2], &draw);
   tsr_cmd_end_pack(bytes[3], &(struct tsr_cmd_end){TSR_COMMAND_END});
   *clocks = run(commands, 4);

   for (unsigned i = 0; i < width * height; i++)
      wrong += ((const uint32_t *)image.bytes)[i] != expected;
   return wrong;
}

/* Each layer is nearer than the one before, but the last: it is hidden, and is not counted. */
static void
raster(void)
{
   enum {
      WIDTH = 2 * TSR_TILE_WIDTH,
      HEIGHT = TSR_TILE_HEIGHT,
      VISIBLE = 32
   };
   struct layer layers[VISIBLE + 1] = {[VISIBLE] = {0.75f, 0x10101010}};
   uint32_t expected = CLEAR_COLOUR, clocks;

   for (unsigned i = 0; i < VISIBLE; i++) {
      layers[i] = (struct layer){0.9f - i / 64.0f, 0x01020300 + i % 7};
      expected += layers[i].colour;
   }

   const unsigned wrong = draw_layers(WIDTH, HEIGHT, layers, VISIBLE + 1, expected, &clocks);

   verdict("raster-depth-blend", wrong, VISIBLE * WIDTH * HEIGHT / 4.0, clocks, 0.5, "quads");
}

/* Shading a tile takes as long as storing one, so this passes only if the two overlap. */
static void
tile_store(void)
{
   enum {
      WIDTH = 800,
      HEIGHT = 5 * TSR_TILE_HEIGHT
   };
   const struct layer layer = {0.5f, 0x40302010};
   const double mhz = strtod(getenv("TESSERA_MHZ") ?: "0", NULL) ?: TSR_CLOCK_MHZ;
   const double dram_peak = DRAM_BEAT_BYTES * DRAM_MHZ / mhz, bytes = 4 * WIDTH * HEIGHT;
   uint32_t clocks;
   const unsigned wrong =
      draw_layers(WIDTH, HEIGHT, &layer, 1, CLEAR_COLOUR + layer.colour, &clocks);

   verdict("tile-store", wrong, bytes, clocks, STORE_PEAK_SHARE * dram_peak, "bytes");
   if (clocks)
      printf("# that is %.0f%% of the DRAM's peak\n", 100 * bytes / clocks / dram_peak);
}

/* The depth test rejects quads at the same rate, and the watchdog takes that for progress. */
static void
hidden(void)
{
   enum {
      LAYERS = 32,
      QUADS = TSR_TILE_WIDTH * TSR_TILE_HEIGHT / 4
   };
   struct layer layers[LAYERS];
   uint32_t clocks;

   for (unsigned i = 0; i < LAYERS; i++)
      layers[i] = (struct layer){0.25f + i / 64.0f, 0x10101010 + i};
   tsr_host_set_limits(gpu, LAYERS * QUADS / 2, 0);

   const unsigned wrong = draw_layers(TSR_TILE_WIDTH, TSR_TILE_HEIGHT, layers, LAYERS,
                                      CLEAR_COLOUR + layers[0].colour, &clocks);

   verdict("depth-rejected", wrong, LAYERS * QUADS, clocks, 0.5, "quads");
}

void
tile_rates(void)
{
   raster();
   tile_store();
   hidden();
}
