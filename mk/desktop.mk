# SPDX-License-Identifier: MIT
#
# Window systems: EGL's platforms, and Weston with its clients in the virtual PC.
# Only the targets that run Weston install it.

CLIENTS ?= weston-simple-egl & es2gears_wayland & glxgears
DURATION ?= 30

desktop_preloads := build/tests/desktop/moment.so build/tests/desktop/placement.so

.PHONY: desktop weston test-desktop

desktop: ## Unpack Weston, Xwayland and their clients for the virtual PC
	$(Q)scripts/install-desktop

weston: desktop vm-model ## Run Weston on the model; CLIENTS='COMMAND & ...' and DURATION=SECONDS vary it
	$(Q)MODE='$(MODE)' tools/vm/run model with-weston sh -c '$(CLIENTS) & sleep $(DURATION)'

test-desktop: desktop vm-model vm-rtl build/tests/egl/windows $(desktop_preloads) | python ## Check Weston and its clients against softpipe; SCENES= and GPUS= pick some
	$(Q)tests/desktop/run

build/obj/tests/desktop/moment.o: CPPFLAGS += -Itools/capture
$(desktop_preloads): build/%.so: build/obj/%.o
	$(LINK_SHARED)

xdg_shell := /usr/share/wayland-protocols/stable/xdg-shell/xdg-shell.xml

build/wayland/xdg-shell.h:
	$(call say,GEN)
	$(Q)mkdir -p $(@D) && wayland-scanner client-header $(xdg_shell) $@

build/wayland/xdg-shell.c:
	$(call say,GEN)
	$(Q)mkdir -p $(@D) && wayland-scanner private-code $(xdg_shell) $@

build/obj/tests/egl/wayland.o: CPPFLAGS += -isystem build/wayland
build/obj/tests/egl/wayland.o lint scripts/lint: | build/wayland/xdg-shell.h
export LINT_CPPFLAGS += -isystem build/wayland

build/tests/egl/windows: LDLIBS += -lEGL -lGL -lgbm -lX11 -lwayland-client -lwayland-egl
build/tests/egl/windows: $(call objects,$(wildcard tests/egl/*.c) build/wayland/xdg-shell.c)
	$(LINK)

TESTS += tests/egl/run
tests/egl/run: build/tests/egl/windows vm-model
