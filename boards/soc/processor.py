# SPDX-License-Identifier: MIT
# mypy: allow-subclassing-any
"""Shows LiteX the CPU that boards/cpu generates, with its timer and interrupt controller."""

from typing import Any, ClassVar

from interrupts import Clint, Plic
from litex.soc.cores import cpu
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from migen import ClockSignal, Instance, ResetSignal, Signal

INTERRUPTS = {"uart": 1, "sdcard_irq": 2, "gpu": 3}


def master_ports(name: str, bus: Any) -> dict[str, Signal]:
    outputs = {n.upper(): getattr(bus, n) for n in ("cyc", "stb", "we", "adr", "sel", "cti", "bte")}
    inputs = {"ACK": bus.ack, "ERR": bus.err, "DAT_MISO": bus.dat_r}
    return {f"o_{name}_{n}": s for n, s in (outputs | {"DAT_MOSI": bus.dat_w}).items()} | {
        f"i_{name}_{n}": s for n, s in inputs.items()
    }


class Processor(cpu.CPU):
    name = human_name = "tessera"
    family = "riscv"
    variants = ("standard",)
    data_width = 32
    endianness = "little"
    nop = "nop"
    reset_address = 0
    io_regions: ClassVar = {0x8000_0000: 0x8000_0000}
    mem_map: ClassVar = {
        "rom": 0x0000_0000,
        "sram": 0x1000_0000,
        "main_ram": 0x4000_0000,
        "csr": 0xF000_0000,
        "clint": 0xF001_0000,
        "plic": 0xF0C0_0000,
    }

    def __init__(self, platform: Any, variant: str) -> None:
        self.reset = Signal()
        self.interrupt = Signal(max(INTERRUPTS.values()) + 1)
        self.clint, self.plic = Clint(), Plic(self.interrupt)
        ibus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        dbus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.periph_buses = [ibus, dbus]
        self.memory_buses: list[Any] = []

        self.specials += Instance(
            "VexRiscv",
            i_clk=ClockSignal(),
            i_reset=ResetSignal() | self.reset,
            i_utime=self.clint.time,
            i_timerInterrupt=self.clint.timer,
            i_softwareInterrupt=self.clint.software,
            i_externalInterrupt=self.plic.requests[0],
            i_externalInterruptS=self.plic.requests[1],
            **master_ports("ibus", ibus),
            **master_ports("dbus", dbus),
        )

    def add_soc_components(self, soc: Any) -> None:
        for name, core in (("clint", self.clint), ("plic", self.plic)):
            region = SoCRegion(origin=self.mem_map[name], size=core.SIZE, cached=False)
            soc.bus.add_slave(name, core.bus, region)


cpu.CPUS[Processor.name] = Processor
