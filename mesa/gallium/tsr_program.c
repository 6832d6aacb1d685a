/* SPDX-License-Identifier: MIT */
/* Creating shaders, and compiling their variants when a draw first needs them. */
#include "tsr_program.h"

#include "compiler/nir/nir_serialize.h"
#include "drm-uapi/tessera_drm.h"
#include "nir/tgsi_to_nir.h"
#include "util/blob.h"

#include "tsr_context.h"

static bool
compile(struct tsr_program *program, const struct tsr_variant_key *key, struct tsr_compiled *out)
{
   static const struct tsr_sampler_key plain[TSR_MAX_TEXTURES];

   if (!program->preprocessed) {
      tsr_preprocess_nir(program->nir);
      program->preprocessed = true;
   }

   nir_shader *nir = nir_shader_clone(NULL, program->nir);

   if (nir->info.stage != MESA_SHADER_COMPUTE)
      out->workload = tsr_count_workload(nir, key);
   if (memcmp(key->samplers, plain, sizeof(plain)) != 0)
      tsr_nir_lower_samplers(nir, key->samplers);

   if (nir->info.stage == MESA_SHADER_FRAGMENT) {
      tsr_nir_lower_fragment(nir, &key->fragment, &out->varyings);
   } else if (nir->info.stage == MESA_SHADER_VERTEX) {
      nir_shader *vs = nir;

      nir = tsr_nir_build_geometry(vs, &key->geometry, &key->varyings, &out->record_units);
      ralloc_free(vs);
   }

   const char *error = tsr_compile(nir, &out->binary);
   if (error)
      mesa_loge("tessera: draws with a shader are dropped, because %s", error);

   ralloc_free(nir);
   return !error;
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

   if (compile(program, &variant->key, &variant->compiled) && cache)
      tsr_disk_cache_store(cache, key, &variant->compiled);
}

static bool
upload(struct tsr_screen *screen, struct tsr_variant *variant)
{
   const struct tsr_binary *binary = &variant->compiled.binary;

   variant->code = tsr_bo_create(screen, TSR_WORKLOAD_BYTES + binary->code_size,
                                 DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY);

   uint8_t *map = variant->code ? tsr_bo_map(variant->code) : NULL;
   if (!map)
      return false;

   memcpy(map, &variant->compiled.workload, sizeof(struct tsr_workload));
   memcpy(map + TSR_WORKLOAD_BYTES, binary->code, binary->code_size);
   variant->code_address = variant->code->address + TSR_WORKLOAD_BYTES;

   if (!binary->scratch_size)
      return true;

   variant->scratch = tsr_bo_create(screen, (uint64_t)binary->scratch_size * TSR_THREAD_SLOTS, 0);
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

   /* One that did not compile is kept without code, so that it is not tried at every draw. */
   struct tsr_binary *binary = &variant->compiled.binary;
   if (!binary->code)
      return variant;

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
   return found && found->code ? found : NULL;
}

struct tsr_program *
tsr_create_program(struct tsr_screen *screen, nir_shader *nir)
{
   struct tsr_program *program = CALLOC_STRUCT(tsr_program);
   if (!program) {
      ralloc_free(nir);
      return NULL;
   }

   simple_mtx_init(&program->lock, mtx_plain);
   list_inithead(&program->variants);
   program->nir = nir;
   program->preprocessed = nir->info.stage == MESA_SHADER_COMPUTE;
   program->texture_count = MIN2(BITSET_LAST_BIT(nir->info.textures_used), TSR_MAX_TEXTURES);
   program->attribute_count = MIN2(nir->num_inputs, TSR_MAX_ATTRIBUTES);

   if (program->texture_count)
      program->texel_use = tsr_nir_texel_use(nir);

   if (screen->disk_cache) {
      struct blob blob;
      blob_init(&blob);
      nir_serialize(&blob, nir, true);
      _mesa_sha1_compute(blob.data, blob.size, program->sha1);
      blob_finish(&blob);
   }

   return program;
}

void
tsr_destroy_program(struct tsr_program *program)
{
   if (!program)
      return;

   list_for_each_entry_safe (struct tsr_variant, variant, &program->variants, link)
      destroy_variant(variant);

   simple_mtx_destroy(&program->lock);
   ralloc_free(program->nir);
   FREE(program);
}

static void *
create_program(struct pipe_context *pctx, const struct pipe_shader_state *state)
{
   /* The state tracker fails a link with this message. For a vertex shader it does not ask first. */
   if (state->type == PIPE_SHADER_IR_NIR &&
       (state->report_compile_error ||
        ((nir_shader *)state->ir.nir)->info.stage == MESA_SHADER_VERTEX)) {
      char *error = tsr_check_limits(state->ir.nir);

      if (error) {
         ((struct pipe_shader_state *)state)->error_message = error;
         ralloc_free(state->ir.nir);
         return NULL;
      }
   }

   return tsr_create_program(tsr_screen(pctx->screen),
                             state->type == PIPE_SHADER_IR_NIR
                                ? state->ir.nir
                                : tgsi_to_nir(state->tokens, pctx->screen, false));
}

static void
delete_program(UNUSED struct pipe_context *pctx, void *cso)
{
   tsr_destroy_program(cso);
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
