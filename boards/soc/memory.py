# SPDX-License-Identifier: MIT
# mypy: allow-subclassing-any
"""The main bus's way into LiteDRAM, for the CPU and the SD card.

Without an L2 cache, which the GPU would bypass, LiteX's own bridge reads the DRAM once for
each word of a cache line. This one reads the line at once, and gives a word a clock.

A store takes three clocks. It ends only when its bank has queued it, so whatever the CPU
then tells the GPU to read comes after it.
"""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import stream, wishbone
from migen import Array, Cat, If, Memory, Mux, Replicate, Signal

# A port keeps a bank until its queue empties, so a loop of stores could starve the display.
STORES_IN_A_ROW = 15


class MemoryPort(LiteXModule):
    """A burst must be a whole line of 64 bytes, with no pause. Those are all the CPU makes."""

    def __init__(self, port: Any) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        cmd = port.cmd
        start, busy, burst, refuse = Signal(), Signal(), Signal(), Signal()
        is_burst = bus.cti == wishbone.CTI_BURST_INCREMENTING

        self.comb += start.eq(bus.cyc & bus.stb & ~bus.ack & ~busy & ~refuse)
        self.sync += [
            bus.ack.eq(0),
            If(~busy, cmd.we.eq(bus.we), cmd.addr.eq(bus.adr[2:]), burst.eq(is_burst)),
            If(start, busy.eq(1), cmd.valid.eq(1)),
            If(
                cmd.valid & cmd.ready,
                cmd.addr[:2].eq(cmd.addr[:2] + 1),
                cmd.valid.eq(burst & (cmd.addr[:2] != 3)),
                If(cmd.we, bus.ack.eq(1), busy.eq(0)),
            ),
        ]

        self.stores = stores = stream.SyncFIFO([("data", 32), ("sel", 4), ("lane", 2)], 16)
        in_a_row, head = Signal(max=STORES_IN_A_ROW + 1), stores.source
        self.comb += [
            refuse.eq(in_a_row == STORES_IN_A_ROW),
            stores.sink.valid.eq(start & bus.we),
            stores.sink.payload.raw_bits().eq(Cat(bus.dat_w, bus.sel, bus.adr[:2])),
            port.wdata.valid.eq(1),
            port.wdata.data.eq(Replicate(head.data, 4)),
            port.wdata.we.eq(Cat(Mux(head.lane == i, head.sel, 0) for i in range(4))),
            head.ready.eq(port.wdata.ready),
        ]
        self.sync += If(stores.sink.valid, in_a_row.eq(in_a_row + 1)).Elif(
            ~head.valid, in_a_row.eq(0)
        )

        # The controller cannot be held back, so the line waits here. The pointers have a spare bit.
        line = Memory(128, 4)
        fill, drain = line.get_port(write_capable=True), line.get_port(async_read=True)
        self.specials += line, fill, drain
        filled, drained = Signal(3), Signal(5)
        self.comb += [
            port.rdata.ready.eq(1),
            fill.we.eq(port.rdata.valid),
            fill.adr.eq(filled),
            fill.dat_w.eq(port.rdata.data),
            drain.adr.eq(drained[2:]),
        ]
        self.sync += [
            bus.dat_r.eq(Array(drain.dat_r[32 * i : 32 * i + 32] for i in range(4))[drained[:2]]),
            If(port.rdata.valid, filled.eq(filled + 1)),
            If(~busy, filled.eq(0), drained.eq(bus.adr[:2])).Elif(
                filled != drained[2:],
                bus.ack.eq(1),
                drained.eq(drained + 1),
                If(~burst | (drained == 15), busy.eq(0)),
            ),
        ]
