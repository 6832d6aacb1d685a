#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Checks that an inconsistent description is refused, with a message that says why."""

import importlib
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "gateware/spec/generator"))
spec = importlib.import_module("spec")

ENUM = '[enum.mode]\ndoc = ""\nbits = 1\nvalues = [["off", 0, ""]]'
STRUCT = '[struct.mode]\ndoc = ""\nbytes = 4\nfields = [["on", 0, 1, "bool", ""]]'


def registers(*rows: tuple[str, int, str]) -> str:
    return f"registers = {[[name, offset, 'r', struct, ''] for name, offset, struct in rows]}"


# A case is its name, its pages, and the error that they give, if any.
CASES = [
    ("two enums may have different names", [ENUM, ENUM.replace("mode", "kind")], None),
    ("an enum may not repeat", [ENUM, ENUM], "1.toml: mode is defined twice"),
    ("a struct may not repeat", [STRUCT, STRUCT], "1.toml: mode is defined twice"),
    ("an enum may not take a struct's name", [STRUCT, ENUM], "1.toml: mode is defined twice"),
    ("a struct may not take an enum's name", [ENUM, STRUCT], "1.toml: mode is defined twice"),
    ("registers need no struct", [registers(("a", 0, ""), ("b", 4, ""))], None),
    (
        "an offset may not repeat on a page",
        [registers(("a", 4, ""), ("b", 4, ""))],
        "register b: a is also at 0x004",
    ),
    (
        "an offset may not repeat across pages",
        [registers(("a", 0, "")), registers(("b", 0, ""))],
        "register b: a is also at 0x000",
    ),
    ("a register's struct may be on a later page", [registers(("a", 0, "mode")), STRUCT], None),
    (
        "a register's struct must exist",
        [STRUCT, registers(("a", 0, "mood"))],
        "register a: unknown struct mood",
    ),
    (
        "a register's struct may not be an enum",
        [ENUM, registers(("a", 0, "mode"))],
        "register a: unknown struct mode",
    ),
]


def error_of(pages: list[str]) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(pages):
            Path(folder, f"{number}.toml").write_text(f'title = ""\n{page}\n', encoding="utf-8")
        try:
            spec.load(Path(folder))
        except ValueError as error:
            return str(error)
    return None


def main() -> int:
    failed = False
    for name, pages, expected in CASES:
        error = error_of(pages)
        if error == expected:
            print(f"ok {name}")
        else:
            print(f"not ok {name}\n# expected {expected!r}, got {error!r}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
