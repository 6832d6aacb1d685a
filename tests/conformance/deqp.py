# SPDX-License-Identifier: MIT
"""Runs dEQP-GLES2. A process takes many cases, and another carries on if it dies."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from results import Result, SetupError

GROUPS = ("dEQP-GLES2.info.", "dEQP-GLES2.capability.", "dEQP-GLES2.functional.")
USUAL_SIZE = 256
OPTIONS = [
    "--deqp-surface-type=pbuffer",
    "--deqp-gl-config-name=rgba8888d24s8ms0",
    "--deqp-log-images=disable",
]

# Khronos counts a warning as a pass.
STATUSES = {
    "Pass": "pass",
    "QualityWarning": "pass",
    "CompatibilityWarning": "pass",
    "NotSupported": "skip",
}


class Deqp:
    batch_size = 200

    def __init__(self, folder: Path, timeout: float, size: int) -> None:
        self.folder = folder.resolve()
        self.timeout = timeout
        self.size = size
        if not (self.folder / "deqp-gles2").is_file() or not (self.folder / "gles2").is_dir():
            raise SetupError(f"{folder} must hold deqp-gles2 and its data folder, gles2")

    @staticmethod
    def group(name: str) -> str:
        return ".".join(name.split(".")[:-1][:4])

    @staticmethod
    def section(_name: str) -> str:
        return "dEQP-GLES2"

    def execute(self, scratch: str, *options: str) -> tuple[str, str, bool]:
        """Returns what it printed, its log, and whether it had to be stopped."""
        log = Path(scratch, "log.qpa")
        command = [
            str(self.folder / "deqp-gles2"),
            f"--deqp-archive-dir={self.folder}",
            f"--deqp-log-filename={log}",
            f"--deqp-surface-width={self.size}",
            f"--deqp-surface-height={self.size}",
            *OPTIONS,
            *options,
        ]
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            process = subprocess.Popen(command, cwd=scratch, stdout=output, stderr=output)
            size, hung = -1, False
            while process.returncode is None:
                try:
                    process.wait(self.timeout)
                except subprocess.TimeoutExpired:
                    if hung := size == (size := output.seek(0, 2)):
                        process.kill()
                        process.wait()
            output.seek(0)
            return output.read(), log.read_text(errors="replace") if log.exists() else "", hung

    def names(self) -> list[str]:
        with tempfile.TemporaryDirectory() as scratch:
            output, _, _ = self.execute(scratch, "--deqp-runmode=stdout-caselist")
        names = [
            name for name in re.findall(r"^TEST: (.*)", output, re.M) if name.startswith(GROUPS)
        ]
        if not names:
            raise SetupError(
                f"deqp-gles2 lists no cases; is it built for surfaceless EGL?\n{output}"
            )
        return names

    def run(self, names: list[str]) -> Iterator[Result]:
        """Whole groups refuse a small surface, so what skips on one is tried on the usual size."""
        skipped = []
        for result in self.run_once(names):
            if result.status == "skip" and self.size < USUAL_SIZE:
                skipped.append(result.name)
            else:
                yield result
        yield from Deqp(self.folder, self.timeout, USUAL_SIZE).run_once(skipped)

    def run_once(self, names: list[str]) -> Iterator[Result]:
        while names:
            with tempfile.TemporaryDirectory() as scratch:
                Path(scratch, "cases").write_text("\n".join(names) + "\n")
                output, log, hung = self.execute(scratch, "--deqp-caselist-file=cases")

            done = set()
            for case in log.split("#beginTestCaseResult ")[1:]:
                name = case.split("\n", 1)[0]
                done.add(name)
                if "#endTestCaseResult" in case and (
                    code := re.search(r'StatusCode="(\w+)"', case)
                ):
                    yield Result(name, STATUSES.get(code[1], "fail"), case)
                else:
                    yield Result(name, "hang" if hung else "crash", case + output[-2000:])

            if done.isdisjoint(names):
                raise SetupError(f"deqp-gles2 did not start {names[0]}:\n{output[-2000:]}")
            names = [name for name in names if name not in done]
