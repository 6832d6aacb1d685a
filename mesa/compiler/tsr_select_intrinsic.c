/* SPDX-License-Identifier: MIT */
/* Instruction selection for intrinsics and texture samples. */

#include "tsr_select.h"

#define LANES(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)

struct address {
   struct tsr_ref base;
   unsigned offset;
};

static struct tsr_ref
source(const struct tsr_select *sel, const nir_src *src, unsigned component)
{
   return tsr_select_ref(sel, nir_get_scalar(src->ssa, component));
}

/* Leaves room in the offset field to reach any word of a vector. */
static struct address
split_address(const struct tsr_select *sel, const nir_src *src)
{
   const nir_scalar sum = nir_scalar_resolved(src->ssa, 0);

   for (unsigned s = 0; s < 2 && tsr_scalar_is(sum, nir_op_iadd); s++) {
      const nir_scalar offset = tsr_scalar_src(sum, s);

      if (nir_scalar_is_const(offset) &&
          nir_scalar_as_uint(offset) <= TSR_MAX_OFFSET - 4 * TSR_MAX_VECTOR)
         return (struct address){tsr_select_ref(sel, tsr_scalar_src(sum, !s)),
                                 nir_scalar_as_uint(offset)};
   }
   return (struct address){tsr_select_ref(sel, sum), 0};
}

/* A thread's arrays are at scratch_address + slot * size. */
static struct address
scratch_address(struct tsr_select *sel, const nir_src *src)
{
   const struct tsr_ref offset = source(sel, src, 0);
   const struct tsr_ref base =
      tsr_alu(&sel->b, IMAD, tsr_special(TSR_SPECIAL_SLOT, 0),
              tsr_constant(sel->b.program->binary->scratch_size), tsr_param(scratch_address));

   if (offset.file == TSR_FILE_CONSTANT && offset.index <= TSR_MAX_OFFSET - 4 * TSR_MAX_VECTOR)
      return (struct address){base, offset.index};

   return (struct address){tsr_alu(&sel->b, IADD, base, offset), 0};
}

static void
select_load(struct tsr_select *sel, nir_intrinsic_instr *intr, struct address address)
{
   const nir_component_mask_t read = nir_def_components_read(&intr->def);

   if (!read)
      return;

   const unsigned first = ffs(read) - 1;
   struct tsr_instr *load = tsr_insert(&sel->b, TSR_OP_LOAD, util_last_bit(read) - first, 1);

   assert(intr->def.bit_size == 32);
   load->src[0] = address.base;
   load->offset = address.offset + 4 * first;
   load->ordered = !nir_intrinsic_can_reorder(intr);

   for (unsigned d = 0; d < load->nr_dsts; d++)
      sel->refs[intr->def.index][first + d] = load->dst[d] = tsr_new_value(sel->b.program);
}

/* `widest` is the most words to which the address is known to be aligned. */
static void
select_store(struct tsr_select *sel, nir_intrinsic_instr *intr, struct address address,
             unsigned widest)
{
   assert(nir_src_bit_size(intr->src[0]) == 32);

   for (unsigned mask = nir_intrinsic_write_mask(intr); mask;) {
      const unsigned first = ffs((int)mask) - 1;
      unsigned words = widest;

      while (first % words || (BITFIELD_RANGE(first, words) & ~mask))
         words /= 2;

      struct tsr_instr *store = tsr_insert(&sel->b, TSR_OP_STORE, 0, 1 + words);

      store->src[0] = address.base;
      store->offset = address.offset + 4 * first;
      store->helpers = intr->intrinsic == nir_intrinsic_store_scratch;
      for (unsigned w = 0; w < words; w++)
         store->src[1 + w] = source(sel, &intr->src[0], first + w);

      mask &= ~BITFIELD_RANGE(first, words);
   }
}

static void
select_words(struct tsr_select *sel, const nir_intrinsic_instr *intr, struct tsr_ref first)
{
   for (unsigned c = 0; c < intr->def.num_components; c++)
      sel->refs[intr->def.index][c] = tsr_operand(first.file, first.index + c);
}

static struct tsr_ref
read_quad(struct tsr_builder *b, struct tsr_ref x, unsigned lanes)
{
   struct tsr_instr *quad = tsr_alu_instr(b, QUAD, x);

   quad->lanes = lanes;
   return quad->dst[0];
}

static void
select_derivative(struct tsr_select *sel, nir_intrinsic_instr *intr, unsigned to, unsigned from)
{
   for (unsigned c = 0; c < intr->def.num_components; c++) {
      const struct tsr_ref x = source(sel, &intr->src[0], c);
      const struct tsr_ref start = read_quad(&sel->b, x, from);

      sel->refs[intr->def.index][c] =
         tsr_alu(&sel->b, FADD, read_quad(&sel->b, x, to), tsr_neg(start));
   }
}

/*
 * A discarded thread runs on as a helper, which keeps its neighbours'
 * derivatives good. It must really stop only if it might never leave a loop.
 */
static void
select_discard(struct tsr_select *sel, nir_intrinsic_instr *intr, bool terminates)
{
   struct tsr_condition condition = {tsr_constant(0), true};
   struct tsr_instr *discard = tsr_insert(&sel->b, TSR_OP_DISCARD, 0, 1);

   if (nir_intrinsic_infos[intr->intrinsic].num_srcs > 0)
      condition = tsr_select_condition(sel, nir_scalar_resolved(intr->src[0].ssa, 0));

   discard->src[0] = condition.ref;
   discard->invert = condition.invert;
   discard->terminates = terminates;
   sel->b.program->binary->discards = true;
}

static void
select_end(struct tsr_select *sel, const nir_intrinsic_instr *intr)
{
   struct tsr_instr *end = tsr_insert(&sel->b, TSR_OP_END, 0, 2);

   end->src[0] = source(sel, &intr->src[0], 0);
   end->src[1] = source(sel, &intr->src[1], 0);
}

void
tsr_select_intrinsic(struct tsr_select *sel, nir_intrinsic_instr *intr, bool loop_follows)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_load_ubo:
      select_words(sel, intr, tsr_operand(TSR_FILE_USER, nir_src_as_uint(intr->src[1]) / 4));
      break;
   case nir_intrinsic_load_push_constant:
      select_words(sel, intr,
                   tsr_operand(TSR_FILE_PARAM,
                               (nir_intrinsic_base(intr) + nir_src_as_uint(intr->src[0])) / 4));
      break;
   case nir_intrinsic_load_coefficient_tsr:
      select_words(sel, intr, tsr_operand(TSR_FILE_COEF, nir_intrinsic_base(intr)));
      break;
   case nir_intrinsic_load_pixel_centre_tsr:
      select_words(sel, intr, tsr_operand(TSR_FILE_PIXEL, 0));
      break;
   case nir_intrinsic_load_thread_id_tsr:
      select_words(sel, intr, tsr_special(TSR_SPECIAL_THREAD, 0));
      break;
   case nir_intrinsic_load_record_base_tsr:
      select_words(sel, intr, tsr_special(TSR_SPECIAL_THREAD, 1));
      break;

   case nir_intrinsic_load_global:
   case nir_intrinsic_load_global_constant:
      select_load(sel, intr, split_address(sel, &intr->src[0]));
      break;
   case nir_intrinsic_store_global:
      select_store(sel, intr, split_address(sel, &intr->src[1]),
                   intr->num_components == 3 ? 1 : intr->num_components);
      break;
   case nir_intrinsic_load_scratch:
      select_load(sel, intr, scratch_address(sel, &intr->src[0]));
      break;
   case nir_intrinsic_store_scratch:
      select_store(sel, intr, scratch_address(sel, &intr->src[1]),
                   MIN2(nir_intrinsic_align(intr) / 4, TSR_MAX_VECTOR));
      break;

   /* Coarse derivatives share their read of thread 0. */
   case nir_intrinsic_ddx:
   case nir_intrinsic_ddx_coarse:
      select_derivative(sel, intr, LANES(1, 1, 1, 1), LANES(0, 0, 0, 0));
      break;
   case nir_intrinsic_ddy:
   case nir_intrinsic_ddy_coarse:
      select_derivative(sel, intr, LANES(2, 2, 2, 2), LANES(0, 0, 0, 0));
      break;
   case nir_intrinsic_ddx_fine:
      select_derivative(sel, intr, LANES(1, 1, 3, 3), LANES(0, 0, 2, 2));
      break;
   case nir_intrinsic_ddy_fine:
      select_derivative(sel, intr, LANES(2, 3, 2, 3), LANES(0, 1, 0, 1));
      break;

   case nir_intrinsic_demote:
   case nir_intrinsic_demote_if:
      select_discard(sel, intr, false);
      break;
   case nir_intrinsic_terminate:
   case nir_intrinsic_terminate_if:
      select_discard(sel, intr, loop_follows);
      break;
   case nir_intrinsic_end_tsr:
      select_end(sel, intr);
      break;

   default:
      sel->b.program->unsupported = nir_intrinsic_infos[intr->intrinsic].name;
      break;
   }
}

/* tsr_nir_lower_textures() has left two coordinates and the packed third source. */
void
tsr_select_tex(struct tsr_select *sel, nir_tex_instr *tex)
{
   const nir_src *coord = &tex->src[nir_tex_instr_src_index(tex, nir_tex_src_coord)].src;
   const nir_src *packed = &tex->src[nir_tex_instr_src_index(tex, nir_tex_src_backend1)].src;
   const unsigned mask = nir_def_components_read(&tex->def);

   if (!mask)
      return;

   struct tsr_instr *instr = tsr_insert(&sel->b, TSR_OP_TEX, util_bitcount(mask), 3);
   struct tsr_ref *dst = instr->dst;

   instr->src[0] = source(sel, coord, 0);
   instr->src[1] = source(sel, coord, 1);
   instr->src[2] = source(sel, packed, 0);
   instr->mask = mask;
   instr->texture = tex->texture_index;
   instr->explicit_lod = tex->op == nir_texop_txl;

   u_foreach_bit (c, mask)
      sel->refs[tex->def.index][c] = *dst++ = tsr_new_value(sel->b.program);
}
