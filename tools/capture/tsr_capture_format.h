/* SPDX-License-Identifier: MIT */
/*
 * A capture file: a header, then records up to and including an `end`. All
 * words are little-endian.
 *
 * Memory is recorded as the CPU changed it, not as the GPU did, so in a replay
 * each job reads what the replay's own earlier jobs wrote. Each record is
 * compressed and checked by itself, so damage has a position.
 *
 * A new type of record or a new flag raises the version, and readers go on taking
 * every earlier one.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <zlib.h>

#define TSR_CAPTURE_MAGIC   "TSRCAP\r\n"
#define TSR_CAPTURE_VERSION 1

/* The most memory that one `data` record holds, and the longest payload of any record. */
#define TSR_CAPTURE_MAX_DATA   (1u << 20)
#define TSR_CAPTURE_MAX_STORED (2 * TSR_CAPTURE_MAX_DATA)

struct tsr_capture_header {
   char magic[8];
   uint32_t version;
   uint32_t gpu_id; /* the ID register */
};

enum tsr_capture_type {
   TSR_CAPTURE_FRAME = 1, /* the jobs that follow belong to frame `value` */
   TSR_CAPTURE_BUFFER, /* zeros, in place of any buffer they overlap; `value` is DRM_TESSERA_BO_* */
   TSR_CAPTURE_DATA,   /* bytes within a buffer, as a zlib stream */
   TSR_CAPTURE_JOB,    /* commands to run */
   TSR_CAPTURE_END,
   TSR_CAPTURE_NOTE, /* lines of text, which a replay ignores */
};

struct tsr_capture_record {
   uint32_t type;
   uint32_t address, size;
   uint32_t value;
   uint32_t stored; /* how many bytes follow */
   uint32_t crc;    /* of the words above and those bytes */
};

static inline uint32_t
tsr_capture_crc(const struct tsr_capture_record *record, const void *stored)
{
   uLong crc = crc32(0, (const Bytef *)record, offsetof(struct tsr_capture_record, crc));

   return record->stored ? crc32(crc, stored, record->stored) : crc;
}

static inline bool
tsr_ranges_overlap(uint32_t a, uint32_t a_size, uint32_t b, uint32_t b_size)
{
   return a - b < b_size || b - a < a_size;
}

static inline bool
tsr_range_holds(uint32_t outer, uint32_t outer_size, uint32_t inner, uint32_t inner_size)
{
   return inner - outer < outer_size && inner_size <= outer_size - (inner - outer);
}
