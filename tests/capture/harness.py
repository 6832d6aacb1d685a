# SPDX-License-Identifier: MIT
"""What the test programs here share: the tools, a scratch folder, and how cases are run."""

import re
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

type Argument = str | Path

folder = tempfile.TemporaryDirectory()
scratch = Path(folder.name)
cases: list[Callable[[], None]] = []

REPLAY = ["build/bin/tessera-replay", "--gpu", "model"]
LIMITS = ["build/bin/tessera-limits"]
DECODE = ["build/bin/tessera-decode"]
CAPTURE = ["tools/tessera-sim", "--no-build", "--gpu", "model", "--", "tools/tessera-capture"]
RUN = ["build/bin/tessera-run"]
PIXEL = ["build/bin/tessera-pixel"]
IMAGES = ["build/bin/tessera-images", "-o", str(scratch / "images")]
READERS = [REPLAY, LIMITS, DECODE, IMAGES, [*PIXEL, "0,0"]]


def case(test: Callable[[], None]) -> Callable[[], None]:
    cases.append(test)
    return test


def run(*command: Argument, status: int = 0, error: str = "") -> str:
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, process_group=0)
    assert result.returncode == status, (command, result.returncode, result.stderr)
    assert re.search(error, result.stderr), (command, error, result.stderr)
    return result.stdout


def column(table: str, name: str) -> list[int]:
    header, *rows = (line.split("\t") for line in table.splitlines())
    return [int(row[header.index(name)]) for row in rows]


def passes(test: Callable[[], None]) -> bool:
    try:
        test()
    except (AssertionError, LookupError, OSError, subprocess.TimeoutExpired):
        print(re.sub("(?m)^", "# ", traceback.format_exc().rstrip()))
        print("not ok", test.__name__.replace("_", " "))
        return False
    print("ok", test.__name__.replace("_", " "))
    return True


def finish() -> None:
    with folder:
        sys.exit(sum(not passes(test) for test in cases) > 0)
