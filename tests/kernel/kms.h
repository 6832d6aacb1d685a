/* SPDX-License-Identifier: MIT */
/* A picture on the screen, for tests that must not disturb it. */
#pragma once

/* Opens the primary node, which hide_picture() closes, and returns it. */
int show_picture(void);
void show_cursor(void);
void check_picture(const char *name);
void hide_picture(void);
