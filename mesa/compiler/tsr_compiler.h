/* SPDX-License-Identifier: MIT */
/*
 * The compiler's interface.
 *
 * The hardware has no vertex stage and no interpolator. A draw runs a geometry
 * program with a primitive in each thread, which is built around the vertex
 * shader; the fragment shader interpolates from the record that it wrote.
 *
 *    tsr_preprocess_nir()        once for each shader
 *    tsr_nir_lower_fragment()    for each variant; gives the varyings' layout
 *    tsr_nir_build_geometry()    for each variant, with that layout
 *    tsr_compile()               either result, to machine code
 */
#pragma once

#include "compiler/nir/nir.h"
#include "util/format/u_formats.h"

#include "tsr_spec.h"

#define TSR_MAX_ATTRIBUTES         16
#define TSR_MAX_VARYING_COMPONENTS (64 + 2) /* GL's limit leaves out gl_PointCoord */

/*
 * The driver's values for a draw. A shader reads them with load_push_constant,
 * and only the words that it reads are uploaded.
 */
struct tsr_draw_params {
   uint32_t uniform_address; /* constant buffer 0, if tsr_binary.reads_uniform_memory */
   uint32_t scratch_address; /* 256 * tsr_binary.scratch_size bytes */

   uint32_t fragment_state; /* its address */

   /* Vertex i of the draw is first_vertex + i, or index[i] + first_vertex. */
   uint32_t index_address;
   uint32_t first_vertex;
   uint32_t vertex_count;

   /* Vertex v is at address + min(v, max_vertex) * stride. Only indexed draws clamp. */
   struct {
      uint32_t address, stride, max_vertex;
   } attributes[TSR_MAX_ATTRIBUTES];

   float viewport_scale[3], viewport_offset[3];

   /* The scissor, cut to the viewport and target: pixels, inclusive. */
   float bounds_min[2], bounds_max[2];

   float line_width;
   float point_size, point_size_min, point_size_max;

   /* Polygon offset. `units` is already in the scale of window depth. */
   float offset_units, offset_scale;

   /* The size of level 0 of each texture, and its layers or depth. */
   float texture_size[16][3];

   /* Set by tsr_derive_draw_params(). */
   float snap_offset[2];
   float guard_min[2], guard_max[2], guard_radius;
};

/* The widest point or line. Vertices are clipped this far inside the guard band. */
#define TSR_MAX_POINT_SIZE 256

/* Call it when the viewport changes. */
void tsr_derive_draw_params(struct tsr_draw_params *params);

/* The words of a record that follow the hardware's head, and what they hold. */
struct tsr_varyings {
   uint8_t count;
   uint8_t words; /* of the whole record, with its head */
   bool planes;   /* it has the planes that interpolation needs */
   struct tsr_varying {
      uint8_t slot; /* gl_varying_slot */
      uint8_t component;
      bool flat;

      /* Flat: the value. Otherwise its change with u, then its value at vertex 0. */
      uint8_t word;
      uint8_t v_word; /* its change with v */
   } components[TSR_MAX_VARYING_COMPONENTS];
};

struct tsr_fragment_key {
   /* For each byte of the tile buffer, the pipe_swizzle of the colour that goes there. */
   uint8_t swizzle[4];
   bool flatshade;              /* colours without a qualifier are flat */
   uint8_t sprite_coord_enable; /* texture coordinates that points replace */
};

struct tsr_geometry_key {
   /* By driver_location. enum pipe_format; `aligned` if address and stride are multiples of 4. */
   struct {
      uint16_t format;
      bool aligned;
   } attributes[TSR_MAX_ATTRIBUTES];

   uint8_t
      primitive; /* enum mesa_prim: points, or any kind of line or triangle list, strip, loop or fan */
   uint8_t index_size; /* 0, 1, 2 or 4 */

   /* As in pipe_rasterizer_state. */
   uint8_t cull_face;
   bool front_ccw;
   bool flatshade_first;
   bool polygon_offset;
   bool point_size_per_vertex;
   bool sprite_coord_upper_left;
   bool clip_halfz;
};

enum tsr_uniform_source {
   TSR_UNIFORM_USER,     /* value: a word of constant buffer 0 */
   TSR_UNIFORM_PARAM,    /* value: a word of struct tsr_draw_params */
   TSR_UNIFORM_CONSTANT, /* value: itself */
};

struct tsr_uniform {
   enum tsr_uniform_source source;
   uint32_t value;
};

/* It holds no pointer but the code's, so that it is easy to cache. */
struct tsr_binary {
   uint64_t *code;     /* malloc'ed, and padded to whole 64-byte lines */
   unsigned code_size; /* bytes */

   enum tsr_registers registers;
   unsigned scratch_size; /* bytes for each thread */
   bool reads_uniform_memory;
   bool discards, writes_depth;

   /* What the driver puts in each uniform word. The count is even. */
   unsigned uniform_count;
   struct tsr_uniform uniforms[TSR_MAX_UNIFORM_WORDS];

   struct {
      unsigned instructions, registers, spills, fills;
   } stats;
};

extern const nir_shader_compiler_options tsr_nir_options;

/*
 * Takes NIR as the state tracker gives it, and leaves it scalar and optimised,
 * with inputs and outputs as load_input, load_interpolated_input and
 * store_output at constant offsets, and each output stored once, at the end.
 */
void tsr_preprocess_nir(nir_shader *nir);

/* Replaces a fragment shader's inputs and outputs by the Tessera intrinsics. */
void tsr_nir_lower_fragment(nir_shader *nir, const struct tsr_fragment_key *key,
                            struct tsr_varyings *varyings);

/* Returns a new shader. *record_units is for the draw command. */
nir_shader *tsr_nir_build_geometry(const nir_shader *vs, const struct tsr_geometry_key *key,
                                   const struct tsr_varyings *varyings, unsigned *record_units);

/* Optimises and compiles a shader that ends with end_tsr. It changes the NIR. */
void tsr_compile(nir_shader *nir, struct tsr_binary *binary);
void tsr_binary_finish(struct tsr_binary *binary);
