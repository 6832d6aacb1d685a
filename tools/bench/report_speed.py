# SPDX-License-Identifier: MIT
"""Turns the replays' cycle counts into frame rates and a score."""

import argparse
import sys
from pathlib import Path
from statistics import fmean, geometric_mean

from scenes import Scene, load_scenes, mean_row, pick_scenes, problem, write_table


def mean_counters(scene: Scene, replays: Path) -> dict[str, int]:
    for second in scene.seconds:
        path = replays / f"{scene.name}/{second}.tsv"
        if problem(path):
            sys.exit(f"{scene.name} at {second} s has no valid time:\n{problem(path)}")
    return mean_row(scene, replays)


def summarise(fps: dict[str, float], cycles: dict[str, int], mhz: int) -> list[list[object]]:
    scenes = load_scenes()
    rates = [rate for name, rate in fps.items() if scenes[name].is_glmark2]
    whole = len(rates) == sum(scene.is_glmark2 for scene in scenes.values())

    rows: list[list[object]] = [["mhz", mhz], ["scenes", len(rates)]]
    if rates:
        rows.append(["score" if whole else "mean_fps", f"{fmean(rates):.1f}"])
        rows.append(["geometric_mean", f"{geometric_mean(rates):.1f}"])
    if "kmscube" in cycles:
        rows.append(["kmscube_cycles", cycles["kmscube"]])
        rows.append(["kmscube_fps", f"{fps['kmscube']:.1f}"])

    if whole:
        once = {name for name in fps if len(scenes[name].seconds) == 1}
        for name in set(sorted(fps, key=fps.__getitem__)[: len(once)]) - once:
            print(f"note: {name} is now one of the slowest; see scenes.tsv", file=sys.stderr)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mhz", type=int, required=True)
    parser.add_argument("--replays", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True, help="a folder for the tables")
    parser.add_argument("scenes", nargs="+")
    args = parser.parse_args()

    scenes = pick_scenes(args.scenes)
    counters = {scene.name: mean_counters(scene, args.replays) for scene in scenes}
    cycles = {name: values["cycles"] for name, values in counters.items()}
    fps = {name: args.mhz * 1e6 / count for name, count in cycles.items()}
    summary = summarise(fps, cycles, args.mhz)

    rates: list[list[object]] = [["scene", "cycles", "fps"]]
    rates += [[s.title, cycles[s.name], f"{fps[s.name]:.2f}"] for s in scenes if s.is_glmark2]
    details: list[list[object]] = [["scene", *counters[scenes[0].name]]]
    details += [[name, *values.values()] for name, values in counters.items()]

    write_table(args.output / "glmark2.tsv", rates)
    write_table(args.output / "counters.tsv", details)
    write_table(args.output / "summary.tsv", summary)

    print(f"{'scene':24}{'cycles':>12}{'fps':>9}")
    for name, count in cycles.items():
        print(f"{name:24}{count:12,}{fps[name]:9.1f}")
    print()
    for key, value in summary:
        print(f"{key:24}{value:>12}")


if __name__ == "__main__":
    main()
