// SPDX-License-Identifier: MIT
/* Builds a geometry program around copies of a vertex shader. */

#include "tsr_geometry.h"

#include "util/u_prim.h"

#include "tsr_nir.h"

/* Room for the vertices of a clipped triangle that the head cannot hold. */
#define EXTRA_VERTEX_UNITS 2

struct vertex_copy {
   struct tsr_geometry *g;
   struct tsr_shaded_vertex *vertex;
   nir_def *index;
};

nir_def *
tsr_load_draw_param(nir_builder *b, unsigned offset, unsigned components)
{
   nir_def *words[4];

   for (unsigned i = 0; i < components; i++)
      words[i] = tsr_nir_load_param_word(b, offset + 4 * i);
   return nir_vec(b, words, components);
}

nir_variable *
tsr_variable(nir_builder *b, nir_def *initial)
{
   nir_variable *variable =
      nir_local_variable_create(b->impl, glsl_uvec_type(initial->num_components), NULL);

   nir_store_var(b, variable, initial, ~0);
   return variable;
}

static void
lower_vertex_io(struct vertex_copy *copy, nir_intrinsic_instr *intr)
{
   nir_builder *b = copy->g->b;

   b->cursor = nir_before_instr(&intr->instr);

   switch (intr->intrinsic) {
   case nir_intrinsic_load_input: {
      unsigned attribute = nir_intrinsic_base(intr) + nir_src_as_uint(intr->src[0]);
      nir_def *value = tsr_fetch_attribute(copy->g, attribute, copy->index);
      unsigned mask = BITFIELD_RANGE(nir_intrinsic_component(intr), intr->num_components);

      nir_def_replace(&intr->def, nir_channels(b, value, mask));
      break;
   }
   case nir_intrinsic_store_output: {
      unsigned slot = nir_intrinsic_io_semantics(intr).location + nir_src_as_uint(intr->src[1]);
      nir_def **channels = &copy->vertex->outputs[slot][nir_intrinsic_component(intr)];

      u_foreach_bit (i, nir_intrinsic_write_mask(intr))
         channels[i] = nir_channel(b, intr->src[0].ssa, i);
      nir_instr_remove(&intr->instr);
      break;
   }
   case nir_intrinsic_load_vertex_id:
      nir_def_replace(&intr->def, copy->index);
      break;
   case nir_intrinsic_load_instance_id:
      nir_def_replace(&intr->def, tsr_draw_param(b, instance_id, 1));
      break;
   default:
      break;
   }
}

void
tsr_shade_vertex(struct tsr_geometry *g, nir_def *primitive, unsigned corner,
                 struct tsr_shaded_vertex *vertex)
{
   nir_builder *b = g->b;
   struct vertex_copy copy = {g, vertex, tsr_vertex_index(g, primitive, corner)};
   nir_def *position[4];

   nir_inline_function_impl(b, nir_shader_get_entrypoint(g->vs), NULL, NULL);

   nir_instr *mark = &nir_nop(b)->instr;

   /* Earlier copies have no inputs or outputs left. */
   nir_foreach_block (block, b->impl) {
      nir_foreach_instr_safe (instr, block) {
         if (instr->type == nir_instr_type_intrinsic)
            lower_vertex_io(&copy, nir_instr_as_intrinsic(instr));
      }
   }

   b->cursor = nir_instr_remove(mark);
   for (unsigned i = 0; i < 4; i++)
      position[i] = copy.vertex->outputs[VARYING_SLOT_POS][i] ?: nir_imm_float(b, 0.0);
   copy.vertex->position = nir_vec(b, position, 4);
}

static nir_builder
create_program(const nir_shader *vs)
{
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_VERTEX, vs->options, "geometry");
   nir_shader *nir = b.shader;

   nir->info = vs->info;
   nir->info.name = ralloc_asprintf(nir, "geometry of %s", vs->info.name ?: "a vertex shader");
   nir->info.label = NULL;
   nir->num_uniforms = vs->num_uniforms;
   nir->scratch_size = vs->scratch_size;

   /* Snapping and shared edges depend on the exact order of operations. */
   b.exact = true;
   return b;
}

static bool
has_outlines(const struct tsr_geometry_key *key)
{
   return key->fill_front != PIPE_POLYGON_MODE_FILL || key->fill_back != PIPE_POLYGON_MODE_FILL;
}

uint32_t
tsr_geometry_threads(const struct tsr_geometry_key *key, uint32_t vertices)
{
   const enum mesa_prim kind =
      key->primitive == MESA_PRIM_POLYGON ? MESA_PRIM_TRIANGLE_FAN : key->primitive;
   const uint32_t count = u_decomposed_prims_for_vertices(kind, (int)vertices);

   return count * (kind >= MESA_PRIM_QUADS ? 2 : 1) * (has_outlines(key) ? 3 : 1);
}

static void
find_primitive(struct tsr_geometry *g)
{
   nir_builder *b = g->b;
   nir_def *thread = nir_load_thread_id_tsr(b);

   g->primitive = thread;
   if (has_outlines(g->key)) {
      g->primitive = nir_udiv_imm(b, thread, 3);
      g->edge = nir_isub(b, thread, nir_imul_imm(b, g->primitive, 3));
   }
}

nir_shader *
tsr_nir_build_geometry(const nir_shader *vs, const struct tsr_geometry_key *key,
                       const struct tsr_varyings *varyings, unsigned *record_units)
{
   nir_builder builder = create_program(vs), *b = &builder;
   struct tsr_geometry g = {
      .b = b,
      .key = key,
      .varyings = varyings,
      .vs = vs,
      .vertex_count = mesa_vertices_per_prim(u_reduced_prim(key->primitive)),
      .units = DIV_ROUND_UP(varyings->words, TSR_RECORD_UNIT_WORDS),
   };

   g.stride = *record_units = g.units + (g.vertex_count == 3 ? EXTRA_VERTEX_UNITS : 0);
   assert(g.stride <= TSR_MAX_RECORD_UNITS);

   find_primitive(&g);
   for (unsigned i = 0; i < g.vertex_count; i++)
      tsr_shade_vertex(&g, g.primitive, i, &g.vertices[i]);

   g.entry = tsr_variable(b, nir_imm_int(b, 0));
   g.tiles = tsr_variable(b, nir_undef(b, 1, 32));
   g.shape = tsr_variable(b, nir_imm_zero(b, TSR_SHAPE_WORDS, 32));
   for (unsigned i = 0; i < TSR_PLANES; i++)
      g.planes[i] = tsr_variable(b, nir_undef(b, 3, 32));

   if (g.edge)
      tsr_set_up_outline(&g);
   else if (g.vertex_count == 3)
      tsr_set_up_triangle(&g);
   else if (g.vertex_count == 2)
      tsr_set_up_line(&g);
   else
      tsr_set_up_point(&g);

   nir_def *entry = nir_load_var(b, g.entry);

   nir_push_if(b, nir_ine_imm(b, entry, 0));
   tsr_write_varyings(&g);
   nir_pop_if(b, NULL);
   nir_end_tsr(b, nir_load_var(b, g.tiles), entry);

   nir_index_ssa_defs(b->impl);
   nir_metadata_preserve(b->impl, nir_metadata_none);
   NIR_PASS(_, b->shader, nir_lower_vars_to_ssa);
   NIR_PASS(_, b->shader, nir_remove_dead_variables, nir_var_function_temp, NULL);
   return b->shader;
}
