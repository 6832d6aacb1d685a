/* SPDX-License-Identifier: MIT */
/*
 * Preloaded into Weston, it fixes where windows open. Weston places them with random(),
 * whose sequence depends on the renderer, since Mesa draws from it too.
 */
#include <stdlib.h>

long
random(void)
{
   return 60;
}
