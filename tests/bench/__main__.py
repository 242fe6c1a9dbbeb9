"""Times kingest on generated tables. The exit code is 1 if a target is missed."""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Callable, Collection
from pathlib import Path

from bench.corner_cases import CORNERS
from bench.corners import corners
from bench.inspection import inspection
from bench.measure import Runner
from bench.modes import ROOT, Bench, api, irregular, memory, network, peers
from bench.partitions import partitions
from bench.peers import PEERS
from bench.profiling import profile
from bench.report import Report
from bench.scaling import scaling
from bench.shapes import SHAPES
from bench.spark import spark

INGEST_MODES = (peers, memory, scaling, corners, irregular, network, api)
MODES = {mode.__name__: mode for mode in (*INGEST_MODES, partitions, profile, inspection, spark)}


def some_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def split(text: str) -> list[str]:
        names = text.split(",") if text else []
        if not set(names) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose from {', '.join(choices)}")
        return names

    return split


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tests/bench/run.sh",
        description=__doc__,
        epilog="modes:\n" + "\n".join(f"  {name:10} {run.__doc__}" for name, run in MODES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )

    def add_list(flag: str, choices: Collection[str], default: str) -> None:
        explained = f"some of {','.join(choices)} (default: {default or 'all'})"
        parser.add_argument(
            flag, type=some_of(choices), default=default or ",".join(choices), help=explained
        )

    add_list("--modes", MODES, "peers")
    add_list("--shapes", SHAPES, "")
    add_list("--peers", PEERS, "")
    add_list("--forms", ["zip", "csv"], "")
    parser.add_argument("--corners", default="", metavar="REGEX", help="those whose names match")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="where to draw the mode peers")
    parser.add_argument("--size", type=int, default=400, metavar="MB", help="of each CSV (400)")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="runs to a median (3)")
    parser.add_argument("--data", type=Path, metavar="DIR", help="where the inputs are kept")
    parser.add_argument("--binary", type=Path, default=ROOT / ".tools/build/release/kingest")
    arguments = parser.parse_args()
    if min(arguments.size, arguments.repeats, len(arguments.shapes)) < 1:
        parser.error("--size, --repeats and --shapes each need at least one")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    folder = arguments.data or ROOT / ".tools" / "bench" / f"{arguments.size}MB"
    folder.mkdir(parents=True, exist_ok=True)
    cores = len(os.sched_getaffinity(0))
    print(f"{arguments.size} MB of CSV a shape, {cores} cores, median of {arguments.repeats}.")
    report = Report()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        runner = Runner(arguments.binary.resolve(), Path(scratch), arguments.repeats)
        shapes = [SHAPES[name] for name in arguments.shapes]
        cases = {name: case for name, case in CORNERS.items() if re.search(arguments.corners, name)}
        chosen = (shapes, arguments.peers, arguments.forms, cases)
        bench = Bench(runner, report, folder, arguments.size, *chosen, arguments.chart)
        for mode in arguments.modes:
            MODES[mode](bench)
    report.targets()
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main())
