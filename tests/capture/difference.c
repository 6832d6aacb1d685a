// SPDX-License-Identifier: MIT
/*
 * No capture should make the two GPUs disagree, so this gives the comparison two
 * memories that do. It flips a bit at the offset in its argument.
 */

#include <stdlib.h>

#include "tsr_target.h"

#define BASE 0x100000

int
main(int argc, char **argv)
{
   const struct tsr_capture_step buffer = {TSR_CAPTURE_BUFFER, BASE, 2 * TSR_PAGE_SIZE, 0, NULL};
   const struct tsr_cmd_target target = {
      .has_colour = true,
      .colour_layout = TSR_LAYOUT_BLOCK,
      .max_x = 15,
      .max_y = 7,
      .colour = BASE,
      .colour_stride = 256,
      .colour_map = BASE + TSR_PAGE_SIZE,
   };
   struct tsr_player players[2];
   struct tsr_image image;

   if (argc != 2 || !tsr_target_colour(&target, &image))
      return 2;

   for (unsigned i = 0; i < 2; i++) {
      tsr_player_open(&players[i], "model");
      tsr_player_apply(&players[i], &buffer);
   }
   *(uint8_t *)tsr_player_memory(&players[1], BASE + strtoul(argv[1], NULL, 0), 1) ^= 1;
   return !tsr_image_same(&image, &players[0], &players[1]);
}
