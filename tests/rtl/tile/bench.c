// SPDX-License-Identifier: MIT
/*
 * The order of the bench: random passes, some of them cut short by a reset, and
 * then steady ones that are timed. PASSES sets how many are random.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mocks.h"
#include "tb.h"

/* For tb_tile.sv. */
bool bench_next(uint32_t target[8], uint32_t setup[8], unsigned *rough, unsigned *reset_after);
void bench_access(unsigned address, unsigned beats);
void bench_done(unsigned clocks, unsigned warps, unsigned tiles);

/* A tile is 512 quads, and 1,024 beats of 8888. The limits are 90% of those rates, or more. */
static const struct steady steadies[] = {
   {"early test and blend, a quad every 2 clocks", .layers = 2, .limit = 2048 / 0.95},
   {"late test and blend, a quad every 2 clocks", .layers = 2, .late = true, .limit = 2048 / 0.95},
   {"stores and clears hide behind shading", .layers = 1, .limit = 1024 / 0.9},
   {"the core stays busy between tiles", .layers = 1, .warp_clocks = 16, .limit = 2048 / 0.97},
   {"depth alone, a quad every 2 clocks", .layers = 1, .warp_clocks = 1000, .no_colour = true,
    .limit = 1024 / 0.9},
   {"linear 8888 stores", .limit = 1024 / 0.95},
   {"block 8888 stores", .block = true, .limit = 1024 / 0.95},
   {"linear 565 stores", .is_565 = true, .limit = 512 / 0.95},
   {"block 565 stores", .block = true, .is_565 = true, .limit = 512 / 0.95},
   {"8888 loads and stores", .layers = 1, .load = true, .limit = 2048 / 0.9},
   {"565 loads and stores", .layers = 1, .load = true, .is_565 = true, .limit = 1024 / 0.9},
   {"empty tiles that are clear already", .mapped = true, .limit = 10},
};

static struct scene scene;
static const struct steady *steady;
static unsigned passes, strays;
static bool abandoned, random_ok = true;

static unsigned
random_passes(void)
{
   const char *count = getenv("PASSES");

   return count ? strtoul(count, NULL, 0) : 400;
}

bool
bench_next(uint32_t target[8], uint32_t setup[8], unsigned *rough, unsigned *reset_after)
{
   unsigned index = passes++, randoms = random_passes();

   if (abandoned) {
      for (unsigned i = 0; i < REGIONS; i++)
         tb_scramble(scene.regions[i].address, scene.regions[i].size);
   }
   if (index == randoms)
      tb_check(random_ok, "random passes match the model");
   if (index == randoms + sizeof(steadies) / sizeof(steadies[0]))
      return false;

   steady = index < randoms ? NULL : &steadies[index - randoms];
   if (steady)
      scene_steady(&scene, steady);
   else
      scene_random(&scene);

   memset(tb_model_mem.counters, 0, sizeof(tb_model_mem.counters));
   mock_start(&scene);
   strays = 0;
   abandoned = !steady && tb_below(5) == 0;

   tsr_cmd_target_pack(target, &scene.pass.target);
   tsr_cmd_begin_pack(setup, &scene.pass.setup);
   *rough = scene.rough;
   *reset_after = abandoned ? 1 + tb_below(4000) : 0;
   return true;
}

/* The bench's memory ignores the top address bits, so check them here. */
void
bench_access(unsigned address, unsigned beats)
{
   for (unsigned i = 0; i < REGIONS; i++) {
      uint32_t offset = address - scene.regions[i].address;

      if (offset < scene.regions[i].size && offset + 8 * beats <= scene.regions[i].size)
         return;
   }
   strays++;
}

static bool
expect(bool ok, const char *what)
{
   if (!ok)
      printf("# pass %u: %s\n", passes, what);
   return ok;
}

void
bench_done(unsigned clocks, unsigned warps, unsigned tiles)
{
   static const char *const differs[] = {"colour differs", "depth differs",
                                         "the colour map differs", "the depth map differs",
                                         "the counts differ"};
   bool ok = expect(!mock_counts.errors, "a protocol error");

   ok &= expect(mock_finished(), "done came early");
   ok &= expect(!strays, "an access outside the images");
   ok &= expect(mock_counts.rtl_quads == mock_counts.model_quads, "other quads were shaded");
   ok &= expect(warps == mock_counts.warps, "warps were miscounted");
   ok &= expect(tiles == tb_model_mem.counters[TSR_COUNTER_TILES], "other tiles were stored");
   for (unsigned i = 0; i < REGIONS; i++)
      ok &= expect(tb_same(scene.regions[i].address, scene.regions[i].size), differs[i]);

   if (steady) {
      double each =
         (double)clocks / (tsr_model_tiles_x(&scene.pass) * tsr_model_tiles_y(&scene.pass));

      printf("# %.1f clocks a tile\n", each);
      tb_check(ok && each <= steady->limit, steady->name);
   } else {
      random_ok &= ok;
   }
}
