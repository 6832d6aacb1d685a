// SPDX-License-Identifier: MIT
/* Jobs and address spaces, as both the kernel and tessera-sim give them. */

#include "harness.h"

#define WAIT_NS (20 * SECOND_NS)

/* Runs a store, and returns whether it faulted. */
static bool
store_faults(int fd, uint32_t address, const struct bo *target, uint32_t value)
{
   uint64_t before = get_param(fd, DRM_TESSERA_PARAM_FAULTS);
   struct bo job = store_job(fd, address, value);

   MUST(!wait_syncobj(fd, start_job(&job, target), WAIT_NS));
   MUST(!target || !bo_wait(target, 0, 0));
   bo_destroy(&job);
   return get_param(fd, DRM_TESSERA_PARAM_FAULTS) == before + 1;
}

static void
test_large_buffer(int fd)
{
   struct bo large = bo_create(fd, 9u << 20, 0);
   bool ok = true;

   for (uint32_t offset = TSR_PAGE_SIZE - 32; offset < large.size - 64; offset += 255u << 12) {
      ok &= !store_faults(fd, large.address + offset, &large, offset) &&
            stored(large.words + offset / 4, offset);
   }
   check(ok, "stores straddle pages all through a buffer of several tables");
   bo_destroy(&large);
}

static void
test_permissions(int fd)
{
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0);
   struct bo fixed = bo_create(fd, TSR_PAGE_SIZE, DRM_TESSERA_BO_READ_ONLY);
   int other = open_node(DRM_NODE_RENDER);

   check(store_faults(fd, 0, NULL, 1), "address 0 faults");
   check(store_faults(fd, data.address + data.size, &data, 1), "the page after a buffer faults");
   check(store_faults(fd, fixed.address, &fixed, 1) && !fixed.words[0],
         "a store to a read-only buffer faults");
   check(store_faults(other, data.address, NULL, 1) && !data.words[0],
         "one file cannot reach another's buffer");
   check_equal((int64_t)get_param(other, DRM_TESSERA_PARAM_FAULTS), 1, "a file counts its faults");
   check(!store_faults(fd, data.address, &data, 7) && stored(data.words, 7),
         "a job works after faults");

   /* No job lists it, since a job keeps its buffers until a little after its end. */
   struct bo spare = bo_create(fd, TSR_PAGE_SIZE, 0), job = store_job(fd, spare.address, 9);
   uint64_t before = get_param(fd, DRM_TESSERA_PARAM_FAULTS);

   MUST(!wait_syncobj(fd, start_job(&job, NULL), WAIT_NS));
   bo_destroy(&spare);
   MUST(!wait_syncobj(fd, start_job(&job, NULL), WAIT_NS));
   check(get_param(fd, DRM_TESSERA_PARAM_FAULTS) == before + 1, "a closed buffer is unmapped");

   bo_destroy(&job);
   bo_destroy(&data);
   bo_destroy(&fixed);
   close(other);
}

static void
test_many_jobs(int fd)
{
   enum {
      JOBS = TSR_RING_ENTRIES + 44
   };
   struct bo results = bo_create(fd, JOBS * JOB_THREADS * 4, 0);
   bool ok = true;

   for (unsigned i = 0; i < JOBS; i++) {
      struct bo job = store_job(fd, results.address + i * JOB_THREADS * 4, i << 8);

      MUST(!submit(&job, &results, NULL, 0));
      bo_destroy(&job);
   }
   MUST(!bo_wait(&results, 0, WAIT_NS));

   for (size_t i = 0; i < JOBS; i++)
      ok &= stored(results.words + i * JOB_THREADS, i << 8);
   check(ok, "more jobs than the ring holds, each closed as soon as submitted");
   bo_destroy(&results);
}

void
test_jobs(void)
{
   int fd = open_node(DRM_NODE_RENDER);

   test_large_buffer(fd);
   test_permissions(fd);
   test_many_jobs(fd);
   close(fd);
}
