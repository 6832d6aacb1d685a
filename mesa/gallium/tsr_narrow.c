/* SPDX-License-Identifier: MIT */
/*
 * Drawing to R8 and RG88 images. Mesa needs that before it lets them be
 * imported, as the planes of video are, but the tile unit cannot store such
 * pixels. The pass uses an image of whole words instead, and the CPU copies the
 * bytes in before it and out after it. That waits for the GPU each time.
 */
#include "util/format/u_format.h"

#include "tsr_context.h"

#define WIDE_PIXEL_SIZE 4

uint32_t
tsr_wide_stride(const struct pipe_surface *surface)
{
   return align(surface->width * WIDE_PIXEL_SIZE, TSR_IMAGE_ALIGNMENT);
}

static size_t
pixel_offset(const struct tsr_resource *rsrc, unsigned level, size_t x, size_t y, size_t size)
{
   const size_t stride = rsrc->levels[level].stride;

   if (rsrc->layout == TSR_LAYOUT_LINEAR)
      return y * stride + x * size;

   const size_t row = x / TSR_BLOCK_SIZE * TSR_BLOCK_SIZE + y % TSR_BLOCK_SIZE;
   return y / TSR_BLOCK_SIZE * stride + (row * TSR_BLOCK_SIZE + x % TSR_BLOCK_SIZE) * size;
}

/* `access` is to the narrow image. */
static bool
copy_pixels(struct tsr_batch *batch, enum tsr_access access)
{
   const struct pipe_surface *surface = batch->framebuffer.cbufs[0];
   const struct tsr_resource *rsrc = tsr_resource(surface->texture);
   const unsigned level = surface->u.tex.level, size = util_format_get_blocksize(surface->format);
   uint8_t *narrow = tsr_bo_map(batch->colour_bo), *wide = tsr_bo_map(batch->wide_bo);

   if (!narrow || !wide || !tsr_bo_wait(batch->colour_bo, access, true) ||
       !tsr_bo_wait(batch->wide_bo, TSR_WRITE, true))
      return false;

   narrow += tsr_image_offset(rsrc, level, surface->u.tex.first_layer);

   for (size_t y = 0; y < surface->height; y++, wide += tsr_wide_stride(surface)) {
      for (size_t x = 0; x < surface->width; x++) {
         uint8_t *bytes = narrow + pixel_offset(rsrc, level, x, y, size);
         uint8_t *word = wide + x * WIDE_PIXEL_SIZE;

         memcpy(access == TSR_WRITE ? bytes : word, access == TSR_WRITE ? word : bytes, size);
      }
   }
   return true;
}

bool
tsr_widen_target(struct tsr_batch *batch, bool load)
{
   const struct pipe_surface *surface = batch->framebuffer.cbufs[0];
   struct tsr_screen *screen = batch->ctx->screen;

   tsr_perf_warn(screen, "copying a target of %s", util_format_short_name(surface->format));

   batch->wide_bo = tsr_bo_create(screen, (uint64_t)tsr_wide_stride(surface) * surface->height, 0);
   if (!batch->wide_bo)
      return false;

   tsr_batch_use_bo(batch, batch->wide_bo, TSR_WRITE);
   return !load || copy_pixels(batch, TSR_READ);
}

bool
tsr_narrow_target(struct tsr_batch *batch)
{
   return !(batch->store & PIPE_CLEAR_COLOR0) || copy_pixels(batch, TSR_WRITE);
}
