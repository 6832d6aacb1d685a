# SPDX-License-Identifier: MIT
"""Adds the GPU to a SoC that knows nothing of ours: one of litex-boards' own targets.

Writes LiteX's Verilog and scripts into a folder, with a device tree that holds the GPU's
node, and LiteX's own list of the SoC's addresses and interrupts.
"""

import argparse
import importlib
import logging
import sys
from pathlib import Path
from typing import Any

from litex.soc.cores.clock import ECP5PLL
from litex.soc.integration.builder import Builder
from litex.soc.integration.export import get_csr_csv
from migen import ClockDomain, ClockSignal

sys.path.append(str(Path(__file__).resolve().parents[2] / "boards/soc"))
tessera = importlib.import_module("tessera")

# One has DDR3, and the other SDR SDRAM.
DEVICES = {"machdyne_noir": "85F", "radiona_ulx3s": "LFE5U-85F"}

TREE = """/dts-v1/;
/ {{
#address-cells = <1>;
#size-cells = <1>;
compatible = "stranger,soc";
model = "A stranger's SoC";
interrupt-parent = <&intc>;
intc: interrupt-controller {{
interrupt-controller;
#address-cells = <0>;
#interrupt-cells = <1>;
}};
{node}
}};
"""


def add_clocks(soc: Any) -> None:
    for name, hertz in ("gpu", 60e6), ("pix", tessera.MODES["800x600"]):
        domain, pll = ClockDomain(name), ECP5PLL()
        soc.clock_domains += domain
        soc.submodules += pll
        pll.register_clkin(ClockSignal(), soc.sys_clk_freq)
        pll.create_clkout(domain, hertz)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target", choices=DEVICES, default="machdyne_noir")
    parser.add_argument("--lanes", type=int, default=8)
    parser.add_argument("--l2-size", type=int, default=0)
    parser.add_argument("--block-ram", type=int, default=0, help="bytes, in place of the DRAM")
    parser.add_argument("--cpu", default="vexriscv")
    args = parser.parse_args()
    logging.disable(logging.WARNING)

    soc = importlib.import_module(f"litex_boards.targets.{args.target}").BaseSoC(
        device=DEVICES[args.target],
        cpu_type=args.cpu,
        integrated_rom_size=0x8000,
        integrated_main_ram_size=args.block_ram,
        l2_size=args.l2_size,
    )
    add_clocks(soc)
    try:
        gpu = tessera.add_tessera(soc, origin=0xB000_0000, mode="800x600", lanes=args.lanes)
    except ValueError as error:
        parser.exit(2, f"{error}\n")

    builder = Builder(soc, str(args.folder), gateware_dir=str(args.folder), compile_software=False)
    builder._generate_includes = lambda with_bios: None  # they need a C library, which we lack
    builder.build(build_name="soc", run=False)
    (args.folder / "soc.dts").write_text(TREE.format(node=gpu.device_tree_node()))
    (args.folder / "soc.csv").write_text(get_csr_csv({}, soc.constants, soc.bus.regions))


if __name__ == "__main__":
    main()
