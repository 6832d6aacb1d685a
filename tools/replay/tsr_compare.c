// SPDX-License-Identifier: MIT
/*
 * Targets are compared first, since a pixel says more than an address. Then
 * comes all other memory that a job can write, but for the buffers that have held
 * a bin heap or scratch memory. What those keep depends on the order of warps.
 */

#include "tsr_compare.h"

#include "drm/tessera_drm.h"
#include "tsr_target.h"

static void
exempt(struct tsr_observer *observer, uint32_t address)
{
   const struct tsr_comparison *comparison = (struct tsr_comparison *)observer;
   struct tsr_player_buffer *buffer = tsr_player_find(comparison->model, address);

   if (buffer)
      buffer->unordered = true;
}

static void
on_command(struct tsr_observer *observer, uint32_t address, const uint8_t *bytes)
{
   struct tsr_cmd_begin begin;

   (void)address;
   if (bytes[0] == TSR_COMMAND_BEGIN && tsr_cmd_begin_unpack(bytes, &begin))
      exempt(observer, begin.heap);
}

void
tsr_comparison_start(struct tsr_comparison *comparison, struct tsr_player *rtl,
                     struct tsr_player *model)
{
   *comparison = (struct tsr_comparison){{.command = on_command, .scratch = exempt}, rtl, model};
   tsr_observe(model, &comparison->observer);
}

static bool
same_targets(const struct tsr_comparison *c, const struct tsr_capture_step *job)
{
   struct tsr_cmd_target target;
   struct tsr_image image;
   bool same = true;

   for (uint32_t offset = 0; same && tsr_target_next(c->model, job, &offset, &target);) {
      if (tsr_target_zs(&target, &image))
         same &= tsr_image_same(&image, c->rtl, c->model);
      if (tsr_target_colour(&target, &image))
         same &= tsr_image_same(&image, c->rtl, c->model);
   }
   return same;
}

static bool
same_buffer(const struct tsr_comparison *c, const struct tsr_player_buffer *buffer)
{
   const uint32_t size = buffer->memory.size, *in_model = buffer->memory.bytes;
   const uint32_t *in_rtl = tsr_player_memory(c->rtl, buffer->address, size);
   uint32_t count = 0, first = 0;

   if (buffer->unordered || buffer->flags & DRM_TESSERA_BO_READ_ONLY ||
       !memcmp(in_rtl, in_model, size))
      return true;

   for (uint32_t i = 0; i < size / 4; i++) {
      if (in_rtl[i] != in_model[i] && !count++)
         first = i;
   }
   fprintf(stderr,
           "%u words of the buffer at 0x%08x differ; the first is at 0x%08x: rtl has 0x%08x, "
           "model has 0x%08x\n",
           count, buffer->address, buffer->address + 4 * first, in_rtl[first], in_model[first]);
   return false;
}

bool
tsr_compare_job(const struct tsr_comparison *comparison, const struct tsr_capture_step *job)
{
   if (!same_targets(comparison, job))
      return false;

   bool same = true;

   for (const struct tsr_player_buffer *b = comparison->model->buffers; b; b = b->next)
      same &= same_buffer(comparison, b);
   return same;
}
