# SPDX-License-Identifier: MIT
"""LambdaConcept's ECPIX-5 with the 85F. Its HDMI comes from an IT6613, which the ROM sets up."""

from types import SimpleNamespace
from typing import Any

from hardware import Board
from litedram.modules import MT41K256M16
from litex.build.io import SDROutput
from litex.soc.cores.bitbang import I2CMaster
from litex.soc.cores.video import VideoDVIPHY
from litex_boards.platforms import lambdaconcept_ecpix5
from migen import C, ClockSignal


def add_video(soc: Any) -> Any:
    pads = soc.platform.request("hdmi")
    soc.it6613 = I2CMaster(pads)

    # Each colour has twelve pins, and an 8-bit value goes on the upper ones. They are
    # listed singly, because LiteX cannot drive a slice of a slice.
    pins = {name: getattr(pads, name) for name in ("clk", "de", "hsync", "vsync")}
    for colour in "rgb":
        bits = [getattr(pads, colour)[i] for i in range(12)]
        pins[colour] = bits[4:]
        soc.specials += [SDROutput(i=C(0, 1), o=bit, clk=ClockSignal("pix")) for bit in bits[:4]]
    soc.video = VideoDVIPHY(SimpleNamespace(**pins), clock_domain="pix")
    return soc.video.sink


BOARD = Board(
    title="ECPIX-5",
    compatible="lambdaconcept,ecpix5",
    platform=lambdaconcept_ecpix5.Platform,
    oscillator="clk100",
    reset=lambda platform: ~platform.request("rst_n"),
    dram=MT41K256M16,
    refresh_ns=260,
    byte_masks=True,
    card_apart=False,
    add_video=add_video,
    tmds=False,
    loader="--board ecpix5",
)
