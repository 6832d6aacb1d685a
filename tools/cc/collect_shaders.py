# SPDX-License-Identifier: MIT
"""Runs glmark2's scenes or kmscube's modes for a frame, and keeps each program that they link."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
KMSCUBE_MODES = ["smooth", "rgba", "nv12-2img", "nv12-1img"]


def glmark2_script() -> str:
    rows = [line.split("\t") for line in (TOP / "tools/bench/scenes.tsv").read_text().splitlines()]
    scenes = {row[0]: row[3] for row in rows if len(row) == 4 and row[0] not in ("name", "kmscube")}
    return "".join(
        f"mkdir {name} && MESA_SHADER_CAPTURE_PATH={name} TESSERA_TICKS=0 TESSERA_DRAWN=9 "
        "LD_PRELOAD=libtessera-clock.so:libtessera-headless.so:$LD_PRELOAD "
        f"glmark2-es2-drm --benchmark '{title}:nframes=1' "
        "--winsys-options=drm-device=/dev/null --size=1x1\n"
        for name, title in scenes.items()
    )


def kmscube_script() -> str:
    return "".join(
        f"mkdir {mode} && MESA_SHADER_CAPTURE_PATH={mode} kmscube --count=1 --mode={mode}\n"
        for mode in KMSCUBE_MODES
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", choices=["glmark2", "kmscube"])
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()

    host, script = {
        "glmark2": ("tessera-sim", glmark2_script()),
        "kmscube": ("tessera-vm", kmscube_script()),
    }[args.program]
    command = [str(TOP / "tools" / host), "--gpu", "model", "--no-build", "--", "sh", "-ec"]

    args.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=args.folder.resolve()) as staging:
        result = subprocess.run(
            [*command, f"export MESA_SHADER_CACHE_DISABLE=true\n{script}"],
            cwd=staging,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if result.returncode:
            sys.exit(f"{result.stdout}\n{args.program} failed with status {result.returncode}")

        # Scenes share programs.
        seen = set()
        for path in sorted(Path(staging).glob("*/*.shader_test")):
            text = path.read_bytes()
            if text not in seen:
                seen.add(text)
                path.replace(args.folder / f"{path.parent.name}-{path.name}")


if __name__ == "__main__":
    main()
