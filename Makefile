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

goals := $(filter-out help clean,$(MAKECMDGOALS))
.PHONY: $(goals) inside
$(goals): inside
	@:
inside: | $(filter clean,$(MAKECMDGOALS))
	+@scripts/enter make $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(goals)

else

include mk/common.mk $(filter-out mk/common.mk,$(sort $(wildcard mk/*.mk)))

# These come last because they read what the fragments registered.
selected := $(if $(ONLY),$(shell printf '%s\n' $(TESTS) | grep -E -- '$(ONLY)'),$(TESTS))

.PHONY: all test
all: $(ALL) ## Build everything

test: $(selected) | python ## Run the tests and lint; ONLY=REGEX picks some by path
	@tests/run $(selected)

-include $(shell find build/obj -name '*.d' 2>/dev/null)

endif
