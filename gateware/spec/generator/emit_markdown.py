# SPDX-License-Identifier: MIT
"""The reference pages."""

from collections.abc import Iterable, Iterator

from spec import Enum, Opcode, Page, Struct


def _table(head: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    yield "\n| " + " | ".join(head) + " |"
    yield "|---" * len(head) + "|"
    for row in rows:
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"


def _enum(enum: Enum) -> Iterator[str]:
    yield f"\n## `{enum.name}`\n\n{enum.doc}"
    opcodes = [value for value in enum.values if isinstance(value, Opcode)]
    if opcodes:
        rows = (
            [f"{v.number:#04x}", f"`{v.name}`" + " (`sat`)" * v.saturates, v.format, v.unit, v.doc]
            for v in opcodes
        )
        yield from _table(["Value", "Name", "Format", "Unit", "Result"], rows)
    else:
        rows = ([str(v.number), f"`{v.name}`", v.doc] for v in enum.values)
        yield from _table(["Value", "Name", "Meaning"], rows)


def _struct(struct: Struct) -> Iterator[str]:
    size = f"{struct.bits} bits" if struct.bits % 8 else f"{struct.bits // 8} bytes"
    yield f"\n## `{struct.name}`\n\n{size}. {struct.doc}"
    rows = []
    for f in struct.fields:
        bits = f"{f.start + f.width - 1}:{f.start}" if f.width > 1 else str(f.start)
        rows.append([bits, f"`{f.name}`", f.type, f.doc])
    yield from _table(["Bits", "Field", "Type", "Meaning"], rows)


def page(source: Page) -> Iterator[str]:
    yield f"# {source.title}\n"
    yield f"Generated from `gateware/spec/{source.name}.toml` by `make reference`."
    yield "Bits and values that are not listed are reserved."
    if source.registers:
        yield "\n## Registers"
        rows = (
            [f"{r.offset:#05x}", r.name.upper(), r.access, r.struct and f"`{r.struct}`", r.doc]
            for r in source.registers
        )
        yield from _table(["Offset", "Name", "Access", "Fields", "Meaning"], rows)
    if source.consts:
        yield "\n## Constants"
        rows = ([f"`{c.name}`", str(c.number), c.doc] for c in source.consts)
        yield from _table(["Name", "Value", "Meaning"], rows)
    for struct in source.structs:
        yield from _struct(struct)
    for enum in source.enums:
        yield from _enum(enum)
