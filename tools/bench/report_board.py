# SPDX-License-Identifier: MIT
"""Predicts each scene's frame rate behind the boards' own CPU.

The CPU prepares a frame while the GPU draws the one before, so the slower of the two sets the rate.
"""

import argparse
from pathlib import Path
from statistics import fmean, geometric_mean, median

from scenes import mean_row, pick_scenes, write_table

# The first flips are the console's and the start of a scene. The last put the console back.
LEAST_FLIPS = 20
STEADY = slice(-12, -4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu-mhz", type=float, required=True)
    parser.add_argument("--cpu-mhz", type=float, required=True)
    parser.add_argument("--clocks-per-instruction", type=float, required=True)
    parser.add_argument("--replays", type=Path, required=True)
    parser.add_argument("--instructions", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("scenes", nargs="+")
    args = parser.parse_args()

    rows: list[list[object]] = [["scene", "instructions", "cpu_fps", "gpu_fps", "fps"]]
    rates = []
    for scene in pick_scenes(args.scenes):
        flips = (args.instructions / f"{scene.name}.txt").read_text().split()
        if len(flips) < LEAST_FLIPS:
            parser.exit(1, f"{scene.name} ended early: see its log in {args.instructions}\n")

        instructions = round(median(map(int, flips[STEADY])))
        cpu = args.cpu_mhz * 1e6 / (instructions * args.clocks_per_instruction)
        gpu = args.gpu_mhz * 1e6 / mean_row(scene, args.replays)["cycles"]
        rates.append(min(cpu, gpu))
        rows.append([scene.name, instructions, *(f"{rate:.1f}" for rate in (cpu, gpu, rates[-1]))])

    write_table(args.output, rows)
    print(args.output.read_text().expandtabs(24))
    print(f"{'mean_fps':24}{fmean(rates):.1f}\n{'geometric_mean':24}{geometric_mean(rates):.1f}")


if __name__ == "__main__":
    main()
