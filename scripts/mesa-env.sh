# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Source this to make GL programs load the Mesa in build/mesa, not Debian's.

tsr_mesa=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)/build/mesa
export LD_LIBRARY_PATH=$tsr_mesa/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export __EGL_VENDOR_LIBRARY_FILENAMES=$tsr_mesa/share/glvnd/egl_vendor.d/50_mesa.json
export GBM_BACKENDS_PATH=$tsr_mesa/lib/gbm
