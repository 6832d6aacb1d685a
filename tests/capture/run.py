#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Captures a GL program, then replays and decodes the capture, whole and damaged."""

import json
import random
import re
import signal
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from harness import (
    CAPTURE,
    DECODE,
    IMAGES,
    LIMITS,
    PIXEL,
    READERS,
    REPLAY,
    Argument,
    case,
    column,
    finish,
    run,
    scratch,
)
from PIL import Image

HEADER_BYTES = 16
RECORD = struct.Struct("<6I")
FRAME, BUFFER, DATA, JOB, END = range(1, 6)

whole = scratch / "all frames.tsrcap"
program: list[Argument] = ["--", "build/tests/capture/frames", scratch / "frame"]


def replays_to(capture: Path, frame: int, *options: Argument) -> str:
    table = run(*REPLAY, *options, "--png", scratch / "replay.png", capture)
    expected = (scratch / f"frame{frame}").read_bytes()
    assert len(set(expected)) > 50
    assert Image.open(scratch / "replay.png").tobytes() == expected
    return table


def records(data: bytes) -> Iterator[tuple[int, int, int]]:
    """The type, start and end of each."""
    start = HEADER_BYTES
    while start < len(data):
        kind, _, _, _, stored, _ = RECORD.unpack_from(data, start)
        yield kind, start, (start := start + RECORD.size + stored)


def record(kind: int, address: int = 0, size: int = 0, stored: bytes = b"") -> bytes:
    words = struct.pack("<5I", kind, address, size, 0, len(stored))
    return words + struct.pack("<I", zlib.crc32(words + stored)) + stored


def variant(data: bytes) -> Path:
    (scratch / "variant").write_bytes(data)
    return scratch / "variant"


def made_of(*parts: bytes) -> Path:
    return variant(whole.read_bytes()[:HEADER_BYTES] + b"".join(parts) + record(END))


@case
def replay_gives_the_programs_picture() -> None:
    run(*CAPTURE, "-o", whole, *program)
    table = replays_to(whole, 3, "--counters")
    assert column(table, "frame") == [0, 1, 2, 3]
    assert column(table, "jobs") == column(table, "primitives") == [2, 2, 2, 2]
    assert column(run(*REPLAY, "--per-job", whole), "frame") == [0, 0, 1, 1, 2, 2, 3, 3]


@case
def limits_count_only_what_is_needed() -> None:
    """Each of frame 3's jobs draws a triangle. The second copies the image, texel for pixel."""
    run(*CAPTURE, "-o", scratch / "last", "--frames", "3", *program)
    table = run(*LIMITS, scratch / "last")
    [samples], [lanes], [dram] = (column(table, name) for name in ("texture", "lanes", "dram"))
    assert samples == 72 * 40 + sum(
        (x + 0.5) / 36 + (y + 0.5) / 20 < 1 for x in range(36) for y in range(20)
    )
    assert column(table, "triangles") == [2 * 16]

    # A pixel interpolates two coordinates and samples. A vertex scales and shifts two.
    assert lanes == round((samples * 5 + 6 * 4) / 16)

    # Each job loads and stores the tiles that it touches, in runs of 16 pixels, and the second
    # reads the first's image. The vertices and the small texture add a little.
    images = 4 * 40 * (2 * 64 + 2 * 80 + 72)
    assert images < dram * (8 - 115.2 / 75) < images + 512
    run(*LIMITS, scratch / "frame0", status=2, error="not a")


@case
def frames_with_a_gap() -> None:
    run(*CAPTURE, "-o", scratch / "gap", "--frames", "0, 2-2", *program)
    assert column(replays_to(scratch / "gap", 2), "frame") == [0, 2]


@case
def a_file_for_each_frame() -> None:
    run(*CAPTURE, "-o", scratch / "each-%d", "--frames", "2-", *program)
    assert sorted(path.name for path in scratch.glob("each-*")) == ["each-2", "each-3"]
    replays_to(scratch / "each-2", 2)
    replays_to(scratch / "each-3", 3)


@case
def rtl_matches_the_model_and_counts_cycles() -> None:
    table = replays_to(scratch / "each-3", 3, "--gpu", "rtl", "--compare")
    assert column(table, "cycles")[0] > 72 * 40 / 2


@case
def timeline_adds_up_to_the_counters() -> None:
    trace = scratch / "trace.json"
    table = replays_to(scratch / "each-3", 3, "--gpu", "rtl", "--counters", "--timeline", trace)
    events = json.loads(trace.read_text())
    jobs = [event for event in events if event["ph"] == "X"]
    assert [job["name"] for job in jobs] == ["frame 3"] * 2
    assert round(1000 * sum(job["dur"] for job in jobs)) == column(table, "cycles")[0]

    for name in ("alu", "quads", "tile_store_beats"):
        track = [event for event in events if event["name"] == name]
        ends = [event["ts"] for event in track[1:]] + [jobs[-1]["ts"] + jobs[-1]["dur"]]
        spans = zip(track, ends, strict=True)
        total = sum(1000 * (end - e["ts"]) * e["args"]["per clock"] for e, end in spans)
        assert len(track) > 2 and round(total) == column(table, name)[0]

    run(*REPLAY, "--timeline", trace, whole, status=2, error="the model has no clock")


@case
def comparison_names_the_first_difference() -> None:
    difference = "build/tests/capture/difference"
    run(difference, "0x15e", status=1, error=r"\(7, 5\), byte 0x0010015e: .*0x00010000")
    run(difference, "0x1001", status=1, error="clear map differs in row 0, byte 0x00101001")
    run(difference, "0x200")


@case
def decoder_follows_records_to_fragment_shaders() -> None:
    listing = run(*DECODE, scratch / "each-3")
    for wanted in (
        "command: target",
        "command: draw",
        "primitives binned: 1",
        "fragment state at",
        "texture t0",
    ):
        assert listing.count(wanted) == 2, wanted
    assert re.search(r"u\d+ +0x3f400000 +0.75", listing)
    assert re.search(r"fragment state at.*?max_x: 3\n.*?tex\.rgba .*?\n   end ", listing, re.S)
    assert "listed above" in run(*DECODE, whole)


@case
def truncation_is_located() -> None:
    data = whole.read_bytes()
    lengths = [3, HEADER_BYTES, len(data) - RECORD.size, len(data) - 1]
    for length in lengths + random.Random(1).sample(range(1, len(data)), 20):
        run(*REPLAY, variant(data[:length]), status=2, error=f"truncated at byte {length},")
    for tool in READERS:
        run(*tool, variant(data[:99]), status=2, error="truncated at byte 99,")
    assert "job 7" in run(*DECODE, variant(data[:-1]), status=2, error="truncated")


@case
def corruption_is_located() -> None:
    data, rng = whole.read_bytes(), random.Random(2)
    for number, (_, start, end) in rng.sample(list(enumerate(records(data))), 30):
        damaged = bytearray(data)
        damaged[rng.randrange(start, end)] ^= 1 << rng.randrange(8)
        error = f"record {number}, at byte {start}, is corrupt|truncated .* in record {number}$"
        assert not run(*REPLAY, variant(bytes(damaged)), status=2, error=error)


@case
def impossible_records_are_refused() -> None:
    buffer, page = record(BUFFER, 0x1000, 0x2000), zlib.compress(bytes(0x1000))
    for error, parts in [
        ("outside every buffer", [buffer, record(DATA, 0x2800, 0x1000, page)]),
        (
            "outside every buffer",
            [buffer, record(BUFFER, 0x2000, 0x1000), record(DATA, 0x1000, 0x1000, page)],
        ),
        ("does not decompress", [buffer, record(DATA, 0x1000, 0x2000, page)]),
        ("no buffer can", [record(BUFFER, 0x1001, 0x1000)]),
        ("outside the address space", [record(BUFFER, 0xFFFFF000, 0x2000)]),
        ("no job can", [record(JOB, 0x1000, 33)]),
        ("type is unknown", [record(99)]),
        ("stray data", [record(END)]),
    ]:
        run(*REPLAY, made_of(*parts), status=2, error=error)


@case
def other_files_are_refused() -> None:
    data = whole.read_bytes()
    for tool in READERS:
        run(*tool, variant(b""), status=2, error="not a Tessera capture")
        run(*tool, "Makefile", status=2, error="not a Tessera capture")
        run(*tool, scratch, status=2, error="Is a directory")
        run(*tool, scratch / "missing", status=2, error="missing: No such file")
        run(*tool, variant(data[:8] + b"\x09" + data[9:]), status=2, error="format version 9")
        run(*tool, variant(data[:12] + b"\x02" + data[13:]), status=2, error="GPU with ID")


@case
def a_fault_is_reported() -> None:
    capture = made_of(record(FRAME), record(JOB, 0x5000, 32))
    run(*REPLAY, capture, status=1, error="unmapped page at 0x00005000(.|\n)*job 0, in frame 0")
    for tool in LIMITS, IMAGES, [*PIXEL, "0,0"]:
        run(*tool, capture, status=1, error="job 0, in frame 0: .*unmapped page at 0x00005000")
    assert "no buffer holds" in run(*DECODE, capture, status=1)


@case
def a_capture_is_whole_however_the_program_ends() -> None:
    for fate, status, error in [
        ("abort", 128 + signal.SIGABRT, ""),
        ("interrupt", -signal.SIGINT, ""),
        ("refusal", 0, ""),
        ("fork", 125, "cannot add a second process"),
        ("full", 125, "cannot write the capture: No space"),
    ]:
        capture, png = scratch / fate, scratch / f"{fate}.png"
        run(*CAPTURE, "-o", capture, "build/tests/capture/fate", fate, status=status, error=error)
        assert column(run(*REPLAY, "--rgba", "--png", png, capture), "jobs") == [2], fate
        assert Image.open(png).tobytes() == bytes([0, 255, 0]) * 16 * 16, fate


@case
def a_job_that_stops_the_program_is_captured() -> None:
    """tessera-sim aborts in this one, because its two GPUs fault differently."""
    compared = ["tools/tessera-sim", "--no-build", "--compare", "--", "tools/tessera-capture"]
    fate = ["build/tests/capture/fate", "job"]
    run(*compared, "-o", scratch / "job", *fate, status=128 + signal.SIGABRT, error="GPUs differ")
    run(*REPLAY, scratch / "job", status=1, error="job 2, in frame 0, faulted")


@case
def a_long_capture_loads_in_linear_time() -> None:
    """With a search back through the records for each one's buffer, this takes minutes."""
    data = record(DATA, 0x1000, 1, zlib.compress(b"x"))
    run("timeout", "60", *REPLAY, made_of(record(BUFFER, 0x1000, 0x1000), data * 500_000))


@case
def options_are_checked() -> None:
    run(*REPLAY, status=2, error="give one capture")
    run(*REPLAY, "--gpu", "fpga", whole, status=2, error="rtl or model")
    run(*REPLAY, "--job", "3", whole, status=2, error="unrecognized option '--job'")
    run(*REPLAY, "3", whole, status=2, error="give one capture, not '3' and")
    for png in scratch / "no/such.png", scratch, whole / "png":
        assert not run(*REPLAY, "--png", png, whole, status=2, error="cannot write")
    full = scratch / "full-disk.png"
    full.symlink_to("/dev/full")
    run(*REPLAY, "--png", full, whole, status=2, error="full-disk.png: No space")
    assert full.is_symlink()
    run("env", "TESSERA_MHZ=999", REPLAY[0], whole, status=2, error="must be from 25 to 75")
    run(*CAPTURE, "-o", scratch / "%03d", *program, status=125, error="%d, with no width")
    run(*CAPTURE, *program, status=125, error="no output file")
    run(*CAPTURE, "-o", scratch / "no/such", *program, status=125, error="cannot write")
    run(*CAPTURE, "-o", whole, "--frames", "x", *program, status=125, error="must look like")
    run(*CAPTURE, "-o", whole, "--frames", "3-1", *program, status=125, error="backwards")


@case
def a_failed_capture_keeps_the_old_file() -> None:
    before = whole.read_bytes()
    run(*CAPTURE, "-o", whole, "--frames", "9", *program, status=125, error="no job in frames 9")
    run(*CAPTURE, "-o", whole, "--", "sh", "-c", "exit 7", status=7)
    assert whole.read_bytes() == before
    assert not list(scratch.glob(".capture*"))


finish()
