# SPDX-License-Identifier: MIT
"""Generates the C headers, the SystemVerilog package and the reference pages."""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

import emit_c
import emit_markdown
import emit_sv
import spec


def write(path: Path, lines: Iterator[str]) -> None:
    """Replaces the file at once, and only if it changes, so that little is rebuilt."""
    text = "\n".join(lines) + "\n"
    if path.exists() and path.read_text(encoding="utf-8") == text:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["code", "reference"])
    parser.add_argument("output", type=Path, help="the folder to write to")
    args = parser.parse_args()

    hardware = spec.load(Path(__file__).parent.parent)
    if args.kind == "code":
        write(args.output / "tsr_regs.h", emit_c.registers_header(hardware))
        write(args.output / "tsr_spec.h", emit_c.spec_header(hardware))
        write(args.output / "tsr_spec_print.h", emit_c.print_header(hardware))
        write(args.output / "tsr_spec_pkg.sv", emit_sv.package(hardware))
    else:
        for page in hardware.pages:
            write(args.output / f"{page.name}.md", emit_markdown.page(page))


if __name__ == "__main__":
    main()
