/* SPDX-License-Identifier: MIT */
#pragma once

#include <stddef.h>

#define abs __builtin_abs
