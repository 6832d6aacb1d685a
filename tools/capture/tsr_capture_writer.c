// SPDX-License-Identifier: MIT
/* Keeps a copy of the memory that a replay will have, and records only what departs from it. */

#include "tsr_capture_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tsr_capture_format.h"
#include "tsr_spec.h"

struct shadow {
   struct shadow *next;
   uint32_t address, size, flags;
   bool known; /* if not, there are no bytes */
   uint8_t bytes[];
};

struct tsr_capture_writer {
   int fd;
   off_t end; /* where the file's `end` record is */

   /* The records that it does not have yet. */
   FILE *pending;
   char *pending_bytes;
   size_t pending_size;
   bool out_of_memory;

   struct shadow *shadows;
   uint8_t packed[TSR_CAPTURE_MAX_STORED];
};

static void
put_record(struct tsr_capture_writer *writer, struct tsr_capture_record record)
{
   record.crc = tsr_capture_crc(&record, writer->packed);
   fwrite(&record, sizeof(record), 1, writer->pending);
   fwrite(writer->packed, 1, record.stored, writer->pending);
}

/* Puts the pending records and a new `end` in place of the old one, in one write. */
static bool
commit(struct tsr_capture_writer *writer)
{
   put_record(writer, (struct tsr_capture_record){.type = TSR_CAPTURE_END});

   const bool whole =
      !fflush(writer->pending) && !ferror(writer->pending) && !writer->out_of_memory;
   const size_t size = writer->pending_size;

   fseek(writer->pending, 0, SEEK_SET);
   clearerr(writer->pending);
   writer->out_of_memory = false;
   errno = ENOMEM;
   if (!whole)
      return false;

   /* A short write sets no error. */
   errno = ENOSPC;
   if (pwrite(writer->fd, writer->pending_bytes, size, writer->end) != (ssize_t)size)
      return false;

   writer->end += (off_t)(size - sizeof(struct tsr_capture_record));
   return true;
}

/* Ends the file at writer->end, whatever follows that. */
static bool
cut_short(struct tsr_capture_writer *writer)
{
   return !ftruncate(writer->fd, writer->end) && commit(writer);
}

struct tsr_capture_writer *
tsr_capture_create(const char *path, bool replace, uint32_t gpu_id)
{
   const struct tsr_capture_header header = {TSR_CAPTURE_MAGIC, TSR_CAPTURE_VERSION, gpu_id};
   struct tsr_capture_writer *writer = calloc(1, sizeof(*writer));

   if (!writer)
      return NULL;

   writer->pending = open_memstream(&writer->pending_bytes, &writer->pending_size);
   if (!writer->pending) {
      free(writer);
      return NULL;
   }

   fwrite(&header, sizeof(header), 1, writer->pending);
   writer->fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (replace ? O_TRUNC : O_EXCL), 0666);
   if (writer->fd >= 0 && commit(writer))
      return writer;

   const int error = errno;

   tsr_capture_close(writer);
   errno = error;
   return NULL;
}

static void
drop_shadow(struct shadow **link)
{
   struct shadow *shadow = *link;

   *link = shadow->next;
   free(shadow);
}

bool
tsr_capture_close(struct tsr_capture_writer *writer)
{
   const int fd = writer->fd;

   while (writer->shadows)
      drop_shadow(&writer->shadows);
   fclose(writer->pending);
   free(writer->pending_bytes);
   free(writer);
   return !close(fd);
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
      if (tsr_ranges_overlap((*link)->address, (*link)->size, buffer->address, buffer->size))
         drop_shadow(link);
      else
         link = &(*link)->next;
   }

   struct shadow *shadow = calloc(1, sizeof(*shadow) + (buffer->bytes ? buffer->size : 0));

   writer->out_of_memory |= !shadow;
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
   writer->out_of_memory |= compress2(writer->packed, &stored, bytes, size, Z_BEST_SPEED) != Z_OK;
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

bool
tsr_capture_job(struct tsr_capture_writer *writer, uint32_t commands, uint32_t size)
{
   put_record(writer, (struct tsr_capture_record){
                         .type = TSR_CAPTURE_JOB, .address = commands, .size = size});
   if (commit(writer))
      return true;

   const int error = errno;

   cut_short(writer);
   errno = error;
   return false;
}

bool
tsr_capture_cancel_job(struct tsr_capture_writer *writer)
{
   writer->end -= sizeof(struct tsr_capture_record);
   return cut_short(writer);
}

void
tsr_capture_written(struct tsr_capture_writer *writer, const struct tsr_capture_buffer *buffer)
{
   struct shadow *shadow = find_shadow(writer, buffer);

   if (shadow && shadow->known)
      memcpy(shadow->bytes, buffer->bytes, buffer->size);
}
