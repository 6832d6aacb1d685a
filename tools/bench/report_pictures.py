# SPDX-License-Identifier: MIT
"""Compares each scene's frame with softpipe's, and draws the differences."""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scenes import COMPARED_SECOND, TOP, pick_scenes, problem, read_table, write_table

TOLERANCE = 4
REQUIRED_SHARE = 0.99
EXCEPTIONS = TOP / "tests/glmark2/exceptions.tsv"

THUMBNAIL = (320, 240)
CAPTION_HEIGHT = 16
SHEET_COLUMNS = 6


@dataclass
class Comparison:
    name: str
    picture: Image.Image
    difference: Image.Image
    covered: int
    share: float
    largest_error: int


def compare(name: str, picture: Image.Image, reference: Image.Image) -> Comparison:
    """A pixel is covered if either image has changed it from the clear colour, black."""
    ours, theirs = np.asarray(picture, np.int16), np.asarray(reference, np.int16)
    error = np.abs(ours - theirs).max(axis=2)
    covered = ours.any(axis=2) | theirs.any(axis=2)
    share = float(np.mean(error[covered] <= TOLERANCE)) if covered.any() else 0.0

    # Over a dim copy of the reference: yellow beyond the tolerance, red far beyond it.
    marked = np.asarray(reference.convert("L").convert("RGB")) // 3
    marked[error > TOLERANCE] = (255, 255, 0)
    marked[error > 8 * TOLERANCE] = (255, 0, 0)
    return Comparison(
        name, picture, Image.fromarray(marked), int(covered.sum()), share, int(error.max())
    )


def side_by_side(images: list[Image.Image]) -> Image.Image:
    return Image.fromarray(np.hstack([np.asarray(image) for image in images]))


def contact_sheet(cells: list[tuple[str, Image.Image]]) -> Image.Image:
    width, height = THUMBNAIL[0], THUMBNAIL[1] + CAPTION_HEIGHT
    rows = -(-len(cells) // SHEET_COLUMNS)
    sheet = Image.new("RGB", (width * min(len(cells), SHEET_COLUMNS), height * rows), "#303030")

    for i, (caption, image) in enumerate(cells):
        x, y = i % SHEET_COLUMNS * width, i // SHEET_COLUMNS * height
        sheet.paste(image.resize(THUMBNAIL, Image.Resampling.BOX), (x, y + CAPTION_HEIGHT))
        ImageDraw.Draw(sheet).text((x + 4, y + 2), caption)
    return sheet


def load_exceptions() -> dict[str, float]:
    return {row["name"]: float(row["share"]) / 100 for row in read_table(EXCEPTIONS)}


def verdict(result: Comparison, replay: Path) -> str:
    if problem(replay):
        print(problem(replay), file=sys.stderr)
        return "FAIL: replay"
    if result.share >= REQUIRED_SHARE:
        return "ok"
    if result.share >= load_exceptions().get(result.name, REQUIRED_SHARE):
        return "explained"
    return "FAIL: picture"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replays", type=Path, required=True)
    parser.add_argument("--references", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True, help="a folder for the results")
    parser.add_argument("scenes", nargs="+")
    args = parser.parse_args()

    args.output.mkdir(parents=True, exist_ok=True)
    table: list[list[object]] = [["scene", "covered", "percent_close", "largest_error", "verdict"]]
    results = []

    for name in (scene.name for scene in pick_scenes(args.scenes)):
        replay = args.replays / f"{name}/{COMPARED_SECOND}.png"
        reference = Image.open(args.references / f"{name}.png").convert("RGB")

        # A replay that stopped early has no picture, or that of another target.
        picture = Image.new("RGB", reference.size)
        if replay.exists():
            picture.paste(Image.open(replay))

        result = compare(name, picture, reference)
        results.append(result)
        side_by_side([picture, reference, result.difference]).save(
            args.output / f"{name}.png", compress_level=1
        )
        percent = f"{100 * result.share:.2f}"
        table.append([name, result.covered, percent, result.largest_error, verdict(result, replay)])

    contact_sheet([(r.name, r.picture) for r in results]).save(args.output / "all-frames.png")
    contact_sheet([(f"{r.name}  {r.share:.2%}", r.difference) for r in results]).save(
        args.output / "all-differences.png"
    )
    write_table(args.output / "softpipe.tsv", table)

    for row in table:
        print("{:24}{:>8}{:>15}{:>15}  {}".format(*row))
    print(f"The pictures are in {args.output}.")
    sys.exit(any(str(row[-1]).startswith("FAIL") for row in table))


if __name__ == "__main__":
    main()
