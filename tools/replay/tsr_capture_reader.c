// SPDX-License-Identifier: MIT

#include "tsr_capture_reader.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "drm/tessera_drm.h"
#include "tsr_spec.h"

struct reader {
   struct tsr_capture *capture;

   /* The steps that made the buffers which no later one has replaced. */
   size_t *buffers, buffer_count;
};

static void *
grow(void *array, size_t count, size_t size)
{
   array = reallocarray(array, count + 1, size);
   if (!array)
      err(TSR_EXIT_INPUT, NULL);
   return array;
}

static bool
read_header(FILE *file, const char *path)
{
   struct tsr_capture_header header = {0};
   const size_t size = fread(&header, 1, sizeof(header), file);
   const size_t magic_size = size < sizeof(header.magic) ? size : sizeof(header.magic);
   struct tsr_id id;

   tsr_id_unpack(&header.gpu_id, &id);
   if (ferror(file))
      warn("%s", path);
   else if (!size || memcmp(header.magic, TSR_CAPTURE_MAGIC, magic_size) != 0)
      warnx("%s: not a Tessera capture", path);
   else if (size < sizeof(header))
      warnx("%s: truncated at byte %zu, in the header", path, size);
   else if (header.version != TSR_CAPTURE_VERSION)
      warnx("%s: format version %u, but this program reads version %u", path, header.version,
            TSR_CAPTURE_VERSION);
   else if (id.magic != TSR_ID_MAGIC || id.architecture != TSR_ARCHITECTURE)
      warnx("%s: made on a GPU with ID 0x%08x, not one of architecture %u", path, header.gpu_id,
            TSR_ARCHITECTURE);
   else
      return true;
   return false;
}

static bool
in_buffer(const struct reader *reader, uint32_t address, uint32_t size)
{
   for (size_t i = 0; i < reader->buffer_count; i++) {
      const struct tsr_capture_step *buffer = &reader->capture->steps[reader->buffers[i]];

      if (tsr_range_holds(buffer->address, buffer->size, address, size))
         return true;
   }
   return false;
}

/* `step` is about to be added to the capture. */
static void
add_buffer(struct reader *reader, const struct tsr_capture_step *step)
{
   size_t kept = 0;

   for (size_t i = 0; i < reader->buffer_count; i++) {
      const struct tsr_capture_step *old = &reader->capture->steps[reader->buffers[i]];

      if (!tsr_ranges_overlap(old->address, old->size, step->address, step->size))
         reader->buffers[kept++] = reader->buffers[i];
   }
   reader->buffers = grow(reader->buffers, kept, sizeof(*reader->buffers));
   reader->buffers[kept] = reader->capture->count;
   reader->buffer_count = kept + 1;
}

/* These two return what is wrong, or NULL. */
static const char *
check_record(const struct reader *reader, const struct tsr_capture_record *record)
{
   if ((uint64_t)record->address + record->size > 1ull << 32)
      return "its range is outside the address space";

   switch (record->type) {
   case TSR_CAPTURE_FRAME:
   case TSR_CAPTURE_END:
   case TSR_CAPTURE_NOTE:
      return NULL;
   case TSR_CAPTURE_BUFFER:
      if (!record->address || !record->size || (record->address | record->size) % TSR_PAGE_SIZE ||
          record->size > DRM_TESSERA_MAX_BO_SIZE)
         return "no buffer can have that address and size";
      return NULL;
   case TSR_CAPTURE_DATA:
      if (!record->size || record->size > TSR_CAPTURE_MAX_DATA ||
          !in_buffer(reader, record->address, record->size))
         return "its data is outside every buffer";
      return NULL;
   case TSR_CAPTURE_JOB:
      if ((record->address | record->size) % TSR_CMD_RUN_BYTES ||
          record->size > DRM_TESSERA_MAX_BO_SIZE)
         return "no job can have that address and size";
      return NULL;
   default:
      return "its type is unknown";
   }
}

static const char *
add_step(struct reader *reader, const struct tsr_capture_record *record, const void *stored)
{
   struct tsr_capture *capture = reader->capture;
   struct tsr_capture_step step = {record->type, record->address, record->size, record->value,
                                   NULL};

   if (step.type == TSR_CAPTURE_DATA) {
      uLongf size = step.size;

      if (!(step.data = malloc(size)))
         err(TSR_EXIT_INPUT, NULL);
      if (uncompress(step.data, &size, stored, record->stored) != Z_OK || size != step.size) {
         free(step.data);
         return "its data does not decompress";
      }
   } else if (step.type == TSR_CAPTURE_NOTE &&
              !(step.data = (uint8_t *)strndup(stored, record->stored))) {
      err(TSR_EXIT_INPUT, NULL);
   } else if (step.type == TSR_CAPTURE_BUFFER) {
      add_buffer(reader, &step);
   }

   capture->steps = grow(capture->steps, capture->count, sizeof(step));
   capture->steps[capture->count++] = step;
   return NULL;
}

static bool
read_records(FILE *file, const char *path, struct reader *reader)
{
   const struct tsr_capture *capture = reader->capture;
   static uint8_t stored[TSR_CAPTURE_MAX_STORED];
   struct tsr_capture_record record = {0};
   size_t offset = sizeof(struct tsr_capture_header);

   for (; record.type != TSR_CAPTURE_END; offset += sizeof(record) + record.stored) {
      size_t size = fread(&record, 1, sizeof(record), file);
      const char *problem = NULL;

      if (size == sizeof(record) && record.stored > TSR_CAPTURE_MAX_STORED) {
         problem = "its length is impossible";
      } else if (size < sizeof(record) ||
                 (size += fread(stored, 1, record.stored, file)) < sizeof(record) + record.stored) {
         warnx("%s: %s at byte %zu, in record %zu", path,
               ferror(file) ? strerror(errno) : "truncated", offset + size, capture->count);
         return false;
      } else if (record.crc != tsr_capture_crc(&record, stored)) {
         problem = "its checksum is wrong";
      } else if (!(problem = check_record(reader, &record)) && record.type != TSR_CAPTURE_END) {
         problem = add_step(reader, &record, stored);
      }

      if (problem) {
         warnx("%s: record %zu, at byte %zu, is corrupt: %s", path, capture->count, offset,
               problem);
         return false;
      }
   }

   if (fgetc(file) == EOF)
      return true;
   warnx("%s: stray data after the end, at byte %zu", path, offset);
   return false;
}

bool
tsr_capture_load(const char *path, struct tsr_capture *capture)
{
   FILE *file = strcmp(path, "-") != 0 ? fopen(path, "re") : stdin;

   *capture = (struct tsr_capture){0};
   if (!file) {
      warn("%s", path);
      return false;
   }

   struct reader reader = {.capture = capture};
   const bool ok = read_header(file, path) && read_records(file, path, &reader);

   free(reader.buffers);
   fclose(file);
   return ok;
}

void
tsr_capture_free(struct tsr_capture *capture)
{
   for (size_t i = 0; i < capture->count; i++)
      free(capture->steps[i].data);
   free(capture->steps);
}
