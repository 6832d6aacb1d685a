# SPDX-License-Identifier: MIT
"""Holds nextpnr's report to the GPU's share of the device, and to its clocks."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# What the LFE5UM5G-85F has left beside a Linux SoC.
BUDGET = {
    "TRELLIS_COMB": ("LUTs", 54_000),
    "DP16KD": ("block RAMs", 150),
    "MULT18X18D": ("multipliers", 124),
}


def check(report: dict[str, Any], mhz: float) -> Iterator[tuple[bool, str]]:
    for cell, (name, limit) in BUDGET.items():
        used = report["utilization"][cell]["used"]
        yield used <= limit, f"{used:,} {name}, of {limit:,}"
    clocks = {
        net.removeprefix("$glbnet$").partition("$")[0]: clock
        for net, clock in report["fmax"].items()
    }
    if "clk_i" not in clocks:
        yield False, "clk_i was not timed"
    for name, clock in sorted(clocks.items()):
        achieved, wanted = clock["achieved"], mhz if name == "clk_i" else clock["constraint"]
        yield achieved >= wanted, f"{name} closes at {achieved:.1f} MHz, for {wanted:.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+")
    parser.add_argument("--mhz", type=float, required=True, help="the engine's simulated clock")
    args = parser.parse_args()

    status = 0
    for path in args.reports:
        print(f"# {path}")
        for ok, text in check(json.loads(path.read_text(encoding="utf-8")), args.mhz):
            print("ok" if ok else "not ok", text)
            status |= not ok
    return status


if __name__ == "__main__":
    sys.exit(main())
