/* SPDX-License-Identifier: MIT */
/*
 * Runs shaders' preambles, which finish their uniform tables. The hardware takes a
 * dispatch only between passes, so a batch lists the tables of each shader, and
 * its pass starts with one dispatch for each list.
 */
#include "tsr_context.h"

struct tsr_preamble_run {
   /* Copies, since the variant may be gone by the time of the flush. */
   uint32_t code, scratch_address;
   struct tsr_preamble preamble;

   struct util_dynarray tables; /* their addresses */
};

static struct tsr_preamble_run *
get_run(struct tsr_batch *batch, const struct tsr_stage *stage)
{
   const struct tsr_preamble *preamble = &stage->variant->compiled.binary.preamble;
   const uint32_t code = stage->variant->code_address + preamble->offset;

   util_dynarray_foreach_reverse (&batch->preambles, struct tsr_preamble_run, run) {
      if (run->code == code)
         return run;
   }

   struct tsr_preamble_run *run = util_dynarray_grow(&batch->preambles, struct tsr_preamble_run, 1);
   if (run)
      *run = (struct tsr_preamble_run){code, stage->params.scratch_address, *preamble};
   return run;
}

void
tsr_queue_preamble(struct tsr_batch *batch, const struct tsr_stage *stage)
{
   struct tsr_preamble_run *run = batch->failed ? NULL : get_run(batch, stage);
   uint32_t *table = run ? util_dynarray_grow(&run->tables, uint32_t, 1) : NULL;

   if (!table) {
      batch->failed = true;
      return;
   }

   *table = stage->shader.uniforms;
   tsr_batch_use_bo(batch, batch->pool, TSR_WRITE);
}

static void
pack_dispatch(struct tsr_batch *batch, const struct tsr_preamble_run *run, uint8_t *command)
{
   const struct tsr_preamble *preamble = &run->preamble;
   const uint32_t list = tsr_batch_upload(batch, run->tables.data, run->tables.size, 4);
   uint32_t words[TSR_PREAMBLE_WORDS];

   for (unsigned i = 0; i < preamble->uniform_count; i++) {
      const uint32_t value = preamble->uniforms[i].value;

      if (preamble->uniforms[i].source == TSR_UNIFORM_CONSTANT)
         words[i] = value;
      else if (value == offsetof(struct tsr_draw_params, preamble_list) / 4)
         words[i] = list;
      else
         words[i] = run->scratch_address;
   }

   const struct tsr_cmd_run dispatch = {
      .command = TSR_COMMAND_DISPATCH,
      .threads = util_dynarray_num_elements(&run->tables, uint32_t),
      .shader =
         {
            .code = run->code,
            .uniforms =
               tsr_batch_upload(batch, words, preamble->uniform_count * 4, TSR_UNIFORM_ALIGNMENT),
            .uniform_pairs = preamble->uniform_count / 2,
            .registers = preamble->registers,
         },
   };

   tsr_cmd_run_pack(command, &dispatch);
}

uint32_t
tsr_upload_commands(struct tsr_batch *batch, const void *commands, uint32_t *size)
{
   const unsigned count = util_dynarray_num_elements(&batch->preambles, struct tsr_preamble_run);
   if (!count)
      return tsr_batch_upload(batch, commands, *size, TSR_CMD_RUN_BYTES);

   uint8_t *all = malloc(count * TSR_CMD_RUN_BYTES + *size), *next = all;
   if (!all) {
      batch->failed = true;
      return 0;
   }

   util_dynarray_foreach (&batch->preambles, struct tsr_preamble_run, run) {
      pack_dispatch(batch, run, next);
      next += TSR_CMD_RUN_BYTES;
   }

   memcpy(next, commands, *size);
   *size += count * TSR_CMD_RUN_BYTES;

   const uint32_t address = tsr_batch_upload(batch, all, *size, TSR_CMD_RUN_BYTES);

   free(all);
   return address;
}

void
tsr_free_preambles(struct tsr_batch *batch)
{
   util_dynarray_foreach (&batch->preambles, struct tsr_preamble_run, run)
      util_dynarray_fini(&run->tables);
   util_dynarray_fini(&batch->preambles);
}
