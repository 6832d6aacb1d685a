# SPDX-License-Identifier: MIT
"""Packs files into the boot partition that the SoC's ROM loads. boards/rom/boot.c reads it."""

import argparse
import itertools
import struct
import zlib
from pathlib import Path

MAGIC = b"TSRB"
SECTOR = 512
MAX_PARTS = 16


def address(text: str) -> int:
    value = int(text, 0)
    if not 0 <= value < 1 << 32:
        raise ValueError(text)
    return value


def part(text: str) -> tuple[int, Path]:
    where, path = text.split("=", 1)
    return address(where), Path(path)


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % SECTOR)


def pack(entry: int, dtb: int, parts: list[tuple[int, bytes]]) -> bytes:
    if len(parts) > MAX_PARTS:
        raise ValueError(f"the ROM loads at most {MAX_PARTS} files")
    for (start, data), (following, _) in itertools.pairwise(sorted(parts)):
        if start + len(data) > following:
            raise ValueError(f"the files at {start:#x} and {following:#x} overlap")
    if not any(start <= entry < start + len(data) for start, data in parts):
        raise ValueError(f"no file holds the entry address, {entry:#x}")

    header, body = struct.pack("<4s3I", MAGIC, entry, dtb, len(parts)), b""
    for start, data in parts:
        if start % SECTOR:
            raise ValueError(f"{start:#x} is not a multiple of {SECTOR}")
        header += struct.pack("<4I", 1 + len(body) // SECTOR, len(data), start, zlib.crc32(data))
        body += padded(data)
    return padded(header) + body


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--entry", type=address, required=True, help="where the ROM jumps")
    parser.add_argument("--dtb", type=address, default=0, help="the device tree's address")
    parser.add_argument("parts", type=part, nargs="+", metavar="ADDRESS=FILE")
    args = parser.parse_args()
    try:
        parts = [(start, path.read_bytes()) for start, path in args.parts]
        args.output.write_bytes(pack(args.entry, args.dtb, parts))
    except (OSError, ValueError) as error:
        parser.exit(2, f"tessera: {error}\n")


if __name__ == "__main__":
    main()
