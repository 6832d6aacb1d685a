// SPDX-License-Identifier: MIT
/*
 * A vertex shader becomes a dispatch, and a fragment shader a draw. Each thread
 * stores the sources of its `end` and a mark, which a discarded one cannot do.
 */

#include "whole_gpu.h"

#include "tsr_record.h"

struct result {
   uint32_t a, b, live, unused;
};

/* The job's first upload is the threads' data, and this its second. */
#define RESULTS_ADDRESS (JOB_ADDRESS + sizeof(uint32_t) * TSR_WARP_THREADS * THREAD_DATA_WORDS)

static nir_def *
thread_number(nir_builder *b)
{
   if (b->shader->info.stage != MESA_SHADER_FRAGMENT)
      return nir_load_thread_id_tsr(b);

   nir_def *pixel = nir_iand_imm(b, nir_f2u32(b, nir_load_pixel_centre_tsr(b)), SQUARE - 1);

   return nir_iadd(b, nir_imul_imm(b, nir_channel(b, pixel, 1), SQUARE), nir_channel(b, pixel, 0));
}

static bool
adapt(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   b->cursor = nir_before_instr(&intr->instr);

   switch (intr->intrinsic) {
   case nir_intrinsic_load_thread_id_tsr:
      nir_def_replace(&intr->def, thread_number(b));
      return true;
   case nir_intrinsic_load_record_base_tsr:
      nir_def_replace(&intr->def, nir_imm_int(b, JOB_ADDRESS));
      return true;
   case nir_intrinsic_end_tsr: {
      nir_def *offset = nir_imul_imm(b, thread_number(b), sizeof(struct result));
      nir_def *one = nir_imm_int(b, 1);

      nir_store_global(b, nir_iadd_imm(b, offset, RESULTS_ADDRESS), sizeof(struct result),
                       nir_vec4(b, intr->src[0].ssa, intr->src[1].ssa, one, one), 0xf);
      return true;
   }
   default:
      return false;
   }
}

/* A geometry program that passes its one attribute on as the position. */
static bool
compile_geometry(struct tsr_binary *binary, unsigned *record_units)
{
   const struct tsr_geometry_key key = {.attributes = {{PIPE_FORMAT_R32G32_FLOAT, true}},
                                        .primitive = MESA_PRIM_TRIANGLES};
   const struct tsr_varyings none = {.words = TSR_RECORD_HEAD_WORDS};
   nir_builder b = begin_shader(MESA_SHADER_VERTEX);
   nir_def *zero = nir_imm_int(&b, 0);

   nir_store_output(&b, nir_load_input(&b, 4, 32, zero), zero,
                    .io_semantics.location = VARYING_SLOT_POS, .io_semantics.num_slots = 1);

   nir_shader *geometry = tsr_nir_build_geometry(b.shader, &key, &none, record_units);
   const bool compiled = !tsr_compile(geometry, binary);

   ralloc_free(geometry);
   ralloc_free(b.shader);
   return compiled;
}

static bool
add_draw(struct job *job, struct job_shader fragment, unsigned threads)
{
   struct tsr_binary geometry;
   struct job_draw draw = {
      .geometry.binary = &geometry,
      .fragment = fragment,
      .positions = {{1, 1}, {-3, 1}, {1, -3}},
      .width = util_last_bit(threads & BITFIELD_MASK(SQUARE)),
      .height = DIV_ROUND_UP(util_last_bit(threads), SQUARE),
   };

   if (!compile_geometry(&geometry, &draw.record_units))
      return false;

   job_add_draw(job, &draw);
   tsr_binary_finish(&geometry);
   return true;
}

static void
read_results(const struct job *job, struct machine *machine)
{
   const struct result *results = job_memory(job, RESULTS_ADDRESS);

   memcpy(machine->data, job_memory(job, JOB_ADDRESS), sizeof(machine->data));
   machine->warp.live = 0;

   for (unsigned t = 0; t < TSR_WARP_THREADS; t++) {
      machine->warp.a[t] = results[t].a;
      machine->warp.b[t] = results[t].b;
      machine->warp.live |= results[t].live << t;
   }
}

bool
run_as_job(struct tsr_host_gpu *gpu, const nir_shader *nir, unsigned debug, struct machine *machine)
{
   nir_shader *adapted = nir_shader_clone(NULL, nir);
   struct job job = job_create(gpu);
   struct tsr_binary binary;
   const struct job_shader shader = {&binary, machine->user, sizeof(machine->user)};

   nir_shader_intrinsics_pass(adapted, adapt, nir_metadata_control_flow, NULL);
   job_upload(&job, machine->data, sizeof(machine->data));
   job_upload(&job, NULL, TSR_WARP_THREADS * sizeof(struct result));

   bool good = compile(adapted, debug, &binary);

   if (good && nir->info.stage == MESA_SHADER_FRAGMENT)
      good = add_draw(&job, shader, machine->warp.run);
   else if (good)
      job_add_dispatch(&job, shader, util_last_bit(machine->warp.run));

   good = good && job_run(&job);
   read_results(&job, machine);

   tsr_binary_finish(&binary);
   job_destroy(&job);
   ralloc_free(adapted);
   return good;
}
