# SPDX-License-Identifier: MIT
"""Places and routes a packed design with tessera-place and tessera-route, from inside nextpnr.

scripts/place-and-route runs this as `--no-place --pre-route`. nextpnr then routes the clocks and
anything else that is left, checks every connection, and times the result.
"""

import ctypes
import hashlib
import mmap
import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import packed
from nextpnrpy_ecp5 import PlaceStrength  # type: ignore[import-not-found]

# These drive the clock trees, which are nextpnr's to route.
CLOCK_SOURCES = {"DCCA", "DCSC", "ECLKSYNCB", "TRELLIS_ECLKBUF", "ECLKBRIDGECS"}

MAP_FIXED_NOREPLACE = 0x100000

Pin = tuple[packed.Cell, str]


def words(*values: object) -> str:
    return " ".join(map(str, values))


def pad_databases() -> None:
    """Maps a page below each device database, where there is a hole.

    A name that the database lacks points to the byte before it, and nextpnr 0.7 reads
    such names when it writes the configuration of a DRAM's pins.
    """
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | MAP_FIXED_NOREPLACE
    for line in Path("/proc/self/maps").read_text(encoding="utf-8").splitlines():
        if "/chipdb-" in line:
            below = ctypes.c_void_p(int(line.partition("-")[0], 16) - mmap.PAGESIZE)
            size, offset = ctypes.c_size_t(mmap.PAGESIZE), ctypes.c_long(0)
            ctypes.CDLL(None).mmap(below, size, mmap.PROT_READ, flags, -1, offset)


class Layout:
    def __init__(self, ctx: Any) -> None:
        self.ctx = ctx
        self.folder = Path(os.environ["LAYOUT_DIR"])
        self.clocks = [item.rpartition("=") for item in os.environ["LAYOUT_CLOCKS"].split()]
        self.cells = packed.read_cells(ctx)
        self.groups = packed.make_groups(self.cells)
        self.nets = dict(self.fabric_nets())

        self.bels: dict[tuple[str, int, int], list[str]] = defaultdict(list)
        for bel in ctx.getBels():
            at = ctx.getBelLocation(bel)
            self.bels[ctx.getBelType(bel), at.x, at.y].append(bel)
        clocks = {cell.nets["CLK"] for cell in self.cells.values() if "CLK" in cell.nets}
        for pattern, _, _ in self.clocks:
            if not any(fnmatch(clock, pattern) for clock in clocks):
                raise SystemExit(f"no clock matches {pattern}: there are {words(*sorted(clocks))}")

        self.bind_fixed()
        self.design = list(self.describe())

    def fabric_nets(self) -> Iterable[tuple[str, list[Pin]]]:
        for name, net in packed.items(self.ctx.nets):
            if net.driver.cell:
                refs = (net.driver, *net.users)
                pins = [(self.cells[ref.cell.name], ref.port) for ref in refs]
                clock = any(cell.type in CLOCK_SOURCES for cell, _ in pins)
                fabric = any(cell.plane != packed.NONE for cell, _ in pins)
                if len(pins) > 1 and fabric and not clock:
                    yield name, pins

    def period(self, clock: str | None) -> float:
        """The last pattern that matches gives a clock's rate, and the first is the main clock's."""
        rates = [mhz for pattern, _, mhz in self.clocks if fnmatch(clock or "", pattern)]
        return 1000 / float(rates[-1] if rates else self.clocks[0][2])

    def bind(self, cell: packed.Cell, bel: str) -> None:
        self.ctx.bindBel(bel, cell.info, PlaceStrength.STRENGTH_STRONG)

    def bind_fixed(self) -> None:
        """Pins, PLLs and the like go where they are constrained to, or else anywhere."""
        cells = [g.cells[0] for g in self.groups if g.freedom == packed.FIXED]
        for cell in cells:
            if not cell.info.bel and "BEL" in cell.info.attrs:
                self.bind(cell, cell.info.attrs["BEL"])
        for cell in cells:
            if not cell.info.bel:
                if cell.type == "TRELLIS_IO":
                    raise SystemExit(f"{cell.info.name} has no pin")
                bels = (b for key, bels in self.bels.items() if key[0] == cell.type for b in bels)
                self.bind(cell, next(filter(self.ctx.checkBelAvail, bels)))

    def describe(self) -> Iterable[str]:
        width = 1 + max(x for _, x, _ in self.bels)
        height = 1 + max(y for _, _, y in self.bels)
        cells = [cell for group in self.groups for cell in group.cells]
        counts = len(self.groups), len(cells), len(self.nets), sum(map(len, self.nets.values()))
        yield words(width, height, self.period(None), *counts)
        for kind in packed.PLANES:
            for y in range(height):
                yield words(*(len(self.bels.get((kind, x, y), ())) for x in range(width)))

        sets: list[dict[object, int]] = [{(): 0}, {(): 0}]
        for group in self.groups:
            bel = group.cells[0].info.bel
            at = self.ctx.getBelLocation(bel) if bel else None
            yield words(len(group.cells), group.freedom, at.x if at else 0, at.y if at else 0, 0)
            for cell in group.cells:
                ids = (
                    s.setdefault(k, len(s)) for s, k in zip(sets, cell.control_sets(), strict=True)
                )
                yield words(cell.plane, packed.SWAPS.get(cell.mode, 0), cell.dx, cell.dz, *ids)

        index = {id(cell): i for i, cell in enumerate(cells)}
        for pins in self.nets.values():
            yield words(len(pins))
            for i, (cell, port) in enumerate(pins):
                role, time = cell.timing(port, i == 0)
                if i and role == packed.CLOCKED:
                    time = self.period(cell.clock(port)) - time
                direct = cell.plane in (packed.LUT, packed.FF) and port in packed.DIRECT_PORTS
                yield words(index[id(cell)], role, f"{time:.3f}", int(direct))

    def run(self, output: str, command: list[str], **inputs: Iterable[str]) -> list[str]:
        """The lines that a tool prints. It is not run again for the same inputs."""
        key = hashlib.sha256(Path(shutil.which(command[0]) or command[0]).read_bytes())
        key.update(words(*command).encode())
        for name, lines in inputs.items():
            text = "".join(f"{line}\n" for line in lines).encode()
            (self.folder / f"{name}.txt").write_bytes(text)
            key.update(text)

        result, heading = self.folder / output, f"{key.hexdigest()}\n".encode()
        if not result.exists() or not result.read_bytes().startswith(heading):
            tool = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, check=False)
            if tool.returncode:
                raise SystemExit(f"{command[0]} failed")
            result.with_suffix(".new").write_bytes(heading + tool.stdout)
            result.with_suffix(".new").replace(result)
        return result.read_text(encoding="utf-8").splitlines()[1:]

    def place(self) -> None:
        command = ["tessera-place", "design.txt", os.environ["LAYOUT_SEED"]]
        lines = self.run("placement.txt", command, design=self.design)
        for group, line in zip(self.groups, lines, strict=True):
            x, y, z = map(int, line.split())
            for cell in group.cells if group.freedom != packed.FIXED else ():
                bels = self.bels[cell.type, x + cell.dx, y]
                bels.sort(key=lambda bel: self.ctx.getBelLocation(bel).z)
                self.bind(cell, bels[0 if len(bels) == 1 else z + cell.dz])
        for name, cell in self.cells.items():
            if not self.ctx.isBelLocationValid(cell.info.bel, False):
                raise SystemExit(f"{name} may not be at {cell.info.bel}")

    def route(self) -> None:
        wires = (
            self.ctx.getBelPinWire(cell.info.bel, port)
            for pins in self.nets.values()
            for cell, port in pins
        )
        command = ["tessera-route", "design.txt", "wires.txt", *os.environ["LAYOUT_CHIP"].split()]
        lines = self.run("routes.txt", command, design=self.design, wires=wires)
        for (name, pins), line in zip(self.nets.items(), lines, strict=True):
            net, (cell, port) = self.ctx.nets[name], pins[0]
            if line:
                source = self.ctx.getBelPinWire(cell.info.bel, port)
                self.ctx.bindWire(source, net, PlaceStrength.STRENGTH_WEAK)
            for pip in line.split():
                if not self.ctx.checkPipAvail(pip):
                    raise SystemExit(f"{name} may not use {pip}")
                self.ctx.bindPip(pip, net, PlaceStrength.STRENGTH_WEAK)


pad_databases()
layout = Layout(globals()["ctx"])
layout.place()
layout.route()
