/* SPDX-License-Identifier: MIT */
/* Shaders as Gallium gives them, and the variants that are compiled from them. */
#pragma once

#include "util/disk_cache.h"
#include "util/mesa-sha1.h"

#include "tsr_bo.h"
#include "tessera/compiler/tsr_compiler.h"
#include "tessera/compiler/tsr_workload.h"

struct tsr_context;

/* Keys are compared as bytes, so they start zeroed. */
struct tsr_variant_key {
   struct tsr_sampler_key samplers[TSR_MAX_TEXTURES];

   union {
      struct tsr_fragment_key fragment;
      struct {
         struct tsr_geometry_key geometry;
         struct tsr_varyings varyings;
      };
   };
};

#define TSR_FRAGMENT_KEY_SIZE                                                                      \
   (offsetof(struct tsr_variant_key, fragment) + sizeof(struct tsr_fragment_key))

/* What the compiler makes of a shader and a key. */
struct tsr_compiled {
   struct tsr_binary binary;
   struct tsr_workload workload;
   struct tsr_varyings varyings; /* of a fragment shader */
   unsigned record_units;        /* of a geometry program */
};

struct tsr_variant {
   struct list_head link;
   struct tsr_variant_key key;

   struct tsr_compiled compiled; /* without its instructions, which are in `code` */
   struct tsr_bo *code;
   uint32_t code_address;

   /* Its own: shaders with different frame sizes can be resident together. */
   struct tsr_bo *scratch;
};

struct tsr_program {
   simple_mtx_t lock; /* contexts share programs */

   /* It is only preprocessed once a variant is missing from the disk cache. */
   nir_shader *nir;
   bool preprocessed;
   unsigned char sha1[SHA1_DIGEST_LENGTH];

   unsigned attribute_count, texture_count;
   struct tsr_texel_use texel_use;
   struct list_head variants; /* the last used first */
};

/* It takes the NIR. A compute shader must be ready for tsr_compile(). */
struct tsr_program *tsr_create_program(struct tsr_screen *screen, nir_shader *nir);
void tsr_destroy_program(struct tsr_program *program);

/* Makes the context's variants fit its state. Fails if one exceeds a limit, or memory runs out. */
bool tsr_update_variants(struct tsr_context *ctx, enum mesa_prim primitive, unsigned index_size);

struct tsr_variant *tsr_get_variant(struct tsr_context *ctx, struct tsr_program *program,
                                    const void *key, size_t key_size);

/* Takes a shader as tsr_preprocess_nir() leaves it. */
struct tsr_workload tsr_count_workload(nir_shader *nir, const struct tsr_variant_key *key);

struct disk_cache *tsr_disk_cache_create(void);
void tsr_disk_cache_key(struct disk_cache *cache, const struct tsr_program *program,
                        const void *key, size_t key_size, cache_key out);
bool tsr_disk_cache_load(struct disk_cache *cache, const cache_key key,
                         struct tsr_compiled *compiled);
void tsr_disk_cache_store(struct disk_cache *cache, const cache_key key,
                          const struct tsr_compiled *compiled);
