# SPDX-License-Identifier: MIT
"""Writes a board's SoC into a folder, as a device tree and C headers or as Verilog.

`check` writes nothing, and fails if the options make no SoC.
"""

import argparse
import contextlib
import logging
from pathlib import Path

from devicetree import device_tree
from hardware import load_board
from litedram.init import get_sdram_phy_c_header
from litex.soc.integration import export
from simulated import SimulatedSystem
from system import System
from tessera import MODES


def write_software(soc: System, folder: Path) -> None:
    dram = soc.sdram.controller.settings
    headers = {
        "mem": export.get_mem_header(soc.bus.regions),
        "soc": export.get_soc_header(soc.constants),
        "csr": export.get_csr_header(soc.csr.regions, soc.constants, soc.mem_map["csr"]),
        "sdram_phy": get_sdram_phy_c_header(dram.phy, dram.timing, dram.geom),
    }
    (folder / "generated").mkdir(exist_ok=True)
    for name, text in headers.items():
        (folder / "generated" / f"{name}.h").write_text(text)
    (folder / "generated/regions.ld").write_text(export.get_linker_regions(soc.bus.regions))
    (folder / "board.dts").write_text(device_tree(soc))


def write_gateware(soc: System, folder: Path) -> None:
    toolchain = soc.platform.toolchain
    with contextlib.chdir(folder):
        names = soc.write_verilog("board")
        toolchain.named_sc, toolchain.named_pc = soc.platform.resolve_signals(names)
        toolchain._build_name = "board"
        toolchain.build_io_constraints()

    package = toolchain.nextpnr_ecp5_parse_device(soc.platform.device)[3]
    clocks = [f"*={soc.rates.soc / 1e6}"]
    clocks += [f"*{names.get_name(net)}={hertz / 1e6}" for net, hertz in soc.crg.other_clocks()]
    (folder / "clocks").write_text(" ".join(clocks))
    (folder / "package").write_text(package)
    (folder / "loader").write_text(f"{soc.board.loader}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["check", "software", "gateware", "simulation"])
    parser.add_argument("board")
    parser.add_argument("folder", type=Path, nargs="?", default=Path())
    parser.add_argument("--soc-mhz", type=int, required=True)
    parser.add_argument("--gpu-mhz", type=int, required=True)
    parser.add_argument("--mode", choices=MODES, required=True)
    args = parser.parse_args()
    logging.disable(logging.WARNING)

    try:
        kind = SimulatedSystem if args.what == "simulation" else System
        soc = kind(load_board(args.board), args.soc_mhz, args.gpu_mhz, args.mode)
        soc.finalize()
    except ValueError as error:
        parser.exit(2, f"tessera: {error}\n")

    args.folder.mkdir(parents=True, exist_ok=True)
    if args.what == "software":
        write_software(soc, args.folder)
    elif args.what == "gateware":
        write_gateware(soc, args.folder)
    elif args.what == "simulation":
        with contextlib.chdir(args.folder):
            soc.write_verilog("board")


if __name__ == "__main__":
    main()
