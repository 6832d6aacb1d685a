# SPDX-License-Identifier: MIT
# mypy: allow-subclassing-any
"""Makes up for a DRAM whose mask pins cannot be used."""

from types import SimpleNamespace
from typing import Any

from litedram.common import LiteDRAMNativePort
from litex.gen import LiteXModule
from migen import ClockSignal, Instance, Replicate, ResetSignal, Signal


class Maskless(LiteXModule):
    """The DRAM's pins for a PHY, with the real masks held low."""

    def __init__(self, real: Any) -> None:
        self.pads = SimpleNamespace(**{name: getattr(real, name) for name, *_ in real.layout})
        self.pads.dm = Signal.like(real.dm)
        self.comb += real.dm.eq(0)


class WholeWords(LiteXModule):
    """A port that takes masks, in front of one that ignores them."""

    def __init__(self, real: Any) -> None:
        self.port = user = LiteDRAMNativePort(real.mode, real.address_width, real.data_width)
        self.comb += [
            real.cmd.addr.eq(user.cmd.addr),
            real.wdata.valid.eq(1),
            real.wdata.we.eq(Replicate(1, len(real.wdata.we))),
            real.rdata.ready.eq(1),
            user.rdata.data.eq(real.rdata.data),
        ]
        self.specials += Instance(
            "tsr_dram_whole_words",
            i_clk_i=ClockSignal(),
            i_rst_i=ResetSignal(),
            i_user_cmd_valid_i=user.cmd.valid,
            o_user_cmd_ready_o=user.cmd.ready,
            i_user_cmd_we_i=user.cmd.we,
            o_user_wdata_ready_o=user.wdata.ready,
            i_user_wdata_i=user.wdata.data,
            i_user_wdata_we_i=user.wdata.we,
            o_user_rdata_valid_o=user.rdata.valid,
            o_cmd_valid_o=real.cmd.valid,
            i_cmd_ready_i=real.cmd.ready,
            o_cmd_we_o=real.cmd.we,
            i_wdata_ready_i=real.wdata.ready,
            o_wdata_o=real.wdata.data,
            i_rdata_valid_i=real.rdata.valid,
            i_rdata_i=real.rdata.data,
        )
