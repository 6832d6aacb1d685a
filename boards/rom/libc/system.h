/* SPDX-License-Identifier: MIT */
/* What LiteX's drivers ask of a CPU. */
#pragma once

void busy_wait(unsigned ms);
void busy_wait_us(unsigned us);

/* On this CPU, invalidating any block invalidates them all. */
static inline void
flush_cpu_dcache(void)
{
   __asm__ volatile("cbo.inval (zero)" ::: "memory");
}

static inline void
flush_l2_cache(void)
{
}
