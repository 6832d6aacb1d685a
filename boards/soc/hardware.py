# SPDX-License-Identifier: MIT
"""What a board's folder says about it, as BOARD in its board.py."""

import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BOARDS = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Board:
    title: str
    compatible: str
    platform: Callable[[], Any]  # LiteX's, with `serial`, `ddram` and `sdcard`
    oscillator: str
    reset: Callable[[Any], Any]  # gives the platform's reset button, active high
    dram: Any  # a class of litedram.modules
    refresh_ns: int  # tRFC: 260 for a chip of 4 Gbit, 350 for 8
    byte_masks: bool  # its DM pins are in their strobes' groups
    card_apart: bool  # the SD card's pins are on opposite sides of the die
    add_video: Callable[[Any], Any]  # gives the SoC a PHY, and returns its sink
    tmds: bool  # the PHY needs the domain `pix5x`
    loader: str  # openFPGALoader's options


def load_board(name: str) -> Board:
    files = {path.parent.name: path for path in sorted(BOARDS.glob("*/board.py"))}
    if name not in files:
        raise ValueError(f"there is no board '{name}': choose {', '.join(files)}")
    board: Board = runpy.run_path(str(files[name]))["BOARD"]
    return board
