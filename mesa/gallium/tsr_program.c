/* SPDX-License-Identifier: MIT */
/* Creating shaders, and compiling their variants when a draw first needs them. */
#include "tsr_program.h"

#include "compiler/nir/nir_serialize.h"
#include "drm-uapi/tessera_drm.h"
#include "nir/tgsi_to_nir.h"
#include "util/blob.h"

#include "tsr_context.h"

static void
compile(struct tsr_program *program, const struct tsr_variant *variant, struct tsr_compiled *out)
{
   nir_shader *nir;

   if (!program->preprocessed) {
      tsr_preprocess_nir(program->nir);
      program->preprocessed = true;
   }

   if (program->nir->info.stage == MESA_SHADER_FRAGMENT) {
      nir = nir_shader_clone(NULL, program->nir);
      tsr_nir_lower_fragment(nir, &variant->key.fragment, &out->varyings);
   } else {
      const struct tsr_vertex_key *key = &variant->key.vertex;
      nir =
         tsr_nir_build_geometry(program->nir, &key->geometry, &key->varyings, &out->record_units);
   }

   tsr_compile(nir, &out->binary);
   ralloc_free(nir);
}

static void
load_or_compile(struct disk_cache *cache, struct tsr_program *program, struct tsr_variant *variant,
                size_t key_size)
{
   cache_key key;

   if (cache) {
      tsr_disk_cache_key(cache, program, &variant->key, key_size, key);
      if (tsr_disk_cache_load(cache, key, &variant->compiled))
         return;
   }

   compile(program, variant, &variant->compiled);

   if (cache)
      tsr_disk_cache_store(cache, key, &variant->compiled);
}

static bool
upload(struct tsr_screen *screen, struct tsr_variant *variant)
{
   const struct tsr_binary *binary = &variant->compiled.binary;

   variant->code =
      tsr_bo_create(screen, binary->code_size, DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY);

   uint8_t *map = variant->code ? tsr_bo_map(variant->code) : NULL;
   if (!map)
      return false;

   memcpy(map, binary->code, binary->code_size);

   if (!binary->scratch_size)
      return true;

   variant->scratch =
      tsr_bo_create(screen, (uint64_t)binary->scratch_size * TSR_WARP_SLOTS * TSR_WARP_THREADS, 0);
   return variant->scratch;
}

static void
destroy_variant(struct tsr_variant *variant)
{
   tsr_bo_unref(variant->code);
   tsr_bo_unref(variant->scratch);
   FREE(variant);
}

static struct tsr_variant *
create_variant(struct tsr_context *ctx, struct tsr_program *program, const void *key,
               size_t key_size)
{
   struct tsr_variant *variant = CALLOC_STRUCT(tsr_variant);
   if (!variant)
      return NULL;

   memcpy(&variant->key, key, key_size);
   load_or_compile(ctx->screen->disk_cache, program, variant, key_size);

   struct tsr_binary *binary = &variant->compiled.binary;
   util_debug_message(
      &ctx->base.debug, SHADER_INFO, "%s shader: %u instructions, %u registers, %u:%u spills:fills",
      _mesa_shader_stage_to_abbrev(program->nir->info.stage), binary->stats.instructions,
      binary->stats.registers, binary->stats.spills, binary->stats.fills);

   const bool uploaded = upload(ctx->screen, variant);

   free(binary->code);
   binary->code = NULL;

   if (!uploaded) {
      destroy_variant(variant);
      return NULL;
   }
   return variant;
}

struct tsr_variant *
tsr_get_variant(struct tsr_context *ctx, struct tsr_program *program, const void *key,
                size_t key_size)
{
   struct tsr_variant *found = NULL;

   simple_mtx_lock(&program->lock);

   list_for_each_entry (struct tsr_variant, variant, &program->variants, link) {
      if (!memcmp(&variant->key, key, key_size)) {
         list_del(&variant->link);
         found = variant;
         break;
      }
   }

   if (!found)
      found = create_variant(ctx, program, key, key_size);
   if (found)
      list_add(&found->link, &program->variants);

   simple_mtx_unlock(&program->lock);
   return found;
}

static void *
create_program(struct pipe_context *pctx, const struct pipe_shader_state *state)
{
   nir_shader *nir = state->type == PIPE_SHADER_IR_NIR
                        ? state->ir.nir
                        : tgsi_to_nir(state->tokens, pctx->screen, false);

   struct tsr_program *program = CALLOC_STRUCT(tsr_program);
   if (!program) {
      ralloc_free(nir);
      return NULL;
   }

   simple_mtx_init(&program->lock, mtx_plain);
   list_inithead(&program->variants);
   program->nir = nir;
   program->texture_count = MIN2(BITSET_LAST_BIT(nir->info.textures_used), TSR_MAX_TEXTURES);
   program->attribute_count = MIN2(nir->num_inputs, TSR_MAX_ATTRIBUTES);

   if (tsr_screen(pctx->screen)->disk_cache) {
      struct blob blob;
      blob_init(&blob);
      nir_serialize(&blob, nir, true);
      _mesa_sha1_compute(blob.data, blob.size, program->sha1);
      blob_finish(&blob);
   }

   return program;
}

static void
delete_program(UNUSED struct pipe_context *pctx, void *cso)
{
   struct tsr_program *program = cso;

   list_for_each_entry_safe (struct tsr_variant, variant, &program->variants, link)
      destroy_variant(variant);

   simple_mtx_destroy(&program->lock);
   ralloc_free(program->nir);
   FREE(program);
}

static void
bind_program(struct tsr_context *ctx, enum pipe_shader_type type, struct tsr_program *program)
{
   struct tsr_stage *stage = tsr_stage(ctx, type);

   stage->program = program;
   stage->variant = NULL;
   ctx->dirty |= tsr_stage_dirty(type, TSR_DIRTY_VERTEX_PROGRAM);
}

static void
bind_vs_state(struct pipe_context *pctx, void *cso)
{
   bind_program(tsr_context(pctx), PIPE_SHADER_VERTEX, cso);
}

static void
bind_fs_state(struct pipe_context *pctx, void *cso)
{
   bind_program(tsr_context(pctx), PIPE_SHADER_FRAGMENT, cso);
}

void
tsr_context_init_programs(struct pipe_context *pctx)
{
   pctx->create_vs_state = create_program;
   pctx->create_fs_state = create_program;
   pctx->bind_vs_state = bind_vs_state;
   pctx->bind_fs_state = bind_fs_state;
   pctx->delete_vs_state = delete_program;
   pctx->delete_fs_state = delete_program;
}
