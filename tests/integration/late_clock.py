# SPDX-License-Identifier: MIT
"""Usage: late_clock.py gpu|pix

Simulates the LiteX core's reset, while that domain's PLL locks long after the SoC has
started. Both of the GPU's resets must then be held for eight clocks, and end.
"""

import importlib
import sys
from collections.abc import Generator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from litedram.common import LiteDRAMNativePort
from migen import ClockDomain, Instance, Module, run_simulation

sys.path.append(str(Path(__file__).resolve().parents[2] / "boards/soc"))
tessera = importlib.import_module("tessera")

PERIODS = {"sys": 10, "gpu": 16, "pix": 40}
LOCKING_CLOCKS = 200


def main() -> None:
    ports = [LiteDRAMNativePort("both", 24, 128) for _ in range(2)]
    core = tessera.Tessera(ports, 0, "640x480", "gpu", "pix", late_clocks=True)
    domains = {name: ClockDomain(name) for name in PERIODS}
    core.clock_domains += domains.values()
    late = domains[sys.argv[1]]
    late.rst.reset = 1

    (instance,) = (special for special in core._fragment.specials if isinstance(special, Instance))
    resets = [instance.get_io(name) for name in ("rst_i", "bus_rst_i")]
    held: list[int] = []

    def slowest_clock() -> Generator[Any, Any]:
        for clock in range(2 * LOCKING_CLOCKS):
            yield late.rst.eq(clock < LOCKING_CLOCKS)
            yield
            held.append((yield resets[0]) + (yield resets[1]))

    without_gpu = {Instance: SimpleNamespace(lower=lambda _: Module())}
    run_simulation(core, {"pix": slowest_clock()}, PERIODS, special_overrides=without_gpu)
    after = held[LOCKING_CLOCKS:]
    sys.exit(None if after[:8] == [2] * 8 and after[-1] == 0 else f"resets held: {after}")


if __name__ == "__main__":
    main()
