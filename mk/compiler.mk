# SPDX-License-Identifier: MIT
#
# The shader compiler outside the driver: its tests, tessera-cc and shader-stats.
# They link the archives of the Mesa build.

mesa_tree := build/third-party/mesa
compiler_archive := src/tessera/compiler/libtessera_compiler.a
compiler_libraries := $(addprefix $(mesa_tree)/build/,$(compiler_archive) \
	src/compiler/spirv/libvtn.a src/compiler/nir/libnir.a src/compiler/libcompiler.a src/util/libmesa_util.a \
	src/util/libmesa_util_sse41.a src/util/blake3/libblake3.a src/c11/impl/libmesa_util_c11.a)

# What Mesa's headers need to be read outside its build.
compiler_cppflags := -Itools/model -Itools/cc -DMESA_DEBUG=0 \
	$(addprefix -DHAVE_,PTHREAD STRUCT_TIMESPEC ENDIAN_H SECURE_GETENV LINUX_FUTEX_H FUNC_ATTRIBUTE_PACKED \
		FUNC_ATTRIBUTE_UNUSED __BUILTIN_UNREACHABLE __BUILTIN_FFS __BUILTIN_FFSLL) \
	$(addprefix -isystem $(mesa_tree)/,src/include src/src src/src/compiler src/src/compiler/nir \
		src/src/gallium/include src/src/gallium/auxiliary src/src/mesa src/src/mapi build/src/compiler/spirv \
		build/src build/src/compiler build/src/compiler/nir build/src/util/format)

compiler_tests := $(addprefix build/tests/compiler/test_,code interpolation invariance limits nir_passes \
	operations passes random ranges)
compiler_support := $(call objects,$(addprefix tests/compiler/,machine.c evaluate.c))
job_support := $(call objects,$(addprefix tests/compiler/,job.c whole_gpu.c))
cc_objects := $(call objects,$(wildcard tools/cc/*.c))
compiler_objects := $(compiler_support) $(compiler_tests:build/%=build/obj/%.o) $(cc_objects) \
	$(job_support) $(call objects,$(addprefix tests/compiler/test_,spirv.c scaling.c))

TESTS += $(compiler_tests)
LINT_CPPFLAGS += $(compiler_cppflags)

$(mesa_tree)/build/$(compiler_archive): FORCE | gen
	$(Q)scripts/build-mesa $(compiler_archive)

$(compiler_objects): CPPFLAGS += $(compiler_cppflags)
$(compiler_objects): CFLAGS += -O1
$(compiler_objects): | $(mesa_tree)/build/$(compiler_archive)

compiler_ldlibs := $(compiler_libraries) -lz -lzstd -lstdc++

$(compiler_tests): private LDLIBS += $(compiler_ldlibs)
$(compiler_tests): build/%: build/obj/%.o $(compiler_support) build/lib/libtessera-model.a \
		$(call objects,tests/compiler/report.c) \
		$(mesa_tree)/build/$(compiler_archive)
	$(LINK)

$(addprefix build/tests/compiler/test_,interpolation random): $(job_support) $(HOST_OBJECTS) \
	| build/lib/libtessera-rtl.so build/lib/libtessera-model.so

# test_scaling has a copy of the compiler that reports each basic block that it runs.

counted_objects := $(patsubst mesa/compiler/%.c,build/obj/counted/%.o,$(wildcard mesa/compiler/*.c))

TESTS += build/tests/compiler/test_scaling

$(counted_objects): build/obj/counted/%.o: mesa/compiler/%.c | $(mesa_tree)/build/$(compiler_archive)
	$(call produce,CC,$(CC) $(CPPFLAGS) $(compiler_cppflags) -std=gnu11 -DNDEBUG -fPIC \
		-fsanitize-coverage=trace-pc $(DEPFLAGS) -c $<)

build/tests/compiler/test_scaling: private LDLIBS += $(compiler_ldlibs)
build/tests/compiler/test_scaling: $(counted_objects) build/lib/libtessera-model.a \
		$(call objects,$(addprefix tests/compiler/,test_scaling.c machine.c report.c))
	$(LINK)

# tessera-cc. The driver's build has no use for the first three of these archives.

glsl_archives := $(addprefix src/compiler/glsl/,libglsl_standalone.a libglsl_util.a \
	glcpp/libglcpp_standalone.a libglsl.a glcpp/libglcpp.a) src/mesa/libmesa.a

.PHONY: cc glsl-archives glslang shader-stats
cc: build/bin/tessera-cc ## Build the offline compiler; tools/tessera-cc builds and runs it

ALL += build/bin/tessera-cc
TESTS += tests/compiler/test_cc build/tests/compiler/test_spirv

glsl-archives: | gen
	$(Q)scripts/build-mesa $(glsl_archives)

build/bin/tessera-cc: private LDLIBS += -Wl,--gc-sections \
	$(addprefix $(mesa_tree)/build/,$(glsl_archives)) $(compiler_ldlibs)
build/bin/tessera-cc: $(cc_objects) $(call objects,tools/asm/input.c tools/replay/tsr_arguments.c) \
		$(mesa_tree)/build/$(compiler_archive) | glsl-archives
	$(LINK)

glslang:
	$(Q)scripts/install-glslang

spirv_shaders := $(addprefix build/tests/compiler/spirv.,vert.spv frag.spv)

$(spirv_shaders): build/tests/compiler/%.spv: tests/compiler/shaders/% | glslang
	$(call produce,GLSLANG,build/third-party/glslang/bin/glslang --quiet -V $<)

build/tests/compiler/test_spirv: private LDLIBS += $(compiler_ldlibs)
build/tests/compiler/test_spirv: $(call objects,tests/compiler/test_spirv.c tests/compiler/report.c \
		tests/compiler/job.c tools/cc/program.c tools/cc/spirv.c tools/asm/input.c) $(HOST_OBJECTS) \
		$(mesa_tree)/build/$(compiler_archive) | $(spirv_shaders) \
		build/lib/libtessera-rtl.so build/lib/libtessera-model.so
	$(LINK)

tests/compiler/test_cc: build/bin/tessera-cc $(spirv_shaders)

# The corpus. Of piglit it takes the tests that people wrote, not the generated ones.

comma := ,
piglit_shaders := shaders spec/glsl-1.10 spec/glsl-1.20 spec/glsl-es-1.00

build/shaders/glmark2/done: | sim-model build/lib/libtessera-clock.so build/lib/libtessera-headless.so
build/shaders/kmscube/done: | vm-model
build/shaders/%/done: tools/cc/collect_shaders.py tools/bench/scenes.tsv | python
	$(call say,COLLECT)
	$(Q)rm -rf $(@D) && python3 $< $* $(@D) && touch $@

shader-stats: build/shaders/glmark2/done build/shaders/kmscube/done | piglit python
shader-stats: build/bin/tessera-cc ## Each optimisation's gain; BASE=TABLE compares with another build
	$(Q)python3 tools/cc/shader_stats.py --cc $< --output build/shaders/stats.tsv \
		$(if $(BASE),--base '$(BASE)') glmark2=build/shaders/glmark2 kmscube=build/shaders/kmscube \
		piglit=$(subst $() ,$(comma),$(addprefix build/third-party/piglit/tests/,$(piglit_shaders)))
