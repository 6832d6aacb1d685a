/* SPDX-License-Identifier: MIT */
/* Creating, sharing, mapping and waiting for buffer objects. */
#include "tsr_bo.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "drm-uapi/tessera_drm.h"
#include "util/hash_table.h"
#include "util/log.h"
#include "util/os_mman.h"
#include "util/u_math.h"
#include "util/u_memory.h"

#include "tsr_screen.h"
#include "tsr_spec.h"

static void *
handle_key(uint32_t handle)
{
   return (void *)(uintptr_t)handle;
}

/* Takes over the handle that `info` describes. */
static struct tsr_bo *
wrap_handle(struct tsr_screen *screen, const struct drm_tessera_bo_info *info)
{
   struct tsr_bo *bo = CALLOC_STRUCT(tsr_bo);
   if (!bo) {
      drmCloseBufferHandle(screen->fd, info->handle);
      return NULL;
   }

   bo->screen = screen;
   bo->references = 1;
   bo->handle = info->handle;
   bo->flags = info->flags;
   bo->size = info->size;
   bo->address = info->address;
   bo->mmap_offset = info->mmap_offset;
   return bo;
}

struct tsr_bo *
tsr_bo_create(struct tsr_screen *screen, uint64_t size, uint32_t flags)
{
   if (size > DRM_TESSERA_MAX_BO_SIZE)
      return NULL;

   size = align64(MAX2(size, 1), TSR_PAGE_SIZE);

   struct tsr_bo *bo = tsr_bo_cache_take(&screen->bo_cache, size, flags);
   if (bo)
      return bo;

   struct drm_tessera_bo_create create = {.size = size, .flags = flags};
   if (drmIoctl(screen->fd, DRM_IOCTL_TESSERA_BO_CREATE, &create)) {
      tsr_bo_cache_empty(&screen->bo_cache);

      if (drmIoctl(screen->fd, DRM_IOCTL_TESSERA_BO_CREATE, &create)) {
         mesa_loge("tessera: cannot allocate %u bytes: %s", (unsigned)size, strerror(errno));
         return NULL;
      }
   }

   const struct drm_tessera_bo_info info = {
      .handle = create.handle,
      .flags = flags,
      .size = size,
      .address = create.address,
      .mmap_offset = create.mmap_offset,
   };
   return wrap_handle(screen, &info);
}

static struct tsr_bo *
import_locked(struct tsr_screen *screen, int fd)
{
   struct drm_tessera_bo_info info = {0};
   if (drmPrimeFDToHandle(screen->fd, fd, &info.handle))
      return NULL;

   /* The kernel gives a file one handle for each buffer, however often it is imported. */
   struct hash_entry *entry = _mesa_hash_table_search(screen->shared_bos, handle_key(info.handle));
   if (entry)
      return tsr_bo_ref(entry->data);

   if (drmIoctl(screen->fd, DRM_IOCTL_TESSERA_BO_INFO, &info)) {
      drmCloseBufferHandle(screen->fd, info.handle);
      return NULL;
   }

   struct tsr_bo *bo = wrap_handle(screen, &info);
   if (bo) {
      bo->shared = true;
      _mesa_hash_table_insert(screen->shared_bos, handle_key(bo->handle), bo);
   }
   return bo;
}

struct tsr_bo *
tsr_bo_import(struct tsr_screen *screen, int fd)
{
   simple_mtx_lock(&screen->shared_lock);
   struct tsr_bo *bo = import_locked(screen, fd);
   if (bo)
      bo->foreign_writers = true;
   simple_mtx_unlock(&screen->shared_lock);
   return bo;
}

void
tsr_bo_mark_shared(struct tsr_bo *bo)
{
   struct tsr_screen *screen = bo->screen;

   simple_mtx_lock(&screen->shared_lock);
   bo->shared = true;
   _mesa_hash_table_insert(screen->shared_bos, handle_key(bo->handle), bo);
   simple_mtx_unlock(&screen->shared_lock);
}

void
tsr_bo_free(struct tsr_bo *bo)
{
   if (bo->map)
      os_munmap(bo->map, bo->size);

   drmCloseBufferHandle(bo->screen->fd, bo->handle);
   FREE(bo);
}

/* Drops a reference, unless it is the last. */
static bool
unref_if_others_remain(struct tsr_bo *bo)
{
   int32_t count = p_atomic_read(&bo->references);

   while (count > 1) {
      const int32_t seen = p_atomic_cmpxchg(&bo->references, count, count - 1);

      if (seen == count)
         return true;
      count = seen;
   }
   return false;
}

void
tsr_bo_unref(struct tsr_bo *bo)
{
   if (!bo || unref_if_others_remain(bo))
      return;

   struct tsr_screen *screen = bo->screen;

   /* The lock settles `shared`, and keeps an import from finding a handle that is being closed. */
   simple_mtx_lock(&screen->shared_lock);
   const bool shared = bo->shared;
   const bool last = p_atomic_dec_zero(&bo->references);

   if (last && shared) {
      _mesa_hash_table_remove_key(screen->shared_bos, handle_key(bo->handle));
      tsr_bo_free(bo);
   }
   simple_mtx_unlock(&screen->shared_lock);

   if (!last || shared)
      return;

   if (screen->debug & TSR_DEBUG_NO_BO_CACHE)
      tsr_bo_free(bo);
   else
      tsr_bo_cache_put(&screen->bo_cache, bo);
}

void *
tsr_bo_map(struct tsr_bo *bo)
{
   if (bo->map)
      return bo->map;

   /* Memory that another device owns is mapped through its dma-buf. */
   int fd = bo->screen->fd;
   if (!bo->mmap_offset && drmPrimeHandleToFD(fd, bo->handle, DRM_CLOEXEC | DRM_RDWR, &fd))
      return NULL;

   void *map = os_mmap(NULL, bo->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, bo->mmap_offset);
   if (map == MAP_FAILED)
      mesa_loge("tessera: cannot map %u bytes: %s", bo->size, strerror(errno));
   else if (p_atomic_cmpxchg_ptr(&bo->map, NULL, map))
      os_munmap(map, bo->size);

   if (!bo->mmap_offset)
      close(fd);

   return bo->map;
}

bool
tsr_bo_wait(struct tsr_bo *bo, enum tsr_access access, bool block)
{
   const bool readers = access & TSR_WRITE;
   const uint32_t uses = p_atomic_read(&bo->uses);
   const uint32_t writes = p_atomic_read(&bo->writes);

   if (!bo->shared && (readers ? bo->ended_uses == uses : bo->ended_writes == writes))
      return true;

   struct drm_tessera_bo_wait wait = {
      .handle = bo->handle,
      .flags = readers ? DRM_TESSERA_WAIT_READERS : 0,
      .timeout_ns = block ? INT64_MAX : 0,
   };
   if (drmIoctl(bo->screen->fd, DRM_IOCTL_TESSERA_BO_WAIT, &wait))
      return false;

   bo->ended_writes = writes;
   if (readers)
      bo->ended_uses = uses;
   return true;
}
