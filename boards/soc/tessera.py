# SPDX-License-Identifier: MIT
# mypy: allow-subclassing-any
"""The GPU as a LiteX core. It imports nothing else from this folder.

gpu = add_tessera(soc, origin=0xF1000000, mode="800x600")
soc.comb += gpu.video.connect(video_phy.sink)
print(gpu.device_tree_node())
"""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from litex.gen import LiteXModule
from litex.soc.cores.video import video_data_layout
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import stream, wishbone
from migen import Cat, ClockSignal, If, Instance, ResetSignal, Signal
from migen.genlib.cdc import MultiReg
from migen.genlib.record import Record

# The pixel clock of each mode, in the order of `display_clock`.
MODES = {"640x480": 25.175e6, "800x600": 40e6, "1280x720": 74.25e6}
LANES = (8, 16)
REGISTER_BYTES = 0x1000
RESET_CLOCKS = 63
CHECKOUT = Path(__file__).resolve().parents[2]

# The caller may be run by a makefile of its own, which has other meanings for these.
MAKE_VARIABLES = ("MAKEFLAGS", "KERNEL", "LANES")


class Tessera(LiteXModule):
    def __init__(
        self, ports: Any, origin: int, mode: str, domain: str, pixel_domain: str, late_clocks: bool
    ) -> None:
        self.origin = origin
        self.interrupt = 0
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.video = video = stream.Endpoint(video_data_layout)
        self.ev = Record([("irq", 1)])  # where LiteX looks for a core's interrupt

        # The GPU's resets must overlap for eight of each clock, and LiteX's may be shorter.
        remaining = Signal(max=RESET_CLOCKS + 1, reset=RESET_CLOCKS)
        bus_reset, reset = Signal(reset=1), Signal()
        count = If(remaining, remaining.eq(remaining - 1))
        if late_clocks:
            count = If(self.clocks_run(domain, pixel_domain), count)
        self.sync += [count, bus_reset.eq(remaining != 0)]
        self.specials += MultiReg(bus_reset, reset, domain)

        self.comb += video.valid.eq(1)
        word, we = Signal(28), Signal()
        for port in ports:
            self.comb += [port.cmd.addr.eq(word), port.cmd.we.eq(we)]
            self.comb += [port.wdata.valid.eq(1), port.rdata.ready.eq(1)]
        self.specials += Instance(
            "tsr_litex_gpu",
            i_clk_i=ClockSignal(domain),
            i_rst_i=reset,
            i_bus_clk_i=ClockSignal(),
            i_bus_rst_i=bus_reset,
            i_pix_clk_i=ClockSignal(pixel_domain),
            i_pix_clocks_i=Signal(3, reset=1 << list(MODES).index(mode)),
            o_irq_o=self.ev.irq,
            i_wb_request_i=bus.cyc & bus.stb,
            i_wb_we_i=bus.we,
            i_wb_adr_i=bus.adr[:10],
            i_wb_sel_i=bus.sel,
            i_wb_dat_i=bus.dat_w,
            o_wb_dat_o=bus.dat_r,
            o_wb_ack_o=bus.ack,
            o_cmd_valid_o=Cat(port.cmd.valid for port in ports),
            i_cmd_ready_i=Cat(port.cmd.ready for port in ports),
            o_cmd_we_o=we,
            o_cmd_word_o=word,
            i_wdata_ready_i=Cat(port.wdata.ready for port in ports),
            o_wdata_o=Cat(port.wdata.data for port in ports),
            o_wdata_we_o=Cat(port.wdata.we for port in ports),
            i_rdata_valid_i=Cat(port.rdata.valid for port in ports),
            i_rdata_i=ports[0].rdata.data,  # the crossbar gives every port the same
            o_video_de_o=video.de,
            o_video_hsync_o=video.hsync,
            o_video_vsync_o=video.vsync,
            o_video_rgb_o=Cat(video.b, video.g, video.r),
        )

    def clocks_run(self, *domains: str) -> Any:
        """A PLL holds its domain in reset until it locks, which takes far longer than our reset."""
        stopped = Signal(len(domains))
        resets = Cat(ResetSignal(name, allow_reset_less=True) for name in domains)
        self.specials += MultiReg(resets, stopped)
        return stopped == 0

    def device_tree_node(self) -> str:
        """For a bus with one cell each for addresses, sizes and interrupts. Its label is `gpu`."""
        return (
            f"gpu: gpu@{self.origin:x} {{\n"
            '\tcompatible = "tessera,gpu";\n'
            f"\treg = <{self.origin:#x} {REGISTER_BYTES:#x}>;\n"
            f"\tinterrupts = <{self.interrupt}>;\n"
            "\tdma-noncoherent;\n"
            "};"
        )


def make_verilog(lanes: int) -> Path:
    """LiteX's Yosys script cannot read the gateware's SystemVerilog, so it gets plain Verilog."""
    target = f"build/verilog/tsr_litex_gpu-{lanes}.v"
    environment = {name: value for name, value in os.environ.items() if name not in MAKE_VARIABLES}
    subprocess.run(["make", "-s", "-C", CHECKOUT, target], check=True, env=environment)
    return CHECKOUT / target


def check_soc(soc: Any) -> None:
    if not hasattr(soc, "sdram") or "main_ram" not in soc.bus.regions:
        raise ValueError("the GPU needs LiteDRAM: call add_sdram first")
    controller = soc.sdram.controller
    if controller.interface.data_width != 128 or (controller.settings.timing.tCCD or 1) < 2:
        raise ValueError("the GPU needs 16-bit DDR3 at half rate: 128 bits every second clock")
    if hasattr(soc, "l2_cache"):
        raise ValueError("the GPU would bypass the L2 cache: give add_sdram l2_cache_size=0")
    if not soc.irq.enabled:
        raise ValueError("the GPU needs a CPU that has interrupts")


def add_tessera(
    soc: Any,
    origin: int,
    mode: str,
    *,
    lanes: int = 16,
    domain: str = "gpu",
    pixel_domain: str = "pix",
    get_port: Callable[[], Any] | None = None,
    with_source: bool = True,
    late_clocks: bool = True,
) -> Tessera:
    """Gives the GPU its registers at `origin`, an interrupt and two ports of the SoC's LiteDRAM.

    The SoC provides both clock domains; the pixels' runs at MODES[mode]. With `late_clocks`,
    the GPU stays in reset until both have left theirs. Without, they must run before `sys` does.

    The ports must mask bytes. They come from `get_port`, or else from the crossbar. Without
    `with_source`, the caller reads the SystemVerilog itself, and so chooses the lanes.
    """
    if mode not in MODES:
        raise ValueError(f"there is no mode '{mode}': choose {', '.join(MODES)}")
    if lanes not in LANES:
        raise ValueError(f"lanes must be 8 or 16, not {lanes!r}")
    check_soc(soc)
    ports = [(get_port or soc.sdram.crossbar.get_port)() for _ in range(2)]
    if soc.bus.regions["main_ram"].origin % (16 << ports[0].address_width):
        raise ValueError("the GPU needs DRAM that is aligned to its size")

    gpu = Tessera(ports, origin, mode, domain, pixel_domain, late_clocks)
    soc.add_module(name="gpu", module=gpu)
    soc.bus.add_slave("gpu", gpu.bus, SoCRegion(origin=origin, size=REGISTER_BYTES, cached=False))
    soc.irq.add("gpu", use_loc_if_exists=True)
    gpu.interrupt = soc.irq.locs["gpu"]
    if with_source:
        # LiteX's scripts do not quote a path, and ours may have a space in it.
        soc.platform.add_source(str(make_verilog(lanes)), copy=True)
    return gpu
