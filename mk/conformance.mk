# SPDX-License-Identifier: MIT
#
# The suites that we did not write. They take too long for `make test`, which
# only checks their runner.

.PHONY: conformance conformance-rtl piglit

conformance_gpu := $(if $(filter command line environment,$(origin GPU)),$(GPU),model)
conformance_sim := MESA_DEBUG=silent MESA_SHADER_CACHE_DISABLE=true TESSERA_STRICT=1 \
	tools/tessera-sim --no-build
conformance_run = tests/conformance/run.py --piglit build/third-party/piglit \
	$(if $(DEQP),--deqp $(DEQP)) $(if $(value CASES),--only '$(value CASES)') \
	$(if $(SEED),--seed $(SEED))
conformance_known := --known tests/conformance/known.tsv
conformance_baseline := $(addprefix --baseline ,$(wildcard build/conformance/softpipe/results.tsv))

# Each of these takes the gateware a minute or more.
too_slow_for_rtl := interstage-limits@subdivide|tex-miplevel-selection|triangle-rasterization

piglit:
	$(Q)scripts/install-piglit

conformance: piglit python sim-$(conformance_gpu) ## Run piglit, and dEQP-GLES2 with DEQP=DIR; CASES=REGEX and SAMPLE=PERCENT pick some
	$(Q)$(conformance_sim) --gpu $(conformance_gpu) --defer -- $(conformance_run) \
		$(if $(filter softpipe,$(conformance_gpu)),,$(conformance_known) $(conformance_baseline)) \
		$(if $(SAMPLE),--sample $(SAMPLE)) --output build/conformance/$(conformance_gpu)

conformance-rtl: piglit python sim-rtl sim-model ## Compare the RTL with the model after each job of a sample of those cases
	@mkdir -p build/conformance/compared
	$(Q)$(conformance_sim) --gpu rtl --compare --save-counters build/conformance/compared/jobs.tsv -- \
		$(conformance_run) $(conformance_known) --sample $(or $(SAMPLE),6) --size 64 \
		--except '$(too_slow_for_rtl)' --timeout 3600 --output build/conformance/compared
	@awk '$$1 ~ /^[0-9]+$$/ { jobs++; clocks += $$1 } \
		END { printf "%d jobs, of %.0f clocks, were the same on both\n", jobs, clocks }' \
		build/conformance/compared/jobs.tsv

TESTS += tests/conformance/check-runner
