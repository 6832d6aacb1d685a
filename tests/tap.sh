# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# For test programs written in shell. Gives them a scratch folder, $scratch, and
# makes their exit status say whether every case passed.

set -uo pipefail

scratch=$(mktemp -d)
failures=0
trap 'status=$?; rm -rf "$scratch"; exit $((status || failures))' EXIT

# check NAME COMMAND...: one case, which passes if the command succeeds. The
# command's output is shown only if it fails.
check() {
	local name=$1
	shift
	if "$@" >"$scratch/case.log" 2>&1; then
		echo "ok $name"
	else
		sed 's/^/# /' "$scratch/case.log"
		echo "not ok $name"
		failures=$((failures + 1))
	fi
}

# refuses STATUS PATTERN COMMAND...: the command exits with that status, and the
# last line of its output matches.
refuses() {
	local wanted=$1 pattern=$2 output status=0
	shift 2
	output=$("$@" 2>&1) || status=$?
	printf '%s\nstatus %s\n' "$output" "$status"
	((status == wanted)) && tail -n 1 <<<"$output" | grep -qE -- "$pattern"
}
