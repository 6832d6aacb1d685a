/* SPDX-License-Identifier: MIT */
/*
 * Drawing to images with one or two bytes for each pixel, other than RGB565.
 * The tile unit cannot store such pixels, so the pass uses a wide image of
 * whole words in the same layout. A dispatch before the pass fills that, and
 * one after it takes the channels back, with a thread for each narrow word.
 */
#include "compiler/nir/nir_builder.h"
#include "util/format/u_format.h"

#include "tsr_context.h"
#include "tsr_format.h"

#define WIDE_PIXEL_SIZE 4

/* What the tile unit may write of a row. */
#define RUN_PIXELS 16

/* The uniforms of the shaders. A row is of pixels or of blocks, and a wide one is a power of two. */
enum argument {
   NARROW_ADDRESS,
   NARROW_STRIDE,
   WIDE_ADDRESS,
   ROW_WORDS,
   COLUMN_MASK,
   ROW_SCALE, /* 2^32 over the threads of a row */
   ARGUMENTS
};

static nir_def *
argument(nir_builder *b, enum argument index)
{
   return nir_load_ubo(b, 1, 32, nir_imm_int(b, 0), nir_imm_int(b, 4 * (int)index), .align_mul = 4,
                       .range = 4 * ARGUMENTS);
}

/* The byte of a wide pixel that holds a channel. */
static unsigned
wide_byte(const struct util_format_description *desc, unsigned channel)
{
   unsigned byte = 0;

   while (desc->swizzle[byte] != channel)
      byte++;
   return byte;
}

static nir_def *
move_byte(nir_builder *b, nir_def *word, unsigned from, unsigned to)
{
   return nir_ishl_imm(b, nir_iand_imm(b, nir_ushr_imm(b, word, 8 * from), 0xff), 8 * to);
}

static void
convert_word(nir_builder *b, const struct util_format_description *desc, nir_def *narrow_address,
             nir_def *wide_address, bool widen)
{
   const unsigned size = desc->nr_channels, pixels = 4 / size;
   nir_def *from =
      nir_load_global(b, widen ? narrow_address : wide_address, 4, widen ? 1 : pixels, 32);
   nir_def *zero = nir_imm_int(b, 0), *to[] = {zero, zero, zero, zero};

   for (unsigned byte = 0; byte < 4; byte++) {
      const unsigned pixel = byte / size, place = wide_byte(desc, byte % size);

      if (widen)
         to[pixel] = nir_ior(b, to[pixel], move_byte(b, from, byte, place));
      else
         to[0] = nir_ior(b, to[0], move_byte(b, nir_channel(b, from, pixel), place, byte));
   }

   const unsigned words = widen ? pixels : 1;

   nir_store_global(b, widen ? wide_address : narrow_address, 4 * words, nir_vec(b, to, words), ~0);
}

static nir_shader *
build_converter(enum pipe_format format, bool widen)
{
   const struct util_format_description *desc = util_format_description(format);
   nir_builder builder = nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, &tsr_nir_options,
                                                        widen ? "widen" : "narrow");
   nir_builder *b = &builder;
   nir_def *thread = nir_load_thread_id_tsr(b);
   nir_def *row = nir_umul_high(b, thread, argument(b, ROW_SCALE));
   nir_def *column = nir_iand(b, thread, argument(b, COLUMN_MASK));

   b->shader->info.first_ubo_is_default_ubo = true;
   b->shader->info.num_ubos = 1;

   nir_push_if(b, nir_ilt(b, column, argument(b, ROW_WORDS)));

   nir_def *narrow =
      nir_iadd(b, nir_imul(b, row, argument(b, NARROW_STRIDE)), argument(b, NARROW_ADDRESS));
   nir_def *wide = nir_imul_imm(b, thread, 4 * WIDE_PIXEL_SIZE / desc->nr_channels);

   convert_word(b, desc, nir_iadd(b, nir_imul_imm(b, column, 4), narrow),
                nir_iadd(b, wide, argument(b, WIDE_ADDRESS)), widen);
   nir_pop_if(b, NULL);

   nir_end_tsr(b, nir_imm_int(b, 0), nir_imm_int(b, 0));
   return b->shader;
}

static struct tsr_variant *
get_converter(struct tsr_context *ctx, enum pipe_format format, bool widen)
{
   /* The shader packs integers, so their bytes keep their order. */
   if (tsr_is_integer(format))
      format =
         util_format_get_blocksize(format) == 1 ? PIPE_FORMAT_R8_UNORM : PIPE_FORMAT_R8G8_UNORM;

   const struct util_format_description *desc = util_format_description(format);
   struct tsr_program **program =
      &ctx->converters[widen][desc->nr_channels - 1][util_format_has_alpha(format)];
   static const struct tsr_variant_key key;

   if (!*program)
      *program = tsr_create_program(ctx->screen, build_converter(format, widen));

   return *program ? tsr_get_variant(ctx, *program, &key, sizeof(key)) : NULL;
}

static unsigned
row_height(const struct pipe_surface *surface)
{
   return tsr_resource(surface->texture)->layout == TSR_LAYOUT_BLOCK ? TSR_BLOCK_SIZE : 1;
}

static unsigned
row_pixels(const struct pipe_surface *surface)
{
   return align(surface->width, RUN_PIXELS) * row_height(surface);
}

uint32_t
tsr_wide_stride(const struct pipe_surface *surface)
{
   return util_next_power_of_two(row_pixels(surface)) * WIDE_PIXEL_SIZE;
}

uint32_t
tsr_wide_size(const struct pipe_surface *surface)
{
   return tsr_wide_stride(surface) * DIV_ROUND_UP(surface->height, row_height(surface));
}

void
tsr_pack_conversion(struct tsr_batch *batch, void *command, uint32_t wide_address, bool widen)
{
   const struct pipe_surface *surface = batch->framebuffer.cbufs[0];
   const struct tsr_resource *rsrc = tsr_resource(surface->texture);
   const unsigned level = surface->u.tex.level, size = util_format_get_blocksize(surface->format);
   const unsigned bytes_per_thread = 4 * WIDE_PIXEL_SIZE / size;
   const uint32_t row_threads = tsr_wide_stride(surface) / bytes_per_thread;
   const uint32_t arguments[ARGUMENTS] = {
      [NARROW_ADDRESS] =
         batch->colour_bo->address + tsr_image_offset(rsrc, level, surface->u.tex.first_layer),
      [NARROW_STRIDE] = rsrc->levels[level].stride,
      [WIDE_ADDRESS] = wide_address,
      [ROW_WORDS] = row_pixels(surface) * size / 4,
      [COLUMN_MASK] = row_threads - 1,
      [ROW_SCALE] = BITFIELD64_BIT(32) / row_threads,
   };
   struct tsr_stage stage = {
      .variant = get_converter(batch->ctx, surface->format, widen),
      .constants = {.user_buffer = arguments, .buffer_size = sizeof(arguments)},
   };

   if (!stage.variant) {
      batch->failed = true;
      return;
   }

   tsr_emit_program(batch, &stage);
   tsr_emit_uniforms(batch, &stage);

   const struct tsr_cmd_run run = {
      .command = TSR_COMMAND_DISPATCH,
      .threads = tsr_wide_size(surface) / bytes_per_thread,
      .shader = stage.shader,
   };
   tsr_cmd_run_pack(command, &run);
}

void
tsr_release_converters(struct tsr_context *ctx)
{
   for (unsigned i = 0; i < 8; i++)
      tsr_destroy_program(ctx->converters[i & 1][i >> 1 & 1][i >> 2]);
}
