# SPDX-License-Identifier: MIT
"""Radiona's ULX4M-LD v2 with the 85F. The FPGA drives HDMI itself; its DDC is not wired."""

from typing import Any

from hardware import Board
from litedram.modules import MT41K256M16
from litex.soc.cores.video import VideoHDMIPHY
from litex_boards.platforms import radiona_ulx4m_ld_v2


def add_video(soc: Any) -> Any:
    soc.video = VideoHDMIPHY(soc.platform.request("gpdi"), clock_domain="pix")
    return soc.video.sink


BOARD = Board(
    title="ULX4M-LD",
    compatible="radiona,ulx4m-ld",
    platform=lambda: radiona_ulx4m_ld_v2.Platform(toolchain="trellis"),
    oscillator="clk25",
    reset=lambda platform: platform.request("rst_n"),  # high when pressed, whatever its name
    dram=MT41K256M16,  # the lower half of a larger chip works the same
    refresh_ns=350,
    byte_masks=False,
    card_apart=True,
    add_video=add_video,
    tmds=True,
    loader="--dfu --vid 0x1d50 --pid 0x614b --altsetting 0",
)
