/* SPDX-License-Identifier: MIT */
/*
 * Importing and exporting images. Only the linear layout is shared. The front
 * end imports a YUV image as a chain of one resource for each plane.
 */
#include <fcntl.h>
#include <xf86drm.h>

#include "drm-uapi/drm_fourcc.h"
#include "frontend/winsys_handle.h"
#include "util/format/u_format.h"
#include "util/u_inlines.h"
#include "util/u_resource.h"

#include "tsr_format.h"
#include "tsr_resource.h"
#include "tsr_screen.h"

/* Says why the hardware cannot use an imported image, if it cannot. */
static const char *
check_import(const struct tsr_resource *rsrc)
{
   const struct tsr_level *level = &rsrc->levels[0];

   if (level->offset % TSR_IMAGE_ALIGNMENT || level->stride % TSR_IMAGE_ALIGNMENT)
      return "its offset and stride must be multiples of 64 bytes";
   if (level->stride > UINT16_MAX)
      return "its stride must be below 64 KiB";
   if (level->stride < util_format_get_stride(rsrc->base.format, rsrc->base.width0))
      return "its stride is less than a row";
   if (level->offset + (uint64_t)level->stride * rsrc->base.height0 > rsrc->bo->size)
      return "it does not fit in its buffer";

   return NULL;
}

static struct pipe_resource *
resource_from_handle(struct pipe_screen *screen, const struct pipe_resource *templ,
                     struct winsys_handle *handle, UNUSED unsigned usage)
{
   if (handle->type != WINSYS_HANDLE_TYPE_FD || templ->target == PIPE_BUFFER || templ->last_level ||
       util_num_layers(templ, 0) != 1 || tsr_is_integer(templ->format) ||
       (handle->modifier != DRM_FORMAT_MOD_LINEAR && handle->modifier != DRM_FORMAT_MOD_INVALID))
      return NULL;

   struct tsr_resource *rsrc = tsr_resource_alloc(screen, templ);
   if (!rsrc)
      return NULL;

   rsrc->layout = TSR_LAYOUT_LINEAR;
   rsrc->levels[0] = (struct tsr_level){handle->offset, handle->stride};
   rsrc->bo = tsr_bo_import(tsr_screen(screen), (int)handle->handle);

   const char *error = rsrc->bo ? check_import(rsrc) : "the kernel refused its dma-buf";
   if (error) {
      mesa_loge("tessera: cannot import an image: %s", error);
      screen->resource_destroy(screen, &rsrc->base);
      return NULL;
   }

   rsrc->size = rsrc->bo->size;
   return &rsrc->base;
}

static bool
resource_get_handle(struct pipe_screen *screen, UNUSED struct pipe_context *context,
                    struct pipe_resource *resource, struct winsys_handle *handle, unsigned usage)
{
   struct tsr_resource *rsrc = tsr_resource(util_resource_at_index(resource, handle->plane));
   if (!rsrc || rsrc->layout != TSR_LAYOUT_LINEAR)
      return false;

   if (handle->type == WINSYS_HANDLE_TYPE_KMS) {
      /* This names the buffer to the display, which only reads. */
      handle->handle = rsrc->bo->handle;
   } else if (handle->type == WINSYS_HANDLE_TYPE_FD) {
      int fd;
      if (drmPrimeHandleToFD(tsr_screen(screen)->fd, rsrc->bo->handle, DRM_CLOEXEC | DRM_RDWR, &fd))
         return false;

      handle->handle = fd;

      /*
       * An explicit flush marks a window's buffer. A Wayland compositor only reads
       * those, but an X server draws in them, and all of X's are made for scan-out.
       */
      if (!(usage & PIPE_HANDLE_USAGE_EXPLICIT_FLUSH) || (rsrc->base.bind & PIPE_BIND_SCANOUT))
         rsrc->bo->foreign_writers = true;
   } else {
      return false;
   }

   tsr_bo_mark_shared(rsrc->bo);
   handle->stride = rsrc->levels[0].stride;
   handle->offset = rsrc->levels[0].offset;
   handle->modifier = DRM_FORMAT_MOD_LINEAR;
   return true;
}

static bool
is_dmabuf_modifier_supported(UNUSED struct pipe_screen *screen, uint64_t modifier,
                             enum pipe_format format, bool *external_only)
{
   if (external_only)
      *external_only = !tsr_can_sample(format);

   return modifier == DRM_FORMAT_MOD_LINEAR;
}

static void
query_dmabuf_modifiers(UNUSED struct pipe_screen *screen, enum pipe_format format, int max,
                       uint64_t *modifiers, unsigned *external_only, int *count)
{
   *count = 1;

   if (max > 0 && modifiers)
      modifiers[0] = DRM_FORMAT_MOD_LINEAR;
   if (max > 0 && external_only)
      external_only[0] = !tsr_can_sample(format);
}

void
tsr_screen_init_sharing(struct pipe_screen *screen)
{
   screen->resource_from_handle = resource_from_handle;
   screen->resource_get_handle = resource_get_handle;
   screen->is_dmabuf_modifier_supported = is_dmabuf_modifier_supported;
   screen->query_dmabuf_modifiers = query_dmabuf_modifiers;
}
