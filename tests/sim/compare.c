// SPDX-License-Identifier: MIT
/*
 * tessera-sim's comparison notices a difference. Both GPUs are the model here, and
 * the twin is handed other commands than those that the first has mapped.
 */

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../tools/sim/tsr_sim_job.h"
#include "../compiler/report.h"

enum buffer {
   COMMANDS,
   COLOUR,
   DEPTH,
   HEAP,
   BUFFERS
};

#define BUFFER_BYTES    0x8000
#define ADDRESS(buffer) (((buffer) + 1) << 20)

static void
write_clear(uint8_t *commands, uint32_t colour, uint32_t depth)
{
   const struct tsr_cmd_target target = {
      .command = TSR_COMMAND_TARGET,
      .max_x = 15,
      .max_y = 3,
      .has_colour = true,
      .colour = ADDRESS(COLOUR),
      .colour_stride = 64,
      .has_zs = true,
      .zs = ADDRESS(DEPTH),
      .zs_stride = 64,
   };
   const struct tsr_cmd_begin begin = {
      .command = TSR_COMMAND_BEGIN,
      .colour_ops.store = true,
      .zs_ops.store = true,
      .clear_colour = colour,
      .clear_zs = depth,
      .heap = ADDRESS(HEAP),
      .heap_pages = BUFFER_BYTES / TSR_PAGE_SIZE,
   };

   tsr_cmd_target_pack(commands, &target);
   tsr_cmd_begin_pack(commands += TSR_CMD_TARGET_BYTES, &begin);
   tsr_cmd_end_pack(commands + TSR_CMD_BEGIN_BYTES, &(struct tsr_cmd_end){TSR_COMMAND_END});
}

static bool
run(uint32_t colour, uint32_t depth, unsigned listed)
{
   static uint8_t other_commands[BUFFER_BYTES];
   const struct tsr_sim_device device = {.gpu = tsr_host_open("model"),
                                         .twin = tsr_host_open("model")};
   struct tsr_host_space *space = tsr_host_space_create(device.gpu);
   struct tsr_sim_job *job = calloc(1, sizeof(*job) + BUFFERS * sizeof(job->buffers[0]));

   *job = (struct tsr_sim_job){ADDRESS(COMMANDS), 3 * TSR_CMD_RUN_BYTES, listed};
   for (unsigned i = 0; i < BUFFERS; i++) {
      job->buffers[i].address = ADDRESS(i);
      job->buffers[i].memory.size = BUFFER_BYTES;
      job->buffers[i].memory.bytes =
         tsr_host_map_new(space, ADDRESS(i), BUFFER_BYTES, TSR_HOST_WRITE);
   }

   write_clear(job->buffers[COMMANDS].memory.bytes, 0, 0);
   write_clear(other_commands, colour, depth);
   job->buffers[COMMANDS].memory.bytes = other_commands;

   const bool ran = tsr_sim_run_job(&device, space, job);

   free(job);
   return ran;
}

static void
check(const char *name, bool aborts, uint32_t colour, uint32_t depth, unsigned listed)
{
   int status;

   if (!fork())
      _exit(!run(colour, depth, listed));
   wait(&status);

   report(aborts ? WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT : !status, name);
}

int
main(void)
{
   setrlimit(RLIMIT_CORE, &(struct rlimit){0});
   check("the same", false, 0, 0, BUFFERS);
   check("a bit of colour", true, 1, 0, BUFFERS);
   check("a bit of stencil", true, 0, 1u << 31, BUFFERS);
   check("a buffer that is not listed", true, 0, 0, DEPTH);
   return test_status();
}
