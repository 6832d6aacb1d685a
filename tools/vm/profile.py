# SPDX-License-Identifier: MIT
"""Says where a board's CPU was, from the --save-samples of tessera-vm or tessera-soc-sim."""

import argparse
import bisect
import collections
import re
import subprocess
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
CROSS = BUILD / "third-party/cross"
FIRMWARE_ADDRESS = 0x4000_0000

# An address, the file that is loaded there, and the function.
Symbol = tuple[int, str, str]


def functions(path: Path, base: int) -> list[Symbol]:
    """A module's sections all start at 0, so only its .text is taken."""
    table = subprocess.check_output(["llvm-objdump-19", "--syms", path], text=True)
    rows = re.findall(r"^(\w{8}) .{6}F \.text\t\w+ (?:.* )?(\S+)$", table, re.MULTILINE)
    return [(base, path.name, "?")] + [(base + int(at, 16), path.name, name) for at, name in rows]


def symbols(maps: str) -> list[Symbol]:
    found = [(0, "ROM or unknown", "?")]
    found += functions(
        CROSS / "build/opensbi/platform/generic/firmware/fw_jump.elf", FIRMWARE_ADDRESS
    )
    for line in (CROSS / "build/linux/System.map").read_text().splitlines():
        address, kind, name = line.split()
        if kind in "tTwW":
            found.append((int(address, 16), "Linux", name))
    for address in re.findall(r"^tessera .* Live (0x\w+)", maps, re.MULTILINE):
        found += functions(BUILD / "cross/kernel/tessera.ko", int(address, 16))
    for address, name in re.findall(r"^(\w+)-\w+ r\S+ 0+ \S+ \d+ +/(\S+)", maps, re.MULTILINE):
        if (CROSS / "sysroot" / name).is_file():
            found += functions(CROSS / "sysroot" / name, int(address, 16))
    return sorted(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("--maps", type=Path, help="the guest's /proc/modules and /proc/PID/maps")
    parser.add_argument("--start", type=int, default=0, help="in instructions since reset")
    parser.add_argument("--end", type=int, default=1 << 63)
    parser.add_argument("--top", type=int, default=30, help="how many functions to list")
    args = parser.parse_args()
    try:
        table = symbols(args.maps.read_text() if args.maps else "")
        rows = (line.split() for line in args.samples.read_text().splitlines())
        pcs = collections.Counter(pc for count, pc in rows if args.start <= int(count) < args.end)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        parser.exit(2, f"tessera: {error}\n")

    files: collections.Counter[str] = collections.Counter()
    names: collections.Counter[str] = collections.Counter()
    for pc, count in pcs.items():
        _, file, name = table[bisect.bisect(table, int(pc, 16), key=lambda row: row[0]) - 1]
        files[file] += count
        names[f"{file}: {name}"] += count
    print(f"{pcs.total()} samples")
    for ranking in files.most_common(), names.most_common(args.top):
        print("", *(f"{count / pcs.total():6.1%}  {name}" for name, count in ranking), sep="\n")


if __name__ == "__main__":
    main()
