/* SPDX-License-Identifier: MIT */
/* Writes a capture. After an error it says why, once, and writes no more. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct tsr_capture_writer;

/* A buffer of the job that is being recorded. */
struct tsr_capture_buffer {
   uint32_t address, size, flags;
   const uint8_t *bytes; /* NULL if no job reads what it holds now */
};

/* The file must not exist, unless `replace`. NULL, with a message, if it cannot be made. */
struct tsr_capture_writer *tsr_capture_create(const char *path, bool replace, uint32_t gpu_id);

/* False if anything could not be written. */
bool tsr_capture_finish(struct tsr_capture_writer *writer);

void tsr_capture_frame(struct tsr_capture_writer *writer, uint32_t number);

/* Records the pages that differ from what a replay holds at this point. */
void tsr_capture_sync(struct tsr_capture_writer *writer, const struct tsr_capture_buffer *buffer);

void tsr_capture_job(struct tsr_capture_writer *writer, uint32_t commands, uint32_t size);

/* Takes note of what the job wrote to a buffer, since its replay will write the same. */
void tsr_capture_written(struct tsr_capture_writer *writer,
                         const struct tsr_capture_buffer *buffer);
