# SPDX-License-Identifier: MIT
#
# The boards' software: the cross-built packages, the SD card and the SDK. All the
# boards have the same CPU, so only the device tree differs between their cards.

CROSS := build/third-party/cross
CROSS_CC := $(CROSS)/bin/riscv32-linux-musl-cc
CROSS_PACKAGES := $(patsubst image/packages/%.sh,cross-%,$(wildcard image/packages/*.sh))

.PHONY: image sdk test-image qemu-riscv32 cross-module vm-board-model vm-board-rtl $(CROSS_PACKAGES)

$(CROSS_PACKAGES): cross-%:
	$(Q)scripts/cross-build $*

# The kernel's headers are part of the sysroot.
cross-musl: cross-linux cross-llvm
cross-busybox cross-libcxx cross-libdrm cross-libjpeg cross-zlib: cross-musl
cross-libpng: cross-zlib
cross-mesa cross-softpipe: cross-libcxx cross-libdrm cross-zlib gen
cross-kmscube: cross-mesa cross-libpng
cross-glmark2: cross-mesa cross-libpng cross-libjpeg

cross-module: cross-linux gen
	$(Q)scripts/cross-build-module

# $(call cross_objects,SOURCES) and $(CROSS_LINK) are objects and LINK for the board.
cross_objects = $(patsubst %.c,build/obj/cross/%.o,$1)
CROSS_LINK = $(call produce,LD,$(CROSS_CC) $(filter %.o,$^) $(LDLIBS))

build/obj/cross/%.o: %.c image/sdk/cpu.flags | gen cross-libdrm cross-zlib
	$(call produce,CC,$(CROSS_CC) $(CPPFLAGS:-I/usr/%=-I=/usr/%) $(CFLAGS) $(DEPFLAGS) -c $<)

build/cross/kernel-tests: LDLIBS += -ldrm -lz
build/cross/kernel-tests: $(call cross_objects,$(wildcard tests/kernel/*.c))
	$(CROSS_LINK)

# The board has no libGL, so only the OpenGL ES cases run there.
$(call cross_objects,$(wildcard tests/gl/*.c)): | cross-mesa
build/cross/gl-tests.o: $(call cross_objects,$(wildcard tests/gl/*.c))
	$(call produce,LD,ld.lld-19 -r $^)
	$(Q)llvm-objcopy-19 --wildcard --weaken-symbol='gl[A-Z]*' $@

build/cross/gl-tests: LDLIBS += -lEGL -lGLESv2 -lgbm -lz
build/cross/gl-tests: build/cross/gl-tests.o
	$(CROSS_LINK)

# OpenSBI jumps to 4 MiB above itself, and wants the device tree at 34 MiB.
export FIRMWARE_AT := 0x40000000
export KERNEL_AT := 0x40400000
export TREE_AT := 0x42200000
export FIRMWARE := $(CROSS)/build/opensbi/platform/generic/firmware/fw_jump.bin
export KERNEL_IMAGE := $(CROSS)/build/linux/arch/riscv/boot/Image

build/%/board.dtb: build/%/board.dts
	$(Q)dtc -o $@ $<

build/%/boot.bin: build/%/board.dtb cross-opensbi cross-linux
	$(Q)python3 boards/boot_image.py -o $@ --entry $(FIRMWARE_AT) --dtb $(TREE_AT) \
		$(FIRMWARE_AT)=$(FIRMWARE) $(KERNEL_AT)=$(KERNEL_IMAGE) $(TREE_AT)=$<

# tessera-vm builds the card again with the same EXTRA.
export EXTRA
build/%/sdcard.img: build/%/boot.bin cross-busybox cross-module cross-kmscube cross-glmark2 \
		build/cross/kernel-tests build/cross/gl-tests
	$(call say,IMAGE)
	$(Q)scripts/make-image $@ $< "$$EXTRA"
	$(Q)printf %s "$$EXTRA" >$(@D)/extra.txt

image: build/$(BOARD)/sdcard.img ## Build build/BOARD/sdcard.img; EXTRA=DIR lays your files over its root

sdk: cross-mesa cross-libpng cross-libjpeg ## Put the boards' cross compiler and sysroot in build/sdk
	$(Q)scripts/make-sdk build/sdk

qemu-riscv32: gen
	$(Q)scripts/build-qemu riscv32

vm-board-model vm-board-rtl: vm-board-%: qemu-riscv32 build/lib/libtessera-%.so

test-image: image sdk vm-board-model vm-board-rtl vm-model build/tests/gl/cases sim-model | python ## Boot the SD card in QEMU, and test the driver, Mesa and the SDK there
	@BOARD=$(BOARD) TEST_TIMEOUT=3600 tests/run $(addprefix tests/image/,launcher driver programs memory sdk)
