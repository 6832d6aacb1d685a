/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What libtessera-rtl-wave.so exports by name, beside a device. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Has the newest device write these cycles, inclusive, to an FST file. A cycle is
 * a clock that `counter` counts, from 0. The file must be writable. It is
 * complete once the last cycle has passed or the device is destroyed.
 */
__attribute__((visibility("default"))) void tsr_wave_record(const char *path, unsigned counter,
                                                            uint64_t first, uint64_t last);

#ifdef __cplusplus
}
#endif
