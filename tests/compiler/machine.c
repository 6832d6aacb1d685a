/* SPDX-License-Identifier: MIT */
/* The driver's part, cut down to one warp and a flat memory. */

#include "machine.h"

#define USER_ADDRESS    0x20000
#define CODE_ADDRESS    0x30000
#define SCRATCH_ADDRESS 0x100000
#define MEMORY_BYTES    0x800000
#define STALL_LIMIT     10000000

static uint8_t memory[MEMORY_BYTES];
static uint32_t memory_end;

nir_builder
begin_shader(gl_shader_stage stage)
{
   static bool ready;

   if (!ready)
      glsl_type_singleton_init_or_ref();
   ready = true;

   nir_builder b = nir_builder_init_simple_shader(stage, &tsr_nir_options, "test");

   b.shader->info.num_ubos = 1;
   return b;
}

nir_def *
load_user(nir_builder *b, nir_def *word, unsigned components)
{
   return nir_load_ubo(b, components, 32, nir_imm_int(b, 0), nir_imul_imm(b, word, 4),
                       .align_mul = 4, .range = 4 * USER_WORDS);
}

nir_def *
data_address(nir_builder *b, unsigned word)
{
   nir_def *start =
      nir_imul_imm(b, nir_load_thread_id_tsr(b), sizeof(uint32_t) * THREAD_DATA_WORDS);

   return nir_iadd_imm(b, nir_iadd(b, start, nir_load_record_base_tsr(b)), sizeof(uint32_t) * word);
}

void
compile(const nir_shader *nir, unsigned debug, struct tsr_binary *binary)
{
   nir_shader *copy = nir_shader_clone(NULL, nir);

   nir_validate_shader(copy, "as the test built it");
   tsr_compile_with_flags(copy, binary, debug | tsr_debug_flags());
   ralloc_free(copy);
}

static enum tsr_fault
translate(UNUSED struct tsr_mem *mem, uint32_t address, struct tsr_mem_page *page)
{
   if (address < DATA_ADDRESS || address >= memory_end)
      return TSR_FAULT_UNMAPPED;

   page->number = address / TSR_PAGE_SIZE;
   page->bytes = &memory[ROUND_DOWN_TO(address, TSR_PAGE_SIZE)];
   page->write = page->execute = true;
   return TSR_FAULT_NONE;
}

static void
load_uniforms(const struct tsr_binary *binary, const struct machine *machine, uint32_t *words)
{
   const struct tsr_draw_params params = {
      .uniform_address = USER_ADDRESS,
      .scratch_address = SCRATCH_ADDRESS,
   };

   for (unsigned i = 0; i < binary->uniform_count; i++) {
      const struct tsr_uniform uniform = binary->uniforms[i];

      if (uniform.source == TSR_UNIFORM_PARAM)
         memcpy(&words[i], (const char *)&params + sizeof(*words) * uniform.value, sizeof(*words));
      else
         words[i] =
            uniform.source == TSR_UNIFORM_USER ? machine->user[uniform.value] : uniform.value;
   }
}

bool
run(const struct tsr_binary *binary, struct machine *machine)
{
   static struct tsr_mem mem;
   struct tsr_model_core core = {&mem, STALL_LIMIT, UINT64_MAX};
   struct tsr_model_context context = {
      .shader = {.code = CODE_ADDRESS, .registers = binary->registers}};

   mem = (struct tsr_mem){.translate = translate};
   memory_end = SCRATCH_ADDRESS + binary->scratch_size * TSR_WARP_SLOTS * TSR_WARP_THREADS;
   assert(memory_end <= MEMORY_BYTES && binary->code_size <= SCRATCH_ADDRESS - CODE_ADDRESS);

   memset(&memory[SCRATCH_ADDRESS], 0xa5, memory_end - SCRATCH_ADDRESS);
   memset(&memory[USER_ADDRESS], 0xa5, sizeof(machine->user));
   if (binary->reads_uniform_memory)
      memcpy(&memory[USER_ADDRESS], machine->user, sizeof(machine->user));
   memcpy(&memory[DATA_ADDRESS], machine->data, sizeof(machine->data));
   memcpy(&memory[CODE_ADDRESS], binary->code, binary->code_size);
   load_uniforms(binary, machine, context.uniforms);

   machine->warp.records = DATA_ADDRESS;
   setenv("TESSERA_STRICT", "1", true);
   tsr_model_run_warp(&core, &context, &machine->warp);

   memcpy(machine->data, &memory[DATA_ADDRESS], sizeof(machine->data));
   machine->executed = mem.counters[TSR_COUNTER_ALU];
   return mem.fault == TSR_FAULT_NONE;
}
