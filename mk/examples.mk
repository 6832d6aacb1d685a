# SPDX-License-Identifier: MIT
#
# The programs in examples/.

.PHONY: example
example: build/examples/triangle ## Run examples/triangle.c on the RTL; GPU=model is quicker to build
	$(Q)tools/tessera-sim --gpu $(GPU) -- $<

ALL += build/examples/triangle
build/examples/triangle: private LDLIBS += -lEGL -lGLESv2
build/examples/triangle: $(call objects,examples/triangle.c)
	$(LINK)
