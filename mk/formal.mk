# SPDX-License-Identifier: MIT
#
# The proofs of the bus's handshakes, the MMU's permission check and the drain before a reset.

TESTS += tests/formal/run

tests/formal/run: | gen yosys

.PHONY: formal
formal: tests/formal/run ## Prove the bus, the MMU and the reset; PROOF=REGEX picks some
	$(Q)tests/formal/run $(PROOF)
