/* SPDX-License-Identifier: MIT */

#pragma once

#include "search.h"

/* Gives each net a tree, from the wire of each pin, so that no two share a wire.
 * A net that the general routing cannot carry gets an empty one.
 */
bool negotiate(const struct design *design, const struct chip *chip, const uint32_t *pin_wires,
               struct tree *trees);
