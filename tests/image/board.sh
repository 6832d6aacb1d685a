# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# What the tests of the SD card share. `make test-image` runs them. CARD names
# another image.

# shellcheck source=tests/tap.sh
. tests/tap.sh

: "${BOARD:=ecpix5}" "${CARD:=build/$BOARD/sdcard.img}"

board() {
	tools/tessera-vm --no-build --board "$BOARD" --card "$CARD" --gpu model "$@"
}
