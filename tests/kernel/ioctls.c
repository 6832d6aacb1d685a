// SPDX-License-Identifier: MIT
/* Each field of each ioctl, good and malformed. The kernel and tessera-sim must agree. */

#include "harness.h"

#define GET_PARAM(...)                                                                             \
   call(fd, DRM_IOCTL_TESSERA_GET_PARAM, &(struct drm_tessera_get_param){__VA_ARGS__})
#define BO_CREATE(...)                                                                             \
   call(fd, DRM_IOCTL_TESSERA_BO_CREATE, &(struct drm_tessera_bo_create){__VA_ARGS__})
#define BO_WAIT(...) call(fd, DRM_IOCTL_TESSERA_BO_WAIT, &(struct drm_tessera_bo_wait){__VA_ARGS__})
#define SUBMIT(...)  call(fd, DRM_IOCTL_TESSERA_SUBMIT, &(struct drm_tessera_submit){__VA_ARGS__})

static void
test_params(int fd)
{
   drmVersionPtr version = drmGetVersion(fd);

   check(version && !strcmp(version->name, "tessera"), "the driver is called tessera");
   drmFreeVersion(version);

   check_equal((int64_t)get_param(fd, DRM_TESSERA_PARAM_ID) >> TSR_ID_MAGIC_SHIFT, TSR_ID_MAGIC,
               "get_param: ID");
   check(!get_param(fd, DRM_TESSERA_PARAM_FAULTS), "get_param: a new file has no faults");
   check_equal(GET_PARAM(.param = 2), EINVAL, "get_param: unknown parameter");
   check_equal(GET_PARAM(.pad = 1), EINVAL, "get_param: padding");
}

static void
test_buffers(int fd)
{
   struct bo bo = bo_create(fd, TSR_PAGE_SIZE + 4, DRM_TESSERA_BO_EXECUTE);
   struct drm_tessera_bo_info info = {.handle = bo.handle};

   check(bo.address && bo.address % TSR_PAGE_SIZE == 0, "bo_create: the address is a page's");
   check(!call(fd, DRM_IOCTL_TESSERA_BO_INFO, &info) && info.address == bo.address &&
            info.size == 2ull * TSR_PAGE_SIZE && info.flags == DRM_TESSERA_BO_EXECUTE &&
            info.mmap_offset,
         "bo_info: describes the buffer");

   check_equal(bo_wait(&bo, DRM_TESSERA_WAIT_READERS, 0), 0, "bo_wait: an idle buffer");
   check_equal(bo_wait(&bo, 2, 0), EINVAL, "bo_wait: unknown flag");
   check_equal(BO_WAIT(.handle = BAD_HANDLE), ENOENT, "bo_wait: unknown handle");

   memset(bo.words, 0xff, bo.size);
   bo_destroy(&bo);
   check_equal(call(fd, DRM_IOCTL_TESSERA_BO_INFO, &info), ENOENT, "bo_info: closed handle");

   bo = bo_create(fd, TSR_PAGE_SIZE + 4, 0);
   check(!bo.words[0] && !memcmp(bo.words, bo.words + 1, TSR_PAGE_SIZE), "bo_create: zeros");
   bo_destroy(&bo);

   check_equal(BO_CREATE(.size = 0), EINVAL, "bo_create: empty");
   check_equal(BO_CREATE(.size = DRM_TESSERA_MAX_BO_SIZE + 1), EINVAL, "bo_create: too large");
   check_equal(BO_CREATE(.size = (1ull << 32) + 1), EINVAL, "bo_create: size beyond 32 bits");
   check_equal(BO_CREATE(.size = UINT64_MAX), EINVAL, "bo_create: size that wraps");
   check_equal(BO_CREATE(.size = 1, .flags = 4), EINVAL, "bo_create: unknown flag");
}

static void
test_submit_header(int fd)
{
   check_equal(SUBMIT(0), 0, "submit: nothing at all");
   check_equal(SUBMIT(.flags = 2), EINVAL, "submit: unknown flag");
   check_equal(SUBMIT(.commands = 16), EINVAL, "submit: misaligned commands");
   check_equal(SUBMIT(.size = 16), EINVAL, "submit: part of a command");
   check_equal(SUBMIT(.size = 1u << 29), EINVAL, "submit: too many commands");
   check_equal(SUBMIT(.commands = 1ull << 32, .size = 32), EINVAL, "submit: address too high");
   check_equal(SUBMIT(.commands = 0xffffffe0, .size = 64), EINVAL, "submit: past the last address");
   check_equal(SUBMIT(.commands = -32ull, .size = 32), EINVAL, "submit: address that wraps");
}

static void
test_submit_bos(int fd)
{
   struct bo a = bo_create(fd, 1, 0), b = bo_create(fd, 1, 0);
   const struct {
      const char *name;
      uint32_t count, stride, words[8];
      int error;
   } cases[] = {
      {"submit: two buffers", 2, 8, {a.handle, 0, b.handle, DRM_TESSERA_SUBMIT_BO_WRITE}, 0},
      {"submit: longer buffer elements", 2, 12, {a.handle, 0, 0, b.handle}, 0},
      {"submit: an unknown buffer field", 1, 12, {a.handle, 0, 1}, E2BIG},
      {"submit: short buffer elements", 1, 4, {a.handle}, EINVAL},
      {"submit: huge buffer elements", 1, UINT32_MAX, {a.handle}, EINVAL},
      {"submit: too many buffers", DRM_TESSERA_MAX_SUBMIT_BOS + 1, 8, {a.handle}, EINVAL},
      {"submit: unknown buffer", 2, 8, {a.handle, 0, BAD_HANDLE}, ENOENT},
      {"submit: unknown buffer flag", 1, 8, {a.handle, 2}, EINVAL},
      {"submit: a buffer listed twice", 3, 8, {a.handle, 0, b.handle, 0, a.handle}, EINVAL},
   };

   for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
      check_equal(SUBMIT(.bos = (uintptr_t)cases[i].words, .bo_count = cases[i].count,
                         .bo_stride = cases[i].stride),
                  cases[i].error, cases[i].name);
   }
   check_equal(SUBMIT(.bo_count = 1, .bo_stride = 8), EFAULT, "submit: null buffer list");
   bo_destroy(&a);
   bo_destroy(&b);
}

static void
test_submit_syncs(int fd)
{
   const uint32_t s = new_syncobj(fd), signal = DRM_TESSERA_SYNC_SIGNAL;
   const struct {
      const char *name;
      uint32_t count, stride;
      _Alignas(8) uint32_t words[8];
      int error;
   } cases[] = {
      {"submit: short sync elements", 1, 8, {s, signal}, EINVAL},
      {"submit: an unknown sync field", 1, 24, {s, signal, 0, 0, 1}, E2BIG},
      {"submit: too many syncs", DRM_TESSERA_MAX_SUBMIT_SYNCS + 1, 16, {s, signal}, EINVAL},
      {"submit: unknown sync flag", 1, 16, {s, 2}, EINVAL},
      {"submit: unknown sync to wait for", 1, 16, {BAD_HANDLE}, ENOENT},
      {"submit: unknown sync to signal", 2, 16, {s, signal, 0, 0, BAD_HANDLE, signal}, ENOENT},
      {"submit: failed calls left the sync with no fence to wait for", 1, 16, {s}, EINVAL},
      {"submit: signal a sync", 1, 16, {s, signal}, 0},
      {"submit: wait for and signal one sync", 2, 16, {s, 0, 0, 0, s, signal}, 0},
   };

   for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
      check_equal(SUBMIT(.syncs = (uintptr_t)cases[i].words, .sync_count = cases[i].count,
                         .sync_stride = cases[i].stride),
                  cases[i].error, cases[i].name);
   }
   check_equal(SUBMIT(.sync_count = 1, .sync_stride = 16), EFAULT, "submit: null sync list");
   check_equal(wait_syncobj(fd, s, 10 * SECOND_NS), 0, "an empty job signals");
}

void
test_ioctls(void)
{
   int fd = open_node(DRM_NODE_RENDER);

   test_params(fd);
   test_buffers(fd);
   test_submit_header(fd);
   test_submit_bos(fd);
   test_submit_syncs(fd);
   close(fd);
}
