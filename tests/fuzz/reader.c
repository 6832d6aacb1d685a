// SPDX-License-Identifier: MIT
/*
 * Fuzzes the reader of captures and dumps with damaged copies of the file in its
 * argument. Half the rounds mend the checksums, to reach what lies behind them.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../compiler/report.h"
#include "fuzz.h"
#include "input.h"
#include "tsr_player.h"

#define HEADER_BYTES sizeof(struct tsr_capture_header)
#define RECORD_BYTES sizeof(struct tsr_capture_record)
#define MAX_RECORDS  1024

static uint8_t *original, *copy;
static size_t size, starts[MAX_RECORDS], records;
static struct tsr_player player;

static struct tsr_capture_record
record_at(const uint8_t *bytes)
{
   struct tsr_capture_record record;

   return *(struct tsr_capture_record *)memcpy(&record, bytes, sizeof(record));
}

/* Returns the reader's complaint, which is empty if it took the file. */
static char *
load(size_t length, struct tsr_capture *capture)
{
   const int fd = memfd_create("capture", 0);
   FILE *const real = stderr;
   struct gathered errors;
   char path[32];

   if (fd < 0 || write(fd, copy, length) != (ssize_t)length)
      abort();
   snprintf(path, sizeof(path), "/dev/fd/%d", fd);

   gather(&errors);
   stderr = errors.file;
   const bool ok = tsr_capture_load(path, capture);
   stderr = real;
   close(fd);

   char *complaint = gathered_text(&errors);

   if (ok == (bool)*complaint)
      abort();
   return complaint;
}

/* The message must name the record with the first bad byte, and all before it must be kept. */
static bool
damage_is_located(void)
{
   const size_t record = below(records - 1);
   const size_t span = below(2) ? RECORD_BYTES : starts[record + 1] - starts[record];
   const size_t at = starts[record] + below(span);
   const bool cut = below(3) == 0;
   struct tsr_capture capture;
   char corrupt[64], truncated[64];

   memcpy(copy, original, size);
   copy[at] ^= 1 + below(255);
   for (size_t n = below(4); n && at + 1 < size; n--)
      copy[at + 1 + below(size - at - 1)] = random();

   snprintf(corrupt, sizeof(corrupt), "record %zu, at byte %zu,", record, starts[record]);
   snprintf(truncated, sizeof(truncated), "at byte %zu, in record %zu\n", cut ? at : size, record);

   char *complaint = load(cut ? at : size, &capture);
   const bool ok = capture.count == record &&
                   (strstr(complaint, truncated) || (!cut && strstr(complaint, corrupt)));

   if (!ok)
      printf("# byte %zu, of record %zu: %s\n", at, record, complaint);
   free(complaint);
   tsr_capture_free(&capture);
   return ok;
}

static uint32_t
forge_word(uint32_t old)
{
   const uint32_t words[] = {
      below(8),
      old ^ 1u << below(32),
      old + TSR_PAGE_SIZE,
      old - TSR_PAGE_SIZE,
      -(uint32_t)TSR_PAGE_SIZE,
      UINT32_MAX,
      record_at(original + starts[below(records - 1)]).address,
   };

   return words[below(sizeof(words) / sizeof(words[0]))];
}

/* What the reader accepts of a forged file must be safe to play. */
static bool
forgery_is_refused_or_harmless(void)
{
   struct tsr_capture capture;

   memcpy(copy, original, size);
   for (size_t n = 1 + below(3); n; n--) {
      const size_t start = starts[below(records - 1)];
      struct tsr_capture_record record = record_at(copy + start);
      uint32_t *const fields[] = {&record.type, &record.address, &record.size, &record.value,
                                  &record.stored};
      const size_t field = below(6), room = size - start - RECORD_BYTES;

      if (field < 5)
         *fields[field] = forge_word(*fields[field]);
      else if (record.stored && record.stored <= room)
         copy[start + RECORD_BYTES + below(record.stored)] = random();

      if (record.stored <= room)
         record.crc = tsr_capture_crc(&record, copy + start + RECORD_BYTES);
      memcpy(copy + start, &record, sizeof(record));
   }

   char *complaint = load(size, &capture);
   const bool ok = !*complaint || strstr(complaint, "at byte ");

   tsr_player_open(&player, "model");
   for (size_t i = 0; i < capture.count; i++)
      tsr_player_apply(&player, &capture.steps[i]);
   tsr_player_close(&player);

   free(complaint);
   tsr_capture_free(&capture);
   return ok;
}

/* Makes the file start with a note, as the kernel's dumps do. */
static void
add_note(const uint8_t *bytes)
{
   static const char text[] = "job of fuzz: stalled\nbuffers_omitted: 0\n";
   struct tsr_capture_record note = {.type = TSR_CAPTURE_NOTE, .stored = sizeof(text) - 1};
   struct gathered file;

   note.crc = tsr_capture_crc(&note, text);
   gather(&file);
   fwrite(bytes, HEADER_BYTES, 1, file.file);
   fwrite(&note, sizeof(note), 1, file.file);
   fputs(text, file.file);
   fwrite(bytes + HEADER_BYTES, size - HEADER_BYTES, 1, file.file);
   original = (uint8_t *)gathered_text(&file);
   size = file.size;
}

int
main(int argc, char **argv)
{
   uint8_t *bytes = read_input(argc == 2 ? argv[1] : "-", &size, EXIT_FAILURE);

   add_note(bytes);
   free(bytes);
   copy = malloc(size);

   /* The last of the starts is the file's end. */
   for (starts[records++] = HEADER_BYTES; starts[records - 1] < size && records < MAX_RECORDS;
        records++)
      starts[records] =
         starts[records - 1] + RECORD_BYTES + record_at(original + starts[records - 1]).stored;

   fuzz("damage is located", 2000, damage_is_located);
   fuzz("a forged record is refused or harmless", 300, forgery_is_refused_or_harmless);
   return test_status();
}
