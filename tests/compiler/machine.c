/* SPDX-License-Identifier: MIT */
/* The driver's part, cut down to one warp and a flat memory. */

#include "machine.h"

#include "table.h"

#define USER_ADDRESS    0x20000
#define TABLE_ADDRESS   0x28000
#define LIST_ADDRESS    0x29000
#define CODE_ADDRESS    0x30000
#define SCRATCH_ADDRESS 0x100000
#define MEMORY_BYTES    0x800000
#define STALL_LIMIT     10000000

static uint8_t memory[MEMORY_BYTES];
static uint32_t memory_end;

unsigned optimisations_seen;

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

bool
compile(const nir_shader *nir, unsigned debug, struct tsr_binary *binary)
{
   nir_shader *copy = nir_shader_clone(NULL, nir);
   struct tsr_pipeline p = tsr_default_pipeline();

   p.debug |= debug;
   nir_validate_shader(copy, "as the test built it");
   tsr_pipeline_preprocess(&p, copy);

   const char *error = tsr_pipeline_compile(&p, copy, binary);

   optimisations_seen |= p.effective;
   ralloc_free(copy);
   return !error;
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
run_warp(struct tsr_mem *mem, const struct tsr_model_context *context, struct tsr_model_warp *warp)
{
   struct tsr_model_core core = {mem, STALL_LIMIT, UINT64_MAX};

   setenv("TESSERA_STRICT", "1", true);
   tsr_model_run_warp(&core, context, warp);
}

/* Leaves the shader's uniforms at TABLE_ADDRESS. */
static void
make_table(struct tsr_mem *mem, const struct tsr_binary *binary, const struct machine *machine)
{
   const struct tsr_preamble *preamble = &binary->preamble;
   const struct tsr_draw_params params = {
      .uniform_address = USER_ADDRESS,
      .scratch_address = SCRATCH_ADDRESS,
      .preamble_list = LIST_ADDRESS,
   };
   uint32_t words[ARRAY_SIZE(binary->uniforms)] = {0};
   struct tsr_model_context context = {
      .shader = {.code = CODE_ADDRESS + preamble->offset, .registers = preamble->registers}};

   fill_table(words, binary->uniforms, binary->uniform_count + preamble->input_count, machine->user,
              &params);
   memcpy(&memory[TABLE_ADDRESS], words, sizeof(words));
   memcpy(&memory[LIST_ADDRESS], &(uint32_t){TABLE_ADDRESS}, sizeof(uint32_t));

   fill_table(context.uniforms, preamble->uniforms, preamble->uniform_count, machine->user,
              &params);
   if (preamble->instructions)
      run_warp(mem, &context, &(struct tsr_model_warp){.run = 1, .live = 1});
}

bool
run(const struct tsr_binary *binary, struct machine *machine)
{
   static struct tsr_mem mem;
   struct tsr_model_context context = {
      .shader = {.code = CODE_ADDRESS, .registers = binary->registers}};

   mem = (struct tsr_mem){.translate = translate};
   memory_end = SCRATCH_ADDRESS + binary->scratch_size * TSR_THREAD_SLOTS;
   assert(memory_end <= MEMORY_BYTES && binary->code_size <= SCRATCH_ADDRESS - CODE_ADDRESS);

   memset(&memory[SCRATCH_ADDRESS], 0xa5, memory_end - SCRATCH_ADDRESS);
   memset(&memory[USER_ADDRESS], 0xa5, sizeof(machine->user));
   if (binary->reads_uniform_memory)
      memcpy(&memory[USER_ADDRESS], machine->user, sizeof(machine->user));
   memcpy(&memory[DATA_ADDRESS], machine->data, sizeof(machine->data));
   memcpy(&memory[CODE_ADDRESS], binary->code, binary->code_size);

   make_table(&mem, binary, machine);
   memcpy(context.uniforms, &memory[TABLE_ADDRESS], sizeof(context.uniforms));

   machine->warp.records = DATA_ADDRESS;
   run_warp(&mem, &context, &machine->warp);

   memcpy(machine->data, &memory[DATA_ADDRESS], sizeof(machine->data));
   return mem.fault == TSR_FAULT_NONE;
}
