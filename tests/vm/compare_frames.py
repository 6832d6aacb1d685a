# SPDX-License-Identifier: MIT
"""Compares two folders of displayed frames, and reports how far they agree.

Frames of one colour, which come before and after an animation, are left out. A
pixel is covered if in either frame it differs from the top left one.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

TOLERANCE = 4
SHARE = 0.99

type Frame = NDArray[np.int16]


def covered(frame: Frame) -> NDArray[np.bool_]:
    return np.asarray((frame != frame[0, 0]).any(axis=2))


def load(folder: Path, count: int) -> list[Frame]:
    paths = sorted(folder.glob("frame-*.png"))
    frames = [np.asarray(Image.open(path).convert("RGB"), np.int16) for path in paths]
    frames = [frame for frame in frames if covered(frame).any()]
    if len(frames) != count:
        sys.exit(f"{folder} has {len(frames)} frames that show something, not {count}")
    return frames


def agree(reference: Frame, frame: Frame, rule: str) -> bool:
    error = np.abs(frame - reference).max(axis=2)
    close = covered(reference) == covered(frame) if rule == "outline" else error <= TOLERANCE
    share = np.mean(close[covered(reference) | covered(frame)])
    print(f"{np.count_nonzero(error)} pixels differ; {share:.2%} of those covered are close")
    if rule == "exact":
        return not error.any()
    return bool(share >= SHARE and error[0, 0] <= TOLERANCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, required=True, help="how many frames each must have")
    parser.set_defaults(rule="close")
    for rule, text in [
        ("exact", "allow no difference"),
        ("outline", "compare only which pixels are covered"),
    ]:
        parser.add_argument(f"--{rule}", dest="rule", action="store_const", const=rule, help=text)
    parser.add_argument("reference", type=Path)
    parser.add_argument("frames", type=Path)
    args = parser.parse_args()

    pairs = zip(load(args.reference, args.count), load(args.frames, args.count), strict=True)
    results = [agree(reference, frame, args.rule) for reference, frame in pairs]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
