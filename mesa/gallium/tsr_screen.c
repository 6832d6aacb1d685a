/* SPDX-License-Identifier: MIT */

#include <stddef.h>

#include "tsr_public.h"

struct pipe_screen *
tessera_drm_screen_create(int fd, const struct pipe_screen_config *config)
{
   return NULL;
}
