# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# What an installed tessera-vm finds in place of tools/vm/board.sh.

die "the packages have only the virtual PC: --board needs Tessera's source"
