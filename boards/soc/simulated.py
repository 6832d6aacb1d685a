# SPDX-License-Identifier: MIT
# mypy: allow-subclassing-any
"""The SoC with its PLLs, its DRAM's PHY and its serial PHY replaced by ports.

Its registers stay the same, so it runs the board's own ROM. boards/sim is on the other
side of the ports.
"""

from typing import Any

from litedram.phy import ECP5DDRPHY
from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
from litex.build.io import DDROutput, SDROutput
from litex.gen import LiteXModule
from migen import Cat, ClockDomain, ClockSignal, If, Instance, Module, Signal
from system import System

SERIAL = {f"{end}_{name}": 1 for end in ("source", "sink") for name in ("valid", "ready")} | {
    "source_data": 8,
    "sink_data": 8,
}


def ports(platform: Any, name: str, widths: dict[str, int]) -> Any:
    platform.add_extension([(name, 0, *(Subsignal(n, Pins(w)) for n, w in widths.items()))])
    return platform.request(name)


class PortClocks(LiteXModule):
    def __init__(self, pads: Any) -> None:
        self.cd_sys = ClockDomain("sys")
        self.cd_gpu = ClockDomain("gpu", reset_less=True)
        self.cd_pix = ClockDomain("pix", reset_less=True)
        self.comb += [
            self.cd_sys.clk.eq(pads.sys),
            self.cd_sys.rst.eq(pads.reset),
            self.cd_gpu.clk.eq(pads.sys),  # only for its reset: the engine is clocked apart
            self.cd_pix.clk.eq(pads.pix),
        ]


class DramModel(LiteXModule):
    """Takes the latencies and the registers of a real PHY, and none of its logic."""

    def __init__(self, real: Any) -> None:
        self.settings, self.dfi, self.csrs = real.settings, real.dfi, real.get_csrs()
        phases = self.dfi.phases

        # The training must find the one slip, and one of the delays, at which a lane works.
        good = Signal(2)
        for lane in range(2):
            slip, delay = Signal(2), Signal(3)
            self.sync += If(
                real._dly_sel.storage[lane],
                If(real._rdly_dq_rst.re, delay.eq(0)),
                If(real._rdly_dq_inc.re, delay.eq(delay + 1)),
                If(real._rdly_dq_bitslip_rst.re, slip.eq(0)),
                If(real._rdly_dq_bitslip.re, slip.eq(slip + 1)),
            )
            self.sync += good[lane].eq((slip == 1 + lane) & (delay >= 2) & (delay <= 5))
        self.comb += real._burstdet_seen.status.eq(good)

        valid = Signal()
        self.comb += [phase.rddata_valid.eq(valid) for phase in phases]
        self.specials += Instance(
            "tsr_dfi_model",
            p_ReadLatency=Instance.PreformattedParam(self.settings.read_latency),
            p_WriteLatency=Instance.PreformattedParam(self.settings.write_latency),
            i_clk_i=ClockSignal(),
            i_good_lanes_i=good,
            i_command_i=Cat(Cat(p.we_n, p.cas_n, p.ras_n, p.cs_n) for p in phases),
            i_bank_i=Cat(p.bank for p in phases),
            i_address_i=Cat(p.address[:15] for p in phases),
            i_wdata_i=Cat(p.wrdata for p in phases),
            i_wmask_i=Cat(p.wrdata_mask for p in phases),
            o_rdata_o=Cat(p.rddata for p in phases),
            o_rvalid_o=valid,
        )

    def get_csrs(self, sort: bool = False) -> Any:
        return self.csrs


class ForwardedClock:
    """The only DDR output is the pixel clock's."""

    @staticmethod
    def lower(special: Any) -> Module:
        module = Module()
        module.comb += special.o.eq(special.clk)
        return module


class PinRegister:
    """LiteX's generic register puts every pin on the first clock that it meets."""

    @staticmethod
    def lower(special: Any) -> Module:
        module = Module()
        module.specials += Instance(
            "tsr_pin_register", i_clk_i=special.clk, i_d_i=special.i, o_q_o=special.o
        )
        return module


class SimulatedSystem(System):
    def add_phys(self) -> None:
        if self.board.tmds:
            raise ValueError("only boards with parallel video can be simulated")
        platform = self.platform
        self.crg = PortClocks(ports(platform, "clocks", {"sys": 1, "pix": 1, "reset": 1}))
        real = ECP5DDRPHY(self.board.platform().request("ddram"), sys_clk_freq=self.rates.soc)
        self.ddrphy = DramModel(real)
        self.add_uart(uart_name="sim", uart_pads=ports(platform, "bytes", SERIAL))

    def convert(self, fragment: Any, name: str) -> Any:
        overrides = {DDROutput: ForwardedClock, SDROutput: PinRegister}
        return GenericPlatform.get_verilog(
            self.platform, fragment, name=name, special_overrides=overrides, regular_comb=False
        )
