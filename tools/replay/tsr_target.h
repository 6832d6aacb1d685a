/* SPDX-License-Identifier: MIT */
/* The images that a job's passes render to. */
#pragma once

#include "tsr_player.h"

struct tsr_image {
   const char *name;
   uint32_t address, stride, map;
   unsigned width, height, pixel_bytes;
   enum tsr_layout layout;
};

/* These two return false if the target has no such image. */
bool tsr_target_colour(const struct tsr_cmd_target *target, struct tsr_image *image);
bool tsr_target_zs(const struct tsr_cmd_target *target, struct tsr_image *image);

/* Compares the pixels and the clear map, and reports the first byte that differs. */
bool tsr_image_same(const struct tsr_image *image, const struct tsr_player *a,
                    const struct tsr_player *b);

/*
 * Returns rows of red, green and blue bytes, to be freed. The hardware does not
 * know which byte is which colour; `red_first` is false for the display's order.
 */
uint8_t *tsr_image_read_rgb(const struct tsr_image *image, const struct tsr_player *player,
                            bool red_first);
