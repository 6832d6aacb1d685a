/* SPDX-License-Identifier: MIT */
/*
 * Freed buffer objects, kept mapped for reuse. They may still be in use by the
 * GPU, so the oldest of a size is tried first.
 */
#include "util/os_time.h"
#include "util/u_math.h"

#include "tsr_bo.h"
#include "tsr_spec.h"

/* A frame can take seconds, and a board has 512 MiB in all. */
#define MAX_AGE_NS (4 * 1000000000ll)
#define MAX_SIZE   (32u << 20)

static struct list_head *
bucket_for(struct tsr_bo_cache *cache, uint32_t size)
{
   return &cache->buckets[MIN2(util_logbase2(size / TSR_PAGE_SIZE), TSR_BO_CACHE_BUCKETS - 1)];
}

static void
remove_bo(struct tsr_bo_cache *cache, struct tsr_bo *bo)
{
   list_del(&bo->bucket_link);
   list_del(&bo->age_link);
   cache->size -= bo->size;
}

static void
evict(struct tsr_bo_cache *cache, int64_t freed_before, uint32_t max_size)
{
   list_for_each_entry_safe (struct tsr_bo, bo, &cache->by_age, age_link) {
      if (bo->freed_at >= freed_before && cache->size <= max_size)
         break;

      remove_bo(cache, bo);
      tsr_bo_free(bo);
   }
}

void
tsr_bo_cache_init(struct tsr_bo_cache *cache)
{
   simple_mtx_init(&cache->lock, mtx_plain);
   list_inithead(&cache->by_age);

   for (unsigned i = 0; i < TSR_BO_CACHE_BUCKETS; i++)
      list_inithead(&cache->buckets[i]);
}

void
tsr_bo_cache_empty(struct tsr_bo_cache *cache)
{
   simple_mtx_lock(&cache->lock);
   evict(cache, 0, 0);
   simple_mtx_unlock(&cache->lock);
}

struct tsr_bo *
tsr_bo_cache_take(struct tsr_bo_cache *cache, uint32_t size, uint32_t flags)
{
   struct tsr_bo *found = NULL;

   simple_mtx_lock(&cache->lock);
   list_for_each_entry (struct tsr_bo, bo, bucket_for(cache, size), bucket_link) {
      if (bo->size < size || bo->size > size + size / 4 || bo->flags != flags)
         continue;

      /* If the oldest is busy, the others are too. */
      if (tsr_bo_wait(bo, TSR_WRITE, false)) {
         remove_bo(cache, bo);
         bo->references = 1;
         found = bo;
      }
      break;
   }
   simple_mtx_unlock(&cache->lock);

   return found;
}

void
tsr_bo_cache_put(struct tsr_bo_cache *cache, struct tsr_bo *bo)
{
   /* It would push out all the others, and then itself. */
   if (bo->size > MAX_SIZE) {
      tsr_bo_free(bo);
      return;
   }

   const int64_t now = os_time_get_nano();

   simple_mtx_lock(&cache->lock);
   bo->freed_at = now;
   list_addtail(&bo->bucket_link, bucket_for(cache, bo->size));
   list_addtail(&bo->age_link, &cache->by_age);
   cache->size += bo->size;
   evict(cache, now - MAX_AGE_NS, MAX_SIZE);
   simple_mtx_unlock(&cache->lock);
}
