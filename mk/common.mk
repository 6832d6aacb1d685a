# SPDX-License-Identifier: MIT
#
# What every fragment may use. A fragment adds to ALL what `make all` builds, and
# to TESTS each test program, whose prerequisites are what it needs to run.

SHELL := /bin/bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
.NOTINTERMEDIATE:

ALL :=
TESTS :=

CC := gcc
CXX := g++
CPPFLAGS := -D_GNU_SOURCE -Ibuild/gen -Itools/include -Ikernel/include/uapi -I/usr/include/libdrm
WARNINGS := -Wall -Wextra -Werror
CFLAGS := -std=gnu11 -O2 -g -fPIC $(WARNINGS)
CXXFLAGS := -std=gnu++17 -O2 -g -fPIC $(WARNINGS)
LDFLAGS := -fuse-ld=mold
LDLIBS := -lm

VERILATOR_SHARE := /usr/share/verilator/include
VERILATOR_INCLUDES := -isystem $(VERILATOR_SHARE) -isystem $(VERILATOR_SHARE)/vltstd

# V=1 shows the commands.
Q := $(if $(V),,@)

# $(call say,VERB) prints a recipe's one line of progress.
say = @printf '  %-7s %s\n' '$1' '$@'

# $(call objects,SOURCES) names the object files of C and C++ sources.
objects = $(patsubst %,build/obj/%.o,$(basename $1))

# The bare-metal host, for programs that drive a GPU without Linux.
HOST_OBJECTS := $(call objects,$(wildcard tools/host/*.c))

# All that a netlist of the GPU is made from.
GATEWARE_SOURCES := $(wildcard gateware/*/*.sv) build/gen/tsr_spec_pkg.sv build/gen/tsr_sfu_table.h

# What scripts/place-and-route runs, and all that a layout depends on beside its design.
LAYOUT_SEED ?= 1
LAYOUT_TOOLS := build/bin/tessera-place build/bin/tessera-route
LAYOUT_INPUTS := $(LAYOUT_TOOLS) $(wildcard tools/layout/*.py) scripts/place-and-route build/gen/layout.seed

# The engine's clock on the boards, and in simulation.
CLOCK_MHZ := $(file <gateware/clock.mhz)

# The shader core's lanes. What is built for 8 has a name that ends in $(VARIANT).
LANES ?= 16
VARIANT := $(if $(filter 8,$(LANES)),-8)
ifneq ($(LANES),$(if $(VARIANT),8,16))
$(error LANES must be 8 or 16, not '$(LANES)')
endif

# The clock that those lanes are held to by `make fit`, and measured at by `make bench`.
FIT_MHZ := $(file <gateware/clock$(VARIANT).mhz)

# $(call produce,VERB,COMMAND) runs a compiler or linker. The output appears
# whole or not at all, since another make may be reading it.
define produce
$(call say,$1)
@mkdir -p $(@D)
$(Q)$2 -o $@.$$$$ && mv $@.$$$$ $@
endef

# The way from the output to build/lib, where the GPUs are.
RUNPATH = -Wl,-rpath,'$$ORIGIN/$(subst $() ,,$(patsubst %,../,$(subst /, ,$(patsubst build%,%,$(@D)))))lib'

# Recipes that link a program, or a shared library, from the prerequisites.
LINK = $(call produce,LD,$(CC) $(LDFLAGS) $(RUNPATH) $(filter %.o %.a,$^) $(LDLIBS))
LINK_SHARED = $(call produce,LD,$(CC) -shared $(LDFLAGS) $(RUNPATH) $(filter %.o %.a,$^) $(LDLIBS))

DEPFLAGS = -MMD -MP -MT $@ -MF $(@:.o=.d)

build/obj/%.o: %.c | gen
	$(call produce,CC,$(CC) $(CPPFLAGS) $(CFLAGS) $(DEPFLAGS) -c $<)

build/obj/%.o: %.cpp | gen
	$(call produce,CXX,$(CXX) $(CPPFLAGS) $(CXXFLAGS) $(DEPFLAGS) -c $<)

.PHONY: FORCE gen
FORCE:
gen:
