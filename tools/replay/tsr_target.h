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

/* Finds the job's next `target` command from `*offset`, and moves that past it. */
bool tsr_target_next(const struct tsr_player *player, const struct tsr_capture_step *job,
                     uint32_t *offset, struct tsr_cmd_target *target);

/* These two return false if the target has no such image. */
bool tsr_target_colour(const struct tsr_cmd_target *target, struct tsr_image *image);
bool tsr_target_zs(const struct tsr_cmd_target *target, struct tsr_image *image);

/* A pixel's bytes. An image that is never stored need not have memory, and then reads as zeros. */
uint32_t tsr_image_pixel(const struct tsr_image *image, const struct tsr_player *player, unsigned x,
                         unsigned y);

/* Compares the pixels and the clear map, and reports the first byte that differs. */
bool tsr_image_same(const struct tsr_image *image, const struct tsr_player *a,
                    const struct tsr_player *b);

/*
 * Fills `rgb` with rows of red, green and blue bytes. The hardware does not
 * know which byte is which colour; `red_first` is false for the display's order.
 */
void tsr_image_read_rgb(const struct tsr_image *image, const struct tsr_player *player,
                        bool red_first, uint8_t *rgb);
