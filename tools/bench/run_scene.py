# SPDX-License-Identifier: MIT
"""Runs one scene under the stepped clock, and keeps the frames that matter."""

import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from scenes import COMPARED_SECOND, TOP, WARM_UP_FRAMES, Scene, load_scenes

TIMEOUT = ["timeout", "--foreground", "1200"]


def number_list(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers))


def program(scene: Scene, last_frame: int, drawn: Iterable[int]) -> list[str]:
    """Frame 0 is always drawn, because it includes what a scene renders in its set-up."""
    clock = [f"TESSERA_TICKS={number_list(scene.ticks())}", f"TESSERA_DRAWN=0,{number_list(drawn)}"]
    if not scene.is_glmark2:
        return [*clock, "kmscube", f"--count={last_frame}"]
    benchmark = f"{scene.title}:nframes={last_frame + 1}"
    return [*clock, "glmark2-es2-drm", "--benchmark", benchmark]


def run(host: str, gpu: str, preload: list[str], command: list[str]) -> str:
    """The command starts with its variables, as for env. Returns its output."""
    libraries = ":".join(f"libtessera-{name}.so" for name in preload)
    script = f'LD_PRELOAD={libraries}:${{LD_PRELOAD:-}} exec env "$@"'
    launcher = [*TIMEOUT, str(TOP / "tools" / host), "--gpu", gpu, "--no-build", "--"]
    result = subprocess.run(
        [*launcher, "sh", "-c", script, "sh", *command],
        env=os.environ | {"LD_LIBRARY_PATH": str(TOP / "build/lib")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    renderer = "softpipe" if gpu == "softpipe" else "Tessera"
    if result.returncode or renderer not in result.stdout:
        sys.exit(
            f"{result.stdout}\nThe scene did not run on {renderer}: status {result.returncode}"
        )
    return result.stdout


def capture(scene: Scene, folder: Path) -> None:
    frames = {second: scene.frame(second) for second in scene.seconds}
    drawn = [n for last in frames.values() for n in range(last - WARM_UP_FRAMES, last + 1)]

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.resolve()) as staging:
        command = [
            f"TESSERA_CAPTURE_FILE={staging}/%d",
            f"TESSERA_CAPTURE_FRAMES={number_list(frames.values())}",
            *program(scene, drawn[-1], drawn),
        ]
        output = run("tessera-vm", "model", ["capture", "clock"], command)

        for second, frame in frames.items():
            new, old = Path(staging, str(frame)), folder / f"{second}.tsrcap"
            if not new.exists():
                sys.exit(f"{output}\n{scene.name} gave the GPU no job in frame {frame}")

            # A capture that is unchanged keeps its time, and so its replays.
            if not old.exists() or not filecmp.cmp(new, old, shallow=False):
                new.replace(old)


def draw(scene: Scene, gpu: str, png: Path) -> None:
    frame = scene.frame(COMPARED_SECOND)

    png.parent.mkdir(parents=True, exist_ok=True)
    png.unlink(missing_ok=True)
    command = [
        f"TESSERA_SHOT_FILE={png}",
        f"TESSERA_SHOT_FRAME={frame}",
        *program(scene, frame, [frame]),
        "--winsys-options=drm-device=/dev/null",
        "--size=1x1",  # ignored, but see tools/vm/glmark2_window.c
    ]
    output = run("tessera-sim", gpu, ["clock", "headless"], command)
    if not png.exists():
        sys.exit(f"{output}\n{scene.name} did not reach frame {frame}")
    if gpu != "softpipe":
        print(output, end="")


def main() -> None:
    scenes = load_scenes()
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)

    action = actions.add_parser("capture", help="capture the measured frames in the virtual PC")
    action.add_argument("scene", choices=scenes)
    action.add_argument("folder", type=Path)

    action = actions.add_parser("draw", help="save the frame at 4 s, without the virtual PC")
    action.add_argument("--gpu", choices=["rtl", "model", "softpipe"], default="model")
    action.add_argument("scene", choices=[name for name in scenes if scenes[name].is_glmark2])
    action.add_argument("png", type=Path)

    args = parser.parse_args()
    if args.action == "capture":
        capture(scenes[args.scene], args.folder)
    else:
        draw(scenes[args.scene], args.gpu, args.png)


if __name__ == "__main__":
    main()
