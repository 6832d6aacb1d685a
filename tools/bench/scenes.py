# SPDX-License-Identifier: MIT
"""The table of scenes, and the frames in which each is measured."""

import csv
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

TOP = Path(__file__).resolve().parents[2]
TICKS_PER_SECOND = 60

# A GBM surface rotates through at most this many buffers.
WARM_UP_FRAMES = 4

# The moment at which pictures are compared.
COMPARED_SECOND = 4


@dataclass(frozen=True)
class Scene:
    name: str
    seconds: list[int]
    may_jump: bool
    title: str  # as glmark2 takes and prints it

    @property
    def is_glmark2(self) -> bool:
        return self.name != "kmscube"

    def drawn_ticks(self, second: int) -> range:
        tick = second * TICKS_PER_SECOND
        return range(tick - WARM_UP_FRAMES, tick + 1)

    def ticks(self) -> list[int]:
        """The values that the animation clock takes."""
        if self.may_jump:
            return [0, *(tick for second in self.seconds for tick in self.drawn_ticks(second))]
        return list(range(self.seconds[-1] * TICKS_PER_SECOND + 1))

    def frame(self, second: int) -> int:
        """Both programs show a moment one swap after the clock reaches it."""
        return self.ticks().index(second * TICKS_PER_SECOND) + 1


def read_table(path: Path) -> list[dict[str, str]]:
    lines = path.read_text().splitlines()
    return list(csv.DictReader((line for line in lines if line[:1] != "#"), delimiter="\t"))


def load_scenes() -> dict[str, Scene]:
    return {
        row["name"]: Scene(
            row["name"],
            [int(second) for second in row["seconds"].split(",")],
            row["motion"] == "time",
            row["scene"],
        )
        for row in read_table(TOP / "tools/bench/scenes.tsv")
    }


def pick_scenes(names: list[str]) -> list[Scene]:
    """In the table's order."""
    scenes = load_scenes()
    if unknown := set(names) - set(scenes):
        sys.exit(f"tools/bench/scenes.tsv has no scene {', '.join(sorted(unknown))}")
    return [scene for scene in scenes.values() if scene.name in names]


def problem(replay: Path) -> str:
    """What tessera-replay complained of when it made this result, if anything."""
    return replay.with_suffix(".log").read_text().strip()


def mean_row(scene: Scene, folder: Path) -> dict[str, int]:
    """Averages each column of the tables of a scene's measured frames."""
    rows = [row for at in scene.seconds for row in read_table(folder / f"{scene.name}/{at}.tsv")]
    names = [name for name in rows[0] if name != "frame"]
    return {name: round(fmean(int(row[name]) for row in rows)) for name in names}


def write_table(path: Path, rows: list[list[object]]) -> None:
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
