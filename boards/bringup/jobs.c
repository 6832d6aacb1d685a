// SPDX-License-Identifier: MIT
/* The steps that run small jobs of their own, each using a little more of the GPU. */

#include <err.h>
#include <stdlib.h>

#include "steps.h"
#include "tsr_asm.h"

#define SIZE        64
#define IMAGE_BYTES (4 * SIZE * SIZE)
#define HEAP_PAGES  4
#define THREADS     40

/* Above where a capture's buffers go. */
#define FIRST_ADDRESS 0xff000000u

struct buffer
new_buffer(uint32_t size)
{
   static uint32_t next = FIRST_ADDRESS;
   const struct buffer buffer = {
      tsr_host_map_new(mirror.space, next, size, TSR_HOST_WRITE | TSR_HOST_EXECUTE), next};

   if (!buffer.bytes)
      errx(2, "out of memory");
   next += (size / TSR_PAGE_SIZE + 1) * TSR_PAGE_SIZE;
   return buffer;
}

/* Clears the image, and draws on it if there is a draw. */
static const char *
run_pass(struct buffer image, uint32_t colour, const struct tsr_cmd_run *draw)
{
   const struct buffer commands = new_buffer(TSR_PAGE_SIZE);
   uint8_t(*next)[TSR_CMD_RUN_BYTES] = commands.bytes;
   const struct tsr_cmd_target target = {
      .command = TSR_COMMAND_TARGET,
      .has_colour = true,
      .colour = image.address,
      .colour_stride = 4 * SIZE,
      .max_x = SIZE - 1,
      .max_y = SIZE - 1,
   };
   const struct tsr_cmd_begin begin = {
      .command = TSR_COMMAND_BEGIN,
      .heap = new_buffer(HEAP_PAGES * TSR_PAGE_SIZE).address,
      .heap_pages = HEAP_PAGES,
      .colour_ops.store = true,
      .clear_colour = colour,
   };

   tsr_cmd_target_pack(next++, &target);
   tsr_cmd_begin_pack(next++, &begin);
   if (draw)
      tsr_cmd_run_pack(next++, draw);
   tsr_cmd_end_pack(next++, &(struct tsr_cmd_end){TSR_COMMAND_END});
   return mirror_run(commands.address, (uint8_t *)next - (uint8_t *)commands.bytes,
                     TSR_MONITOR_AWAIT, NULL);
}

static struct buffer cleared;

const char *
step_gpu_dram(void)
{
   cleared = new_buffer(IMAGE_BYTES);

   const char *problem = run_pass(cleared, 0x5aa5c33c, NULL);

   if (problem)
      return cause("%s: the GPU cannot read its commands; suspect its DRAM port's timing", problem);
   if (!mirror_matches(cleared.bytes, IMAGE_BYTES))
      return "the GPU reads its commands but writes wrongly; suspect its DRAM port's timing";
   return NULL;
}

/* The stale word is checked too, or the step would pass on a CPU that never cached it. */
const char *
step_cache(void)
{
   const uint32_t address = mirror_address(cleared.bytes), fresh = 0x12345678;
   const uint32_t stale = link_read(address);
   const char *problem = run_pass(cleared, fresh, NULL);

   if (problem)
      return problem;
   if (link_read(address) != stale)
      return "the CPU saw the GPU's write with no invalidation: its data cache holds nothing";
   link_request(TSR_MONITOR_INVALIDATE, 0, 0, 0);
   return link_read(address) == fresh ? NULL : "cbo.inval leaves stale data in the CPU's cache";
}

const char *
step_interrupt(void)
{
   if (link_request(TSR_MONITOR_INTERRUPT, 0, 0, 0) != GPU_INTERRUPT)
      return "a job has ended but the CPU has no interrupt: check the GPU's line to the PLIC";
   gpu_write(TSR_REG_IRQ_STATUS, TSR_IRQ_FENCE_MASK);
   if (link_request(TSR_MONITOR_INTERRUPT, 0, 0, 0))
      return "the interrupt stays raised after it was cleared";
   return NULL;
}

/* Its u0 is `uniform`. */
static struct tsr_shader
make_shader(const char *text, uint32_t uniform)
{
   const struct tsr_assembly assembly = tsr_assemble_or_exit(text);
   const struct buffer buffer = new_buffer(assembly.size + 8);

   memcpy(buffer.bytes, assembly.code, assembly.size);
   memcpy((uint8_t *)buffer.bytes + assembly.size, &uniform, sizeof(uniform));
   free(assembly.code);
   return (struct tsr_shader){
      .code = buffer.address, .uniforms = buffer.address + assembly.size, .uniform_pairs = 1};
}

const char *
step_shader(void)
{
   static const char squares[] = "mov r0, thread\n"
                                 "imad r1, r0, r0, 1\n"
                                 "imad r0, r0, 4, 0\n"
                                 "iadd r0, r0, u0\n"
                                 "store [r0], r1\n"
                                 "end 0, 0\n";
   const struct buffer output = new_buffer(4 * THREADS + 8),
                       commands = new_buffer(TSR_CMD_RUN_BYTES);
   const struct tsr_cmd_run dispatch = {
      .command = TSR_COMMAND_DISPATCH,
      .threads = THREADS,
      .shader = make_shader(squares, output.address + 8),
   };

   tsr_cmd_run_pack(commands.bytes, &dispatch);

   const char *problem = mirror_run(commands.address, TSR_CMD_RUN_BYTES, TSR_MONITOR_AWAIT, NULL);

   if (!problem && !mirror_matches(output.bytes, 4 * THREADS + 16))
      problem = "the results are wrong";
   return problem ? cause("%s: the shader core may miss its clock; lower it", problem) : NULL;
}

static struct tsr_vertex
vertex(int x, int y)
{
   return (struct tsr_vertex){(x + TSR_GUARD_BAND) << TSR_SUBPIXEL_BITS, (y + TSR_GUARD_BAND)
                                                                            << TSR_SUBPIXEL_BITS};
}

const char *
step_triangle(void)
{
   /* The triangle is set up already: this copies its record, and gives its tiles. */
   static const char geometry[] = "mov r0, u0\n"
                                  "load r4:r7, [r0]\n"
                                  "load r8:r11, [r0 + 16]\n"
                                  "load r12, [r0 + 32]\n"
                                  "mov r3, records\n"
                                  "store [r3], r4:r7\n"
                                  "store [r3 + 16], r8:r11\n"
                                  "imad r3, r3, 4, 0\n"
                                  "iadd r3, r3, 3\n"
                                  "end r12, r3\n";
   static const char fragment[] = "mov r0, pixel_x\n"
                                  "imad r0, pixel_y, 77, r0\n"
                                  "or r0, r0, 1\n"
                                  "end r0, 0\n";
   const struct buffer image = new_buffer(IMAGE_BYTES),
                       state = new_buffer(TSR_FRAGMENT_STATE_BYTES);
   const struct buffer triangle = new_buffer(TSR_RECORD_BYTES + 4);
   const struct tsr_fragment_state settings = {
      .shader = make_shader(fragment, 0),
      .raster = {.max_x = SIZE - 1, .max_y = SIZE - 1},
      .zs = {.front.func = TSR_COMPARE_ALWAYS, .depth_func = TSR_COMPARE_ALWAYS},
      .blend = {.colour.src_invert = true, .alpha.src_invert = true, .write_mask = 15},
   };
   const struct tsr_record record = {
      .state = state.address / 64, .v0 = vertex(4, 4), .v1 = vertex(60, 16), .v2 = vertex(20, 60)};
   const struct tsr_tile_bounds tiles = {0, 0, (SIZE - 1) / TSR_TILE_WIDTH,
                                         (SIZE - 1) / TSR_TILE_HEIGHT};
   const struct tsr_cmd_run draw = {
      .command = TSR_COMMAND_DRAW,
      .threads = 1,
      .record_units = 3,
      .shader = make_shader(geometry, triangle.address),
   };

   tsr_fragment_state_pack(state.bytes, &settings);
   tsr_record_pack(triangle.bytes, &record);
   tsr_tile_bounds_pack((uint8_t *)triangle.bytes + TSR_RECORD_BYTES, &tiles);

   const char *problem = run_pass(image, 0, &draw);
   const uint32_t(*pixels)[SIZE] = image.bytes;

   assert(pixels[24][24] && !pixels[60][60]);
   if (!problem && !mirror_matches(image.bytes, IMAGE_BYTES))
      problem = "the pixels are wrong";
   return problem ? cause("%s: the rasteriser or the tile may miss its clock; lower it", problem)
                  : NULL;
}
