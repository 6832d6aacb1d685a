/* SPDX-License-Identifier: MIT */
#pragma once

/* The exit statuses for a fault or a difference, and for bad input. */
enum {
   TSR_EXIT_GPU = 1,
   TSR_EXIT_INPUT = 2
};
