# SPDX-License-Identifier: MIT
"""Describes nextpnr's packed ECP5 netlist in the terms of design.h."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

LUT, FF, RAM, MULT, NONE = range(5)
FREE, ALIGNED, FIXED = range(3)
UNTIMED, THROUGH, CLOCKED = range(3)
SLOTS = 8

PLANES = {"TRELLIS_COMB": LUT, "TRELLIS_FF": FF, "DP16KD": RAM, "MULT18X18D": MULT}
SWAPS = {"CCU2": 1, "LOGIC": 2}
DIRECT_PORTS = {"FCI", "DI", "WD", "WAD0", "WAD1", "WAD2", "WAD3"}


@dataclass
class Cell:
    info: Any
    type: str
    params: dict[str, str]
    nets: dict[str, str]  # by port
    dx: int = 0
    dz: int = 0

    @property
    def mode(self) -> str:
        return self.params.get("MODE", "LOGIC") if self.type == "TRELLIS_COMB" else ""

    @property
    def plane(self) -> int:
        return PLANES.get(self.type, NONE)

    def control_sets(self) -> tuple[tuple[object, ...], tuple[object, ...]]:
        """What a flip-flop must have in common with the rest of its tile, and of its slice."""
        if self.plane != FF:
            return (), ()
        tile = [self.params.get(name) for name in ("CLKMUX", "LSRMUX", "SRMODE")]
        tile[2] = "ASYNC" if tile[2] == "ASYNC" else None
        return (
            (self.nets.get("CLK"), self.nets.get("LSR"), *tile),
            (self.nets.get("CE"), self.params.get("CEMUX"), self.params.get("GSR")),
        )

    def clock(self, port: str) -> str | None:
        if self.plane == RAM:
            return self.nets.get("CLK" + port.rstrip("0123456789")[-1])
        return self.nets.get("CLK") or self.nets.get("WCK")

    def timing(self, port: str, drives: bool) -> tuple[int, float]:
        """A pin's role, and its delay or set-up time, near enough those of a plain -8 part."""
        if self.plane == FF:
            return CLOCKED, {"Q": 0.395, "LSR": 0.287}.get(port, 0)
        if self.plane == RAM:
            return CLOCKED, 4.263 if drives else 0.2
        if self.plane == MULT:
            return THROUGH, 3.066 if drives else 0
        if self.mode == "DPRAM" and port.startswith("W"):
            return CLOCKED, 0.266 if port == "WRE" else 0
        if self.mode == "CCU2":
            return THROUGH, {"FCI": 0.028, "FCO": 0, "F": 0.3}.get(port, 0.25)
        if self.plane == LUT:
            return THROUGH, 0.18 if drives else 0
        if self.type == "TRELLIS_RAMW":
            return THROUGH, 0
        if self.type in ("IOLOGIC", "SIOLOGIC", "DQSBUFM"):
            return CLOCKED, 0.5
        return UNTIMED, 0


@dataclass
class Group:
    freedom: int
    cells: list[Cell] = field(default_factory=list)


def items(table: Any) -> list[tuple[str, Any]]:
    """nextpnr's tables can be looped over, but their iterators cannot."""
    pairs = []
    for pair in table:
        pairs.append((pair.first, pair.second))
    return pairs


def read_cells(ctx: Any) -> dict[str, Cell]:
    cells = {}
    for name, info in items(ctx.cells):
        nets = {port: pin.net.name for port, pin in items(info.ports) if pin.net}
        params = {key: value for key, value in items(info.params) if not key.startswith("INIT")}
        if "OFX" in nets:
            raise SystemExit(f"{name} is a wide LUT: synthesise with -nowidelut")
        if info.type == "ALU54B" or (info.type == "MULT18X18D" and "CLK0" in nets):
            raise SystemExit(f"{name} uses more of a DSP block than a bare multiplier")
        if info.type in PLANES and "BEL" in info.attrs:
            raise SystemExit(f"{name} has a BEL attribute, which the placer cannot honour")
        cells[name] = Cell(info, info.type, params, nets)
    return cells


def carry_chains(cells: dict[str, Cell]) -> Iterator[list[Cell]]:
    adders = [cell for cell in cells.values() if cell.mode == "CCU2"]
    takes = {cell.nets["FCI"]: cell for cell in adders if "FCI" in cell.nets}
    given = {cell.nets["FCO"] for cell in adders if "FCO" in cell.nets}
    for cell in adders:
        if cell.nets.get("FCI") not in given:
            chain = [cell]
            while chain[-1].nets.get("FCO") in takes:
                chain.append(takes[chain[-1].nets["FCO"]])
            yield chain


def lut_rams(cells: dict[str, Cell]) -> Iterator[list[Cell]]:
    """Four LUTs that store, two that are out of use, and the write port that takes their place."""
    for name, cell in cells.items():
        if cell.type == "TRELLIS_RAMW":
            stem = name.removesuffix("$RAMW_SLICE")
            yield [
                *(cells[f"{stem}$DPRAM_COMB{i}"] for i in range(4)),
                *(cells[f"{stem}$RAMW_BLOCK{i}"] for i in range(2)),
                cell,
            ]


def make_groups(cells: dict[str, Cell]) -> list[Group]:
    """Rebuilds the packer's clusters, which nextpnr does not show to Python."""
    groups = [Group(ALIGNED, run) for run in (*carry_chains(cells), *lut_rams(cells))]
    for group in groups:
        for i, cell in enumerate(group.cells):
            cell.dx, cell.dz = divmod(4 if cell.type == "TRELLIS_RAMW" else i, SLOTS)
    groups += [Group(FREE, [cell]) for cell in cells.values() if cell.mode == "LOGIC"]

    # A flip-flop's DI is wired to the LUT beside it.
    paired = {c.nets["DI"]: c for c in cells.values() if c.plane == FF and "DI" in c.nets}
    for group in groups:
        for lut in list(group.cells):
            if lut.plane == LUT and (ff := paired.get(lut.nets.get("F", ""))):
                ff.dx, ff.dz = lut.dx, lut.dz
                group.cells.append(ff)
        group.cells.sort(key=lambda cell: cell.dx)

    for cell in cells.values():
        if cell.plane in (RAM, MULT) or (cell.plane == FF and "DI" not in cell.nets):
            groups.append(Group(FREE, [cell]))
        elif cell.plane == NONE and cell.type != "TRELLIS_RAMW":
            groups.append(Group(FIXED, [cell]))
    return groups
