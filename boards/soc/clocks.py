# SPDX-License-Identifier: MIT
# mypy: allow-subclassing-any
"""The ECP5's clocks and resets. The DRAM, the GPU and the pixels each have a PLL."""

from dataclasses import dataclass

from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from migen import ClockDomain, If, Instance, Signal
from migen.genlib.resetsync import AsyncResetSynchronizer


@dataclass(frozen=True)
class Rates:
    """In hertz."""

    soc: float
    gpu: float
    pixel: float


class Clocks(LiteXModule):
    def __init__(self, clock: Signal, hertz: float, button: Signal, rates: Rates, tmds: bool):
        self.rst = Signal()  # from software, by way of LiteX's controller
        self.stop, self.realign = Signal(), Signal()  # from the DRAM's PHY
        self.cd_por, self.cd_init = ClockDomain("por", reset_less=True), ClockDomain("init")
        self.cd_sys, self.cd_sys2x = ClockDomain("sys"), ClockDomain("sys2x")
        self.cd_sys2x_i = ClockDomain("sys2x_i", reset_less=True)
        self.cd_gpu, self.cd_pix = ClockDomain("gpu"), ClockDomain("pix")

        settling = Signal(16, reset=0xFFFF)
        self.comb += self.cd_por.clk.eq(clock)
        self.sync.por += If(settling, settling.eq(settling - 1))

        self.dram_pll, self.gpu_pll, self.pixel_pll = ECP5PLL(), ECP5PLL(), ECP5PLL()
        for pll in (self.dram_pll, self.gpu_pll, self.pixel_pll):
            self.comb += pll.reset.eq((settling != 0) | button | self.rst)
            pll.register_clkin(clock, hertz)

        self.dram_pll.create_clkout(self.cd_sys2x_i, 2 * rates.soc, margin=0, with_reset=False)
        self.dram_pll.create_clkout(self.cd_init, 25e6, margin=0.1)
        self.gpu_pll.create_clkout(self.cd_gpu, rates.gpu, margin=0)
        self.pixel_pll.create_clkout(self.cd_pix, rates.pixel, margin=0.011)
        if tmds:
            self.cd_pix5x = ClockDomain("pix5x")
            self.pixel_pll.create_clkout(self.cd_pix5x, 5 * rates.pixel, margin=0.011)

        locked = self.dram_pll.locked & self.gpu_pll.locked & self.pixel_pll.locked
        self.specials += [
            Instance(
                "ECLKSYNCB",
                i_ECLKI=self.cd_sys2x_i.clk,
                i_STOP=self.stop,
                o_ECLKO=self.cd_sys2x.clk,
            ),
            Instance(
                "CLKDIVF",
                p_DIV="2.0",
                i_ALIGNWD=0,
                i_CLKI=self.cd_sys2x.clk,
                i_RST=self.realign,
                o_CDIVX=self.cd_sys.clk,
            ),
            AsyncResetSynchronizer(self.cd_sys, ~locked | self.realign),
        ]

    def other_clocks(self) -> list[tuple[Signal, float]]:
        """The nets of the GPU's and the pixels' clocks, with their rates."""
        plls = (self.gpu_pll, self.pixel_pll)
        return [out[:2] for pll in plls for out in pll.clkouts.values() if out[1]]
