/* SPDX-License-Identifier: MIT */
/* This folder is as much of a C library as LiteX's DRAM and SD card drivers use. */
#pragma once

/* Knows %c, %d, %u, %x and %s, with a width. */
int printf(const char *format, ...);
