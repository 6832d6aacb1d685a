// SPDX-License-Identifier: MIT

#include "rig.h"

#include <err.h>

#include "verdict.h"

/* dispatch() keeps the output's address here. */
#define ADDRESS_REGISTER 31

unsigned failures, lanes;

struct tsr_host_gpu *gpu;
static struct tsr_host_space *space;

struct buffer
new_buffer(uint32_t size)
{
   static uint32_t next = 1u << 20;
   const struct buffer buffer = {
      tsr_host_map_new(space, next, size, TSR_HOST_WRITE | TSR_HOST_EXECUTE), next};

   if (!buffer.bytes)
      errx(2, "out of GPU memory");
   next += (size / TSR_PAGE_SIZE + 2) * TSR_PAGE_SIZE;
   return buffer;
}

struct tsr_isa_instr *
emit(struct program *p, enum tsr_op op, unsigned dst, unsigned a, unsigned b, unsigned c)
{
   assert(p->count < MAX_INSTRUCTIONS);
   p->code[p->count] = (struct tsr_isa_instr){
      .op = op,
      .dst = dst,
      .src = {{.code = a}, {.code = b}, {.code = c}},
   };
   return &p->code[p->count++];
}

void
with_pair(struct tsr_isa_instr *instr, enum tsr_space pair_space, unsigned index)
{
   instr->space = pair_space;
   instr->index = index;
}

struct tsr_shader
upload(struct program *p, const void *uniforms, unsigned words)
{
   const struct buffer code = new_buffer(8 * MAX_INSTRUCTIONS), data = new_buffer(TSR_PAGE_SIZE);

   if (!tsr_isa_insert_waits(p->code, p->count))
      errx(2, "out of memory");
   for (unsigned i = 0; i < p->count; i++)
      ((uint64_t *)code.bytes)[i] = tsr_isa_encode(&p->code[i]);
   if (words)
      memcpy(data.bytes, uniforms, 4 * words);

   return (struct tsr_shader){
      .code = code.address, .uniforms = data.address, .uniform_pairs = (words + 1) / 2};
}

uint32_t
run(struct buffer commands, unsigned count)
{
   struct tsr_host_result result;

   if (!tsr_host_run(space, commands.address, count * TSR_CMD_RUN_BYTES, &result)) {
      tsr_host_print_fault(stderr, &result);
      exit(EXIT_FAILURE);
   }
   return result.counters[TSR_COUNTER_BUSY];
}

const void *
dispatch(struct program *p, unsigned threads, unsigned words, const void *uniforms,
         unsigned uniform_words, uint32_t textures, uint32_t *clocks)
{
   const struct buffer output = new_buffer(4 * words * threads), commands = new_buffer(1);
   const unsigned size_register = ADDRESS_REGISTER - 1;

   emit(p, TSR_OP_MOVI, ADDRESS_REGISTER, 0, 0, 0)->imm = output.address;
   emit(p, TSR_OP_MOVI, size_register, 0, 0, 0)->imm = 4 * words;
   with_pair(emit(p, TSR_OP_IMAD, ADDRESS_REGISTER, TSR_SRC_LO, size_register, ADDRESS_REGISTER),
             TSR_SPACE_SPECIAL, TSR_SPECIAL_THREAD);
   emit(p, TSR_OP_STORE, 0, ADDRESS_REGISTER, 0, 0)->words = words;
   emit(p, TSR_OP_END, 0, TSR_SRC_ZERO, TSR_SRC_ZERO, 0);

   struct tsr_cmd_run command = {
      .command = TSR_COMMAND_DISPATCH,
      .threads = threads,
      .shader = upload(p, uniforms, uniform_words),
   };

   command.shader.textures = textures;
   tsr_cmd_run_pack(commands.bytes, &command);
   *clocks = run(commands, 1);
   return output.bytes;
}

int
main(void)
{
   gpu = tsr_host_open(getenv("GPU") ?: "rtl");
   if (!gpu || !(space = tsr_host_space_create(gpu)))
      return 2;

   lanes = (tsr_host_read(gpu, TSR_REG_ID) & TSR_ID_LANES_MASK) >> TSR_ID_LANES_SHIFT;
   shader_rates();
   tile_rates();

   tsr_host_space_destroy(space);
   tsr_host_close(gpu);
   return failures != 0;
}
