# SPDX-License-Identifier: MIT
"""Compares one scene in two folders of screenshots.

Only the pixels that a window covers count: those that differ from empty.png. The
screenshot must also be among the frames that the display showed.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

TOLERANCE = 4
SHARE = 0.99

# The desktop and an empty window are grey, and every scene has more vivid pixels than this.
LEAST_VIVID = 3000

type Picture = NDArray[np.int16]


def load(path: Path) -> Picture:
    return np.asarray(Image.open(path).convert("RGB"), np.int16)


def distance(a: Picture, b: Picture) -> Picture:
    return np.asarray(np.abs(a - b).max(axis=2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exact", action="store_true", help="allow no difference")
    parser.add_argument("reference", type=Path, help="a screenshot, with empty.png beside it")
    parser.add_argument("screenshot", type=Path, help="another, with frames/ beside it")
    args = parser.parse_args()

    reference, picture = load(args.reference), load(args.screenshot)
    empty = load(args.reference.with_name("empty.png"))
    if distance(empty, load(args.screenshot.with_name("empty.png"))).max() > TOLERANCE:
        sys.exit("the empty desktops differ")

    covered = np.maximum(distance(reference, empty), distance(picture, empty)) > TOLERANCE
    if np.count_nonzero(np.ptp(picture, axis=2) > 64) < LEAST_VIVID:
        sys.exit("the window shows nothing")

    error = distance(reference, picture)
    share = np.mean(error[covered] <= TOLERANCE)
    print(f"{np.count_nonzero(error)} pixels differ; {share:.2%} of {covered.sum()} are close")
    if error.any() if args.exact else share < SHARE:
        sys.exit("the pictures differ")

    frames = (args.screenshot.parent / "frames").glob("frame-*.png")
    if not any(np.array_equal(load(frame), picture) for frame in frames):
        sys.exit("the display never showed the screenshot")


if __name__ == "__main__":
    main()
