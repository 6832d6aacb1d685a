# SPDX-License-Identifier: MIT
"""Sets each scene's cycles against the least that its busiest unit would need, and charts them."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure
from scenes import TOP, Scene, mean_row, pick_scenes, read_table, write_table

DRAM_MHZ = 75


@dataclass(frozen=True)
class Result:
    scene: Scene
    cycles: int
    limits: dict[str, int]

    @property
    def unit(self) -> str:
        return max(self.limits, key=self.limits.__getitem__)

    @property
    def ratio(self) -> float:
        return self.cycles / self.limits[self.unit]


def load(scene: Scene, replays: Path, limits: Path, mhz: int) -> Result:
    units = mean_row(scene, limits)
    units["dram"] = units["dram"] * mhz // DRAM_MHZ
    return Result(scene, mean_row(scene, replays)["cycles"], units)


def draw_chart(results: list[Result], mhz: int, path: Path) -> None:
    table = read_table(TOP / "tools/bench/mali400.tsv")
    mali = {row["scene"]: float(row["fps"].replace("unsupported", "nan")) for row in table}
    names = [f"{result.scene.name} ({result.unit})" for result in results]
    rates = [mhz * 1e6 / result.cycles for result in results]
    limits = [rate * result.ratio for rate, result in zip(rates, results, strict=True)]

    figure = Figure(figsize=(8, 1 + len(results) / 4), layout="constrained")
    axes = figure.subplots()
    axes.barh(names, limits, color="0.85", label="Tessera's limit (the unit that sets it)")
    axes.barh(names, rates, label=f"Tessera at {mhz} MHz, simulated, with no CPU time")
    axes.plot([mali[result.scene.title] for result in results], names, "k|", label="Mali-400")
    axes.set(xlabel="Frames a second", ylim=(len(results), -1))
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(path, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mhz", type=int, required=True)
    parser.add_argument("--replays", type=Path, required=True)
    parser.add_argument("--limits", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True, help="a folder for the results")
    parser.add_argument("scenes", nargs="+")
    args = parser.parse_args()

    scenes = pick_scenes(args.scenes)
    results = [load(scene, args.replays, args.limits, args.mhz) for scene in scenes]
    rows: list[list[object]] = [["scene", "cycles", *results[0].limits, "unit", "ratio"]]
    rows += [
        [r.scene.name, r.cycles, *r.limits.values(), r.unit, f"{r.ratio:.2f}"] for r in results
    ]
    write_table(args.output / "limits.tsv", rows)

    if results := [result for result in results if result.scene.is_glmark2]:
        worst = max(results, key=lambda result: result.ratio)
        print(f"{'ratio_to_limit':24}{geometric_mean(r.ratio for r in results):12.2f}")
        print(f"{'worst_ratio':24}{worst.ratio:12.2f}  {worst.scene.name}")
        draw_chart(results, args.mhz, args.output / "limits.png")


if __name__ == "__main__":
    main()
