// SPDX-License-Identifier: MIT
/* The driver's part, cut down to one dispatch or one triangle. */

#include "job.h"

#include "table.h"

#define MEMORY 0x400000
#define HEAP   0x10000

struct job
job_create(struct tsr_host_gpu *gpu)
{
   struct job job = {.space = tsr_host_space_create(gpu)};

   if (job.space)
      job.memory =
         tsr_host_map_new(job.space, JOB_ADDRESS, MEMORY, TSR_HOST_WRITE | TSR_HOST_EXECUTE);
   if (!job.memory)
      exit(EXIT_FAILURE);
   return job;
}

void
job_destroy(struct job *job)
{
   tsr_host_space_destroy(job->space);
}

uint32_t
job_upload(struct job *job, const void *bytes, uint32_t size)
{
   const uint32_t offset = job->used;

   job->used += align(size, 256);
   assert(job->used <= MEMORY);
   if (bytes)
      memcpy(job->memory + offset, bytes, size);
   return JOB_ADDRESS + offset;
}

static uint32_t
upload_table(struct job *job, const struct tsr_uniform *uniforms, unsigned count, const void *user,
             const struct tsr_draw_params *params)
{
   const uint32_t address = job_upload(job, NULL, 4 * count);

   fill_table(job_memory(job, address), uniforms, count, user, params);
   return address;
}

static void
add_run(struct job *job, struct tsr_cmd_run run)
{
   tsr_cmd_run_pack(job->commands[job->count++], &run);
}

/* Uploads a shader with its uniforms, and dispatches its preamble. */
static struct tsr_shader
prepare(struct job *job, struct job_shader source, struct tsr_draw_params params)
{
   const struct tsr_binary *binary = source.binary;
   const struct tsr_preamble *preamble = &binary->preamble;
   struct tsr_shader shader = {.uniform_pairs = binary->uniform_count / 2,
                               .registers = binary->registers};

   params.uniform_address = job_upload(job, source.user, source.user_size);
   params.scratch_address = job_upload(job, NULL, binary->scratch_size * TSR_THREAD_SLOTS);
   shader.code = job_upload(job, binary->code, binary->code_size);
   shader.uniforms = upload_table(
      job, binary->uniforms, binary->uniform_count + preamble->input_count, source.user, &params);

   if (preamble->instructions) {
      params.preamble_list = job_upload(job, &shader.uniforms, sizeof(shader.uniforms));

      const struct tsr_shader own = {
         .code = shader.code + preamble->offset,
         .uniforms =
            upload_table(job, preamble->uniforms, preamble->uniform_count, source.user, &params),
         .uniform_pairs = preamble->uniform_count / 2,
         .registers = preamble->registers,
      };

      add_run(job,
              (struct tsr_cmd_run){.command = TSR_COMMAND_DISPATCH, .threads = 1, .shader = own});
   }
   return shader;
}

void
job_add_dispatch(struct job *job, struct job_shader shader, unsigned threads)
{
   add_run(job, (struct tsr_cmd_run){.command = TSR_COMMAND_DISPATCH,
                                     .threads = threads,
                                     .shader = prepare(job, shader, (struct tsr_draw_params){0})});
}

static uint32_t
upload_fragment_state(struct job *job, const struct job_draw *draw)
{
   const struct tsr_blend_equation replace = {.src_invert = true};
   const struct tsr_stencil off = {.func = TSR_COMPARE_ALWAYS};
   const struct tsr_fragment_state state = {
      .shader = prepare(job, draw->fragment, (struct tsr_draw_params){0}),
      .raster = {.max_x = draw->width - 1, .max_y = draw->height - 1},
      .blend = {.colour = replace, .alpha = replace, .write_mask = 0xf},
      .zs = {.front = off, .back = off, .depth_func = TSR_COMPARE_ALWAYS},
   };
   const uint32_t address = job_upload(job, NULL, TSR_FRAGMENT_STATE_BYTES);

   tsr_fragment_state_pack(job_memory(job, address), &state);
   return address;
}

uint32_t
job_add_draw(struct job *job, const struct job_draw *draw)
{
   const float width = (float)draw->width, height = (float)draw->height;
   const uint32_t stride = 4 * align(draw->width, TSR_TILE_WIDTH);
   struct tsr_draw_params params = {
      .vertex_count = 3,
      .viewport_scale = {width / 2, height / 2, 0.5f},
      .viewport_offset = {width / 2, height / 2, 0.5f},
      .bounds_max = {width - 1, height - 1},
   };

   job->used = align(job->used, TSR_PAGE_SIZE);

   const uint32_t heap = job_upload(job, NULL, HEAP);
   const uint32_t image = job_upload(job, NULL, stride * align(draw->height, TSR_TILE_HEIGHT));

   params.fragment_state = upload_fragment_state(job, draw);
   params.attributes[0].address = job_upload(job, draw->positions, sizeof(draw->positions));
   params.attributes[1].address = job_upload(job, draw->values, sizeof(draw->values));
   params.attributes[0].stride = params.attributes[1].stride = sizeof(draw->positions[0]);
   tsr_derive_draw_params(&params);

   const struct tsr_cmd_run run = {.command = TSR_COMMAND_DRAW,
                                   .record_units = draw->record_units,
                                   .threads = 1,
                                   .shader = prepare(job, draw->geometry, params)};
   const struct tsr_cmd_target target = {.command = TSR_COMMAND_TARGET,
                                         .has_colour = true,
                                         .max_x = draw->width - 1,
                                         .max_y = draw->height - 1,
                                         .colour = image,
                                         .colour_stride = stride};
   const struct tsr_cmd_begin begin = {.command = TSR_COMMAND_BEGIN,
                                       .colour_ops.store = true,
                                       .heap = heap,
                                       .heap_pages = HEAP / TSR_PAGE_SIZE};

   tsr_cmd_target_pack(job->commands[job->count++], &target);
   tsr_cmd_begin_pack(job->commands[job->count++], &begin);
   add_run(job, run);
   tsr_cmd_end_pack(job->commands[job->count++], &(struct tsr_cmd_end){TSR_COMMAND_END});
   return image;
}

bool
job_run(struct job *job)
{
   const uint32_t size = job->count * TSR_CMD_RUN_BYTES;
   struct tsr_host_result result;
   const bool ran = tsr_host_run(job->space, job_upload(job, job->commands, size), size, &result);

   if (!ran)
      tsr_host_print_fault(stdout, &result);
   return ran;
}
