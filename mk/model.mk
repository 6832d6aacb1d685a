# SPDX-License-Identifier: MIT
#
# The C model, as a library for the hosts and as an archive for tests.

MODEL_OBJECTS := $(call objects,$(wildcard tools/model/*.c))
MODEL_ARCHIVE := build/lib/libtessera-model.a

ALL += build/lib/libtessera-model.so

# Each float operation must round by itself, as the gateware's do.
$(MODEL_OBJECTS): CFLAGS += -O3 -ffp-contract=off -fno-semantic-interposition

# The display takes its CRC from zlib.
build/lib/libtessera-model.so: LDLIBS += -lz
build/lib/libtessera-model.so: $(MODEL_OBJECTS)
	$(LINK_SHARED)

$(MODEL_ARCHIVE): $(MODEL_OBJECTS)
	$(call say,AR)
	@mkdir -p $(@D)
	$(Q)ar rcs $@.$$$$ $^ && mv $@.$$$$ $@
