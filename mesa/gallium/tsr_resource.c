/* SPDX-License-Identifier: MIT */
/* Creating resources and giving them memory. */
#include "tsr_resource.h"

#include "drm-uapi/drm_fourcc.h"
#include "util/format/u_format.h"
#include "util/u_drm.h"
#include "util/u_inlines.h"

#include "tessera/compiler/tsr_compiler.h"
#include "tsr_format.h"
#include "tsr_screen.h"

#define LINEAR_BINDINGS (PIPE_BIND_LINEAR | PIPE_BIND_SHARED | PIPE_BIND_SCANOUT | PIPE_BIND_CURSOR)

static bool
can_create_resource(UNUSED struct pipe_screen *screen, const struct pipe_resource *templ)
{
   if (templ->target == PIPE_BUFFER)
      return true;

   const unsigned limit =
      templ->target == PIPE_TEXTURE_3D ? 1 << (TSR_MAX_3D_LEVELS - 1) : TSR_MAX_TEXTURE_SIZE;

   return tsr_can_sample(templ->format) && templ->nr_samples <= 1 &&
          MAX3(templ->width0, templ->height0, templ->depth0) <= limit &&
          templ->last_level < TSR_MAX_TEXTURE_LEVELS && templ->array_size <= PIPE_TEX_FACE_MAX;
}

/* Returns a resource with no layout and no memory. */
struct tsr_resource *
tsr_resource_alloc(struct pipe_screen *screen, const struct pipe_resource *templ)
{
   if (!can_create_resource(screen, templ))
      return NULL;

   struct tsr_resource *rsrc = CALLOC_STRUCT_CL(tsr_resource);
   if (!rsrc)
      return NULL;

   rsrc->base = *templ;
   rsrc->base.screen = screen;
   rsrc->planes = templ->target == PIPE_BUFFER ? 1 : tsr_plane_count(templ->format);
   pipe_reference_init(&rsrc->base.reference, 1);
   util_range_init(&rsrc->valid_range);
   return rsrc;
}

static void
resource_destroy(UNUSED struct pipe_screen *screen, struct pipe_resource *resource)
{
   struct tsr_resource *rsrc = tsr_resource(resource);

   tsr_bo_unref(rsrc->bo);
   tsr_bo_unref(rsrc->clear_map.bo);
   util_range_destroy(&rsrc->valid_range);
   FREE_CL(rsrc);
}

static struct pipe_resource *
resource_create(struct pipe_screen *pscreen, const struct pipe_resource *templ)
{
   struct tsr_screen *screen = tsr_screen(pscreen);
   struct tsr_resource *rsrc = tsr_resource_alloc(pscreen, templ);
   if (!rsrc)
      return NULL;

   const bool linear = templ->target == PIPE_BUFFER || templ->usage == PIPE_USAGE_STAGING ||
                       (templ->bind & LINEAR_BINDINGS) || (screen->debug & TSR_DEBUG_LINEAR);

   /* No one else could use planes as they lie, so they need only one layout. */
   rsrc->layout = linear && rsrc->planes == 1 ? TSR_LAYOUT_LINEAR : TSR_LAYOUT_BLOCK;
   tsr_lay_out(rsrc);

   rsrc->bo = tsr_bo_create(screen, rsrc->size, 0);
   if (!rsrc->bo) {
      resource_destroy(pscreen, &rsrc->base);
      return NULL;
   }

   return &rsrc->base;
}

static struct pipe_resource *
resource_create_with_modifiers(struct pipe_screen *screen, const struct pipe_resource *templ,
                               const uint64_t *modifiers, int count)
{
   if (!drm_find_modifier(DRM_FORMAT_MOD_LINEAR, modifiers, count) &&
       !drm_find_modifier(DRM_FORMAT_MOD_INVALID, modifiers, count))
      return NULL;

   struct pipe_resource linear = *templ;
   linear.bind |= PIPE_BIND_LINEAR;
   return resource_create(screen, &linear);
}

bool
tsr_resource_can_move(const struct tsr_resource *rsrc)
{
   return !rsrc->bo->shared && !(rsrc->base.flags & PIPE_RESOURCE_FLAG_MAP_PERSISTENT);
}

static void
replace_bo(struct tsr_resource *rsrc, struct tsr_bo *bo)
{
   tsr_bo_unref(rsrc->bo);
   rsrc->bo = bo;
   rsrc->clear_map.valid = false;
   p_atomic_inc(&bo->screen->move_count);
}

bool
tsr_resource_move(struct tsr_resource *rsrc, bool keep_contents)
{
   struct tsr_screen *screen = tsr_screen(rsrc->base.screen);
   struct tsr_bo *bo = tsr_bo_create(screen, rsrc->size, 0);
   if (!bo)
      return false;

   if (keep_contents) {
      const uint32_t start = rsrc->base.target == PIPE_BUFFER ? rsrc->valid_range.start : 0;
      const uint32_t size = tsr_resource_contents_size(rsrc);
      const uint8_t *from = tsr_bo_map(rsrc->bo);
      uint8_t *to = tsr_bo_map(bo);

      if (!from || !to) {
         tsr_bo_unref(bo);
         return false;
      }

      if (size)
         memcpy(to + start, from + start, size);
   }

   replace_bo(rsrc, bo);
   return true;
}

bool
tsr_resource_make_linear(struct tsr_resource *rsrc)
{
   struct tsr_screen *screen = tsr_screen(rsrc->base.screen);
   struct tsr_resource linear = {.base = rsrc->base, .layout = TSR_LAYOUT_LINEAR, .planes = 1};

   assert(rsrc->planes == 1);
   tsr_lay_out(&linear);
   linear.bo = tsr_bo_create(screen, linear.size, 0);

   const uint8_t *from = tsr_bo_map(rsrc->bo);
   uint8_t *to = linear.bo ? tsr_bo_map(linear.bo) : NULL;

   if (!from || !to || !tsr_bo_wait(rsrc->bo, TSR_READ, true)) {
      tsr_bo_unref(linear.bo);
      return false;
   }

   for (unsigned l = 0; l <= rsrc->base.last_level; l++) {
      const struct pipe_box box = {.width = (int)u_minify(rsrc->base.width0, l),
                                   .height = (int)u_minify(rsrc->base.height0, l)};

      for (unsigned layer = 0; layer < util_num_layers(&rsrc->base, l); layer++) {
         tsr_read_blocks(to + tsr_image_offset(&linear, l, layer), linear.levels[l].stride,
                         from + tsr_image_offset(rsrc, l, layer), rsrc->levels[l].stride,
                         util_format_get_blocksize(rsrc->base.format), &box);
      }
   }

   rsrc->layout = TSR_LAYOUT_LINEAR;
   tsr_lay_out(rsrc);
   replace_bo(rsrc, linear.bo);
   return true;
}

void
tsr_screen_init_resources(struct pipe_screen *screen)
{
   screen->can_create_resource = can_create_resource;
   screen->resource_create = resource_create;
   screen->resource_create_with_modifiers = resource_create_with_modifiers;
   screen->resource_destroy = resource_destroy;
}
