/* SPDX-License-Identifier: MIT */
/*
 * Writes a capture. Records are gathered in memory, and reach the file with the job
 * that they lead to. It has an `end` after each, so a program that dies leaves it whole.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct tsr_capture_writer;

/* A buffer of the job that is being recorded. */
struct tsr_capture_buffer {
   uint32_t address, size, flags;
   const uint8_t *bytes; /* NULL if no job reads what it holds now */
};

/* The file must not exist, unless `replace`. Returns NULL, and sets errno, on failure. */
struct tsr_capture_writer *tsr_capture_create(const char *path, bool replace, uint32_t gpu_id);

void tsr_capture_frame(struct tsr_capture_writer *writer, uint32_t number);

/* Records the pages that differ from what a replay holds at this point. */
void tsr_capture_sync(struct tsr_capture_writer *writer, const struct tsr_capture_buffer *buffer);

/* Takes note of what the job wrote to a buffer, since its replay will write the same. */
void tsr_capture_written(struct tsr_capture_writer *writer,
                         const struct tsr_capture_buffer *buffer);

/* These return false, and set errno, on failure. The file then ends with the job before. */
bool tsr_capture_job(struct tsr_capture_writer *writer, uint32_t commands, uint32_t size);
bool tsr_capture_close(struct tsr_capture_writer *writer);

/* Takes back the job that has just been recorded, but not its memory. */
bool tsr_capture_cancel_job(struct tsr_capture_writer *writer);
