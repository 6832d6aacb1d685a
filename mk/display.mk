# SPDX-License-Identifier: MIT
#
# The display's model takes its CRC from zlib.

build/lib/libtessera-model.so: LDLIBS += -lz
build/tests/rtl/display: BENCH_LIBS := -lz
