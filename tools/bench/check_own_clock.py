# SPDX-License-Identifier: MIT
"""Runs scenes in the virtual PC on the RTL, and holds glmark2's own frame times to the replays'."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from scenes import TOP, Scene, mean_row, pick_scenes

TOLERANCE = 0.1
FRAMES = 30


def own_milliseconds(scene: Scene, mhz: int) -> float:
    """Two frames come first, to compile the shaders."""
    launcher = [str(TOP / "tools/tessera-vm"), "--no-build", "--gpu", "rtl", "--"]
    first, timed = f"{scene.title}:nframes=2", f"{scene.title}:duration=1000:nframes={FRAMES}"
    result = subprocess.run(
        [*launcher, "glmark2-es2-drm", "--benchmark", first, "--benchmark", timed],
        env=os.environ | {"TESSERA_MHZ": str(mhz)},
        stdout=subprocess.PIPE,
        text=True,
    )
    times = re.findall(r"FrameTime: (\S+) ms", result.stdout)
    if result.returncode or len(times) != 2:
        sys.exit(f"{result.stdout}\n{scene.name} did not run: status {result.returncode}")
    return float(times[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mhz", type=int, required=True)
    parser.add_argument("--replays", type=Path, required=True)
    parser.add_argument("scenes", nargs="+")
    args = parser.parse_args()

    failed = False
    for scene in pick_scenes(args.scenes):
        cycles = mean_row(scene, args.replays)["cycles"]
        milliseconds = own_milliseconds(scene, args.mhz)
        close = abs(milliseconds * 1000 * args.mhz / cycles - 1) <= TOLERANCE
        print(f"# {scene.name}: {milliseconds} ms, for {cycles} cycles at {args.mhz} MHz")
        print("ok" if close else "not ok", scene.name, flush=True)
        failed |= not close
    sys.exit(failed)


if __name__ == "__main__":
    main()
