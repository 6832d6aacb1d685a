# SPDX-License-Identifier: MIT
# mypy: allow-subclassing-any
"""The smallest CLINT and PLIC that OpenSBI and Linux accept, for one hart.

LiteX has them only inside CPUs that are not packaged. Both take whole words,
answer in two clocks, and decode just the address bits that tell their registers apart.
"""

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import Case, Cat, If, Mux, Signal


class Registers(LiteXModule):
    def __init__(self) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.address = Cat(0, 0, bus.adr)
        self.reading, self.writing = Signal(), Signal()

        request = bus.cyc & bus.stb & ~bus.ack
        self.comb += [self.reading.eq(request & ~bus.we), self.writing.eq(request & bus.we)]
        self.sync += bus.ack.eq(request)


class Clint(Registers):
    """msip at 0, mtimecmp at 0x4000, and mtime, which counts clocks and is read-only, at 0xbff8."""

    SIZE = 0x10000

    def __init__(self) -> None:
        super().__init__()
        self.time, self.timer, self.software = Signal(64), Signal(), Signal()
        deadline = Signal(64, reset=(1 << 64) - 1)

        select = Cat(self.address[2], self.address[14:16])
        writable = {0: self.software, 2: deadline[:32], 3: deadline[32:]}
        readable = writable | {4: self.time[:32], 5: self.time[32:]}
        self.sync += [
            self.time.eq(self.time + 1),
            self.timer.eq(self.time >= deadline),
            If(self.writing, Case(select, {i: r.eq(self.bus.dat_w) for i, r in writable.items()})),
            self.bus.dat_r.eq(0),
            Case(select, {i: self.bus.dat_r.eq(r) for i, r in readable.items()}),
        ]


class Plic(Registers):
    """Level-sensitive sources from 1 up, with priorities of one bit; the lowest number wins.

    Context 0 is machine mode and context 1 supervisor mode.
    """

    SIZE = 0x400000

    def __init__(self, sources: Signal) -> None:
        super().__init__()
        count, address, bus = len(sources), self.address, self.bus
        self.requests = Signal(2)
        levels, priority, claimed = Signal(count), Signal(count), Signal(count)
        pending = levels & ~claimed
        self.sync += [levels.eq(Cat(0, sources[1:])), bus.dat_r.eq(0)]

        in_context, page = address[21], address[12:14]
        for i in range(1, count):
            self.field(~in_context & (page == 0) & (address[2:7] == i), priority[i])
        self.sync += If(~in_context & (page == 1), bus.dat_r.eq(pending))

        for context in range(2):
            enabled, threshold, winner = Signal(count), Signal(), Signal(max=count)
            candidates = Signal(count)
            self.comb += candidates.eq(Mux(threshold, 0, pending & enabled & priority))
            self.comb += [If(candidates[i], winner.eq(i)) for i in reversed(range(count))]
            self.sync += self.requests[context].eq(candidates != 0)

            ours = in_context & (page == context)
            self.field(~in_context & (page == 2) & (address[2:8] == context << 5), enabled)
            self.field(ours & ~address[2], threshold)
            self.sync += If(
                ours & address[2],
                bus.dat_r.eq(winner),
                [If(self.reading & (winner == i), claimed[i].eq(1)) for i in range(1, count)],
                [If(self.writing & (bus.dat_w[:5] == i), claimed[i].eq(0)) for i in range(count)],
            )

    def field(self, selected: Signal, value: Signal) -> None:
        self.sync += If(
            selected, self.bus.dat_r.eq(value), If(self.writing, value.eq(self.bus.dat_w))
        )
