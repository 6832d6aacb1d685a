# SPDX-License-Identifier: MIT
#
# The tests of the shader compiler. They link the archives of the Mesa build.

mesa_tree := build/third-party/mesa
compiler_archive := src/tessera/compiler/libtessera_compiler.a
compiler_libraries := $(addprefix $(mesa_tree)/build/,$(compiler_archive) \
	src/compiler/nir/libnir.a src/compiler/libcompiler.a src/util/libmesa_util.a \
	src/util/libmesa_util_sse41.a src/util/blake3/libblake3.a src/c11/impl/libmesa_util_c11.a)

# What Mesa's headers need to be read outside its build.
compiler_cppflags := -Itools/model -DMESA_DEBUG=0 \
	$(addprefix -DHAVE_,PTHREAD STRUCT_TIMESPEC ENDIAN_H SECURE_GETENV FUNC_ATTRIBUTE_PACKED \
		FUNC_ATTRIBUTE_UNUSED __BUILTIN_UNREACHABLE __BUILTIN_FFS __BUILTIN_FFSLL) \
	$(addprefix -isystem $(mesa_tree)/,src/include src/src src/src/compiler src/src/compiler/nir \
		src/src/gallium/include build/src build/src/compiler build/src/compiler/nir build/src/util/format)

compiler_tests := $(addprefix build/tests/compiler/test_,code limits operations passes random)
compiler_support := $(call objects,$(addprefix tests/compiler/,machine.c evaluate.c))
compiler_objects := $(compiler_support) $(compiler_tests:build/%=build/obj/%.o)

TESTS += $(compiler_tests)
LINT_CPPFLAGS += $(compiler_cppflags)

$(mesa_tree)/build/$(compiler_archive): FORCE | gen
	$(Q)scripts/build-mesa $(compiler_archive)

$(compiler_objects): CPPFLAGS += $(compiler_cppflags)
$(compiler_objects): CFLAGS += -O1
$(compiler_objects): | $(mesa_tree)/build/$(compiler_archive)

$(compiler_tests): private LDLIBS += $(wildcard $(compiler_libraries)) -lz -lzstd -lstdc++
$(compiler_tests): build/%: build/obj/%.o $(compiler_support) build/lib/libtessera-model.a \
		$(call objects,tests/compiler/report.c) \
		$(mesa_tree)/build/$(compiler_archive)
	$(LINK)
