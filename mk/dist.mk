# SPDX-License-Identifier: MIT
#
# What is handed to others: the contents of the Debian packages, the source archive and
# the patch series. The Makefile has `dist` itself, which runs in another root.

.PHONY: dist-parts archive patches

dist-parts: archive mesa qemu $(addprefix build/bin/tessera-,as bringup cc decode dis images limits pixel replay run) \
	$(patsubst %,build/lib/libtessera-%.so,capture glmark2 model rtl-16 rtl-checked-16 rtl-wave sim)

archive: ## Write only the source archive, in build/dist
	$(Q)packaging/make-archive

patches: gen ## Export the Mesa and Linux drivers for `git am`, in build/patches
	$(Q)packaging/make-patches mesa
	$(Q)packaging/make-patches linux
