# SPDX-License-Identifier: MIT
#
# Outside the tool root, this file only runs make again inside it. There it reads
# mk/common.mk, then one fragment of mk/ per area. `make help` lists the targets.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := help

.PHONY: help clean
help: ## List the targets
	@sed -n 's/^\([^:#[:space:]]*\):.*## \(.*\)/\1\t\2/p' Makefile mk/*.mk | \
		sort | awk -F'\t' '{ printf "  %-18s %s\n", $$1, $$2 }'

clean: ## Delete build/; the cache stays
	rm -rf build

ifndef TESSERA_ROOT

# These two go on outside, since they make Debian roots of their own.
outer := dist test-dist
goals := $(filter-out help clean $(outer),$(MAKECMDGOALS)) $(if $(filter $(outer),$(MAKECMDGOALS)),dist-parts)
.PHONY: $(goals) $(outer) inside
$(goals): inside
	@:

dist: inside ## Build the Debian packages and the source archive in build/dist
	@scripts/enter --packages packaging/packages.txt packaging/make-debs

test-dist: dist ## Try the packages in a clean Debian 13 root, the source archive and the patches
	@TEST_TIMEOUT=$${TEST_TIMEOUT:-3600} tests/run $(addprefix tests/dist/,packages source patches)

inside: | $(filter clean,$(MAKECMDGOALS))
	+@scripts/enter make $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(goals)

else

.PHONY: dist test-dist
dist test-dist:
	$(error run 'make $@' outside the tool root)

include mk/common.mk $(filter-out mk/common.mk,$(sort $(wildcard mk/*.mk)))

# These come last because they read what the fragments registered.
selected := $(if $(ONLY),$(shell printf '%s\n' $(TESTS) | grep -E -- '$(subst $() ,|,$(strip $(ONLY)))'),$(TESTS))

.PHONY: all test
all: $(ALL) ## Build everything

test: $(selected) | python ## Run the tests and lint; ONLY='REGEX...' picks some by path
	@tests/run $(selected)

-include $(shell find build/obj -name '*.d' 2>/dev/null)

endif
