# SPDX-License-Identifier: MIT
#
# The model's sampling against a floating-point reference.

TESTS += build/tests/texture/reference

build/obj/tests/texture/%.o: CPPFLAGS += -Itools/model -Itests/rtl/common
LINT_CPPFLAGS += -Itools/model -Itests/rtl/common

build/tests/texture/reference: $(call objects,tests/texture/reference.c tests/rtl/common/tb.c \
		tools/model/texture.c tools/model/memory.c tools/model/census.c)
	$(LINK)
