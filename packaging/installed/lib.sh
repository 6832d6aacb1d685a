# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
#
# What an installed launcher finds in place of scripts/lib.sh. The system is its tool
# root, and there is no cache.

set -euo pipefail

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
TESSERA_ROOT=/
installed=true
