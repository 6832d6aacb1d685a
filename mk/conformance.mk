# SPDX-License-Identifier: MIT
#
# The suites that we did not write. They take too long for `make test`, which
# only checks their runner.

.PHONY: conformance piglit

conformance_gpu := $(if $(filter command line environment,$(origin GPU)),$(GPU),model)

piglit:
	$(Q)scripts/install-piglit

conformance: piglit python sim-$(conformance_gpu) ## Run piglit, and dEQP-GLES2 with DEQP=DIR; CASES=REGEX and SAMPLE=PERCENT pick some
	$(Q)MESA_DEBUG=silent MESA_SHADER_CACHE_DISABLE=true TESSERA_STRICT=1 \
		tools/tessera-sim --gpu $(conformance_gpu) --no-build -- tests/conformance/run.py \
		--piglit build/third-party/piglit $(if $(DEQP),--deqp $(DEQP)) \
		$(if $(filter softpipe,$(conformance_gpu)),,--known tests/conformance/known.tsv) \
		$(if $(value CASES),--only '$(value CASES)') $(if $(SAMPLE),--sample $(SAMPLE)) \
		$(if $(SEED),--seed $(SEED)) --output build/conformance/$(conformance_gpu)

TESTS += tests/conformance/check-runner
