# SPDX-License-Identifier: MIT
"""Holds nextpnr's report to the GPU's share of the device, and to its clocks."""

import argparse
import json
import sys
from pathlib import Path

# What the LFE5UM5G-85F has left beside a Linux SoC.
BUDGET = {
    "TRELLIS_COMB": ("LUTs", 54_000),
    "DP16KD": ("block RAMs", 150),
    "MULT18X18D": ("multipliers", 124),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("--mhz", type=float, required=True, help="the engine's simulated clock")
    args = parser.parse_args()
    report = json.loads(args.report.read_text(encoding="utf-8"))

    rows = []
    for cell, (name, limit) in BUDGET.items():
        used = report["utilization"][cell]["used"]
        rows.append((used <= limit, f"{used:,} {name}, of {limit:,}"))
    for net, clock in sorted(report["fmax"].items()):
        name = net.removeprefix("$glbnet$").partition("$")[0]
        achieved, wanted = clock["achieved"], args.mhz if name == "clk_i" else clock["constraint"]
        rows.append((achieved >= wanted, f"{name} closes at {achieved:.1f} MHz, for {wanted:.1f}"))

    for ok, text in rows:
        print("ok" if ok else "not ok", text)
    return 0 if all(ok for ok, _ in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
