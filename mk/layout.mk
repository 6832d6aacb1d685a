# SPDX-License-Identifier: MIT
#
# The placer and the router, which scripts/place-and-route runs inside nextpnr.

layout_objects = $(call objects,$(addprefix tools/layout/,design.c timing.c $1) tools/replay/tsr_arguments.c)

.PHONY: layout
layout: $(LAYOUT_TOOLS) ## Build the placer and the router in build/bin

ALL += $(LAYOUT_TOOLS)
TESTS += tests/layout/run

tests/layout/run: $(LAYOUT_TOOLS) | yosys

build/gen/layout.seed: FORCE
	@mkdir -p $(@D)
	@echo $(LAYOUT_SEED) | cmp -s - $@ || echo $(LAYOUT_SEED) >$@

# Nothing here makes a NaN, and saying so lets fminf and lrintf be one instruction each.
$(call objects,$(filter-out %/design.c,$(wildcard tools/layout/*.c))): \
	CFLAGS += -O3 -fno-math-errno -ffinite-math-only -fno-signed-zeros

build/bin/tessera-place: $(call layout_objects,place.c spread.c field.c wiring.c slots.c legalise.c anneal.c)
	$(LINK)

build/bin/tessera-route: $(call layout_objects,route.c chip.c lookahead.c search.c negotiate.c wiring.c)
	$(LINK)
