// SPDX-License-Identifier: MIT
//
// Read between the packages and the modules. So the core computes in its idle
// stages as in the FPGA, yet the modules keep the checks that synthesis drops.

`undef SYNTHESIS
