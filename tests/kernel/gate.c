// SPDX-License-Identifier: MIT

#include "gate.h"

#include <fcntl.h>
#include <linux/sync_file.h>

#include "harness.h"

/* The kernel's software timelines are for tests alone, so no header has them. */
struct sw_sync_create_fence {
   uint32_t value;
   char name[32];
   int32_t fence;
};

#define SW_SYNC_CREATE_FENCE _IOWR('W', 0, struct sw_sync_create_fence)
#define SW_SYNC_INCREMENT    _IOW('W', 1, uint32_t)

struct gate
gate_create(void)
{
   struct sw_sync_create_fence args = {.value = 1};
   int timeline = open("/sys/kernel/debug/sync/sw_sync", O_RDWR | O_CLOEXEC);

   MUST(!call(timeline, SW_SYNC_CREATE_FENCE, &args));
   return (struct gate){timeline, args.fence};
}

uint32_t
gate_syncobj(const struct gate *gate, int fd)
{
   uint32_t syncobj = new_syncobj(fd);

   MUST(!drmSyncobjImportSyncFile(fd, syncobj, gate->fence));
   return syncobj;
}

void
gate_open(struct gate *gate)
{
   MUST(!call(gate->timeline, SW_SYNC_INCREMENT, &(uint32_t){1}));
   close(gate->fence);
   close(gate->timeline);
}

int
fence_error(int fd, uint32_t syncobj)
{
   struct sync_file_info info = {0};
   int file;

   MUST(!drmSyncobjExportSyncFile(fd, syncobj, &file));
   MUST(!wait_syncobj(fd, syncobj, 30 * SECOND_NS));
   MUST(!call(file, SYNC_IOC_FILE_INFO, &info) && info.status);
   close(file);
   return info.status < 0 ? -info.status : 0;
}
