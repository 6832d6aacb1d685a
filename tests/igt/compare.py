# SPDX-License-Identifier: MIT
"""Usage: compare.py TABLE DIR

DIR has lists of subtests, and beside each the folder in which igt_runner ran it. This joins
their results into DIR/results.json, and holds each subtest to the table.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any


def read_table(path: Path) -> dict[str, str]:
    rows = (line.split("\t") for line in path.read_text().splitlines() if line.startswith("igt@"))
    return {row[0]: row[4] for row in rows}


def join(folder: Path) -> tuple[list[str], dict[str, Any]]:
    """Returns the subtests that were asked for, and the results."""
    names: list[str] = []
    joined: dict[str, Any] = {"tests": {}}
    for asked in sorted(folder.glob("*.txt")):
        names += asked.read_text().split()
        results = asked.with_suffix("") / "results.json"
        if results.exists():
            part = json.loads(results.read_text())
            joined = part | {"tests": joined["tests"] | part["tests"]}
    # The runner's own sums are those of one part.
    for key in ("totals", "runtimes"):
        joined.pop(key, None)
    return names, joined


def main() -> int:
    expected, folder = read_table(Path(sys.argv[1])), Path(sys.argv[2])
    names, results = join(folder)
    (folder / "results.json").write_text(json.dumps(results, indent=1))

    counts: Counter[str] = Counter()
    surprises = 0
    for name in names:
        result = results["tests"].get(name, {}).get("result", "notrun")
        counts[result] += 1
        if result != expected[name]:
            print(f"{name}: {result}, expected {expected[name]}")
            surprises += 1

    summary = "".join(f"{count} {result}, " for result, count in counts.most_common())
    print(f"{summary}{surprises} unexpected. See {folder}/results.json")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
