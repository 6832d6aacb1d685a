/* SPDX-License-Identifier: MIT */
/*
 * The work that a shader asks for, however it is compiled. The driver puts this
 * at the start of a shader's buffer, ahead of its code, so that a capture can
 * say how far a frame is from the hardware's limits. The GPU never reads it.
 */
#pragma once

#include <stdint.h>

#define TSR_WORKLOAD_MAGIC 0x6b726f77
#define TSR_WORKLOAD_BYTES 64 /* from it to the code */

struct tsr_work {
   uint32_t operations, special_functions;
};

struct tsr_workload {
   uint32_t magic;

   /* For each fragment, or for each vertex's position. */
   struct tsr_work always;

   /* What each vertex adds, and the bytes that it is binned in, unless it is culled. */
   struct tsr_work kept;
   uint32_t kept_bytes;

   /* The fewest fragments or vertices that two threads can stand for. */
   uint32_t per_two_threads;
};
