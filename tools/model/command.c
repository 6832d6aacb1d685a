// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include "command.h"

#include "binner.h"

struct processor {
   struct tsr_model_core *core;
   struct tsr_model_pass pass;
   bool has_target;
   struct tsr_model_binner *binner; /* only inside a pass */
   bool heap_used;
};

static void
start_binning(struct processor *cp)
{
   cp->binner = tsr_model_binner_create(cp->core->mem, &cp->pass);
   cp->heap_used = false;
}

static void
render(struct processor *cp)
{
   tsr_model_render_tiles(cp->core, &cp->pass, cp->binner);
   tsr_model_binner_destroy(cp->binner);
   cp->binner = NULL;
}

static void
render_part(struct processor *cp)
{
   struct tsr_cmd_begin *setup = &cp->pass.setup;
   const struct tsr_cmd_begin asked = *setup;

   setup->colour_ops.store = setup->zs_ops.store = true;
   render(cp);

   setup->colour_ops = (struct tsr_image_ops){true, asked.colour_ops.store, true};
   setup->zs_ops = (struct tsr_image_ops){true, asked.zs_ops.store, true};
   start_binning(cp);
   cp->core->mem->counters[TSR_COUNTER_PARTIAL_RENDERS]++;
}

static uint32_t
reserve(struct processor *cp, unsigned record_units)
{
   struct tsr_mem *mem = cp->core->mem;
   uint32_t records = 0;

   while (!mem->fault && !tsr_model_binner_reserve(cp->binner, record_units, &records)) {
      if (cp->heap_used)
         render_part(cp);
      else
         tsr_mem_fault(mem, TSR_FAULT_HEAP);
   }
   cp->heap_used = true;
   return records;
}

static void
run(struct processor *cp, const struct tsr_cmd_run *cmd)
{
   struct tsr_mem *mem = cp->core->mem;
   struct tsr_model_context context;

   if (cmd->threads)
      tsr_model_load_context(mem, &cmd->shader, &context);

   for (uint32_t first = 0; first < cmd->threads && !mem->fault; first += TSR_WARP_THREADS) {
      uint32_t left = cmd->threads - first;
      uint16_t threads = left < TSR_WARP_THREADS ? (1u << left) - 1 : UINT16_MAX;
      struct tsr_model_warp warp = {.run = threads, .live = threads, .thread = first};

      if (cp->binner)
         warp.records = reserve(cp, cmd->record_units);
      if (!mem->fault)
         tsr_model_run_warp(cp->core, &context, &warp);
      if (mem->fault || !cp->binner)
         continue;

      const uint32_t before = mem->counters[TSR_COUNTER_PRIMITIVES];

      tsr_model_binner_append(cp->binner, &warp);
      if (mem->census) {
         tsr_census_binned(mem, cmd->shader.code, __builtin_popcount(threads),
                           mem->counters[TSR_COUNTER_PRIMITIVES] - before);
      }
   }
}

/* Returns false if the command is malformed or misplaced. */
static bool
execute(struct processor *cp, const uint8_t *bytes)
{
   const bool in_pass = cp->binner != NULL;
   struct tsr_cmd_run cmd_run;
   struct tsr_cmd_end cmd_end;

   switch (bytes[0]) {
   case TSR_COMMAND_TARGET:
      cp->has_target = true;
      return !in_pass && tsr_cmd_target_unpack(bytes, &cp->pass.target);

   case TSR_COMMAND_BEGIN:
      if (in_pass || !cp->has_target || !tsr_cmd_begin_unpack(bytes, &cp->pass.setup))
         return false;
      start_binning(cp);
      return true;

   case TSR_COMMAND_DRAW:
   case TSR_COMMAND_DISPATCH:
      if (in_pass != (bytes[0] == TSR_COMMAND_DRAW) || !tsr_cmd_run_unpack(bytes, &cmd_run))
         return false;
      run(cp, &cmd_run);
      return true;

   case TSR_COMMAND_END:
      if (!in_pass || !tsr_cmd_end_unpack(bytes, &cmd_end))
         return false;
      render(cp);
      return true;

   default:
      return false;
   }
}

uint32_t
tsr_model_run_commands(struct tsr_model_core *core, uint32_t address, uint32_t count)
{
   struct processor cp = {.core = core};
   struct tsr_observer *observer = core->mem->observer;
   uint32_t reached = address;

   for (uint32_t i = 0; i < count && !core->mem->fault; i++) {
      uint8_t bytes[TSR_CMD_RUN_BYTES];

      reached = address + i * sizeof(bytes);
      tsr_mem_read(core->mem, TSR_CLIENT_COMMAND, reached, bytes, sizeof(bytes));
      if (!execute(&cp, bytes))
         tsr_mem_fault(core->mem, TSR_FAULT_COMMAND);
      else if (observer && observer->command)
         observer->command(observer, reached, bytes);
   }

   if (cp.binner) {
      tsr_mem_fault(core->mem, TSR_FAULT_COMMAND);
      tsr_model_binner_destroy(cp.binner);
   }
   return reached;
}
