# SPDX-License-Identifier: MIT
# mypy: allow-subclassing-any
"""The SoC: a CPU, its boot ROM, DRAM, a serial port, an SD card and the GPU."""

from typing import Any, ClassVar

from clocks import Clocks, Rates
from hardware import Board
from litedram.phy import ECP5DDRPHY
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from memory import MemoryPort
from migen import Cat, Signal
from processor import INTERRUPTS, Processor
from tessera import MODES, add_tessera
from whole_words import Maskless, WholeWords

ROM_BYTES = 0x2000
SRAM_BYTES = 0x1000
DRAM_BYTES = 512 << 20
GPU_ORIGIN = 0xF100_0000
BAUD = 1_000_000

# The SD card's clock is this fraction of ours, and may be 25 MHz.
CARD_DIVIDER = 4
MAX_MHZ = 25 * CARD_DIVIDER


class System(SoCCore):
    interrupt_map = INTERRUPTS

    # Fixed, so that every board has the same map.
    csr_map: ClassVar = {
        "ctrl": 0,
        "ddrphy": 1,
        "uart": 2,
        "sdram": 3,
        "sdcard_phy": 4,
        "sdcard_core": 5,
        "sdcard_block2mem": 6,
        "sdcard_mem2block": 7,
        "sdcard_irq": 8,
        "it6613": 9,
    }

    def __init__(self, board: Board, soc_mhz: int, gpu_mhz: int, mode: str) -> None:
        if not 0 < soc_mhz <= MAX_MHZ:
            raise ValueError(f"the SoC's clock must be from 1 to {MAX_MHZ} MHz, not {soc_mhz}")
        self.board, self.mode = board, mode
        self.rates = Rates(soc_mhz * 1e6, gpu_mhz * 1e6, MODES[mode])
        super().__init__(
            board.platform(),
            int(self.rates.soc),
            cpu_type=Processor.name,
            integrated_rom_size=ROM_BYTES,
            integrated_rom_init=[0] * (ROM_BYTES // 4),  # its file is made from boards/rom
            integrated_sram_size=SRAM_BYTES,
            with_timer=False,
            with_uart=False,
        )
        self.add_config("BOARD", board.title)
        self.add_config("GPU_MHZ", gpu_mhz)
        self.add_config("PIXEL_KHZ", round(self.rates.pixel / 1000))
        self.add_phys()
        self.add_dram()
        self.add_sdcard()

        # LiteX's driver rounds its divider down, so its own 25 MHz can come out half as much again.
        self.add_constant("SDCARD_CLK_FREQ", self.sys_clk_freq // CARD_DIVIDER)
        if board.card_apart:
            self.delay_card_data()

        # Our own reset waits for every PLL.
        gpu = add_tessera(
            self,
            GPU_ORIGIN,
            mode,
            get_port=self.get_dram_port,
            with_source=False,
            late_clocks=False,
        )
        self.comb += gpu.video.connect(board.add_video(self))

    def add_phys(self) -> None:
        """The parts that a simulation replaces."""
        platform, board = self.platform, self.board
        self.crg = Clocks(
            platform.request(board.oscillator),
            1e9 / platform.default_clk_period,
            board.reset(platform),
            self.rates,
            board.tmds,
        )
        pads = platform.request("ddram")
        if not board.byte_masks:
            self.maskless = Maskless(pads)
            pads = self.maskless.pads
        self.ddrphy: Any = ECP5DDRPHY(pads, sys_clk_freq=self.rates.soc)
        self.comb += [
            self.crg.stop.eq(self.ddrphy.init.stop),
            self.crg.realign.eq(self.ddrphy.init.reset),
        ]
        self.add_uart(baudrate=BAUD)

    def add_dram(self) -> None:
        module = self.board.dram(self.rates.soc, "1:2")

        # LiteDRAM counts a refresh in the chip's clocks at 800 MHz. At ours, that is five times
        # too long, and takes a sixth of all the time.
        module.timing_settings.tRFC = module.ns_to_cycles(self.board.refresh_ns)
        self.add_sdram(phy=self.ddrphy, module=module, with_soc_interconnect=False)
        self.memory = MemoryPort(self.get_dram_port())
        region = SoCRegion(origin=self.mem_map["main_ram"], size=DRAM_BYTES, mode="rwx")
        self.bus.add_slave("main_ram", self.memory.bus, region)

    def delay_card_data(self) -> None:
        """Gives what is written to the card a clock of its own to cross the die.

        The card's clock is at most a quarter of ours, so the data still changes midway
        between its rising edges. Commands and reads are as before.
        """
        phy = self.sdcard_phy
        specials = sorted(phy.io._fragment.specials, key=lambda special: special.duid)
        pins = [pin for pin in specials if getattr(pin, "oe", None) is phy.sdpads.data.oe]
        assert len(pins) == len(phy.sdpads.data.o)
        for pin in pins:
            late = Signal(2, reset_less=True)
            self.sync += late.eq(Cat(pin.o, pin.oe))
            pin.o, pin.oe = late[0], late[1]

    def get_dram_port(self) -> Any:
        port = self.sdram.crossbar.get_port()
        if self.board.byte_masks:
            return port
        adapter = WholeWords(port)
        self.submodules += adapter
        return adapter.port

    def write_verilog(self, name: str) -> Any:
        """Writes NAME.v in the current folder, and returns its signals' names."""
        fragment = self.get_fragment()
        self.platform.finalize(fragment)
        verilog = self.convert(fragment, name)
        del verilog.data_files[f"{name}_rom.init"]
        verilog.write(f"{name}.v")
        return verilog.ns

    def convert(self, fragment: Any, name: str) -> Any:
        return self.platform.get_verilog(fragment, name=name)
