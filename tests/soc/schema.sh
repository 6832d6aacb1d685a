# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# For tests that hold a device tree to our binding, with dt-schema.

# shellcheck source=tests/tap.sh
. tests/tap.sh

# Linux wants a maintainer's name in a binding, and ours has none yet.
our_binding=$scratch/gpu/tessera,gpu.yaml
mkdir "$scratch/gpu"
sed '/^title:/a maintainers: [Nobody <nobody@example.org>]' kernel/Documentation/devicetree/bindings/gpu/*.yaml \
	>"$our_binding"

# schema TOOL ARGUMENT...: runs dt-TOOL.
schema() {
	PYTHONPATH=build/third-party/dtschema "build/third-party/dtschema/bin/dt-$1" "${@:2}"
}

# use_bindings FILE...
use_bindings() {
	schema mk-schema --json -o "$scratch/schema.json" "$@"
}

# complaints [OPTION...] DTB: dt-validate succeeds whatever it finds, so only its output tells.
complaints() {
	schema validate --schema "$scratch/schema.json" "$@" 2>&1
}

# misses_the_interrupt DTB NODE: the binding does apply to that node.
misses_the_interrupt() {
	cp "$1" "$scratch/bad.dtb" && fdtput -d "$scratch/bad.dtb" "$2" interrupts &&
		complaints "$scratch/bad.dtb" | grep "'interrupts' is a required"
}
