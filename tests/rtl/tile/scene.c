// SPDX-License-Identifier: MIT
/* Makes the passes. Values lean towards the few that make tests pass, tie and saturate. */

#include "scene.h"

#include <stdlib.h>

#include "tb.h"

#define MAX_TOKENS 200000
#define QUADS_X    (TSR_TILE_WIDTH / 2)
#define QUADS_Y    (TSR_TILE_HEIGHT / 2)

static struct token tokens[MAX_TOKENS];

static bool
chance(unsigned percent)
{
   return tb_below(100) < percent;
}

static struct token *
add(struct scene *scene, enum token_kind kind, unsigned x, unsigned y)
{
   if (scene->count == MAX_TOKENS)
      abort();

   tokens[scene->count] = (struct token){.kind = kind, .x = x, .y = y};
   return &tokens[scene->count++];
}

static uint32_t
random_byte(void)
{
   static const uint8_t edges[] = {0, 1, 254, 255};

   return chance(50) ? edges[tb_below(4)] : tb_below(256);
}

static uint32_t
random_depth(void)
{
   return chance(50) ? 0x555555 * tb_below(4) ^ tb_below(2) << tb_below(24) : tb_below(1 << 24);
}

static struct tsr_stencil
random_stencil(void)
{
   if (chance(40))
      return (struct tsr_stencil){.func = TSR_COMPARE_ALWAYS};

   return (struct tsr_stencil){
      .reference = random_byte(),
      .test_mask = random_byte(),
      .write_mask = random_byte(),
      .func = chance(30) ? TSR_COMPARE_ALWAYS : tb_below(8),
      .fail = tb_below(8),
      .depth_fail = tb_below(8),
      .pass = tb_below(8),
   };
}

static struct tsr_blend_equation
random_equation(void)
{
   if (chance(20))
      return (struct tsr_blend_equation){.src_invert = true};

   return (struct tsr_blend_equation){
      .src = tb_below(8),
      .src_invert = chance(50),
      .dst = tb_below(8),
      .dst_invert = chance(50),
      .func = tb_below(5),
   };
}

static void
random_state(struct tsr_fragment_state *state, unsigned late_chance)
{
   state->blend.colour = random_equation();
   state->blend.alpha = random_equation();
   state->blend.write_mask = chance(60) ? 15 : chance(25) ? 0 : tb_below(16);
   state->blend.logic_flip = chance(30) ? tb_below(16) : 0;
   state->blend.constant = tb_random();
   state->zs.front = random_stencil();
   state->zs.back = random_stencil();
   state->zs.depth_func = chance(30) ? TSR_COMPARE_ALWAYS : tb_below(8);
   state->zs.depth_write = chance(60);
   state->zs.late = chance(late_chance);
   state->zs.shader_depth = chance(40);
   state->zs.query = chance(70) ? tb_below(TSR_QUERIES) : 0;
}

/* Puts something in its own part of the bench's memory, with any top address bits. */
static uint32_t
place(struct scene *scene, unsigned index, uint32_t size, uint32_t alignment)
{
   uint32_t address =
      tb_below(255) * TB_MEMORY_SIZE + index * (TB_MEMORY_SIZE / REGIONS) + tb_below(1 << 20);

   scene->regions[index] = (struct region){address - address % alignment, size};
   tb_scramble(scene->regions[index].address, size);
   return scene->regions[index].address;
}

static uint32_t
place_image(struct scene *scene, unsigned index, enum tsr_layout layout, unsigned pixel_bytes,
            uint32_t *stride)
{
   const struct tsr_cmd_target *target = &scene->pass.target;
   unsigned rows = layout == TSR_LAYOUT_BLOCK ? 4 : 1;

   *stride = ((((target->max_x | 15) + 1) * rows * pixel_bytes + 63) & ~63) + 64 * tb_below(3);
   if (scene->rough && target->max_y < 40 && chance(10))
      *stride = 0xffc0 - 64 * tb_below(256);
   return place(scene, index, *stride * (target->max_y / rows + 1), 64);
}

static void
place_all(struct scene *scene)
{
   struct tsr_cmd_target *target = &scene->pass.target;
   unsigned pixel_bytes = target->colour_format == TSR_COLOUR_FORMAT_565 ? 2 : 4;

   target->colour =
      place_image(scene, 0, target->colour_layout, pixel_bytes, &target->colour_stride);
   target->zs = place_image(scene, 1, target->zs_layout, 4, &target->zs_stride);
   target->colour_map = place(scene, 2, TSR_CLEAR_MAP_BYTES, TSR_CLEAR_MAP_BYTES);
   target->zs_map = place(scene, 3, TSR_CLEAR_MAP_BYTES, TSR_CLEAR_MAP_BYTES);
   scene->pass.setup.counts = place(scene, 4, 4 * TSR_QUERIES, TSR_CLEAR_MAP_BYTES);
}

static struct tsr_image_ops
random_ops(void)
{
   return (struct tsr_image_ops){.load = chance(40), .store = chance(80), .map_valid = chance(70)};
}

static unsigned
inside(const struct tsr_cmd_target *target, unsigned x, unsigned y)
{
   return (2 * x < target->max_x ? 15 : 5) & (2 * y < target->max_y ? 15 : 3);
}

/* Quads fall in a window of the tile, often so small that they keep hitting the same pixels. */
static void
random_tile(struct scene *scene, unsigned x0, unsigned y0, unsigned quads)
{
   const struct tsr_cmd_target *target = &scene->pass.target;
   unsigned width = target->max_x / 2 + 1 - x0, height = target->max_y / 2 + 1 - y0;
   unsigned window = 1 << tb_below(6), draw = tb_below(MAX_DRAWS), record = 0;
   unsigned record_chance = chance(50) ? 40 : 3, draw_chance = chance(50) ? 50 : 10;
   bool back = false;

   width = width < QUADS_X ? width : QUADS_X;
   height = height < QUADS_Y ? height : QUADS_Y;

   for (unsigned i = 0, left = tb_below(width), top = tb_below(height); i < quads; i++) {
      unsigned x = x0 + (left + tb_below(window)) % width;
      unsigned y = y0 + (top + tb_below(window)) % height;

      if (i == 0 || chance(record_chance)) {
         record = scene->count;
         back = chance(50);
         if (chance(draw_chance))
            draw = tb_below(MAX_DRAWS);
      }

      struct token *token = add(scene, TOKEN_QUAD, x, y);

      token->mask = (chance(30) ? 15 : tb_below(16)) & inside(target, x, y);
      token->mask += !token->mask;
      token->draw = draw;
      token->record = record;
      token->back = back;
      for (unsigned p = 0; p < 4; p++)
         token->z[p] = random_depth();

      if (chance(1))
         add(scene, TOKEN_FLUSH, x0, y0);
   }
}

void
scene_random(struct scene *scene)
{
   static const unsigned chances[] = {100, 100, 70, 20};
   struct tsr_cmd_target *target = &scene->pass.target;
   unsigned shape = tb_below(16), late_chance = 33 * tb_below(4);

   *scene = (struct scene){.tokens = tokens};
   scene->rough = chance(60);
   scene->record_pairs = 1 << tb_below(8);
   scene->token_chance = chances[tb_below(4)];
   scene->launch_chance = chances[tb_below(4)];
   scene->retire_chance = chances[tb_below(4)];
   scene->latency = 1 << tb_below(9);
   scene->warp_clocks = chance(20) ? 40 : 0;
   scene->discard_chance = 30 * tb_below(3);

   target->max_x =
      shape == 0 ? TSR_MAX_TARGET_SIZE - 1 - tb_below(100) : tb_below(shape == 1 ? 20 : 200);
   target->max_y =
      shape == 1 ? TSR_MAX_TARGET_SIZE - 1 - tb_below(50) : tb_below(shape == 0 ? 8 : 80);
   target->colour_format = tb_below(2);
   target->colour_layout = tb_below(2);
   target->zs_layout = tb_below(2);
   target->has_colour = chance(90);
   target->has_zs = chance(80);
   place_all(scene);
   if (chance(25))
      target->colour_map = 0;
   if (chance(25))
      target->zs_map = 0;
   if (chance(25))
      scene->pass.setup.counts = 0;

   scene->pass.setup.colour_ops = random_ops();
   scene->pass.setup.zs_ops = random_ops();
   scene->pass.setup.clear_colour = tb_random();
   scene->pass.setup.clear_zs = random_depth();
   scene->pass.setup.clear_zs |= random_byte() << 24;

   for (unsigned i = 0; i < MAX_DRAWS; i++) {
      random_state(&scene->draws[i].state, late_chance);
      scene->draws[i].context.uniforms[0] = i;
   }

   for (unsigned y = 0; y <= target->max_y / 2; y += QUADS_Y) {
      for (unsigned x = 0; x <= target->max_x / 2; x += QUADS_X) {
         if (chance(shape < 2 ? 80 : 25)) {
            add(scene, TOKEN_EMPTY, x, y);
         } else {
            add(scene, TOKEN_BEGIN, x, y);
            random_tile(scene, x, y, tb_below(chance(25) ? 3 : chance(85) ? 300 : 2000));
            add(scene, TOKEN_END, x, y);
         }
      }
   }
   add(scene, TOKEN_DONE, 0, 0);
}

static void
steady_tile(struct scene *scene, unsigned x0, unsigned y0, unsigned layers)
{
   add(scene, layers ? TOKEN_BEGIN : TOKEN_EMPTY, x0, y0);

   for (unsigned layer = 0; layer < layers; layer++) {
      unsigned record = scene->count;

      for (unsigned i = 0; i < QUADS_X * QUADS_Y; i++) {
         struct token *token = add(scene, TOKEN_QUAD, x0 + i % QUADS_X, y0 + i / QUADS_X);

         token->mask = 15;
         token->record = record;
      }
   }

   if (layers)
      add(scene, TOKEN_END, x0, y0);
}

void
scene_steady(struct scene *scene, const struct steady *steady)
{
   struct tsr_cmd_target *target = &scene->pass.target;
   struct tsr_fragment_state *state = &scene->draws[0].state;

   *scene = (struct scene){
      .tokens = tokens,
      .record_pairs = 16,
      .token_chance = 100,
      .launch_chance = 100,
      .retire_chance = 100,
      .latency = 100,
      .warp_clocks = steady->warp_clocks,
   };

   target->max_x = 13 * TSR_TILE_WIDTH - 1;
   target->max_y = (steady->mapped ? 19 : 3) * TSR_TILE_HEIGHT - 1;
   target->colour_format = steady->is_565 ? TSR_COLOUR_FORMAT_565 : TSR_COLOUR_FORMAT_8888;
   target->colour_layout = target->zs_layout = steady->block ? TSR_LAYOUT_BLOCK : TSR_LAYOUT_LINEAR;
   target->has_colour = !steady->no_colour;
   target->has_zs = steady->no_colour;
   place_all(scene);

   for (unsigned i = 0; i < TSR_CLEAR_MAP_BYTES; i++)
      tb_store(target->colour_map + i, "\xff", 1);

   scene->pass.setup.colour_ops =
      (struct tsr_image_ops){.load = steady->load, .store = true, .map_valid = steady->mapped};
   scene->pass.setup.zs_ops.store = true;
   scene->pass.setup.clear_colour = tb_random();

   state->blend.colour = state->blend.alpha = (struct tsr_blend_equation){
      .src = TSR_BLEND_FACTOR_SRC_ALPHA,
      .dst = TSR_BLEND_FACTOR_SRC_ALPHA,
      .dst_invert = true,
   };
   state->blend.write_mask = 15;
   state->zs.front.func = TSR_COMPARE_ALWAYS;
   state->zs.depth_func = TSR_COMPARE_LEQUAL;
   state->zs.depth_write = true;
   state->zs.late = steady->late;

   for (unsigned y = 0; y <= target->max_y / 2; y += QUADS_Y) {
      for (unsigned x = 0; x <= target->max_x / 2; x += QUADS_X)
         steady_tile(scene, x, y, steady->layers);
   }
   add(scene, TOKEN_DONE, 0, 0);
}
