/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#pragma once

#include <stdint.h>

/* Widens each channel to a byte, by repeating its top bits. The lowest stays lowest. */
static inline uint32_t
tsr_expand_565(uint16_t pixel)
{
   const uint32_t low = pixel & 31, middle = pixel >> 5 & 63, high = pixel >> 11;

   return (low << 3 | low >> 2) | (middle << 2 | middle >> 4) << 8 | (high << 3 | high >> 2) << 16;
}
