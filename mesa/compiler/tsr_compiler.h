/* SPDX-License-Identifier: MIT */
/*
 * The compiler's interface.
 *
 * The hardware has no vertex stage and no interpolator. A draw runs a geometry
 * program with a primitive in each thread, which is built around the vertex
 * shader; the fragment shader interpolates from the record that it wrote.
 *
 *    tsr_preprocess_nir()        once for each shader
 *    tsr_nir_lower_samplers()    for each variant with a sampler that needs shader code
 *    tsr_nir_lower_fragment()    for each variant; gives the varyings' layout
 *    tsr_nir_build_geometry()    for each variant, with that layout
 *    tsr_compile()               either result, to machine code
 */
#pragma once

#include "compiler/nir/nir.h"
#include "pipe/p_defines.h"
#include "util/format/u_format.h"

#include "tsr_spec.h"

#define TSR_MAX_ATTRIBUTES 16
#define TSR_MAX_TEXTURES   16
#define TSR_MAX_VARYINGS   16

/* The words of constant buffer 0. */
#define TSR_MAX_UNIFORM_COMPONENTS 4096

/* The threads that can be in flight. Each has its own part of scratch memory. */
#define TSR_THREAD_SLOTS (TSR_WARP_SLOTS * TSR_WARP_THREADS)

/*
 * GL's limit leaves out gl_PointCoord, six clip distances, and the values of a line
 * and of a smooth triangle. A polygon whose faces have different modes needs them all.
 */
#define TSR_MAX_VARYING_COMPONENTS (4 * TSR_MAX_VARYINGS + 2 + 6 + 4 + 4)

struct tsr_texture_params {
   float size[3]; /* of level 0; the last is its layers or depth */

   /* Only for filtering in the shader. The border has the texels' swizzle and type. */
   float last_level, min_lod, max_lod, lod_bias;
   union pipe_color_union border;
};

/*
 * The driver's values for a draw. A shader reads them with load_push_constant,
 * and only the words that it reads are uploaded.
 */
struct tsr_draw_params {
   uint32_t uniform_address; /* constant buffer 0, if tsr_binary.reads_uniform_memory */
   uint32_t scratch_address; /* TSR_THREAD_SLOTS * tsr_binary.scratch_size bytes */
   uint32_t preamble_list;   /* for a preamble, the addresses of its threads' uniform tables */

   uint32_t fragment_state; /* its address */

   /* Vertex i of the draw is first_vertex + i, or index[i] + first_vertex. */
   uint32_t index_address;
   uint32_t first_vertex;
   uint32_t vertex_count;
   uint32_t instance_id;

   /* Vertex v is at address + min(v, max_vertex) * stride. Only indexed and robust draws clamp. */
   struct {
      uint32_t address, stride, max_vertex;
   } attributes[TSR_MAX_ATTRIBUTES];

   float viewport_scale[3], viewport_offset[3];

   /* The scissor, cut to the viewport and target: pixels, inclusive. */
   float bounds_min[2], bounds_max[2];

   float line_width;
   float point_size;

   uint32_t polygon_stipple;    /* the address of its 32 rows */
   uint32_t line_stipple;       /* the pattern */
   float line_stipple_fraction; /* of a bit, for each pixel */

   /* Polygon offset. `units` is already in the scale of window depth. */
   float offset_units, offset_scale;

   struct tsr_texture_params textures[TSR_MAX_TEXTURES];

   /* Set by tsr_derive_draw_params(). */
   float snap_offset[2];
   float guard_min[2], guard_max[2], guard_radius;
};

/* The widest point or line. Vertices are clipped this far inside the guard band. */
#define TSR_MAX_POINT_SIZE 256

/* Call it when the viewport changes. */
void tsr_derive_draw_params(struct tsr_draw_params *params);

enum PACKED tsr_interpolation {
   TSR_SMOOTH,
   TSR_FLAT,
   TSR_NO_PERSPECTIVE, /* the record has it times w, and the fragment divides */
};

/* The words of a record that follow the hardware's head, and what they hold. */
struct tsr_varyings {
   uint8_t count;
   uint8_t words; /* of the whole record, with its head */
   bool has_q;    /* it has the plane of 1 / w, which interpolation needs */
   struct tsr_varying {
      uint8_t slot; /* gl_varying_slot */
      uint8_t component;
      enum tsr_interpolation interpolation;

      /* Flat: the value. Otherwise its x slope, then its value at the first vertex. */
      uint8_t word;
      uint8_t y_word; /* its y slope */
   } components[TSR_MAX_VARYING_COMPONENTS];
};

/* What a sampler needs beyond the texture unit. It is all zeros if the unit is enough. */
struct tsr_sampler_key {
   /*
    * The shader chooses the levels. The descriptor must then take the nearest
    * level without bias or clamp, and clamp to the edge where there is a border.
    */
   uint32_t in_shader : 1;
   uint32_t unfiltered : 1; /* nor does it filter, since the shader compares or fetches texels */
   uint32_t wrap_s : 3, wrap_t : 3, wrap_r : 3; /* enum pipe_tex_wrap */
   uint32_t min_linear : 1, mag_linear : 1;
   uint32_t mip_filter : 2; /* enum pipe_tex_mipfilter */
   uint32_t compare : 1, compare_func : 3;

   uint32_t srgb : 1;
   uint32_t channels : 4; /* of the result: those that are compared or decoded */
   uint32_t unused : 8;

   /* Of a texture of integers, whose descriptor has no swizzle. */
   uint16_t integer_format; /* enum pipe_format */
   uint16_t swizzle;        /* TSR_SWIZZLE_BITS for each channel */
};

#define TSR_SWIZZLE_BITS 3

/*
 * The hardware's pixels are a word at most. A wider one is split among planes,
 * which are consecutive layers that each hold one of its words.
 */
static inline unsigned
tsr_plane_count(enum pipe_format format)
{
   return DIV_ROUND_UP(util_format_get_blocksize(format), 4);
}

/* The textures that a shader addresses by the texel. Their keys must be `in_shader`. */
struct tsr_texel_use {
   uint16_t offset;
   uint16_t fetched; /* and these `unfiltered` */
};

static inline bool
tsr_wrap_has_border(enum pipe_tex_wrap wrap)
{
   return wrap == PIPE_TEX_WRAP_CLAMP || wrap == PIPE_TEX_WRAP_CLAMP_TO_BORDER;
}

struct tsr_fragment_key {
   /* For each byte of the tile buffer, the pipe_swizzle of the colour that goes there. */
   uint8_t swizzle[4];
   bool flatshade;              /* colours without a qualifier are flat */
   bool round_to_565;           /* bytes 0 to 2 get the values that a load of RGB565 gives */
   uint8_t sprite_coord_enable; /* texture coordinates that points replace */

   /* A target of integers takes one word of the packed colour instead. */
   uint8_t plane;
   uint16_t integer_format; /* enum pipe_format */

   /* For tsr_nir_lower_raster.c. The faces are PIPE_FACE_*, and a line or a point has only a front. */
   uint8_t clip_planes;
   bool bottom_edge; /* the target is upside down: for those planes' ties, and smooth polygons */
   uint8_t polygon_stipple_faces, line_stipple_faces;
   uint8_t smooth_faces[3]; /* by the PIPE_POLYGON_MODE_* that they are drawn in */
};

/* For an RGBA target, and no state that needs shader code. */
static inline struct tsr_fragment_key
tsr_plain_fragment_key(void)
{
   return (struct tsr_fragment_key){
      .swizzle = {PIPE_SWIZZLE_X, PIPE_SWIZZLE_Y, PIPE_SWIZZLE_Z, PIPE_SWIZZLE_W}};
}

struct tsr_geometry_key {
   /* By driver_location. enum pipe_format; `aligned` if address and stride are multiples of 4. */
   struct {
      uint16_t format;
      bool aligned;
   } attributes[TSR_MAX_ATTRIBUTES];

   uint8_t primitive;  /* enum mesa_prim, up to MESA_PRIM_POLYGON */
   uint8_t index_size; /* 0, 1, 2 or 4 */

   /* For each PIPE_POLYGON_MODE_*, a bit that asks for polygon offset. */
   uint8_t polygon_offset;

   /* As in pipe_rasterizer_state. */
   uint8_t cull_face; /* not both */
   uint8_t fill_front, fill_back;
   bool front_ccw;
   bool flatshade_first;
   bool line_stipple, line_smooth, point_smooth, polygon_smooth;
   bool round_point_size;
   bool point_size_per_vertex;
   bool sprite_coord_upper_left;
   uint8_t sprite_coord_enable; /* only for a polygon's points: see tsr_fragment_key */
   bool clip_halfz;

   bool robust; /* even a draw without indices may run past an attribute's buffer */
};

/* How many threads a draw of so many vertices takes. */
uint32_t tsr_geometry_threads(const struct tsr_geometry_key *key, uint32_t vertices);

enum tsr_uniform_source {
   TSR_UNIFORM_USER,     /* value: a word of constant buffer 0 */
   TSR_UNIFORM_PARAM,    /* value: a word of struct tsr_draw_params */
   TSR_UNIFORM_CONSTANT, /* value: itself */
   TSR_UNIFORM_PREAMBLE, /* anything, since the preamble overwrites it */
};

struct tsr_uniform {
   enum tsr_uniform_source source;
   uint32_t value;
};

#define TSR_PREAMBLE_WORDS 16

/*
 * A shader's arithmetic on uniforms alone. It must be dispatched before the pass,
 * with a thread for each uniform table that the pass gives the shader.
 */
struct tsr_preamble {
   unsigned offset;       /* of its code within the shader's, in bytes */
   unsigned instructions; /* 0 if there is no preamble */
   enum tsr_registers registers;

   unsigned input_count; /* words that it reads, which follow each table */

   /* Its own table: constants, preamble_list and scratch_address. */
   unsigned uniform_count;
   struct tsr_uniform uniforms[TSR_PREAMBLE_WORDS];
};

/* It holds no pointer but the code's, so that it is easy to cache. */
struct tsr_binary {
   uint64_t *code;     /* malloc'ed, and padded to whole 64-byte lines */
   unsigned code_size; /* bytes */

   enum tsr_registers registers;
   unsigned scratch_size; /* bytes for each thread */
   bool reads_uniform_memory;
   bool discards, writes_depth;

   /* What the driver puts in each uniform word. The count is even. The preamble's inputs follow. */
   unsigned uniform_count;
   struct tsr_uniform uniforms[2 * TSR_MAX_UNIFORM_WORDS];

   struct tsr_preamble preamble;

   struct {
      unsigned instructions, registers, spills, fills;

      /* What a warp runs, if loops turn 8 times, uniform ifs go either way and cold ones never. */
      unsigned executed, special_functions;
   } stats;
};

extern const nir_shader_compiler_options tsr_nir_options;

/* The compiler's flags in TESSERA_DEBUG. The first call reads them, and lists them for `help`. */
unsigned tsr_compiler_debug(void);

/*
 * Takes NIR as the state tracker gives it, and leaves it scalar and optimised,
 * with inputs and outputs as load_input, load_interpolated_input and
 * store_output at constant offsets, and each output stored once, at the end.
 * Its arithmetic is then fixed: every variant rounds the same way.
 */
void tsr_preprocess_nir(nir_shader *nir);

/* Takes the same NIR. Returns NULL, or in malloc'ed memory why the hardware cannot run it. */
char *tsr_check_limits(const nir_shader *nir);

struct tsr_texel_use tsr_nir_texel_use(const nir_shader *nir);

/* Takes a key for each texture. Without this pass, tsr_compile() assumes keys of zeros. */
bool tsr_nir_lower_samplers(nir_shader *nir, const struct tsr_sampler_key *keys);

/* Replaces a fragment shader's inputs and outputs by the Tessera intrinsics. */
void tsr_nir_lower_fragment(nir_shader *nir, const struct tsr_fragment_key *key,
                            struct tsr_varyings *varyings);

/* Returns a new shader. *record_units is for the draw command. */
nir_shader *tsr_nir_build_geometry(const nir_shader *vs, const struct tsr_geometry_key *key,
                                   const struct tsr_varyings *varyings, unsigned *record_units);

/*
 * Optimises and compiles a shader that ends with end_tsr. It changes the NIR.
 * Returns NULL, or why the hardware cannot run it, which lasts as long as the NIR.
 */
const char *tsr_compile(nir_shader *nir, struct tsr_binary *binary);
void tsr_binary_finish(struct tsr_binary *binary);
