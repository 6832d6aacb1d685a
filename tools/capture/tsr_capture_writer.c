// SPDX-License-Identifier: MIT
/* Keeps a copy of the memory that a replay will have, and records only what departs from it. */

#include "tsr_capture_writer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tsr_capture_format.h"
#include "tsr_spec.h"

struct shadow {
   struct shadow *next;
   uint32_t address, size, flags;
   bool known; /* if not, there are no bytes */
   uint8_t bytes[];
};

struct tsr_capture_writer {
   FILE *file;
   bool failed;
   struct shadow *shadows;
   uint8_t packed[2 * TSR_CAPTURE_MAX_DATA];
};

static void
check(struct tsr_capture_writer *writer, bool ok)
{
   if (!ok && !writer->failed)
      fprintf(stderr, "tessera-capture: cannot write the capture: %s\n", strerror(errno));
   writer->failed |= !ok;
}

static void
put(struct tsr_capture_writer *writer, const void *bytes, size_t size)
{
   if (!writer->failed)
      check(writer, fwrite(bytes, 1, size, writer->file) == size);
}

static void
put_record(struct tsr_capture_writer *writer, struct tsr_capture_record record)
{
   record.crc = tsr_capture_crc(&record, writer->packed);
   put(writer, &record, sizeof(record));
   put(writer, writer->packed, record.stored);
}

struct tsr_capture_writer *
tsr_capture_create(const char *path, bool replace, uint32_t gpu_id)
{
   const struct tsr_capture_header header = {TSR_CAPTURE_MAGIC, TSR_CAPTURE_VERSION, gpu_id};
   struct tsr_capture_writer *writer = calloc(1, sizeof(*writer));

   if (!writer || !(writer->file = fopen(path, replace ? "we" : "wxe"))) {
      fprintf(stderr, "tessera-capture: cannot create %s: %s\n", path, strerror(errno));
      free(writer);
      return NULL;
   }
   put(writer, &header, sizeof(header));
   return writer;
}

static void
drop_shadow(struct shadow **link)
{
   struct shadow *shadow = *link;

   *link = shadow->next;
   free(shadow);
}

bool
tsr_capture_finish(struct tsr_capture_writer *writer)
{
   put_record(writer, (struct tsr_capture_record){.type = TSR_CAPTURE_END});
   check(writer, !fclose(writer->file));

   const bool ok = !writer->failed;

   while (writer->shadows)
      drop_shadow(&writer->shadows);
   free(writer);
   return ok;
}

void
tsr_capture_frame(struct tsr_capture_writer *writer, uint32_t number)
{
   put_record(writer, (struct tsr_capture_record){.type = TSR_CAPTURE_FRAME, .value = number});
}

static struct shadow *
find_shadow(struct tsr_capture_writer *writer, const struct tsr_capture_buffer *buffer)
{
   struct shadow *shadow = writer->shadows;

   while (shadow && (shadow->address != buffer->address || shadow->size != buffer->size ||
                     shadow->flags != buffer->flags || shadow->known != !!buffer->bytes))
      shadow = shadow->next;
   return shadow;
}

static struct shadow *
add_shadow(struct tsr_capture_writer *writer, const struct tsr_capture_buffer *buffer)
{
   for (struct shadow **link = &writer->shadows; *link;) {
      if ((*link)->address - buffer->address < buffer->size ||
          buffer->address - (*link)->address < (*link)->size)
         drop_shadow(link);
      else
         link = &(*link)->next;
   }

   struct shadow *shadow = calloc(1, sizeof(*shadow) + (buffer->bytes ? buffer->size : 0));

   check(writer, shadow);
   if (!shadow)
      return NULL;

   *shadow =
      (struct shadow){writer->shadows, buffer->address, buffer->size, buffer->flags, buffer->bytes};
   writer->shadows = shadow;
   put_record(writer, (struct tsr_capture_record){.type = TSR_CAPTURE_BUFFER,
                                                  .address = buffer->address,
                                                  .size = buffer->size,
                                                  .value = buffer->flags});
   return shadow;
}

static void
put_data(struct tsr_capture_writer *writer, uint32_t address, const uint8_t *bytes, uint32_t size)
{
   uLongf stored = sizeof(writer->packed);

   /* The fastest level, since this may run on an emulated or a 75 MHz CPU. */
   check(writer, compress2(writer->packed, &stored, bytes, size, Z_BEST_SPEED) == Z_OK);
   put_record(writer,
              (struct tsr_capture_record){
                 .type = TSR_CAPTURE_DATA, .address = address, .size = size, .stored = stored});
}

void
tsr_capture_sync(struct tsr_capture_writer *writer, const struct tsr_capture_buffer *buffer)
{
   struct shadow *shadow = find_shadow(writer, buffer) ?: add_shadow(writer, buffer);

   if (!shadow || !shadow->known)
      return;

   for (uint32_t start = 0; start < buffer->size;) {
      uint32_t end = start;

      while (end < buffer->size && end - start < TSR_CAPTURE_MAX_DATA &&
             memcmp(shadow->bytes + end, buffer->bytes + end, TSR_PAGE_SIZE) != 0)
         end += TSR_PAGE_SIZE;

      if (end > start) {
         memcpy(shadow->bytes + start, buffer->bytes + start, end - start);
         put_data(writer, buffer->address + start, shadow->bytes + start, end - start);
      }
      start = end > start ? end : start + TSR_PAGE_SIZE;
   }
}

void
tsr_capture_job(struct tsr_capture_writer *writer, uint32_t commands, uint32_t size)
{
   put_record(writer, (struct tsr_capture_record){
                         .type = TSR_CAPTURE_JOB, .address = commands, .size = size});
   check(writer, !fflush(writer->file));
}

void
tsr_capture_written(struct tsr_capture_writer *writer, const struct tsr_capture_buffer *buffer)
{
   struct shadow *shadow = find_shadow(writer, buffer);

   if (shadow && shadow->known)
      memcpy(shadow->bytes, buffer->bytes, buffer->size);
}
