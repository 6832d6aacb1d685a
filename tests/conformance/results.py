# SPDX-License-Identifier: MIT
"""What the suites have in common: results, samples, and the list of known results."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

STATUSES = ("pass", "fail", "skip", "crash", "hang")


class SetupError(Exception):
    """The suite cannot run at all."""


@dataclass(frozen=True)
class Result:
    name: str
    status: str
    log: str = ""


class Known:
    """The cases that fail or crash, by name, and the reasons for which a case may be skipped."""

    def __init__(self, path: Path) -> None:
        self.failures: dict[str, str] = {}
        self.reasons: list[re.Pattern[str]] = []

        for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
            match [field.strip() for field in line.split("\t") if field.strip()]:
                case []:
                    pass
                case [first, *_] if first.startswith("#"):
                    pass
                case ["fail" | "crash" as status, name, _cause]:
                    self.failures[name] = status
                case ["skip", reason, _cause]:
                    try:
                        self.reasons.append(re.compile(reason, re.S))
                    except re.error as error:
                        raise SetupError(f"{path}:{number}: {error}") from None
                case _:
                    raise SetupError(f"{path}:{number}: expected a result, its cases and a cause")

    def expected(self, result: Result) -> str:
        if result.name in self.failures:
            return self.failures[result.name]
        if result.status == "skip" and any(reason.search(result.log) for reason in self.reasons):
            return "skip"
        return "pass"


def read_passes(path: Path) -> set[str]:
    """The cases that passed, from a run's table."""
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    return {line.removesuffix("\tpass") for line in lines if line.endswith("\tpass")}


def sample(names: list[str], group: Callable[[str], str], percent: float, seed: int) -> list[str]:
    """That share of each group, and at least one case of it, in their first order."""
    groups = defaultdict(list)
    for name in names:
        groups[group(name)].append(name)

    generator = random.Random(seed)
    chosen: set[str] = set()
    for members in groups.values():
        chosen.update(generator.sample(members, math.ceil(len(members) * percent / 100)))
    return [name for name in names if name in chosen]
