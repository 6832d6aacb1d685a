/* SPDX-License-Identifier: MIT */
/*
 * Compiles shaders/spirv.vert and spirv.frag from their SPIR-V, and draws with
 * them on the gateware and on the model, through the bare-metal host.
 */

#include <math.h>

#include "cc.h"
#include "input.h"
#include "job.h"
#include "report.h"

#define WIDTH  64
#define HEIGHT 16
#define TURNS  5

/* One triangle covers the target. The two matrices multiply to a half turn. */
static bool
draw(const char *name, const struct cc_variant *variant, uint8_t image[HEIGHT][WIDTH][4])
{
   static const float matrices[][4] = {{0, 2}, {-2, 0}, {0, 0.5f}, {-0.5f, 0}};
   static const struct {
      float light[2];
      int turns;
   } settings = {{3, 4}, TURNS};
   const struct job_draw triangle = {
      .geometry = {&variant->geometry, matrices, sizeof(matrices)},
      .fragment = {&variant->fragment, &settings, sizeof(settings)},
      .record_units = variant->record_units,
      .positions = {{1, 1}, {-3, 1}, {1, -3}},
      .width = WIDTH,
      .height = HEIGHT,
   };
   struct tsr_host_gpu *gpu = tsr_host_open_or_exit(name);
   struct job job = job_create(gpu);
   const uint32_t target = job_add_draw(&job, &triangle);
   const bool ran = job_run(&job);

   memcpy(image, job_memory(&job, target), 4 * WIDTH * HEIGHT);
   job_destroy(&job);
   tsr_host_close(gpu);
   return ran;
}

static bool
is_right(const uint8_t pixel[4], int x, int y)
{
   float orbit = floorf(x / 8.0f) / 8;

   for (int i = 0; i < TURNS; i++)
      orbit = orbit > 0.5f ? orbit * 0.75f : orbit + 0.125f;

   const float want[] = {1 - (x + 0.5f) / WIDTH, 1 - (y + 0.5f) / HEIGHT, orbit, 0.6f};

   for (int c = 0; c < 4; c++) {
      if (fabsf(pixel[c] - (y < 4 ? 0 : 255 * want[c])) > 0.51f) {
         printf("# channel %d at (%d, %d) is %d\n", c, x, y, pixel[c]);
         return false;
      }
   }
   return true;
}

static bool
load(struct cc_program *program, const char *path)
{
   struct cc_source source = {.name = path};
   void *bytes = read_input(path, &source.size, EXIT_FAILURE);

   source.bytes = bytes;

   const bool loaded = cc_load_spirv(program, &source);

   free(bytes);
   return loaded;
}

int
main(void)
{
   static uint8_t rtl[HEIGHT][WIDTH][4], model[HEIGHT][WIDTH][4];
   struct cc_program *program = rzalloc(NULL, struct cc_program);
   struct tsr_pipeline pipeline = tsr_default_pipeline();
   const struct tsr_geometry_key key = {.primitive = MESA_PRIM_TRIANGLES};
   struct cc_variant variant;

   glsl_type_singleton_init_or_ref();
   if (load(program, "build/tests/compiler/spirv.vert.spv") &&
       load(program, "build/tests/compiler/spirv.frag.spv"))
      cc_compile(program, &pipeline, key, &variant);

   report_text(program->error ?: "", "", "SPIR-V compiles");
   if (program->error)
      return test_status();

   report(variant.geometry.preamble.instructions && variant.fragment.preamble.instructions,
          "both shaders have a preamble");

   bool right = draw("rtl", &variant, rtl);

   for (int i = 0; i < WIDTH * HEIGHT && right; i++)
      right = is_right(rtl[i / WIDTH][i % WIDTH], i % WIDTH, i / WIDTH);

   report(right, "the gateware draws what the shaders say");
   report(draw("model", &variant, model) && memcmp(rtl, model, sizeof(rtl)) == 0,
          "the model draws the same");
   return test_status();
}
