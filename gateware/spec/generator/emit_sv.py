# SPDX-License-Identifier: MIT
"""The SystemVerilog package."""

from collections.abc import Iterator

from spec import Enum, Field, Spec, Struct

KEYWORDS = {"dist"}  # field names that SystemVerilog reserves


def _camel(*parts: str) -> str:
    return "".join(word.capitalize() for part in parts for word in part.split("_"))


def _name(f: Field) -> str:
    return f"{f.name}_" if f.name in KEYWORDS else f.name


def _type(spec: Spec, f: Field) -> str:
    if f.type in spec.structs:
        return f"{f.type}_t"
    if f.type in spec.enums:
        return f"{f.type}_e"
    signed = " signed" if f.type == "int" else ""
    return "logic" if f.width == 1 else f"logic{signed} [{f.width - 1}:0]"


def _function(result: str, name: str, argument: str, body: str) -> str:
    return f"  function automatic {result} {name}({argument});\n    {body}\n  endfunction\n"


def _one_of(names: list[str]) -> str:
    return "v inside {" + ", ".join(names) + "}"


def _enum(enum: Enum) -> Iterator[str]:
    names = [_camel(enum.name, value.name) for value in enum.values]
    rows = (f"    {n} = {enum.bits}'d{v.number}" for n, v in zip(names, enum.values, strict=True))
    yield f"  typedef enum logic [{enum.bits - 1}:0] {{"
    yield ",\n".join(rows) + f"\n  }} {enum.name}_e;\n"
    yield _function("logic", f"{enum.name}_valid", f"{enum.name}_e v", f"return {_one_of(names)};")


def _struct(spec: Spec, struct: Struct) -> Iterator[str]:
    rows, checks, position = [], [], 0
    for f in [*struct.fields, None]:
        start = f.start if f else struct.bits
        if start > position:
            rows.append(f"logic [{start - position - 1}:0] reserved{position}")
            if not struct.open:
                checks.append(f"v.reserved{position} == '0")
        if f:
            rows.append(f"{_type(spec, f)} {_name(f)}")
            position = f.start + f.width
            if f.type in spec.structs or (f.type in spec.enums and not spec.enums[f.type].dense):
                checks.append(f"{f.type}_valid(v.{_name(f)})")
    yield "  typedef struct packed {"
    yield from (f"    {row};" for row in reversed(rows))
    yield f"  }} {struct.name}_t;\n"
    body = "return " + (" && ".join(checks) or "1'b1") + ";"
    yield _function("logic", f"{struct.name}_valid", f"{struct.name}_t v", body)


def _op_classes(spec: Spec) -> Iterator[str]:
    classes: dict[str, list[str]] = {}
    for op in spec.opcodes:
        for name in (f"op_format_{op.format}", f"op_unit_{op.unit}"):
            classes.setdefault(name, []).append(_camel("op", op.name))
        if op.saturates:
            classes.setdefault("op_saturates", []).append(_camel("op", op.name))
    for name, ops in classes.items():
        yield _function("logic", name, "op_e v", f"return {_one_of(ops)};")


def package(spec: Spec) -> Iterator[str]:
    yield "// SPDX-License-Identifier: MIT\n// Generated from gateware/spec.\n"
    yield "/* verilator lint_off UNUSEDPARAM */\n/* verilator lint_off UNUSEDSIGNAL */"
    yield "/* verilator lint_off SYMRSVDWORD */\npackage tsr_spec_pkg;"
    yield from (f"  localparam int {_camel(c.name)} = {c.number};" for c in spec.consts)
    for register in spec.registers:
        yield f"  localparam logic [11:0] {_camel('reg', register.name)} = 12'h{register.offset:x};"
    yield ""
    for enum in spec.enums.values():
        yield from _enum(enum)
    for struct in spec.structs.values():
        yield from _struct(spec, struct)
    yield from _op_classes(spec)
    yield "endpackage\n/* verilator lint_on SYMRSVDWORD */"
    yield "/* verilator lint_on UNUSEDSIGNAL */\n/* verilator lint_on UNUSEDPARAM */"
