// SPDX-License-Identifier: MIT

#include "frame.h"

#include "gate.h"

#define HEAP_PAGES 2
#define STATE_UNIT 64

void
emit_alu(uint64_t **code, struct tsr_instr_alu instr)
{
   instr.dist = 1;
   tsr_instr_alu_pack((*code)++, &instr);
}

void
emit_movi(uint64_t **code, unsigned reg, uint32_t value)
{
   tsr_instr_imm_pack((*code)++, &(struct tsr_instr_imm){TSR_OP_MOVI, reg, 1, .imm = value});
}

struct frame *
frame_create(int fd)
{
   struct frame *frame = calloc(1, sizeof(*frame));

   MUST(frame);
   frame->pool_bo =
      bo_create(fd, sizeof(*frame->pool), DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY);
   frame->heap = bo_create(fd, HEAP_PAGES * TSR_PAGE_SIZE, 0);
   frame->target = bo_create(fd, sizeof(frame->expected), 0);
   frame->pool = (struct frame_pool *)frame->pool_bo.words;
   return frame;
}

void
frame_destroy(struct frame *frame)
{
   bo_destroy(&frame->pool_bo);
   bo_destroy(&frame->heap);
   bo_destroy(&frame->target);
   free(frame);
}

static struct tsr_shader
fragment_shader(const struct frame *frame)
{
   return (struct tsr_shader){
      .code = FRAME_ADDRESS(frame, fragment),
      .uniforms = FRAME_ADDRESS(frame, uniforms),
      .uniform_pairs = frame->pool->uniforms[0] ? TSR_MAX_UNIFORM_WORDS / 2 : 0,
   };
}

void
frame_reset(struct frame *frame, uint32_t u0)
{
   struct frame_pool *pool = frame->pool;
   uint64_t *code = pool->geometry;

   memset(pool, 0, sizeof(*pool));
   memset(frame->expected, 0, sizeof(frame->expected));
   frame->commands = frame->rects = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(pool->uniforms); i++)
      pool->uniforms[i] = u0;

   /* Each thread ends with its pair of words from `entries`. */
   emit_movi(&code, 0, FRAME_ADDRESS(frame, entries));
   emit_movi(&code, 1, sizeof(pool->entries[0]));
   emit_alu(&code, (struct tsr_instr_alu){TSR_OP_IMAD, 0, .a = TSR_SRC_LO, .b = 1, .c = 0,
                                          .space = TSR_SPACE_SPECIAL, .index = TSR_SPECIAL_THREAD});
   tsr_instr_mem_pack(code++, &(struct tsr_instr_mem){TSR_OP_LOAD, .wait_mem = true, .count = 1});
   emit_alu(&code, (struct tsr_instr_alu){TSR_OP_END, .a = 0, .b = 1});

   code = pool->fragment;
   emit_alu(&code, (struct tsr_instr_alu){TSR_OP_MOV, 0, .a = TSR_SRC_LO, .space = TSR_SPACE_COEF,
                                          .index = FRAME_COLOUR_WORD / 2});
   emit_alu(&code,
            (struct tsr_instr_alu){TSR_OP_XOR, 0, .a = 0, .b = u0 ? TSR_SRC_LO : TSR_SRC_ZERO,
                                   .space = TSR_SPACE_UNIFORM});
   emit_alu(&code, (struct tsr_instr_alu){TSR_OP_END, .a = 0});
}

static struct tsr_vertex
vertex(unsigned x, unsigned y)
{
   return (struct tsr_vertex){(x + TSR_GUARD_BAND) << TSR_SUBPIXEL_BITS, (y + TSR_GUARD_BAND)
                                                                            << TSR_SUBPIXEL_BITS};
}

void
frame_add_rect(struct frame *frame, unsigned x, unsigned y, unsigned width, unsigned height,
               uint32_t colour, unsigned units)
{
   const unsigned index = frame->rects++;
   uint32_t *record = frame->pool->records[index], *entry = frame->pool->entries[index];
   const uint32_t address = FRAME_ADDRESS(frame, records) + index * sizeof(frame->pool->records[0]);

   tsr_record_pack(record, &(struct tsr_record){
                              .v0 = vertex(x, y),
                              .v1 = vertex(x + width, y),
                              .v2 = vertex(x + width, y + height),
                              .v3 = vertex(x, y + height),
                              .extra_vertices = 1,
                              .state = FRAME_ADDRESS(frame, state) / STATE_UNIT,
                           });
   for (unsigned i = FRAME_COLOUR_WORD; i < units * TSR_RECORD_UNIT / 4; i++)
      record[i] = colour;

   tsr_tile_bounds_pack(&entry[0],
                        &(struct tsr_tile_bounds){x / TSR_TILE_WIDTH, y / TSR_TILE_HEIGHT,
                                                  (x + width) / TSR_TILE_WIDTH,
                                                  (y + height) / TSR_TILE_HEIGHT});
   tsr_list_entry_pack(&entry[1], &(struct tsr_list_entry){units, address / TSR_RECORD_UNIT});

   for (unsigned v = y; v < y + height && v < FRAME_HEIGHT; v++) {
      for (unsigned u = x; u < x + width && u < FRAME_WIDTH; u++)
         frame->expected[v][u] = colour ^ frame->pool->uniforms[0];
   }
}

static void *
next_command(struct frame *frame)
{
   return frame->pool->commands[frame->commands++];
}

void
frame_add_pass(struct frame *frame)
{
   const struct tsr_stencil off = {.func = TSR_COMPARE_ALWAYS};

   tsr_fragment_state_pack(
      frame->pool->state,
      &(struct tsr_fragment_state){
         .shader = fragment_shader(frame),
         .raster = {.max_x = FRAME_WIDTH - 1, .max_y = FRAME_HEIGHT - 1},
         .blend = {.colour.src_invert = true, .alpha.src_invert = true, .write_mask = 0xf},
         .zs = {.front = off, .back = off, .depth_func = TSR_COMPARE_ALWAYS},
      });

   tsr_cmd_target_pack(next_command(frame), &(struct tsr_cmd_target){
                                               .command = TSR_COMMAND_TARGET,
                                               .has_colour = true,
                                               .max_x = FRAME_WIDTH - 1,
                                               .max_y = FRAME_HEIGHT - 1,
                                               .colour = frame->target.address,
                                               .colour_stride = sizeof(frame->expected[0]),
                                            });
   tsr_cmd_begin_pack(next_command(frame), &(struct tsr_cmd_begin){
                                              .command = TSR_COMMAND_BEGIN,
                                              .colour_ops.store = true,
                                              .heap = frame->heap.address,
                                              .heap_pages = HEAP_PAGES,
                                           });
   tsr_cmd_run_pack(next_command(frame), &(struct tsr_cmd_run){
                                            .command = TSR_COMMAND_DRAW,
                                            .threads = frame->rects,
                                            .shader.code = FRAME_ADDRESS(frame, geometry),
                                         });
   tsr_cmd_end_pack(next_command(frame), &(struct tsr_cmd_end){TSR_COMMAND_END});
}

void
frame_add_dispatch(struct frame *frame, unsigned threads)
{
   tsr_cmd_run_pack(next_command(frame), &(struct tsr_cmd_run){
                                            .command = TSR_COMMAND_DISPATCH,
                                            .threads = threads,
                                            .shader = fragment_shader(frame),
                                         });
}

void
frame_randomise(struct frame *frame)
{
   frame_reset(frame, random());
   for (unsigned left = 1 + random() % FRAME_RECTS; left; left--) {
      const unsigned x = random() % FRAME_WIDTH, y = random() % FRAME_HEIGHT;
      const unsigned width = 1 + random() % 48, height = 1 + random() % 24;
      const uint32_t colour = random();

      frame_add_rect(frame, x, y, width, height, colour, 3 + random() % 8);
   }
   frame_add_pass(frame);
}

uint32_t
frame_start(const struct frame *frame, uint32_t flags)
{
   const int fd = frame->pool_bo.fd;
   const struct drm_tessera_sync done = {new_syncobj(fd), DRM_TESSERA_SYNC_SIGNAL, 0};
   const struct drm_tessera_submit_bo bos[] = {
      {frame->pool_bo.handle, 0},
      {frame->heap.handle, DRM_TESSERA_SUBMIT_BO_WRITE},
      {frame->target.handle, DRM_TESSERA_SUBMIT_BO_WRITE},
   };
   struct drm_tessera_submit args = {
      .commands = FRAME_ADDRESS(frame, commands),
      .size = frame->commands * TSR_CMD_RUN_BYTES,
      .flags = flags,
      .bos = (uintptr_t)bos,
      .bo_count = ARRAY_SIZE(bos),
      .bo_stride = sizeof(bos[0]),
      .syncs = (uintptr_t)&done,
      .sync_count = 1,
      .sync_stride = sizeof(done),
   };

   MUST(!call(fd, DRM_IOCTL_TESSERA_SUBMIT, &args));
   return done.handle;
}

int
frame_run(const struct frame *frame, uint32_t flags)
{
   const uint32_t done = frame_start(frame, flags);
   const int error = fence_error(frame->pool_bo.fd, done);

   MUST(!drmSyncobjDestroy(frame->pool_bo.fd, done));
   return error;
}

bool
frame_is_right(const struct frame *frame)
{
   return !memcmp(bo_read(&frame->target), frame->expected, sizeof(frame->expected));
}
