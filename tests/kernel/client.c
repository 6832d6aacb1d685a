// SPDX-License-Identifier: MIT

#include "client.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "frame.h"
#include "gate.h"

#define PAUSE_US 5000

/* Two frames are in flight, so that a kill or a reset finds one queued. */
static void
run_client(struct client *client)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct frame *frames[] = {frame_create(fd), frame_create(fd)};
   uint32_t done[2];

   while (!client->stop) {
      for (unsigned i = 0; i < 2; i++) {
         frame_randomise(frames[i]);
         done[i] = frame_start(frames[i], 0);
      }
      for (unsigned i = 0; i < 2; i++) {
         if (!fence_error(fd, done[i]) && frame_is_right(frames[i]))
            client->right++;
         else
            client->wrong++;
         MUST(!drmSyncobjDestroy(fd, done[i]));
      }
      usleep(PAUSE_US);
   }
   MUST(!get_param(fd, DRM_TESSERA_PARAM_FAULTS));
}

struct client *
client_start(unsigned seed)
{
   struct client *client =
      mmap(NULL, sizeof(*client), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

   MUST(client != MAP_FAILED);
   const pid_t pid = fork();

   MUST(pid >= 0);
   if (!pid) {
      MUST(!prctl(PR_SET_PDEATHSIG, SIGKILL));
      srandom(seed);
      run_client(client);
      _exit(EXIT_SUCCESS);
   }
   client->pid = pid;
   return client;
}

void
client_await_frame(const struct client *client)
{
   const unsigned before = client->right + client->wrong;
   const int64_t limit = deadline(60 * SECOND_NS);

   while (client->right + client->wrong == before) {
      MUST(deadline(0) < limit);
      usleep(PAUSE_US);
   }
}

static int
reap(struct client *client, unsigned *right)
{
   int status;

   MUST(waitpid(client->pid, &status, 0) == client->pid);
   if (client->wrong)
      printf("%u frames were wrong\n", client->wrong);
   *right = client->wrong ? 0 : client->right;
   munmap(client, sizeof(*client));
   return status;
}

unsigned
client_stop(struct client *client)
{
   unsigned right;

   client->stop = true;
   return reap(client, &right) ? 0 : right;
}

bool
client_kill(struct client *client)
{
   const bool ok = !client->wrong;
   unsigned right;

   MUST(!kill(client->pid, SIGKILL));
   return reap(client, &right) == SIGKILL && ok;
}

unsigned
setting(const char *name, unsigned usual)
{
   const char *text = getenv(name);
   char *end;

   if (!text || !*text)
      return usual;

   const unsigned long value = strtoul(text, &end, 0);

   if (*end) {
      printf("not ok %s must be a number, not '%s'\n", name, text);
      exit(EXIT_FAILURE);
   }
   return value;
}
