// SPDX-License-Identifier: MIT
/* Eight clients draw while others are killed, and while a hundred jobs fault or hang. */

#include <stdio.h>

#include "client.h"
#include "gate.h"
#include "harness.h"
#include "kms.h"
#include "system.h"

#define CLIENTS     8
#define INJECTIONS  100
#define KILL_EVERY  5
#define STALL_LIMIT 50000

/* Returns whether the job failed as it should. */
static bool
inject(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   const bool hang = random() % 2;
   struct bo job = hang ? endless_job(fd) : store_job(fd, 0x10000000 + random(), 0);
   const bool ok = fence_error(fd, start_job(&job, NULL)) == (hang ? ETIMEDOUT : EFAULT);

   bo_destroy(&job);
   close(fd);
   return ok;
}

void
test_crowd(void)
{
   const unsigned seed = setting("SEED", 1);
   unsigned failed = 0, frames = 0, content = 0, kills = 0;
   struct client *clients[CLIENTS];

   srandom(seed);
   show_picture();
   set_limits(STALL_LIMIT, 0);

   const struct usage before = settled_usage();
   const int64_t resets = read_number(DEBUGFS "ring", "resets:");

   for (unsigned i = 0; i < CLIENTS; i++)
      clients[i] = client_start(random());
   for (unsigned i = 0; i < CLIENTS; i++)
      client_await_frame(clients[i]);

   for (unsigned i = 0; i < INJECTIONS; i += KILL_EVERY) {
      struct client *victim = client_start(random());
      const unsigned moment = random() % KILL_EVERY;

      client_await_frame(victim);
      for (unsigned j = 0; j < KILL_EVERY; j++) {
         failed += inject();
         if (j == moment)
            kills += client_kill(victim);
      }
   }

   for (unsigned i = 0; i < CLIENTS; i++) {
      client_await_frame(clients[i]);
      const unsigned right = client_stop(clients[i]);

      frames += right;
      content += right > 0;
   }
   printf("seed %u: %u frames were checked\n", seed, frames);

   check_equal(failed, INJECTIONS, "crowd: each bad job gets its error");
   check_equal(read_number(DEBUGFS "ring", "resets:") - resets, INJECTIONS, "... and one reset");
   check_equal(kills, INJECTIONS / KILL_EVERY, "crowd: the victims drew well until killed");
   check_equal(content, CLIENTS, "crowd: every frame of the eight clients is right");
   check_usage(&before, "crowd: memory returns to where it began");
   check_picture("crowd: the display kept its picture");

   restore_limits();
   hide_picture();
}
