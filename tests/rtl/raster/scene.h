/* SPDX-License-Identifier: MIT */
/* Passes for the rasteriser: states and records in memory, binned by the model. */
#pragma once

#include "binner.h"

enum scene_kind {
   /* For measuring rates. */
   SCENE_SMALL,
   SCENE_LONG_RECORDS,
   SCENE_LARGE,
   SCENE_LINES,
   SCENE_MISSES,

   SCENE_RANDOM,
};

/* The caller destroys the binner. */
struct tsr_model_binner *scene_make(enum scene_kind kind, struct tsr_model_pass *pass);
