# SPDX-License-Identifier: MIT
"""Fails unless nextpnr's reports show every clock constrained and met, and the area in budget."""

import argparse
import json
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

# What nextpnr assumes of a clock that it was told nothing about.
UNCONSTRAINED_MHZ = 12

CELLS = {"TRELLIS_COMB": "LUTs", "DP16KD": "block RAMs", "MULT18X18D": "multipliers"}


def check_area(report: dict[str, Any], budget: list[int]) -> Iterator[tuple[bool, str]]:
    for (cell, name), limit in zip(CELLS.items(), budget, strict=False):
        used = report["utilization"][cell]["used"]
        yield used <= limit, f"{used:,} {name}, of {limit:,}"


def check_clocks(report: dict[str, Any], needed: list[float]) -> Iterator[tuple[bool, str]]:
    constraints = []
    for net, clock in sorted(report["fmax"].items()):
        name = net.removeprefix("$glbnet$").partition("$")[0]
        achieved, wanted = clock["achieved"], clock["constraint"]
        constraints.append(round(wanted, 1))
        if round(wanted) == UNCONSTRAINED_MHZ:
            yield False, f"{name} has no constraint"
        else:
            yield achieved >= wanted, f"{name} closes at {achieved:.1f} MHz, for {wanted:.1f}"
    for mhz in needed:
        if round(mhz, 1) in constraints:
            constraints.remove(round(mhz, 1))
        else:
            yield False, f"a clock of {mhz:g} MHz was not timed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+")
    parser.add_argument("--mhz", type=float, action="append", default=[], help="a clock to expect")
    parser.add_argument("--budget", type=int, nargs=3, default=[], metavar=("LUTS", "RAMS", "MULS"))
    args = parser.parse_args()

    status = 0
    for path in args.reports:
        report = json.loads(path.read_text(encoding="utf-8"))
        print(f"# {path}")
        for ok, text in chain(check_area(report, args.budget), check_clocks(report, args.mhz)):
            print("ok" if ok else "not ok", text)
            status |= not ok
    return status


if __name__ == "__main__":
    sys.exit(main())
