#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Runs piglit and dEQP-GLES2, and holds each result to the list of known ones.

Run it under tools/tessera-sim. A case that is listed as failing must fail. Any other
must pass, or be skipped for a listed reason.
"""

import argparse
import os
import re
import shutil
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path

from deqp import USUAL_SIZE, Deqp
from piglit import Piglit
from results import STATUSES, Known, Result, SetupError, read_passes, sample

LOG_LIMIT = 100_000


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--piglit", type=Path, metavar="DIR")
    parser.add_argument("--deqp", type=Path, metavar="DIR")
    parser.add_argument("--known", type=Path, metavar="FILE", help="without it, only count")
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="another renderer's results")
    parser.add_argument("--size", type=int, default=USUAL_SIZE, help="of dEQP's square surface")
    parser.add_argument("--only", type=re.compile, default="", metavar="REGEX")
    parser.add_argument("--except", type=re.compile, default="^$", metavar="REGEX", dest="left_out")
    parser.add_argument("--sample", type=float, default=100, metavar="PERCENT")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.process_cpu_count())
    parser.add_argument("--timeout", type=float, default=300, help="seconds for one case")
    parser.add_argument("--output", type=Path, required=True, metavar="DIR")
    try:
        arguments = parser.parse_args()
    except re.error as error:
        parser.error(f"not a regular expression: {error}")
    if not 0 < arguments.sample <= 100:
        parser.error("--sample must be above 0 and at most 100")
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    return arguments


def select(arguments: argparse.Namespace) -> list[tuple[Deqp | Piglit, list[str]]]:
    """The chosen cases, in batches."""
    suites: list[Deqp | Piglit] = []
    if arguments.deqp:
        suites.append(Deqp(arguments.deqp, arguments.timeout, arguments.size))
    if arguments.piglit:
        suites.append(Piglit(arguments.piglit, arguments.timeout))

    batches = []
    for suite in suites:
        names = [name for name in suite.names() if arguments.only.search(name)]
        names = [name for name in names if not arguments.left_out.search(name)]
        names = sample(names, suite.group, arguments.sample, arguments.seed)
        batches += [
            (suite, list(batch)) for batch in batched(names, suite.batch_size, strict=False)
        ]
    if not batches:
        raise SetupError("no case was selected")
    return batches


def run_batch(batch: tuple[Deqp | Piglit, list[str]]) -> list[tuple[str, Result]]:
    suite, names = batch
    return [(suite.section(result.name), result) for result in suite.run(names)]


def print_counts(counts: dict[str, Counter[str]]) -> None:
    print(f"{'':12}", *(f"{status:>6}" for status in STATUSES))
    for section, count in counts.items():
        cells = [f"{count[status]:6}" for status in STATUSES]
        if theirs := count["baseline"]:
            both = count["both"]
            cells.append(f"  {both} of the baseline's {theirs} passes, {both / theirs:.1%}")
        print(f"{section:12}", *cells)


def run(arguments: argparse.Namespace) -> int:
    """Returns how many results were unexpected."""
    known = Known(arguments.known) if arguments.known else None
    baseline = read_passes(arguments.baseline) if arguments.baseline else set()
    batches = select(arguments)
    logs = arguments.output / "logs"
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    unexpected = 0

    shutil.rmtree(logs, ignore_errors=True)
    logs.mkdir(parents=True)

    with (
        (arguments.output / "results.tsv").open("w", buffering=1) as table,
        ThreadPoolExecutor(arguments.jobs) as pool,
    ):
        for results in pool.map(run_batch, batches):
            for section, result in results:
                counts[section][result.status] += 1
                if result.name in baseline:
                    counts[section]["baseline"] += 1
                    counts[section]["both"] += result.status == "pass"
                print(result.name, result.status, sep="\t", file=table)
                if result.status != "pass":
                    file_name = re.sub(r"[^\w.@-]", "_", result.name)[:240]
                    (logs / file_name).write_text(result.log[-LOG_LIMIT:])
                if known and result.status != (wanted := known.expected(result)):
                    print(f"{result.name}: {result.status}, expected {wanted}", flush=True)
                    unexpected += 1

    print_counts(counts)
    if known is not None:
        print(f"{unexpected} unexpected; the logs of cases that did not pass are in {logs}")
    return unexpected


def main() -> int:
    try:
        return 1 if run(parse_arguments()) else 0
    except (SetupError, OSError) as error:
        print(f"conformance: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
