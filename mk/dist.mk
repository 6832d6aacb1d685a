# SPDX-License-Identifier: MIT
#
# What is handed to others: the contents of the Debian packages, the source archive and
# the patch series. The Makefile has `dist` itself, which runs in another root.

.PHONY: dist-parts archive patches

ifneq ($(and $(VARIANT),$(filter dist-parts,$(MAKECMDGOALS))),)
$(error the packages have 16 lanes: leave LANES out)
endif

# The programs and libraries are those that Debian's lists name.
packaged := $(foreach list,packaging/debian/commands $(wildcard packaging/debian/*.install),$(file <$(list)))
dist-parts: archive mesa qemu $(filter build/bin/% build/lib/%,$(packaged))

TESTS += tests/dist/lists

archive: ## Write only the source archive, in build/dist
	$(Q)packaging/make-archive

patches: gen ## Export the Mesa and Linux drivers for `git am`, in build/patches
	$(Q)packaging/make-patches mesa
	$(Q)packaging/make-patches linux
