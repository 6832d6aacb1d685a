# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# The same Mesa with its software renderer alone, in /opt/softpipe. It is not on the
# boards' card: `make bench-softpipe` measures what their CPU does without the GPU.

# shellcheck source=image/packages/mesa.sh
. "$top/image/packages/mesa.sh"
inputs=("$top/image/packages/mesa.sh")

build() {
	with_driver softpipe --prefix=/opt/softpipe
}
