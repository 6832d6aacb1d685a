/* SPDX-License-Identifier: MIT */
/* Where an image's pixels lie in memory. */
#include "util/format/u_format.h"
#include "util/u_inlines.h"
#include "util/u_math.h"

#include "tsr_resource.h"

/* The geometry program fetches whole words around an unaligned attribute. */
#define BUFFER_PADDING 16

#define LAYER_ALIGNMENT 128

static uint32_t
level_stride(const struct tsr_resource *rsrc, unsigned width)
{
   const unsigned rows = rsrc->layout == TSR_LAYOUT_BLOCK ? TSR_BLOCK_SIZE : 1;
   unsigned pixels = rsrc->layout == TSR_LAYOUT_BLOCK ? TSR_BLOCK_SIZE : 1;

   /*
    * Tiles are stored in runs of 16 pixels at least. If rows start at whole
    * tiles, no run crosses a page or a DRAM row, which is worth some padding.
    */
   if (tsr_resource_can_draw_to(rsrc))
      pixels = width > 4 * TSR_TILE_WIDTH ? TSR_TILE_WIDTH : 16;

   const unsigned pixel_size = util_format_get_blocksize(rsrc->base.format) / rsrc->planes;

   return align(align(width, pixels) * rows * pixel_size, TSR_IMAGE_ALIGNMENT);
}

void
tsr_lay_out(struct tsr_resource *rsrc)
{
   const struct pipe_resource *base = &rsrc->base;

   if (base->target == PIPE_BUFFER) {
      rsrc->size = MIN2(base->width0, UINT32_MAX - BUFFER_PADDING) + BUFFER_PADDING;
      return;
   }

   uint32_t offset = 0;
   for (unsigned l = 0; l <= base->last_level; l++) {
      unsigned rows = u_minify(base->height0, l);
      if (rsrc->layout == TSR_LAYOUT_BLOCK)
         rows = DIV_ROUND_UP(rows, TSR_BLOCK_SIZE);

      rsrc->levels[l].offset = offset;
      rsrc->levels[l].stride = level_stride(rsrc, u_minify(base->width0, l));
      offset += rsrc->levels[l].stride * rows;
   }

   rsrc->plane_stride = align(offset, LAYER_ALIGNMENT);
   rsrc->layer_stride = rsrc->plane_stride * rsrc->planes;
   rsrc->size = rsrc->layer_stride * util_num_layers(base, 0);
}

/* Where pixel (x, y) is in a level in blocks. */
static ALWAYS_INLINE size_t
block_offset(unsigned x, unsigned y, unsigned stride, unsigned pixel_size)
{
   const unsigned skip = x % TSR_BLOCK_SIZE;

   return y / TSR_BLOCK_SIZE * stride +
          ((x - skip + y % TSR_BLOCK_SIZE) * TSR_BLOCK_SIZE + skip) * pixel_size;
}

static ALWAYS_INLINE void
copy_run(uint8_t *image, uint8_t *linear, unsigned size, bool to_image)
{
   memcpy(to_image ? image : linear, to_image ? linear : image, size);
}

/* Inlined for each pixel size and direction, so that a whole run is a few moves. */
static ALWAYS_INLINE void
copy_sized(uint8_t *image, unsigned image_stride, uint8_t *linear, unsigned linear_stride,
           unsigned pixel_size, const struct pipe_box *box, bool to_image)
{
   const unsigned run_size = TSR_BLOCK_SIZE * pixel_size;
   const unsigned end = box->x + box->width;

   for (unsigned y = box->y; y < (unsigned)box->y + box->height; y++, linear += linear_stride) {
      uint8_t *row = image + block_offset(0, y, image_stride, pixel_size);
      uint8_t *pixels = linear;

      for (unsigned x = box->x; x < end;) {
         const unsigned skip = x % TSR_BLOCK_SIZE;
         const unsigned count = MIN2(TSR_BLOCK_SIZE - skip, end - x);
         uint8_t *run = row + block_offset(x, 0, image_stride, pixel_size);

         if (count == TSR_BLOCK_SIZE)
            copy_run(run, pixels, run_size, to_image);
         else
            copy_run(run, pixels, count * pixel_size, to_image);

         x += count;
         pixels += (size_t)count * pixel_size;
      }
   }
}

static ALWAYS_INLINE void
copy_blocks(uint8_t *image, unsigned image_stride, uint8_t *linear, unsigned linear_stride,
            unsigned pixel_size, const struct pipe_box *box, bool to_image)
{
   assert(pixel_size == 1 || pixel_size == 2 || pixel_size == 4);

   if (pixel_size == 1)
      copy_sized(image, image_stride, linear, linear_stride, 1, box, to_image);
   else if (pixel_size == 2)
      copy_sized(image, image_stride, linear, linear_stride, 2, box, to_image);
   else
      copy_sized(image, image_stride, linear, linear_stride, 4, box, to_image);
}

void
tsr_read_blocks(void *linear, unsigned linear_stride, const void *image, unsigned image_stride,
                unsigned pixel_size, const struct pipe_box *box)
{
   copy_blocks((uint8_t *)image, image_stride, linear, linear_stride, pixel_size, box, false);
}

void
tsr_write_blocks(void *image, unsigned image_stride, const void *linear, unsigned linear_stride,
                 unsigned pixel_size, const struct pipe_box *box)
{
   copy_blocks(image, image_stride, (uint8_t *)linear, linear_stride, pixel_size, box, true);
}

void
tsr_copy_plane(void *image, unsigned image_stride, void *linear, unsigned linear_stride,
               unsigned pixel_size, const struct pipe_box *box, bool to_image)
{
   for (int y = 0; y < box->height; y++) {
      uint8_t *word = (uint8_t *)linear + (size_t)y * linear_stride;

      for (int x = 0; x < box->width; x++, word += pixel_size) {
         copy_run((uint8_t *)image + block_offset(box->x + x, box->y + y, image_stride, 4), word, 4,
                  to_image);
      }
   }
}
