# SPDX-License-Identifier: MIT
#
# Lint is one of the tests. A fragment whose C needs more than CPPFLAGS to be
# parsed adds to LINT_CPPFLAGS.

.PHONY: lint format

TESTS += scripts/lint
export LINT_CPPFLAGS += $(CPPFLAGS)

# clang-tidy reads the compile commands of the trees that our files are laid over.
lint_needs := gen python
lint_needs += $(if $(filter kernel%,$(or $(FILES),kernel)),linux)
lint_needs += $(if $(filter mesa%,$(or $(FILES),mesa)),mesa)
lint_needs += $(if $(filter tools tools/ tools/vm%,$(or $(FILES),tools)),qemu)
lint_needs += $(if $(filter boards% tests tests/ tests/soc%,$(or $(FILES),boards)),build/ecpix5/board.dts)

scripts/lint: | $(lint_needs)

lint: $(lint_needs) ## Run the linters; FILES='PATH...' and LINTERS=REGEX pick some
	$(Q)scripts/lint $(FILES)

format: python ## Lay out the C and the Python; FILES='PATH...' picks some
	$(Q)scripts/lint --fix $(FILES)
