# SPDX-License-Identifier: MIT
#
# Test benches for the gateware's blocks.
#
# tests/rtl/X/tb_X.sv is a module with one input, clk, that ends with $finish. It
# becomes build/tests/rtl/X, with the C files beside it, tests/rtl/common, and
# the files of the model that tests/rtl/X/model.txt names.

RTL_BENCHES := $(patsubst tests/rtl/%/,%,$(dir $(filter-out tests/rtl/common/%,$(wildcard tests/rtl/*/tb_*.sv))))
RTL_TESTS := $(addprefix build/tests/rtl/,$(sort $(RTL_BENCHES)))

TESTS += $(RTL_TESTS)

# The packages in order, then the folders in which to look for modules.
.PHONY: gateware-list
gen: gateware-list
gateware-list: build/gen/spec.stamp build/gen/tsr_sfu_table.h
	$(Q)scripts/list-gateware build/gen/gateware.f

bench_includes := -Itools/model -Itests/rtl/common -isystem $(VERILATOR_SHARE)/vltstd
LINT_CPPFLAGS += $(bench_includes)
build/obj/tests/rtl/%.o: CPPFLAGS += $(bench_includes)

build/tests/rtl/bridge: BENCH_FLAGS := boards/soc/tsr_dram_pkg.sv -y boards/soc

build/tests/rtl/display: BENCH_LIBS := -lz

# $(call rtl_bench,FOLDER,SUFFIX). Verilator and the Makefile that it writes know what is out of date.
define rtl_bench
build/tests/rtl/$1$2: $(call objects,$(wildcard tests/rtl/$1/*.c) tests/rtl/common/tb.c \
		tools/model/memory.c tools/model/census.c $(file <tests/rtl/$1/model.txt)) FORCE | gen
	$$(Q)scripts/verilate build/verilated/tb_$1$2 $$@ --exe --prefix Vtb --top-module tb_$1 --assert \
		-y tests/rtl/common -y tests/rtl/$1 tests/rtl/common/tb_pkg.sv $$(BENCH_FLAGS) \
		tests/rtl/$1/tb_$1.sv ../../../tests/rtl/common/tb_main.cpp $$(BENCH_LIBS:%=-LDFLAGS %) \
		-- $$(filter %.o,$$^)
endef
$(foreach bench,$(sort $(RTL_BENCHES)),$(eval $(call rtl_bench,$(bench),)))

# Only the core depends on the lanes, so its bench runs with both counts, whatever LANES is.
TESTS += build/tests/rtl/core-8
build/tests/rtl/core-8: BENCH_FLAGS := -DTSR_LANES=8
$(eval $(call rtl_bench,core,-8))
