# SPDX-License-Identifier: MIT
"""Usage: conda_install.py PREFIX SPEC PACKAGE...

Solves SPEC on conda-forge and installs only the named packages of the solution,
which leaves out large dependencies that we never use.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

import rattler


async def install(prefix: Path, spec: str, packages: list[str]) -> None:
    with tempfile.TemporaryDirectory() as cache:
        solution = await rattler.solve(
            ["conda-forge"],
            [spec],
            gateway=rattler.Gateway(cache_dir=Path(cache, "index")),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            [record for record in solution if record.name.normalized in packages],
            prefix,
            cache_dir=Path(cache, "packages"),
            show_progress=False,
        )


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), sys.argv[2], sys.argv[3:]))
