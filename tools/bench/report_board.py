# SPDX-License-Identifier: MIT
"""Predicts each scene's frame rate behind the boards' own CPU, and with softpipe on it.

The CPU prepares a frame while the GPU draws the one before, so the slower of the two sets the rate.
"""

import argparse
import sys
from pathlib import Path
from statistics import fmean, geometric_mean, median

from scenes import Scene, mean_row, pick_scenes, write_table

# The first flips are the console's and the start of a scene. The last put the console back.
OPENING_FLIPS = 6
CLOSING_FLIPS = 4
MEASURED_FLIPS = 8


def frame_instructions(scene: Scene, folder: Path) -> int:
    flips = (folder / f"{scene.name}.txt").read_text().split()
    steady = flips[OPENING_FLIPS:-CLOSING_FLIPS][-MEASURED_FLIPS:]
    if len(steady) < 3:
        sys.exit(f"{scene.name} ended early: see its log in {folder}")
    return round(median(map(int, steady)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu-mhz", type=float, required=True)
    parser.add_argument("--cpu-mhz", type=float, required=True)
    parser.add_argument("--clocks-per-instruction", type=float, required=True)
    parser.add_argument("--replays", type=Path, required=True)
    parser.add_argument("--instructions", type=Path, required=True)
    parser.add_argument("--softpipe", type=Path, help="softpipe's instructions, to compare with")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("scenes", nargs="+")
    args = parser.parse_args()

    per_second = args.cpu_mhz * 1e6 / args.clocks_per_instruction
    rows: list[list[object]] = [["scene", "instructions", "cpu_fps", "gpu_fps", "fps"]]
    if args.softpipe:
        rows[0] += ["softpipe_instructions", "softpipe_seconds", "softpipe_least_seconds"]

    rates = []
    for scene in pick_scenes(args.scenes):
        instructions = frame_instructions(scene, args.instructions)
        cpu = per_second / instructions
        gpu = args.gpu_mhz * 1e6 / mean_row(scene, args.replays)["cycles"]
        rates.append(min(cpu, gpu))
        rows.append([scene.name, instructions, *(f"{rate:.1f}" for rate in (cpu, gpu, rates[-1]))])
        if args.softpipe:
            alone = frame_instructions(scene, args.softpipe)
            rows[-1] += [alone, f"{alone / per_second:.1f}", f"{alone / args.cpu_mhz / 1e6:.1f}"]

    write_table(args.output, rows)
    print(args.output.read_text().expandtabs(24))
    print(f"{'mean_fps':24}{fmean(rates):.1f}\n{'geometric_mean':24}{geometric_mean(rates):.1f}")


if __name__ == "__main__":
    main()
