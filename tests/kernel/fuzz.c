// SPDX-License-Identifier: MIT
/*
 * A seeded fuzzer of ioctls, command streams and shaders, beside a client whose
 * frames are checked. SEED picks the run and ROUNDS its length. With UNTIL, it goes
 * on until there is a file of that name, since the guest's clock may be simulated.
 *
 * Wholly random bytes would all stop at the first check, so each input is a good
 * one with a few things changed, and the run fails unless its jobs both succeed and
 * fail in every way.
 */

#include <stdio.h>

#include "client.h"
#include "frame.h"
#include "gate.h"
#include "system.h"

#define STALL_LIMIT     50000
#define JOB_LIMIT       200000
#define ROUNDS_PER_FILE 20
#define CALLS_PER_ROUND 16

/* The first handles of a file, which are the frame's buffers and the fuzzer's sync objects. */
#define HANDLES 12

static unsigned endings[ETIMEDOUT + 1], calls_taken, calls_refused;

static uint32_t
below(uint32_t limit)
{
   return random() % limit;
}

static uint32_t
random_word(void)
{
   const uint32_t high = random();

   return high << 16 ^ random();
}

/* Small numbers are handles, counts and flags. The rest lie at the edges of checks. */
static uint32_t
awkward_word(const struct frame *frame)
{
   static const uint32_t edges[] = {
      31, 32, 64, 255, 257, 4096, 4097, 16385, (256 << 20) + 1, 1u << 30, 1u << 31, -4096, -32, -1,
   };

   switch (below(5)) {
   case 0:
      return edges[below(ARRAY_SIZE(edges))];
   case 1:
      return frame->pool_bo.address + 32 * below(2048);
   case 2:
      return random_word() | 1u << 29;
   default:
      return below(HANDLES);
   }
}

static void
mutate(const struct frame *frame, void *bytes, size_t size)
{
   uint8_t *at = (uint8_t *)bytes + (size_t)4 * below(size / 4);
   uint32_t word;

   memcpy(&word, at, sizeof(word));
   word = below(2) ? awkward_word(frame) : word ^ 1u << below(32);
   memcpy(at, &word, sizeof(word));
}

static void
fuzz_ioctl(const struct frame *frame)
{
   const int fd = frame->pool_bo.fd;
   struct drm_tessera_submit_bo bos[] = {{frame->pool_bo.handle, 0}, {below(HANDLES), below(2)}};
   struct drm_tessera_sync syncs[] = {{1 + below(4), 1, below(3)}, {below(HANDLES), below(2), 0}};
   union {
      struct drm_tessera_get_param param;
      struct drm_tessera_bo_create create;
      struct drm_tessera_bo_info info;
      struct drm_tessera_bo_wait wait;
      struct drm_tessera_submit submit;
      struct drm_gem_close close;
      uint8_t bytes[64];
   } args = {.bytes = {0}};
   unsigned long request;

   switch (below(8)) {
   case 0:
      request = DRM_IOCTL_TESSERA_GET_PARAM;
      args.param.param = below(2) * DRM_TESSERA_PARAM_COUNTER + below(2);
      break;
   case 1:
      request = DRM_IOCTL_TESSERA_BO_CREATE;
      args.create = (struct drm_tessera_bo_create){.size = 1 + below(20000), .flags = below(4)};
      break;
   case 2:
      request = DRM_IOCTL_TESSERA_BO_INFO;
      args.info.handle = below(HANDLES);
      break;
   case 3:
      request = DRM_IOCTL_TESSERA_BO_WAIT;
      args.wait = (struct drm_tessera_bo_wait){below(HANDLES), below(2), 0};
      break;
   case 4:
      /* The frame keeps its own three, and jobs may be using any of the others. */
      call(fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){.handle = 4 + below(HANDLES)});
      return;
   default:
      request = DRM_IOCTL_TESSERA_SUBMIT;
      args.submit = (struct drm_tessera_submit){
         .commands = frame->pool_bo.address,
         .size = frame->commands * TSR_CMD_RUN_BYTES,
         .flags = !below(8),
         .bos = (uintptr_t)bos,
         .bo_count = below(3),
         .bo_stride = sizeof(bos[0]),
         .syncs = (uintptr_t)syncs,
         .sync_count = below(3),
         .sync_stride = sizeof(syncs[0]),
      };
      if (!below(4))
         mutate(frame, bos, sizeof(bos));
      if (!below(4))
         mutate(frame, syncs, sizeof(syncs));
   }

   for (unsigned left = below(3); left; left--)
      mutate(frame, &args, _IOC_SIZE(request));

   /* Zeroing a buffer of many megabytes would be all that the run did. */
   if (request == DRM_IOCTL_TESSERA_BO_CREATE && args.create.size <= DRM_TESSERA_MAX_BO_SIZE)
      args.create.size %= 1 << 18;

   /* As a program that was built for a shorter or a longer struct. */
   if (!below(8))
      request = _IOC(_IOC_DIR(request), _IOC_TYPE(request), _IOC_NR(request), below(sizeof(args)));

   if (call(fd, request, &args))
      calls_refused++;
   else
      calls_taken++;
}

static void
fuzz_commands(struct frame *frame)
{
   struct frame_pool *pool = frame->pool;
   const struct {
      void *bytes;
      size_t size;
   } parts[] = {
      {pool->commands, (size_t)frame->commands * TSR_CMD_RUN_BYTES},
      {pool->commands, (size_t)frame->commands * TSR_CMD_RUN_BYTES},
      {pool->entries, frame->rects * sizeof(pool->entries[0])},
      {pool->state, TSR_FRAGMENT_STATE_BYTES},
      {pool->records[below(frame->rects)], TSR_RECORD_BYTES},
   };

   for (unsigned left = 1 + below(3); left; left--) {
      const unsigned part = below(ARRAY_SIZE(parts));

      mutate(frame, parts[part].bytes, parts[part].size);
   }
}

/* Returns whether any instruction has that encoding. */
static bool
is_instruction(const uint64_t *word)
{
   struct tsr_instr_head head;
   struct tsr_instr_flow flow;
   struct tsr_instr_mem mem;
   struct tsr_instr_alu alu;

   tsr_instr_head_unpack(word, &head);
   if (!tsr_op_name(head.op))
      return false;
   if (head.op >= TSR_OP_JUMP && head.op != TSR_OP_END)
      return tsr_instr_flow_unpack(word, &flow);
   return head.op >= TSR_OP_LOAD ? tsr_instr_mem_unpack(word, &mem)
                                 : tsr_instr_alu_unpack(word, &alu);
}

/* Sparse words have small register numbers and targets, and few reserved bits. */
static uint64_t
random_instruction(void)
{
   uint64_t word;

   do {
      word = UINT64_MAX;
      for (unsigned i = 0; i < 4; i++) {
         const uint64_t high = random_word();

         word &= high << 32 | random_word();
      }
      word = (word & ~(uint64_t)TSR_INSTR_HEAD_OP_MASK) | below(TSR_OP_END + 1);
   } while (!is_instruction(&word));
   return word;
}

static void
fuzz_shader(struct frame *frame)
{
   uint64_t *code = frame->pool->fragment;

   if (!below(4)) {
      mutate(frame, frame->pool->geometry, 5 * sizeof(*code));
      return;
   }

   emit_movi(&code, 0, frame->target.address);
   for (unsigned left = 1 + below(8); left; left--)
      *code++ = random_instruction();
   emit_alu(&code, (struct tsr_instr_alu){.op = TSR_OP_END});
   if (below(2))
      frame_add_dispatch(frame, 1 + below(64));
}

static void
fuzz_file(unsigned rounds)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct frame *frame = frame_create(fd);

   for (unsigned i = 0; i < 4; i++)
      new_syncobj(fd);

   for (unsigned round = 0; round < rounds; round++) {
      frame_randomise(frame);
      for (unsigned i = 0; i < CALLS_PER_ROUND; i++)
         fuzz_ioctl(frame);

      if (round % 2)
         fuzz_shader(frame);
      else
         fuzz_commands(frame);

      /* A file's jobs run in order, so a stuck one stops the run here. */
      const int error = frame_run(frame, 0);

      MUST(!error || error == EFAULT || error == EINVAL || error == ETIMEDOUT);
      endings[error]++;
   }
   frame_destroy(frame);
   close(fd);
}

void
test_fuzz(void)
{
   const unsigned seed = setting("SEED", 1), rounds = setting("ROUNDS", 200);
   const char *until = getenv("UNTIL");
   const struct usage before = settled_usage();
   unsigned round = 0;

   srandom(seed);
   set_limits(STALL_LIMIT, JOB_LIMIT);

   struct client *client = client_start(seed);

   for (; until ? access(until, F_OK) : round < rounds; round += ROUNDS_PER_FILE) {
      fuzz_file(ROUNDS_PER_FILE);
      client_await_frame(client);
   }

   const unsigned frames = client_stop(client);

   printf(
      "seed %u, %u rounds: %u calls taken and %u refused; %u jobs succeeded, %u faulted, %u were "
      "malformed and %u hung; %u frames were checked\n",
      seed, round, calls_taken, calls_refused, endings[0], endings[EFAULT], endings[EINVAL],
      endings[ETIMEDOUT], frames);
   check(calls_taken && calls_refused && endings[0] && endings[EFAULT] && endings[EINVAL] &&
            endings[ETIMEDOUT],
         "fuzz: calls and jobs end in every way");
   check(frames, "fuzz: every frame of the well-behaved client is right");
   check_usage(&before, "fuzz: memory returns to where it began");
   restore_limits();
}
