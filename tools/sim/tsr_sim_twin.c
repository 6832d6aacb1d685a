// SPDX-License-Identifier: MIT
/*
 * The twin keeps nothing between jobs. It gets a copy of the buffers that a job
 * lists, so it also faults on any that the driver forgot. Whole buffers are then
 * compared, padding too: those with a pass's images, clear maps and counts. The
 * bin heap and scratch memory are not, since they depend on the order of warps.
 */

#include <err.h>
#include <stdlib.h>

#include "tsr_sim_job.h"

struct comparison {
   const struct tsr_sim_job *job;
   struct tsr_host_space *space;
   uint8_t **copies; /* the twin's, for each buffer */
};

/* The buffer that holds all of a range, or NULL. */
static const struct tsr_sim_buffer *
find_buffer(const struct tsr_sim_job *job, uint32_t address, uint32_t size)
{
   for (uint32_t i = 0; i < job->buffer_count; i++) {
      const struct tsr_sim_buffer *buffer = &job->buffers[i];

      if (address >= buffer->address &&
          (uint64_t)address - buffer->address + size <= buffer->memory.size)
         return buffer;
   }
   return NULL;
}

static const void *
find_bytes(const struct tsr_sim_job *job, uint32_t address, uint32_t size)
{
   const struct tsr_sim_buffer *buffer = find_buffer(job, address, size);

   return buffer ? (const uint8_t *)buffer->memory.bytes + (address - buffer->address) : NULL;
}

static struct comparison
copy_job(struct tsr_host_gpu *twin, const struct tsr_sim_job *job)
{
   const struct comparison c = {
      .job = job,
      .space = tsr_host_space_create(twin),
      .copies = calloc(job->buffer_count + 1, sizeof(uint8_t *)),
   };

   if (!c.space || !c.copies)
      errx(EXIT_FAILURE, "no memory for the model's copy of a job");

   for (uint32_t i = 0; i < job->buffer_count; i++) {
      const struct tsr_sim_buffer *buffer = &job->buffers[i];

      c.copies[i] = tsr_host_map_new(c.space, buffer->address, buffer->memory.size,
                                     tsr_host_bo_access(buffer->flags));
      if (!c.copies[i])
         errx(EXIT_FAILURE, "no memory for the model's copy of a job");
      memcpy(c.copies[i], buffer->memory.bytes, buffer->memory.size);
   }
   return c;
}

static void
compare_buffer(const struct comparison *c, uint32_t address, const char *name)
{
   const struct tsr_sim_buffer *buffer = find_buffer(c->job, address, 1);
   if (!buffer)
      return;

   const uint8_t *ours = buffer->memory.bytes, *theirs = c->copies[buffer - c->job->buffers];
   if (!memcmp(ours, theirs, buffer->memory.size))
      return;

   uint32_t at = 0;
   while (ours[at] == theirs[at])
      at++;

   fprintf(stderr, "tessera: the GPUs differ in the %s at 0x%08x: 0x%08x is %02x, not %02x\n", name,
           address, buffer->address + at, ours[at], theirs[at]);
   abort();
}

/* An image of one or two bytes a pixel is written by a dispatch, and only its uniforms name it. */
static void
compare_narrow(const struct comparison *c, const struct tsr_shader *shader, uint32_t heap)
{
   const uint32_t count = 2 * shader->uniform_pairs;
   const uint32_t *words = find_bytes(c->job, shader->uniforms, 4 * count);

   for (uint32_t i = 0; words && i < count; i++) {
      if (find_buffer(c->job, words[i], 1) != find_buffer(c->job, heap, 1))
         compare_buffer(c, words[i], "narrow image");
   }
}

static void
compare_targets(const struct comparison *c)
{
   struct tsr_cmd_begin begin = {0};
   struct tsr_cmd_target target;
   struct tsr_cmd_run run;

   for (uint32_t offset = 0; offset < c->job->size; offset += TSR_CMD_RUN_BYTES) {
      const uint8_t *bytes = find_bytes(c->job, c->job->commands + offset, TSR_CMD_RUN_BYTES);
      const unsigned command = bytes ? bytes[0] : 0;

      if (command == TSR_COMMAND_TARGET && tsr_cmd_target_unpack(bytes, &target)) {
         compare_buffer(c, target.colour, "colour image");
         compare_buffer(c, target.zs, "depth image");
         compare_buffer(c, target.colour_map, "colour image's clear map");
         compare_buffer(c, target.zs_map, "depth image's clear map");
      } else if (command == TSR_COMMAND_BEGIN && tsr_cmd_begin_unpack(bytes, &begin)) {
         compare_buffer(c, begin.counts, "occlusion counts");
      } else if (command == TSR_COMMAND_DISPATCH && begin.heap && tsr_cmd_run_unpack(bytes, &run)) {
         compare_narrow(c, &run.shader, begin.heap);
      }
   }
}

void
tsr_sim_run_on_both(struct tsr_host_gpu *twin, struct tsr_host_space *space,
                    const struct tsr_sim_job *job, struct tsr_host_result *result)
{
   const struct comparison c = copy_job(twin, job);
   struct tsr_host_result expected;

   tsr_host_run(c.space, job->commands, job->size, &expected);
   tsr_host_run(space, job->commands, job->size, result);

   if (result->fault != expected.fault) {
      fprintf(stderr, "tessera: the GPUs differ in their faults: '%s', not '%s'\n",
              tsr_fault_text(result->fault), tsr_fault_text(expected.fault));
      abort();
   }
   if (result->fault == TSR_FAULT_NONE)
      compare_targets(&c);

   tsr_host_space_destroy(c.space);
   free(c.copies);
}
