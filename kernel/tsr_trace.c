// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The one instance of the tracepoints, whose expansion sparse cannot read. */

#ifndef __CHECKER__
#define CREATE_TRACE_POINTS
#include "tsr_trace.h"
#endif
