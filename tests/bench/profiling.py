"""The benchmark of the profile and of `kingest report`."""

import dataclasses
import shutil
import subprocess
import time
from statistics import median

from bench.data import Input
from bench.measure import Runner
from bench.modes import Bench


def ingest_seconds(runner: Runner, table: Input, setting: str) -> float:
    command = ["env", f"KINGEST_PROFILE={setting}", str(runner.binary), "ingest", "-q"]
    return runner.run([*command, table.path, "-o", runner.out], table).seconds


def report_milliseconds(runner: Runner, table: Input) -> float:
    subprocess.run([runner.binary, "ingest", "-q", table.path, "-o", runner.out], check=True)
    times = []
    for _ in range(runner.repeats):
        start = time.perf_counter()
        subprocess.check_output([runner.binary, "report", runner.out, table.shape.name])
        times.append(1000 * (time.perf_counter() - start))
    shutil.rmtree(runner.out)
    return median(times)


def profile(bench: Bench) -> None:
    """the profile's share of an ingest from CSV, and the time of kingest report"""
    shares, answers = {}, {}
    titles = ["With (s)", "Without (s)", "Share (%)", "kingest report (ms)"]
    bench.report.table("The profile, from CSV", "Shape", *titles)
    once = dataclasses.replace(bench.runner, repeats=1)
    for table in bench.inputs("csv"):
        # In turns, because a machine's speed drifts by more than the profile costs.
        turns = [
            [ingest_seconds(once, table, setting) for setting in ("on", "off")]
            for _ in range(3 * bench.runner.repeats)
        ]
        name = table.shape.name
        shares[name] = 100 * median(1 - off / on for on, off in turns)
        answers[name] = report_milliseconds(bench.runner, table)
        seconds = map(median, zip(*turns, strict=True))
        bench.report.row(name, *seconds, shares[name], answers[name])
    bench.report.at_most("The profile, in % of an ingest", 15, shares)
    bench.report.at_most("kingest report, in ms", 50, answers)
