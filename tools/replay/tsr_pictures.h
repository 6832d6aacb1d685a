/* SPDX-License-Identifier: MIT */
/* Runs jobs on the model, and makes a picture of each target and each sampled texture. */
#pragma once

#include "tsr_jobs.h"

struct tsr_picture {
   const char *name; /* unique in the capture, and fit for a file */
   uint32_t frame;
   uint32_t address; /* of the image; 0 if it is only ever in the tile buffer */
   unsigned width, height;
   unsigned format; /* PNG_FORMAT_* */
   const void *pixels;
};

struct tsr_picture_options {
   /* Where red is in a colour target, unless a texture's descriptor tells. */
   bool red_first;

   /* The least number of layers to take. A descriptor does not say how many there are. */
   unsigned layers;

   void (*take)(const struct tsr_picture *picture, void *data);
   void *data;
};

/* `model` must be new. Returns false if a job faulted. */
bool tsr_make_pictures(const struct tsr_capture *capture, struct tsr_player *model,
                       struct tsr_selection selection, const struct tsr_picture_options *options);
