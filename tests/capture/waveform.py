#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Writes waveforms, reads them back, and holds them to the GPU's own counters."""

import re
from pathlib import Path

from harness import CAPTURE, REPLAY, case, column, finish, run, scratch

RTL = [*REPLAY, "--gpu", "rtl", "--counters"]
PS_PER_CYCLE = 1000

capture, wave = scratch / "frames.tsrcap", scratch / "wave.fst"
COUNTERS = {
    name.lower(): int(number)
    for name, number in re.findall(
        r"TSR_COUNTER_(\w+) = (\d+)", Path("build/gen/tsr_regs.h").read_text()
    )
}


def changes(signal: str) -> dict[int, int]:
    lines = run("build/tests/capture/read_fst", wave, "TOP.tsr_engine_pins.u_engine", signal)
    return {int(time): int(bits, 2) for time, bits in map(str.split, lines.splitlines())}


def read_events() -> dict[int, int]:
    """The counters' inputs, as each cycle's clock falls."""
    clock, changed = changes("clk_i"), changes("events [31:0]")
    events, value = {}, 0
    for time in sorted(clock | changed):
        value = changed.get(time, value)
        if clock.get(time) == 0:
            assert time % PS_PER_CYCLE == PS_PER_CYCLE // 2
            events[time // PS_PER_CYCLE] = value
    return events


whole: dict[int, int] = {}


@case
def a_whole_waveform_adds_up_to_the_counters() -> None:
    program = ["build/tests/capture/frames", str(scratch / "frame")]
    run(*CAPTURE, "-o", capture, "--frames", "0-1", "--", *program)
    table = run(*RTL, "--compare", "--wave", wave, capture)
    assert table == run(*RTL, capture)

    whole.update(read_events())
    assert list(whole) == list(range(sum(column(table, "cycles"))))
    for name in "alu", "quads", "samples", "tiles":
        total = sum(events >> COUNTERS[name] & 1 for events in whole.values())
        assert total == sum(column(table, name)) > 0, name


@case
def a_range_has_just_those_cycles() -> None:
    table = run(*RTL, "--wave", wave, "--cycles", "2000-4999", capture)
    part = read_events()
    assert part == {cycle: whole[cycle] for cycle in range(2000, 5000)}
    assert len(set(part.values())) > 5
    assert column(table, "frame") == [0]


@case
def impossible_waveforms_are_refused() -> None:
    late = f"{len(whole)}-{len(whole)}"
    run(*RTL, "--wave", wave, "--cycles", late, capture, status=2, error=f"only {len(whole)} cyc")
    run(*RTL, "--wave", scratch / "no/such", capture, status=2, error="cannot write .*No such")


finish()
