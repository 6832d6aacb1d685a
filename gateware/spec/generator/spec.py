# SPDX-License-Identifier: MIT
"""Reads the hardware description, and checks that it is consistent."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SCALAR_TYPES = {"uint", "int", "hex", "addr", "bool", "float"}


@dataclass
class Value:
    name: str
    number: int
    doc: str


@dataclass
class Opcode(Value):
    format: str
    unit: str
    sources: int
    saturates: bool


@dataclass
class Enum:
    name: str
    doc: str
    bits: int
    values: list[Value]

    @property
    def dense(self) -> bool:
        """Whether every encoding has a meaning."""
        return len(self.values) == 1 << self.bits


@dataclass
class Field:
    name: str
    start: int
    width: int
    type: str
    doc: str

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.start


@dataclass
class Struct:
    name: str
    doc: str
    bits: int
    open: bool  # bits outside the fields are ignored, not reserved
    fields: list[Field]

    @property
    def reserved(self) -> int:
        return 0 if self.open else (1 << self.bits) - 1 - sum(f.mask for f in self.fields)


@dataclass
class Register:
    name: str
    offset: int
    access: str
    struct: str
    doc: str


@dataclass
class Page:
    """One file of the description."""

    name: str
    title: str
    consts: list[Value]
    enums: list[Enum]
    structs: list[Struct]
    registers: list[Register]


@dataclass
class Spec:
    pages: list[Page] = field(default_factory=list)
    enums: dict[str, Enum] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)  # each after those that it holds

    @property
    def consts(self) -> list[Value]:
        return [const for page in self.pages for const in page.consts]

    @property
    def registers(self) -> list[Register]:
        return [register for page in self.pages for register in page.registers]

    @property
    def opcodes(self) -> list[Opcode]:
        return [value for value in self.enums["op"].values if isinstance(value, Opcode)]


def _enum(name: str, table: dict[str, Any]) -> Enum:
    values = [Opcode(*row) if name == "op" else Value(*row) for row in table["values"]]
    numbers = {value.number for value in values}
    if len(numbers) != len(values) or max(numbers) >> table["bits"]:
        raise ValueError(f"enum {name}: values repeat or do not fit")
    return Enum(name, table["doc"], table["bits"], values)


def _struct(name: str, table: dict[str, Any], spec: Spec) -> Struct:
    fields = list(spec.structs[table["extends"]].fields) if "extends" in table else []
    for field_name, start, *rest in table["fields"]:
        word, _, bit = str(start).rpartition(":")
        fields.append(Field(field_name, 32 * int(word or 0) + int(bit), *rest))
    fields.sort(key=lambda f: f.start)
    bits = table["bits"] if "bits" in table else 8 * table["bytes"]
    return Struct(name, table["doc"], bits, table.get("open", False), fields)


def _check(struct: Struct, spec: Spec) -> None:
    used = 0
    for f in struct.fields:
        inner = spec.enums.get(f.type) or spec.structs.get(f.type)
        if f.mask & used or f.mask >> struct.bits:
            raise ValueError(f"{struct.name}.{f.name}: overlaps or does not fit")
        if inner.bits != f.width if inner else f.type not in SCALAR_TYPES or f.width > 32:
            raise ValueError(f"{struct.name}.{f.name}: unknown type or wrong width")
        used |= f.mask


def _check_registers(spec: Spec) -> None:
    names: dict[int, str] = {}
    for r in spec.registers:
        if r.offset in names:
            raise ValueError(f"register {r.name}: {names[r.offset]} is also at {r.offset:#05x}")
        if r.struct and r.struct not in spec.structs:
            raise ValueError(f"register {r.name}: unknown struct {r.struct}")
        names[r.offset] = r.name


def _check_new(name: str, path: Path, spec: Spec) -> None:
    """Enums and structs share their names, since a field's type may be either."""
    if name in spec.structs or name in spec.enums:
        raise ValueError(f"{path.name}: {name} is defined twice")


def load(folder: Path) -> Spec:
    spec = Spec()
    for path in sorted(folder.glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        enums = {name: _enum(name, table) for name, table in data.get("enum", {}).items()}
        structs = []
        for name in enums:
            _check_new(name, path, spec)
        spec.enums |= enums
        for name, table in data.get("struct", {}).items():
            _check_new(name, path, spec)
            structs.append(_struct(name, table, spec))
            spec.structs[name] = structs[-1]
        consts = [Value(name, *row) for name, row in data.get("const", {}).items()]
        registers = [Register(*row) for row in data.get("registers", [])]
        page = Page(path.stem, data["title"], consts, list(enums.values()), structs, registers)
        spec.pages.append(page)
    for struct in spec.structs.values():
        _check(struct, spec)
    _check_registers(spec)
    return spec
