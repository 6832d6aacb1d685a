# SPDX-License-Identifier: MIT
"""Compiles a corpus of shaders, and reports each optimisation's gain or the change from a base."""

import argparse
import csv
import os
import re
import subprocess
import sys
from pathlib import Path

# tessera-cc's columns. Only for warps is more better.
FIGURES = ["instructions", "executed", "special", "warps", "spills"]
SHOWN_CHANGES = 10

Row = dict[str, str]
Table = dict[tuple[str, str], Row]


def parse(text: str) -> Table:
    rows = csv.DictReader(text.splitlines(), delimiter="\t")
    if not {"program", "stage", *FIGURES} <= set(rows.fieldnames or []):
        raise ValueError("it is not a table of tessera-cc --stats")
    return {(row["program"], row["stage"]): row for row in rows}


def find_programs(folders: list[str]) -> list[str]:
    """piglit's tests of exponential inlining take minutes in Mesa's linker, and are left out."""
    paths = (path for folder in folders for path in Path(folder).rglob("*.shader_test"))
    return sorted(str(path) for path in paths if "explosion" not in path.name)


def compile_all(cc: Path, programs: list[str], flags: str = "") -> str:
    """Programs that do not compile have no rows: piglit has some that must not."""
    command = [str(cc), "--stats", f"--debug={flags}", *programs]

    # Validating NIR is half of the time, and once for each program is enough.
    env = os.environ | ({"NIR_DEBUG": "novalidate"} if flags else {})
    result = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")
    if result.returncode not in (0, 1):
        sys.exit(f"{result.stderr[-2000:]}\n{cc} failed with status {result.returncode}")
    return result.stdout


def total(table: Table, keys: list[tuple[str, str]], figure: str) -> int:
    return sum(int(table[key][figure]) for key in keys)


def change(before: int, after: int) -> str:
    return f"{100 * (after - before) / before:+.1f}%" if before else f"{after:+d}"


def differing(before: Table, after: Table) -> list[tuple[str, str]]:
    return [
        key
        for key in after
        if key in before and any(before[key][f] != after[key][f] for f in FIGURES)
    ]


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    print()


def report_totals(table: Table, corpora: dict[str, list[str]]) -> None:
    rows = [["corpus", "programs", "compiled", "shaders", *FIGURES]]
    for name, programs in corpora.items():
        members = set(programs)
        keys = [key for key in table if key[0] in members]
        counts = [len(programs), len({key[0] for key in keys}), len(keys)]
        rows.append([name, *map(str, counts + [total(table, keys, f) for f in FIGURES])])
    print_table(rows)


def report_gains(cc: Path, table: Table) -> None:
    used: dict[str, set[str]] = {}
    for (program, _), row in table.items():
        for name in filter(None, row["optimisations"].split(",")):
            used.setdefault(name, set()).add(program)

    # Mesa's linker unrolls before our compiler sees the loop.
    for program, _ in table:
        if re.search(r"\b(for|while)\b", Path(program).read_text(errors="replace")):
            used.setdefault("unroll", set()).add(program)

    rows = [["optimisation", "shaders", *FIGURES]]
    for name, programs in sorted(used.items()):
        without = parse(compile_all(cc, sorted(programs), f"no{name}"))
        keys = differing(without, table)
        changes = [change(total(without, keys, f), total(table, keys, f)) for f in FIGURES]
        rows.append([name, str(len(keys)), *changes])

    print("What each optimisation does to the shaders that it changes:")
    print_table(rows)


def report_changes(base: Table, table: Table) -> None:
    shared = [key for key in table if key in base]
    rows = [["figure", "base", "now", "change", "better", "worse"]]
    for figure in FIGURES:
        sign = -1 if figure == "warps" else 1
        steps = [sign * (int(table[key][figure]) - int(base[key][figure])) for key in shared]
        before, after = total(base, shared, figure), total(table, shared, figure)
        counts = [sum(step < 0 for step in steps), sum(step > 0 for step in steps)]
        rows.append([figure, str(before), str(after), change(before, after), *map(str, counts)])

    print(f"{len(shared)} shaders in both, {len(base) - len(shared)} lost,", end=" ")
    print(f"{len(table) - len(shared)} gained:")
    print_table(rows)

    def growth(key: tuple[str, str]) -> float:
        return int(table[key]["executed"]) / int(base[key]["executed"])

    for key in sorted(shared, key=growth, reverse=True)[:SHOWN_CHANGES]:
        if growth(key) > 1:
            print("executes more:", *key, base[key]["executed"], "->", table[key]["executed"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cc", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True, help="where to save the table")
    parser.add_argument("--base", type=Path, help="the table of another build")
    parser.add_argument("corpora", nargs="+", metavar="NAME=FOLDER[,FOLDER...]")
    args = parser.parse_args()

    try:
        base = parse(args.base.read_text(encoding="utf-8-sig")) if args.base else None
    except (OSError, ValueError) as error:
        sys.exit(f"cannot read {args.base}: {error}")

    corpora = {
        name: find_programs(folders.split(","))
        for name, _, folders in (corpus.partition("=") for corpus in args.corpora)
    }
    text = compile_all(args.cc, [path for paths in corpora.values() for path in paths])
    table = parse(text)

    args.output.write_text(text)
    report_totals(table, corpora)
    if base is None:
        report_gains(args.cc, table)
    else:
        report_changes(base, table)


if __name__ == "__main__":
    main()
