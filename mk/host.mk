# SPDX-License-Identifier: MIT
#
# The bare-metal host, and tessera-sim on top of it.

SIM_OBJECTS := $(call objects,$(wildcard tools/sim/*.c))

CPPFLAGS += -Itools/host
$(HOST_OBJECTS) $(SIM_OBJECTS): CFLAGS += -fvisibility=hidden

ALL += build/lib/libtessera-sim.so

build/lib/libtessera-sim.so: $(SIM_OBJECTS) $(HOST_OBJECTS)
	$(LINK_SHARED)

.PHONY: sim-rtl sim-model sim-softpipe
sim-rtl sim-model: sim-%: mesa build/lib/libtessera-sim.so build/lib/libtessera-%.so
sim-softpipe: mesa

TESTS += build/tests/sim/compare tests/sim/like-linux

build/tests/sim/compare: $(call objects,tools/sim/tsr_sim_job.c tools/sim/tsr_sim_twin.c) $(HOST_OBJECTS) \
	| build/lib/libtessera-model.so
build/tests/sim/core: private LDLIBS += -ldrm
build/tests/sim/compare build/tests/sim/core: build/%: build/obj/%.o $(call objects,tests/compiler/report.c)
	$(LINK)

tests/sim/like-linux: | build/tests/sim/core sim-model vm-model
