// SPDX-License-Identifier: MIT
/*
 * Varyings as floats, against arithmetic in doubles. Seeded triangles go through
 * a geometry program and a fragment shader on the model, and each pixel stores
 * what it got. Vertices lie on the subpixel grid, so only rounding may differ.
 */

#include <math.h>

#include "job.h"
#include "machine.h"

#define SIZE      32
#define TRIANGLES 60

/*
 * A value may be that of a point this many pixels away, which is a few roundings
 * at the edge of the guard band. Besides, it may be off by this much.
 */
#define POSITION_ERROR 0x1p-8
#define VALUE_ERROR    0x1p-19

/* The pixels are the job's first upload. */
struct pixel {
   float varying, constant;
   uint32_t drawn, unused;
};

static nir_shader *
build_fragment(struct tsr_varyings *varyings)
{
   nir_builder builder = begin_shader(MESA_SHADER_FRAGMENT), *b = &builder;
   nir_def *weights = nir_load_barycentric_pixel(b, 32, .interp_mode = INTERP_MODE_SMOOTH);
   nir_def *values = nir_load_interpolated_input(b, 2, 32, weights, nir_imm_int(b, 0),
                                                 .io_semantics.location = VARYING_SLOT_VAR0,
                                                 .io_semantics.num_slots = 1);
   nir_def *xy = nir_f2u32(b, nir_trim_vector(b, nir_load_frag_coord(b), 2));
   nir_def *index =
      nir_iadd(b, nir_imul_imm(b, nir_channel(b, xy, 1), SIZE), nir_channel(b, xy, 0));

   nir_store_global(b, nir_iadd_imm(b, nir_imul_imm(b, index, sizeof(struct pixel)), JOB_ADDRESS),
                    sizeof(struct pixel), nir_pad_vector_imm_int(b, values, 1, 4), 0xf);
   tsr_nir_lower_fragment(b->shader, &(struct tsr_fragment_key){0}, varyings);
   return b->shader;
}

static nir_shader *
build_geometry(const struct tsr_varyings *varyings, unsigned *record_units)
{
   struct tsr_geometry_key key = {.primitive = MESA_PRIM_TRIANGLES};
   nir_builder builder = begin_shader(MESA_SHADER_VERTEX), *b = &builder;
   nir_def *zero = nir_imm_int(b, 0);

   for (unsigned i = 0; i < 2; i++) {
      key.attributes[i].format = PIPE_FORMAT_R32G32B32A32_FLOAT;
      key.attributes[i].aligned = true;
      nir_store_output(b, nir_load_input(b, 4, 32, zero, .base = i), zero,
                       .io_semantics.location = i ? VARYING_SLOT_VAR0 : VARYING_SLOT_POS,
                       .io_semantics.num_slots = 1);
   }

   nir_shader *geometry = tsr_nir_build_geometry(b->shader, &key, varyings, record_units);

   ralloc_free(b->shader);
   return geometry;
}

static float
between(float low, float high)
{
   return low + (high - low) * (float)(random() % 4096) / 4096;
}

static void
in_view(float position[4], UNUSED unsigned vertex)
{
   const float w = ldexpf(1, (int)(random() % 8) - 2);

   for (unsigned i = 0; i < 2; i++)
      position[i] = w * roundf(between(-8 * SIZE, 8 * SIZE)) / (8 * SIZE);
   position[3] = w;
}

static void
behind_eye(float position[4], unsigned vertex)
{
   in_view(position, vertex);
   if (vertex == 1)
      position[3] = -position[3];
   position[2] = position[3] - 0.25f;
}

/* A floor from behind the eye to so far that a vertex may snap on to the horizon. */
static void
to_horizon(float position[4], unsigned vertex)
{
   const float far = ldexpf(between(1, 2), (int)(random() % 12) + 6);

   position[0] = vertex == 0 ? between(-far, far) / 2 : vertex == 1 ? -20 : 20;
   position[1] = -1;
   position[3] = vertex == 0 ? far : -2;
   position[2] = position[3] - 0.25f;
}

static double
exact_value(const struct job_draw *draw, double x, double y)
{
   double sum = 0, weights = 0;

   x = 2 * x / SIZE - 1;
   y = 2 * y / SIZE - 1;
   for (unsigned v = 0; v < 3; v++) {
      const float *p = draw->positions[(v + 1) % 3], *q = draw->positions[(v + 2) % 3];
      const double weight =
         (p[0] - x * p[3]) * (q[1] - y * q[3]) - (p[1] - y * p[3]) * (q[0] - x * q[3]);

      sum += weight * draw->values[v][0];
      weights += weight;
   }
   return sum / weights;
}

/* The error of a pixel, as a part of what is allowed. The values are at most 1. */
static double
error_of(const struct job_draw *draw, const struct pixel *pixel, double x, double y)
{
   const double want = exact_value(draw, x, y);
   const double allowed = VALUE_ERROR + fabs(exact_value(draw, x + POSITION_ERROR, y) - want) +
                          fabs(exact_value(draw, x, y + POSITION_ERROR) - want);

   if (isnan(pixel->varying) || pixel->constant != draw->values[0][1])
      return INFINITY;
   return fabs(pixel->varying - want) / allowed;
}

static void
test_triangles(struct tsr_host_gpu *gpu, struct job_draw draw,
               void (*place)(float position[4], unsigned vertex), const char *name)
{
   double worst = 0, total = 0;
   unsigned drawn = 0;

   for (unsigned t = 0; t < TRIANGLES; t++) {
      const float constant = between(-100, 100) / 3;
      struct job job = job_create(gpu);
      const struct pixel *pixels =
         job_memory(&job, job_upload(&job, NULL, sizeof(*pixels) * SIZE * SIZE));

      for (unsigned v = 0; v < 3; v++) {
         place(draw.positions[v], (v + t) % 3);
         draw.values[v][0] = between(-1, 1);
         draw.values[v][1] = constant;
      }

      job_add_draw(&job, &draw);
      if (!job_run(&job))
         worst = INFINITY;

      for (unsigned i = 0; i < SIZE * SIZE; i++) {
         const unsigned x = i % SIZE, y = i / SIZE;
         const double error = pixels[i].drawn ? error_of(&draw, &pixels[i], x + 0.5, y + 0.5) : 0;

         worst = fmax(worst, error);
         total += error;
         drawn += pixels[i].drawn;
      }
      job_destroy(&job);
   }

   printf("# %u pixels have %.3f of the error allowed, and the worst %.3f\n", drawn, total / drawn,
          worst);
   report(worst <= 1 && drawn > TRIANGLES * SIZE, name);
}

int
main(void)
{
   struct tsr_binary geometry, fragment;
   struct job_draw draw = {
      .geometry.binary = &geometry, .fragment.binary = &fragment, .width = SIZE, .height = SIZE};
   struct tsr_varyings varyings;
   nir_shader *fs = build_fragment(&varyings), *vs = build_geometry(&varyings, &draw.record_units);

   if (tsr_compile(fs, &fragment) || tsr_compile(vs, &geometry))
      return EXIT_FAILURE;

   struct tsr_host_gpu *gpu = tsr_host_open_or_exit("model");

   srandom(1);
   test_triangles(gpu, draw, in_view, "triangles in perspective");
   test_triangles(gpu, draw, behind_eye, "triangles with a vertex behind the eye");
   test_triangles(gpu, draw, to_horizon, "floors that reach the horizon");
   tsr_host_close(gpu);
   return test_status();
}
