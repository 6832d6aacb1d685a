// SPDX-License-Identifier: MIT
/* The tracepoints follow a job, under the name that fdinfo gives its file. */

#include <inttypes.h>
#include <stdio.h>

#include "gate.h"
#include "harness.h"
#include "system.h"

#define TRACING "/sys/kernel/debug/tracing/"

/* Moves `*trace` past the next event of this kind for this job, if there is one. */
static bool
follows(const char **trace, const char *event, int64_t client, unsigned job, const char *rest)
{
   char text[128];

   snprintf(text, sizeof(text), "tessera_job_%s: client=%" PRId64 " job=%u %s", event, client, job,
            rest);
   const char *found = strstr(*trace, text);

   if (found)
      *trace = found + strlen(text);
   return found;
}

void
test_trace(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0);
   struct bo good = store_job(fd, data.address, 1), bad = store_job(fd, 0xabcde000, 1);
   char path[64], commands[64];

   snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", fd);
   snprintf(commands, sizeof(commands), "commands=0x%08x size=%u\n", good.address,
            TSR_CMD_RUN_BYTES);
   const int64_t client = read_number(path, "drm-client-id:");

   MUST(write_file(TRACING "events/tessera/enable", "1"));
   MUST(!fence_error(fd, start_job(&good, &data)) && stored(bo_read(&data), 1));
   MUST(fence_error(fd, start_job(&bad, NULL)) == EFAULT);
   MUST(write_file(TRACING "events/tessera/enable", "0"));

   const char *trace = read_file(TRACING "trace");

   check(follows(&trace, "submit", client, 1, commands) &&
            follows(&trace, "wipe", client, 1, commands) &&
            follows(&trace, "run", client, 1, commands) &&
            follows(&trace, "done", client, 1, "error=0\n"),
         "trace: a job is submitted, runs after a wipe, and ends");
   check(strstr(trace, "tessera_bo_invalidate: size=4096\n"), "trace: its buffer is invalidated");
   check(follows(&trace, "run", client, 2, "") && follows(&trace, "done", client, 2, "error=-14\n"),
         "trace: a job that faults ends with its error");

   bo_destroy(&bad);
   bo_destroy(&good);
   bo_destroy(&data);
   close(fd);
}
