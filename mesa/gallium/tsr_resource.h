/* SPDX-License-Identifier: MIT */
/* Resources: buffers and images, and what is known of their contents. */
#pragma once

#include "pipe/p_state.h"
#include "util/u_range.h"

#include "tsr_bo.h"
#include "tsr_spec.h"

/* The hardware's rule for the addresses and strides of images. */
#define TSR_IMAGE_ALIGNMENT 64

#define TSR_BLOCK_SIZE 4

#define TSR_MAX_3D_LEVELS 9

struct tsr_level {
   uint32_t offset, stride;
};

/*
 * Which tiles of the first level, layer and plane hold `value` throughout. The GPU keeps the
 * bits true; any other writer must make the map invalid.
 */
struct tsr_clear_map {
   struct tsr_bo *bo;
   bool valid;
   uint32_t value;
   uint32_t faults; /* the screen's count when it was written: a failed job leaves it stale */
};

struct tsr_resource {
   struct pipe_resource base;
   struct tsr_bo *bo;

   /* Each layer, or slice of a 3D texture, has `planes` planes, each with room for all the levels. */
   enum tsr_layout layout;
   struct tsr_level levels[TSR_MAX_TEXTURE_LEVELS];
   unsigned planes;
   uint32_t plane_stride, layer_stride;
   uint32_t size;

   /* Images: what has been written, as of the last submission. Nothing else need be loaded. */
   uint16_t defined_levels;
   bool stencil_defined;
   struct tsr_clear_map clear_map;

   /* Buffers: what has been written. No draw depends on anything else. */
   struct util_range valid_range;
};

struct tsr_transfer {
   struct pipe_transfer base;
   void *staging;                /* a linear copy, if the image is in blocks */
   struct pipe_resource *upload; /* a new image for the GPU to copy from, if it is busy */
};

static inline struct tsr_resource *
tsr_resource(struct pipe_resource *resource)
{
   return (struct tsr_resource *)resource;
}

static inline uint32_t
tsr_image_offset(const struct tsr_resource *rsrc, unsigned level, unsigned layer)
{
   return rsrc->levels[level].offset + layer * rsrc->layer_stride;
}

/* Only these images have the padding that the tile unit writes. */
static inline bool
tsr_resource_can_draw_to(const struct tsr_resource *rsrc)
{
   return rsrc->base.target != PIPE_BUFFER &&
          (rsrc->base.bind & (PIPE_BIND_RENDER_TARGET | PIPE_BIND_DEPTH_STENCIL));
}

struct tsr_resource *tsr_resource_alloc(struct pipe_screen *screen,
                                        const struct pipe_resource *templ);

/* The bytes that a move copies to keep its contents. */
static inline uint32_t
tsr_resource_contents_size(const struct tsr_resource *rsrc)
{
   const struct util_range *range = &rsrc->valid_range;

   if (rsrc->base.target != PIPE_BUFFER)
      return rsrc->size;
   return range->start < range->end ? range->end - range->start : 0;
}

/* Moves it to a new buffer object, leaving the old one to the draws that use it. */
bool tsr_resource_move(struct tsr_resource *rsrc, bool keep_contents);
bool tsr_resource_can_move(const struct tsr_resource *rsrc);

/* Moves an image out of the block layout. No batch may be drawing to it. */
bool tsr_resource_make_linear(struct tsr_resource *rsrc);

/* Fills in the levels and sizes for rsrc->layout. */
void tsr_lay_out(struct tsr_resource *rsrc);

/* Copy a box between one layer of a level in blocks and linear memory. */
void tsr_read_blocks(void *linear, unsigned linear_stride, const void *image, unsigned image_stride,
                     unsigned pixel_size, const struct pipe_box *box);
void tsr_write_blocks(void *image, unsigned image_stride, const void *linear,
                      unsigned linear_stride, unsigned pixel_size, const struct pipe_box *box);

/* Likewise for one plane, whose words are `pixel_size` apart in linear memory. */
void tsr_copy_plane(void *image, unsigned image_stride, void *linear, unsigned linear_stride,
                    unsigned pixel_size, const struct pipe_box *box, bool to_image);

void tsr_screen_init_resources(struct pipe_screen *screen);
void tsr_screen_init_sharing(struct pipe_screen *screen);
