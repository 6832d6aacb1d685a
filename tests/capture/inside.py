#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Looks inside a capture of scene.c, whose every pixel and texel is known."""

import contextlib
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
from harness import CAPTURE, DECODE, IMAGES, PIXEL, READERS, REPLAY, RUN, case, finish, run, scratch
from numpy.typing import NDArray
from PIL import Image

type Pixels = NDArray[np.int64]

capture = scratch / "scene.tsrcap"


def save_images(*options: str, source: Path = capture) -> dict[str, Pixels]:
    shutil.rmtree(IMAGES[-1], ignore_errors=True)
    rows = run(*IMAGES, *options, source).splitlines()[1:]
    files = [Path(row.split("\t")[-1]) for row in rows]
    assert sorted(files) == sorted(Path(IMAGES[-1]).iterdir())
    return {file.stem: np.array(Image.open(file), dtype=np.int64) for file in files}


def uploaded(number: int, *shape: int) -> Pixels:
    return (37 * np.arange(np.prod(shape), dtype=np.int64).reshape(shape) + 11 * number) % 256


def rgba(red: Pixels, green: Pixels, blue: Pixels, alpha: Pixels | int = 255) -> Pixels:
    return np.stack(np.broadcast_arrays(red, green, blue, alpha), axis=-1)


def layers(outside: int, left: int, right: Pixels | int) -> Pixels:
    """Frame 0: the clear value, where the last draw discards, and where it does not."""
    image = np.full((40, 80), outside, dtype=np.int64)
    image[:16, :9], image[:16, 9:32] = left, right
    return image


def assembled(text: str, *options: str) -> Path:
    (scratch / "program.s").write_text(text)
    run(*RUN, "--gpu", "model", "-o", scratch / "program", *options, scratch / "program.s")
    return scratch / "program"


@case
def each_plane_of_a_target() -> None:
    run(*CAPTURE, "-o", capture, "--", "build/tests/capture/scene")
    images = save_images("--frame", "0", "--rgba")
    y, x = np.mgrid[:16, 9:32]
    planes = {
        "colour": np.dstack([layers(0, 255, x), layers(0, 0, 3 * y), layers(255, 0, 0)]),
        "alpha": layers(255, 255, 51),
        "depth": layers(0xFFFF, 0x9FFF, 0x6000),
        "stencil": layers(0, 1, 2),
    }
    assert len(images) == len(planes)
    for name, expected in planes.items():
        assert np.array_equal(images[f"job0-pass0-{name}"], expected), name


@case
def each_kind_of_texture() -> None:
    grey, pairs, bgra = uploaded(0, 6, 8), uploaded(1, 6, 8, 2), uploaded(3, 6, 8, 4)
    words, depth = (
        uploaded(2, 6, 8, 2) @ np.array([1, 256], dtype=np.int64),
        uploaded(4, 6, 8, 4)[..., 3],
    )
    red, green, blue = words >> 11, words >> 5 & 63, words & 31
    expected = {
        (0, 0, 0): rgba(grey, grey, grey),
        (1, 0, 0): pairs[..., [0, 0, 0, 1]],
        (2, 0, 0): rgba(red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2),
        (3, 0, 0): bgra[..., [2, 1, 0, 3]],
        (4, 0, 0): rgba(depth, depth, depth),
        **{(5, 0, n): uploaded(5 + n, max(2 >> n, 1), 8 >> n, 4) for n in range(4)},
        **{(6, face, 0): uploaded(9 + face, 4, 4, 4) for face in range(6)},
    }
    images = save_images("--frame", "1", "--layers", "6")
    for (texture, layer, level), texels in expected.items():
        name = f"job1-texture{texture}-layer{layer}-level{level}"
        assert np.array_equal(images[name], texels), name

    # Unasked, the layers stop at the last that was sampled, which is the cube's second.
    assert sum("texture" in name for name in save_images()) == len(expected) - 4


@case
def a_sampled_target_needs_no_hint_of_its_byte_order() -> None:
    frames = scratch / "frames"
    run(*CAPTURE, "-o", frames, "--", "build/tests/capture/frames", scratch / "frame")
    images = save_images("--frame", "3", source=frames)
    shown = images["job7-pass0-colour"]
    assert shown.astype(np.uint8).tobytes() == (scratch / "frame3").read_bytes()
    assert np.array_equal(images["job6-pass0-colour"], shown[::-1])


@case
def a_pixels_history() -> None:
    trace = run(*PIXEL, "--job", "0", "20,7", capture)
    outcomes = re.findall(r"(?m)^    (\D.*)$", re.sub(r"(?m)^ +\d.*\n", "", trace))
    assert outcomes == [
        "passes the early tests (depth less): colour 0xffff0000 -> 0xff0000ff, "
        "depth 0xffffff -> 0x9fffff, stencil 0x00 -> 0x01",
        "fails the early tests (depth less): colour 0xff0000ff, depth 0x9fffff, stencil 0x01",
        "passes the late tests (depth less): colour 0xff0000ff -> 0x33001514, "
        "depth 0x9fffff -> 0x600000, stencil 0x01 -> 0x02",
    ], trace
    assert re.findall(r"end .*; colour (\w+)", trace) == ["0xff0000ff", "0x33001514"]
    for total in range(3, 22, 3):
        assert re.search(rf"fadd .* ; r\d+ = \w+ \({total}\)", trace), total
    assert "(24)" not in trace


@case
def a_trace_follows_its_own_thread_of_the_quad() -> None:
    assert re.search(r"discard .*; discarded\n(.|\n)*discarded: ", run(*PIXEL, "8,6", capture))
    beside = run(*PIXEL, "--job=0", " 9, 6", capture)
    assert "discarded" not in beside and "-> 0x33001209" in beside

    # The row below goes round the loop once more.
    assert re.search("becomes inactive\n(.*; inactive\n)+.*; becomes active", beside)
    assert "no primitive covers" in run(*PIXEL, "--frame", "0", "40,7", capture)
    run(*PIXEL, "80,0", capture, status=2, error="no target is large enough")


@case
def commands_in_brief() -> None:
    listing = re.sub(r"0x\w{8}", "A", run(*DECODE, "--brief", "--job", "0", capture))
    assert listing.splitlines() == [
        "frame 0",
        "job 0: 6 commands",
        "  A: target 80x40, colour at A, depth at A",
        "  A: begin clear and store colour, clear and store depth",
        *["  A: draw 1 thread, code at A"] * 3,
        "  A: end",
    ], listing


@case
def a_listed_program_assembles_again() -> None:
    listing = run(*DECODE, "--frame", "0", capture)
    programs = re.findall(r"program \d+: \d+ instructions\n((?:   \w.*\n|L\d+:\n)+)", listing)
    assert len(programs) >= 3
    for program in programs:
        (scratch / "listed.s").write_text(program)
        run("build/bin/tessera-as", "-k", "-o", scratch / "listed", scratch / "listed.s")
        assert run("build/bin/tessera-dis", scratch / "listed") == program


@case
def uniforms_are_listed_as_the_preamble_leaves_them() -> None:
    """The first draw's vertex shader works out 1 / sqrt(4 ** 3) from its uniform."""
    first_draw = run(*DECODE, "--frame", "1", capture).split("command: draw")[1]
    assert re.search(r"u\d+ +0x3e000000 +0.125\n", first_draw), first_draw


@case
def small_integers_are_not_shown_as_floats() -> None:
    listing = run(*DECODE, assembled("end 0, 0", "-u", "12", "-u-1", "-u-0.0", "-u", "0xff800000"))
    assert re.findall(r"(?m)^ +u[1-4] +\w+ +(.*)", listing) == ["12", "-1", "-0", "-inf"]


@case
def the_decoder_faults_on_a_null_pointer() -> None:
    (scratch / "null.s").write_text("load r0, [0]\nend r0, 0")
    run(*RUN, "--gpu", "model", "-o", scratch / "null", scratch / "null.s", status=1)
    assert "unmapped page at 0x00000000" in run(*DECODE, scratch / "null", status=1)


@case
def comparison_covers_what_a_dispatch_stores() -> None:
    """The second warp has slots of its own on the RTL, but runs after the first on the model."""
    store = (
        "mov r0, thread\nimad r0, r0, 4, 0\niadd r0, r0, u0\nmov r1, slot\n{} [r0], r1\nend 0, 0"
    )
    run(
        *REPLAY,
        "--compare",
        assembled(store.format("store"), "-t", "32"),
        status=1,
        error="16 words of the buffer at 0x00200000 differ; the first is at 0x00200040: "
        "rtl has 0x00000010, model has 0x00000000\n.*job 0, in frame 0, gives different",
    )
    run(*REPLAY, "--compare", assembled(store.format("store.helpers"), "-t", "32"))
    run(*REPLAY, "--gpu", "rtl", "--compare", capture, error=r"\A\Z")


@case
def comparison_tells_a_fault_on_one_gpu() -> None:
    program = "mov r0, slot\nand r0, r0, 16\njnone r0, out\nstore [0], r0\nout: end 0, 0"
    error = "rtl: .*unmapped.*\n.*does not fault alike"
    run(*REPLAY, "--compare", assembled(program, "-t", "32"), status=1, error=error)


@case
def progress_is_for_terminals_or_on_request() -> None:
    for tool in READERS:
        quiet = run(*tool, capture, error=r"\A\Z")
        assert run(*tool, "--progress", capture, error=r"\A0 of 2 jobs done in 0 s\n") == quiet

    # An endless program, which is stopped as soon as it has shown progress twice.
    (scratch / "spin.s").write_text("spin: jump spin")
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen([*RUN, "--limit", "9000000", scratch / "spin.s"], stderr=theirs) as spin:
        os.close(theirs)
        with contextlib.suppress(OSError):
            while shown.count(b"simulated") < 2:
                shown += os.read(ours, 256)
        spin.kill()
    os.close(ours)
    times = re.findall(rb"0 of 1 jobs done in \d+ s; ([\d.]+) ms simulated", shown)
    assert b"\r" in shown and float(times[0]) < float(times[1]), shown


@case
def bad_options_are_explained() -> None:
    before = capture.read_bytes()
    for error, command in [
        ("has jobs 0 to 1, in frames 0 to 1", [*DECODE, "--job", "2"]),
        ("no job matches", [*IMAGES, "--frame", "0", "--job", "1"]),
        ("--frame must be a whole number", [*PIXEL, "--frame", "-1", "0,0"]),
        ("expected a pixel as X,Y", [*PIXEL, "3x4"]),
        ("up to 2047, not '0,2048'", [*PIXEL, "0,2048"]),
        ("no output folder", IMAGES[:1]),
        ("cannot make", [*IMAGES, "-o", str(scratch / "no/such")]),
        ("cannot write .*Not a directory", [*IMAGES, "-o", str(capture)]),
        ("would overwrite the input", [*REPLAY, "--png", str(capture)]),
        ("--wave needs --gpu rtl", [*REPLAY, "--wave", str(scratch / "w")]),
        ("--cycles needs --wave", [*REPLAY, "--cycles", "1-2"]),
        ("expected --cycles FIRST-LAST", [*REPLAY, "--cycles", "1..2"]),
        ("runs backwards", [REPLAY[0], "--wave", str(scratch / "w"), "--cycles", "2-1"]),
    ]:
        run(*command, capture, status=2, error=error)
    assert capture.read_bytes() == before


finish()
