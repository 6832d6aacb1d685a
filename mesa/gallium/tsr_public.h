/* SPDX-License-Identifier: MIT */

/* The driver's one entry point, called by Mesa's pipe loader. */

#ifndef TSR_PUBLIC_H
#define TSR_PUBLIC_H

struct pipe_screen;
struct pipe_screen_config;

struct pipe_screen *tessera_drm_screen_create(int fd, const struct pipe_screen_config *config);

#endif
