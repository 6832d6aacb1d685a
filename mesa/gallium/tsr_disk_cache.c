/* SPDX-License-Identifier: MIT */
/* Keeps compiled variants on disk: on a board, compiling one takes seconds. */
#include "util/blob.h"
#include "util/hex.h"
#include "util/u_memory.h"

#include "tsr_program.h"

struct disk_cache *
tsr_disk_cache_create(void)
{
   /* The compiler has debug flags too, which do nothing for a cached shader. */
   if (os_get_option("TESSERA_DEBUG"))
      return NULL;

   struct mesa_sha1 sha1;
   _mesa_sha1_init(&sha1);
   if (!disk_cache_get_function_identifier(tsr_disk_cache_create, &sha1))
      return NULL;

   unsigned char digest[SHA1_DIGEST_LENGTH];
   char build[SHA1_DIGEST_STRING_LENGTH];
   _mesa_sha1_final(&sha1, digest);
   return disk_cache_create("tessera", mesa_bytes_to_hex(build, digest, sizeof(digest)), 0);
}

void
tsr_disk_cache_key(struct disk_cache *cache, const struct tsr_program *program, const void *key,
                   size_t key_size, cache_key out)
{
   uint8_t data[SHA1_DIGEST_LENGTH + sizeof(struct tsr_variant_key)];

   assert(key_size <= sizeof(struct tsr_variant_key));
   memcpy(data, program->sha1, SHA1_DIGEST_LENGTH);
   memcpy(data + SHA1_DIGEST_LENGTH, key, key_size);
   disk_cache_compute_key(cache, data, SHA1_DIGEST_LENGTH + key_size, out);
}

static void *
read_array(struct blob_reader *blob, size_t size)
{
   const void *data = size ? blob_read_bytes(blob, size) : NULL;
   return data ? mem_dup(data, size) : NULL;
}

bool
tsr_disk_cache_load(struct disk_cache *cache, const cache_key key, struct tsr_compiled *compiled)
{
   size_t size;
   void *data = disk_cache_get(cache, key, &size);
   if (!data)
      return false;

   struct tsr_binary *binary = &compiled->binary;
   struct blob_reader blob;

   blob_reader_init(&blob, data, size);
   blob_copy_bytes(&blob, compiled, sizeof(*compiled));
   binary->code = read_array(&blob, binary->code_size);
   free(data);

   if (binary->code)
      return true;

   tsr_binary_finish(binary);
   memset(compiled, 0, sizeof(*compiled));
   return false;
}

void
tsr_disk_cache_store(struct disk_cache *cache, const cache_key key,
                     const struct tsr_compiled *compiled)
{
   struct blob blob;

   blob_init(&blob);
   blob_write_bytes(&blob, compiled, sizeof(*compiled));
   blob_write_bytes(&blob, compiled->binary.code, compiled->binary.code_size);

   if (!blob.out_of_memory)
      disk_cache_put(cache, key, blob.data, blob.size, NULL);

   blob_finish(&blob);
}
