/* SPDX-License-Identifier: MIT */
/* Opening and closing the device. */
#include "tsr_screen.h"

#include <errno.h>
#include <unistd.h>
#include <xf86drm.h>

#include "drm-uapi/tessera_drm.h"
#include "util/disk_cache.h"
#include "util/hash_table.h"
#include "util/os_file.h"
#include "util/u_debug.h"
#include "util/u_screen.h"

#include "tsr_context.h"
#include "tsr_fence.h"
#include "tsr_format.h"
#include "tsr_program.h"
#include "tsr_public.h"
#include "tsr_resource.h"

static const struct debug_named_value debug_options[] = {
   {"sync", TSR_DEBUG_SYNC, "Wait for each job, and abort if it fails"},
   {"passes", TSR_DEBUG_PASSES, "Describe each pass as it is submitted"},
   {"perf", TSR_DEBUG_PERF, "Report stalls, copies and clears that are drawn"},
   {"tinyheap", TSR_DEBUG_TINY_HEAP, "Use the smallest bin heap, to force partial renders"},
   {"noclearmap", TSR_DEBUG_NO_CLEAR_MAP, "Store every cleared tile"},
   {"nobocache", TSR_DEBUG_NO_BO_CACHE, "Never reuse buffer objects"},
   {"linear", TSR_DEBUG_LINEAR, "Never use the block layout"},
   DEBUG_NAMED_VALUE_END,
};

static const char *
get_name(struct pipe_screen *screen)
{
   return tsr_screen(screen)->name;
}

static const char *
get_vendor(UNUSED struct pipe_screen *screen)
{
   return "Tessera";
}

static int
get_screen_fd(struct pipe_screen *screen)
{
   return tsr_screen(screen)->fd;
}

static const void *
get_compiler_options(UNUSED struct pipe_screen *screen, UNUSED enum pipe_shader_ir ir,
                     UNUSED enum pipe_shader_type stage)
{
   return &tsr_nir_options;
}

static struct disk_cache *
get_disk_shader_cache(struct pipe_screen *screen)
{
   return tsr_screen(screen)->disk_cache;
}

static bool
get_param(int fd, enum drm_tessera_param param, uint32_t *value)
{
   struct drm_tessera_get_param get = {.param = param};
   if (drmIoctl(fd, DRM_IOCTL_TESSERA_GET_PARAM, &get))
      return false;

   *value = get.value;
   return true;
}

uint32_t
tsr_screen_poll_faults(struct tsr_screen *screen)
{
   uint32_t faults;

   if (get_param(screen->fd, DRM_TESSERA_PARAM_FAULTS, &faults))
      p_atomic_set(&screen->faults, faults);

   return p_atomic_read(&screen->faults);
}

static void
free_screen(struct tsr_screen *screen)
{
   disk_cache_destroy(screen->disk_cache);
   slab_destroy_parent(&screen->transfer_pool);
   tsr_bo_unref(screen->zeros);
   tsr_bo_cache_empty(&screen->bo_cache);
   _mesa_hash_table_destroy(screen->shared_bos, NULL);
   FREE(screen);
}

static void
destroy_screen(struct pipe_screen *screen)
{
   const int fd = tsr_screen(screen)->fd;

   free_screen(tsr_screen(screen));
   close(fd);
}

static struct pipe_screen *
create_screen(int fd, UNUSED const struct pipe_screen_config *config, UNUSED struct renderonly *ro)
{
   uint32_t id_register;
   if (!get_param(fd, DRM_TESSERA_PARAM_ID, &id_register)) {
      mesa_loge("tessera: cannot identify the GPU: %s", strerror(errno));
      return NULL;
   }

   struct tsr_id id;
   if (!tsr_id_unpack(&id_register, &id) || id.magic != TSR_ID_MAGIC ||
       id.architecture != TSR_ARCHITECTURE) {
      mesa_loge("tessera: GPU 0x%08x is not of architecture %u", id_register, TSR_ARCHITECTURE);
      return NULL;
   }

   struct tsr_screen *screen = CALLOC_STRUCT(tsr_screen);
   if (!screen)
      return NULL;

   screen->fd = fd;
   screen->debug = debug_get_flags_option("TESSERA_DEBUG", debug_options, 0);
   tsr_compiler_debug(); /* so that `help` lists its flags even if nothing is compiled */
   snprintf(screen->name, sizeof(screen->name), "Tessera %u (%u lanes)", id.architecture, id.lanes);

   tsr_bo_cache_init(&screen->bo_cache);
   simple_mtx_init(&screen->shared_lock, mtx_plain);
   slab_create_parent(&screen->transfer_pool, sizeof(struct tsr_transfer), 16);
   screen->shared_bos = _mesa_pointer_hash_table_create(NULL);

   /* The cache is empty, so this comes zeroed from the kernel. */
   screen->zeros = tsr_bo_create(screen, TSR_PAGE_SIZE, DRM_TESSERA_BO_READ_ONLY);

   if (!screen->shared_bos || !screen->zeros) {
      free_screen(screen);
      return NULL;
   }

   screen->disk_cache = tsr_disk_cache_create();

   struct pipe_screen *base = &screen->base;
   base->destroy = destroy_screen;
   base->get_name = get_name;
   base->get_vendor = get_vendor;
   base->get_device_vendor = get_vendor;
   base->get_screen_fd = get_screen_fd;
   base->get_timestamp = u_default_get_timestamp;
   base->get_compiler_options = get_compiler_options;
   base->get_disk_shader_cache = get_disk_shader_cache;
   base->is_format_supported = tsr_is_format_supported;
   base->context_create = tsr_context_create;

   tsr_screen_init_caps(base);
   tsr_screen_init_fences(base);
   tsr_screen_init_resources(base);
   tsr_screen_init_sharing(base);
   return base;
}

struct pipe_screen *
tessera_drm_screen_create(int fd, const struct pipe_screen_config *config)
{
   const int own_fd = os_dupfd_cloexec(fd);
   if (own_fd < 0)
      return NULL;

   struct pipe_screen *screen = u_pipe_screen_lookup_or_create(own_fd, config, NULL, create_screen);
   if (!screen || tsr_screen(screen)->fd != own_fd)
      close(own_fd);

   return screen;
}
