// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The shader core: an interpreter that runs one warp to its end.
 *
 * Results appear here at once, but not in the gateware, where a program that
 * does not wait for one reads something undefined. So the interpreter also
 * tracks what has been waited for, and reports the first program that gets it
 * wrong. With TESSERA_STRICT in the environment it then aborts.
 */

#include "core.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "alu.h"
#include "core_decode.h"
#include "texture.h"

#define DECODE_CACHE_SIZE 2048
#define LINE_BYTES        64
#define ALL_THREADS       0xffff

typedef uint32_t row[TSR_WARP_THREADS];

struct machine {
   struct tsr_mem *mem;
   const struct tsr_model_context *context;
   struct tsr_model_warp *warp;

   uint32_t address; /* of the instruction being run */
   uint16_t pc;      /* of the next */
   uint16_t active;
   uint8_t depth[TSR_WARP_THREADS];

   /*
    * Instructions are numbered from 1 as they run. A register's value is ready
    * if its writer's number is no more than `waited` for the writer's unit.
    */
   uint64_t serial, waited[TSR_UNIT_FLOW];
   uint64_t writer[TSR_MAX_REGISTERS];
   uint8_t writer_unit[TSR_MAX_REGISTERS];

   unsigned register_mask;
   row *registers;
};

static void
report_hazard(const struct machine *m, unsigned reg, const char *access)
{
   static const char *const waits[] = {"dist", "wait_sfu", "wait_mem"};
   static bool reported;

   if (__atomic_exchange_n(&reported, true, __ATOMIC_RELAXED))
      return;

   fprintf(stderr,
           "tessera: instruction %u of the shader at 0x%08x (address 0x%08x) %s r%u, whose "
           "result from %u instructions earlier was not waited for with %s\n",
           (uint16_t)(m->pc - 1), m->context->shader.code, m->address, access, reg,
           (unsigned)(m->serial - m->writer[reg]), waits[m->writer_unit[reg]]);
   if (getenv("TESSERA_STRICT"))
      abort();
}

static inline bool
is_pending(const struct machine *m, unsigned reg)
{
   return m->writer[reg] > m->waited[m->writer_unit[reg]];
}

static inline const uint32_t *
read_register(const struct machine *m, unsigned reg)
{
   reg &= m->register_mask;
   if (is_pending(m, reg))
      report_hazard(m, reg, "reads");
   return m->registers[reg];
}

static inline void
write_register(struct machine *m, unsigned reg, enum tsr_unit unit, const uint32_t *restrict value)
{
   static const row thread_bit = {1,   2,   4,    8,    16,   32,   64,    128,
                                  256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

   reg &= m->register_mask;
   if (m->writer_unit[reg] != TSR_UNIT_ALU && m->writer_unit[reg] != unit && is_pending(m, reg))
      report_hazard(m, reg, "overwrites");
   m->writer[reg] = m->serial;
   m->writer_unit[reg] = unit;

   uint32_t *to = m->registers[reg];
   uint32_t active = m->active;

   if (active == ALL_THREADS) {
      memcpy(to, value, sizeof(row));
      return;
   }
   tsr_foreach_thread (i)
      to[i] ^= (to[i] ^ value[i]) & -(uint32_t)((active & thread_bit[i]) != 0);
}

static void
read_pixel(const struct tsr_model_warp *warp, bool y, uint32_t *restrict to)
{
   tsr_foreach_thread (i) {
      unsigned quad = (y ? warp->quad[i / 4].y : warp->quad[i / 4].x) % 1024;
      unsigned pixel = 2 * quad + (i >> y & 1);

      /* The bias is 2^12 + 1024, and the float has 11 fraction bits. */
      to[i] = (127 + 12) << 23 | (TSR_PIXEL_BIAS - 4096 + pixel) << 11 | 1 << 10;
   }
}

static void
read_special(const struct tsr_model_warp *warp, enum tsr_special special, bool high,
             uint32_t *restrict to)
{
   const bool thread = special == TSR_SPECIAL_THREAD;
   const uint32_t first = !thread ? 0 : high ? warp->records : warp->thread;

   tsr_foreach_thread (i)
      to[i] = high ? first : first + i;
}

static inline void
read_pair(const struct machine *m, const struct tsr_model_instr *instr, bool high,
          uint32_t *restrict to)
{
   unsigned word = 2 * instr->index + high;

   if (instr->space == TSR_SPACE_COEF) {
      for (unsigned q = 0; q < 4; q++) {
         const uint32_t *coefs = m->warp->quad[q].coefs;
         uint32_t value = coefs ? coefs[word] : 0;

         for (unsigned i = 0; i < 4; i++)
            to[4 * q + i] = value;
      }
   } else if (instr->space == TSR_SPACE_SPECIAL) {
      read_special(m->warp, instr->index, high, to);
   } else {
      uint32_t value =
         instr->space == TSR_SPACE_IMM ? instr->imm[high] : m->context->uniforms[word];

      tsr_foreach_thread (i)
         to[i] = value;
   }
}

/* Returns the source's values, in `buffer` unless they are already somewhere. */
static inline const uint32_t *
read_source(const struct machine *m, const struct tsr_model_instr *instr, unsigned n, row buffer)
{
   static const row zero;
   struct tsr_model_source source = instr->src[n];
   const uint32_t *values = buffer;

   if (source.from < TSR_MAX_REGISTERS)
      values = read_register(m, source.from);
   else if (source.from == TSR_SRC_ZERO)
      values = zero;
   else if (source.from > TSR_SRC_ZERO)
      read_pixel(m->warp, source.from == TSR_SRC_PIXEL_Y, buffer);
   else
      read_pair(m, instr, source.from == TSR_SRC_HI, buffer);

   if (!source.abs && !source.neg)
      return values;

   uint32_t keep = source.abs ? ~TSR_FLOAT_SIGN : ~0u, flip = source.neg ? TSR_FLOAT_SIGN : 0;
   row modified;

   tsr_foreach_thread (i)
      modified[i] = (values[i] & keep) ^ flip;
   return memcpy(buffer, modified, sizeof(row));
}

static void
run_sfu(struct machine *m, const struct tsr_model_instr *instr, const uint32_t *a)
{
   row result;

   tsr_foreach_thread (i) {
      if (instr->op == TSR_OP_QUAD)
         result[i] = a[(i & ~3u) | (instr->index >> 2 * (i & 3) & 3)];
      else
         result[i] = tsr_model_sfu(instr->op, a[i]);
   }
   write_register(m, instr->dst, TSR_UNIT_SFU, result);
}

static void
run_load(struct machine *m, const struct tsr_model_instr *instr, const uint32_t *a)
{
   row result[4];

   tsr_foreach_thread (i) {
      uint32_t words[4] = {0};

      if (m->active >> i & 1) {
         const uint32_t address = (a[i] + instr->offset) & ~3u;

         tsr_mem_read(m->mem, TSR_CLIENT_TEXTURE, address, words, sizeof(words[0]) * instr->words);
         if (m->mem->census)
            tsr_census_read(m->mem->census, address, sizeof(words[0]) * instr->words);
      }
      for (unsigned w = 0; w < 4; w++)
         result[w][i] = words[w];
   }
   m->mem->counters[TSR_COUNTER_SAMPLES] += __builtin_popcount(m->active);
   for (unsigned w = 0; w < instr->words; w++)
      write_register(m, instr->dst + w, TSR_UNIT_MEM, result[w]);
}

static void
run_store(struct machine *m, const struct tsr_model_instr *instr, const uint32_t *a)
{
   unsigned threads = instr->helpers ? m->active : m->active & m->warp->live;
   unsigned size = 4 * instr->words;
   struct tsr_observer *observer = m->mem->observer;
   const uint32_t *data[4];

   for (unsigned w = 0; w < instr->words; w++)
      data[w] = read_register(m, instr->src[1].from + w);

   tsr_foreach_thread (i) {
      uint32_t words[4];

      if (!(threads >> i & 1))
         continue;
      for (unsigned w = 0; w < instr->words; w++)
         words[w] = data[w][i];
      tsr_mem_write(m->mem, TSR_CLIENT_STORE, (a[i] + instr->offset) & -size, words, size);
      if (instr->helpers && observer && observer->scratch)
         observer->scratch(observer, a[i] + instr->offset);
   }
}

static void
run_tex(struct machine *m, const struct tsr_model_instr *instr, const uint32_t *const src[3])
{
   uint32_t table = m->context->shader.textures & -TSR_TEXTURE_STRIDE;
   struct tsr_model_sample sample = {
      .descriptor = table + instr->texture * TSR_TEXTURE_STRIDE,
      .explicit_lod = instr->explicit_lod,
      .active = m->active,
      .s = src[0],
      .t = src[1],
      .param = src[2],
   };
   row result[4] = {0};

   if (m->active)
      tsr_model_sample(m->mem, &sample, result);
   for (unsigned channel = 0, dst = instr->dst; channel < 4; channel++) {
      if (instr->mask >> channel & 1)
         write_register(m, dst++, TSR_UNIT_MEM, result[channel]);
   }
}

static unsigned
next_depth(const struct tsr_model_instr *instr, unsigned depth, bool condition)
{
   switch (instr->op) {
   case TSR_OP_IF:
      return depth + (depth || !condition);
   case TSR_OP_ELSE:
      return depth < 2 ? !depth : depth;
   case TSR_OP_PUSH:
      return depth ? depth + instr->levels : 0;
   case TSR_OP_POP:
      return depth > instr->levels ? depth - instr->levels : 0;
   case TSR_OP_BREAK:
      return !depth && condition ? instr->levels : depth;
   case TSR_OP_LOOP:
      return depth == 1 ? 0 : depth;
   default:
      return depth;
   }
}

static void
run_flow(struct machine *m, const struct tsr_model_instr *instr, const uint32_t *a)
{
   unsigned meeting = 0, active = 0;
   bool jump = false;

   tsr_foreach_thread (i) {
      bool condition = (a[i] != 0) != instr->invert;
      unsigned depth = next_depth(instr, m->depth[i], condition);

      m->depth[i] = depth < TSR_MAX_DEPTH ? depth : TSR_MAX_DEPTH;
      meeting |= condition << i;
      active |= !depth << i;
   }
   meeting &= m->active;
   m->active = active & m->warp->run;

   switch (instr->op) {
   case TSR_OP_JUMP:
      jump = true;
      break;
   case TSR_OP_JANY:
   case TSR_OP_JNONE:
      jump = !meeting == (instr->op == TSR_OP_JNONE);
      break;
   case TSR_OP_LOOP:
      jump = m->active;
      break;
   case TSR_OP_DISCARD:
      m->warp->live &= ~meeting;
      break;
   case TSR_OP_PUSH:
      break;
   default:
      jump = !m->active;
   }

   if (jump)
      m->pc = instr->target;
}

static inline void
execute(struct machine *m, const struct tsr_model_instr *instr)
{
   row buffers[3], result;
   const uint32_t *src[3];

   for (unsigned n = 0; n < 3; n++)
      src[n] = read_source(m, instr, n, buffers[n]);

   if (instr->unit == TSR_UNIT_ALU) {
      if (instr->op != TSR_OP_NOP) {
         tsr_model_alu(instr->op, instr->sat, src[0], src[1], src[2], result);
         write_register(m, instr->dst, TSR_UNIT_ALU, result);
      }
   } else if (instr->unit == TSR_UNIT_SFU) {
      run_sfu(m, instr, src[0]);
   } else if (instr->op == TSR_OP_LOAD) {
      run_load(m, instr, src[0]);
   } else if (instr->op == TSR_OP_STORE) {
      run_store(m, instr, src[0]);
   } else if (instr->op == TSR_OP_TEX) {
      run_tex(m, instr, src);
   } else if (instr->op == TSR_OP_END) {
      memcpy(m->warp->a, src[0], sizeof(row));
      memcpy(m->warp->b, src[1], sizeof(row));
   } else {
      run_flow(m, instr, src[0]);
   }
}

static inline void
apply_waits(struct machine *m, const struct tsr_model_instr *instr)
{
   if (m->serial + 1 > m->waited[TSR_UNIT_ALU] + instr->dist)
      m->waited[TSR_UNIT_ALU] = m->serial + 1 - instr->dist;
   if (instr->wait_sfu)
      m->waited[TSR_UNIT_SFU] = m->serial;
   if (instr->wait_mem)
      m->waited[TSR_UNIT_MEM] = m->serial;
}

/* Runs at most `limit` instructions. Returns true if the warp ended or faulted. */
static bool
interpret(struct machine *m, uint64_t limit)
{
   /* An entry is checked against the instruction's bits, so it never goes stale. */
   static _Thread_local struct tsr_model_instr decode_cache[DECODE_CACHE_SIZE];
   struct tsr_model_instr *cache = decode_cache;
   uint32_t code = m->context->shader.code & -LINE_BYTES;
   uint32_t page_number = UINT32_MAX;
   const uint8_t *page = NULL;

   while (m->serial < limit) {
      uint64_t bits;

      m->address = code + m->pc++ * sizeof(bits);
      if (m->address / TSR_PAGE_SIZE != page_number) {
         page = tsr_mem_map(m->mem, TSR_CLIENT_SHADER, m->address & -LINE_BYTES);
         if (!page)
            return true;
         page -= m->address % TSR_PAGE_SIZE & -LINE_BYTES;
         page_number = m->address / TSR_PAGE_SIZE;
      }
      memcpy(&bits, page + m->address % TSR_PAGE_SIZE, sizeof(bits));

      struct tsr_model_instr *instr = &cache[m->address / sizeof(bits) % DECODE_CACHE_SIZE];

      if ((instr->bits != bits || !bits) && !tsr_model_decode(bits, instr)) {
         tsr_mem_fault(m->mem, TSR_FAULT_INSTRUCTION);
         return true;
      }

      m->serial++;
      execute(m, instr);
      if (instr->op == TSR_OP_END || m->mem->fault)
         return true;
      apply_waits(m, instr);
   }
   return false;
}

/* Like interpret(), but stops after each instruction to show it to the observer. */
static bool
trace(struct machine *m, uint64_t limit)
{
   struct tsr_observed_step step = {
      .context = m->context,
      .warp = m->warp,
      .registers = m->registers,
      .register_mask = m->register_mask,
   };
   bool ended = false;

   while (!ended && m->serial < limit) {
      step.position = m->pc;
      step.active_before = m->active;
      ended = interpret(m, m->serial + 1);
      step.active = m->active;

      tsr_mem_read(m->mem, TSR_CLIENT_SHADER, m->address, &step.bits, sizeof(step.bits));
      if (!m->mem->fault)
         m->mem->observer->step(m->mem->observer, &step);
   }
   return ended;
}

void
tsr_model_run_warp(struct tsr_model_core *core, const struct tsr_model_context *context,
                   struct tsr_model_warp *warp)
{
   _Alignas(64) row registers[TSR_MAX_REGISTERS];
   struct machine m = {
      .mem = core->mem,
      .context = context,
      .warp = warp,
      .active = warp->run,
      .register_mask = ((32u << context->shader.registers) - 1) % TSR_MAX_REGISTERS,
      .registers = registers,
   };
   bool job_ends_first = core->job_budget < core->stall_limit;
   const uint64_t limit = job_ends_first ? core->job_budget : core->stall_limit;

   if (m.mem->census) {
      tsr_census_warp(m.mem, context->shader.code, __builtin_popcount(warp->run),
                      __builtin_popcount(warp->live));
   }

   memset(registers, 0, (m.register_mask + 1) * sizeof(row));
   if (!(warp->traced ? trace(&m, limit) : interpret(&m, limit)))
      tsr_mem_fault(core->mem, job_ends_first ? TSR_FAULT_TIMEOUT : TSR_FAULT_STALL);

   core->job_budget -= m.serial;
   core->mem->counters[TSR_COUNTER_ALU] += m.serial;
}

void
tsr_model_load_context(struct tsr_mem *mem, const struct tsr_shader *shader,
                       struct tsr_model_context *context)
{
   size_t size = sizeof(uint64_t) * shader->uniform_pairs;

   context->shader = *shader;
   tsr_mem_read(mem, TSR_CLIENT_UNIFORM, shader->uniforms & ~15u, context->uniforms,
                size < sizeof(context->uniforms) ? size : sizeof(context->uniforms));
}
