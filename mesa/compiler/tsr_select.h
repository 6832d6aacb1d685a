/* SPDX-License-Identifier: MIT */
/*
 * What the files of instruction selection share.
 *
 * Each NIR scalar maps to a tsr_ref, not to an instruction. Constants,
 * uniforms, moves, vectors, negation and absolute values so cost nothing here;
 * tsr_lower_operands() later adds the moves that the encoding needs.
 */
#pragma once

#include "tsr_ir.h"
#include "tsr_nir_range.h"

struct tsr_select {
   struct tsr_builder b;
   nir_shader *nir;
   struct tsr_ref (*refs)[TSR_MAX_VECTOR]; /* by the index of the NIR value */
   struct hash_table *ranges;              /* for nir_unsigned_upper_bound() */
   struct tsr_range *intervals;
};

/* True if `ref` is not zero, or with `invert` if it is. */
struct tsr_condition {
   struct tsr_ref ref;
   bool invert;
};

static inline struct tsr_ref
tsr_select_ref(const struct tsr_select *sel, nir_scalar scalar)
{
   return sel->refs[scalar.def->index][scalar.comp];
}

static inline bool
tsr_scalar_is(nir_scalar scalar, nir_op op)
{
   return nir_scalar_is_alu(scalar) && nir_scalar_alu_op(scalar) == op;
}

static inline nir_scalar
tsr_scalar_src(nir_scalar scalar, unsigned src)
{
   return nir_scalar_chase_movs(nir_scalar_chase_alu_src(scalar, src));
}

static inline uint32_t
tsr_select_upper_bound(struct tsr_select *sel, nir_scalar scalar)
{
   return nir_unsigned_upper_bound(sel->nir, sel->ranges, scalar, NULL);
}

/* tsr_select_alu.c */
struct tsr_ref tsr_select_alu(struct tsr_select *sel, nir_scalar result);
struct tsr_condition tsr_select_condition(struct tsr_select *sel, nir_scalar boolean);

/* tsr_select_convert.c */
struct tsr_ref tsr_select_conversion(struct tsr_select *sel, nir_scalar result);
struct tsr_ref tsr_shift_left(struct tsr_builder *b, struct tsr_ref x, struct tsr_ref count);
struct tsr_ref tsr_shift_right(struct tsr_builder *b, struct tsr_ref x, struct tsr_ref count);
struct tsr_ref tsr_shift_right_signed(struct tsr_builder *b, struct tsr_ref x,
                                      struct tsr_ref count);

/* tsr_select_intrinsic.c */
void tsr_select_intrinsic(struct tsr_select *sel, nir_intrinsic_instr *intr, bool loop_follows);
void tsr_select_tex(struct tsr_select *sel, nir_tex_instr *tex);
