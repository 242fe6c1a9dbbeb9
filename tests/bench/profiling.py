"""The benchmark of the profile and of `kingest report`."""

import shutil
import subprocess
import time
from statistics import median

from bench.data import Input
from bench.measure import Runner
from bench.modes import Bench


def ingest_seconds(runner: Runner, table: Input, setting: str) -> float:
    command = ["env", f"KINGEST_PROFILE={setting}", *runner.ingest_command(table.path)]
    return runner.once(command, table, prints_seconds=False).seconds


def report_milliseconds(runner: Runner, table: Input) -> float:
    subprocess.run(runner.ingest_command(table.path), check=True)
    times = []
    for _ in range(runner.repeats):
        start = time.perf_counter()
        subprocess.check_output([runner.binary, "report", runner.out, table.shape.name])
        times.append(1000 * (time.perf_counter() - start))
    shutil.rmtree(runner.out)
    return median(times)


def profile_share(runner: Runner, table: Input) -> float:
    """In percent. In turns, because a machine's speed drifts by more than the profile costs."""
    shares = []
    for turn in range(3 * runner.repeats):
        settings = ("on", "off") if turn % 2 else ("off", "on")
        seconds = {setting: ingest_seconds(runner, table, setting) for setting in settings}
        shares.append(100 * (1 - seconds["off"] / seconds["on"]))
    return median(shares)


def profile(bench: Bench) -> None:
    """the profile's share of an ingest, and the time of kingest report"""
    shares: dict[str, float] = {}
    answers = {}
    titles = [f"Share from {form} (%)" for form in bench.forms]
    bench.report.table("The profile", "Shape", *titles, "kingest report (ms)")
    for tables in zip(*map(bench.inputs, bench.forms), strict=True):
        name = tables[0].shape.name
        shares |= {table.path.name: profile_share(bench.runner, table) for table in tables}
        answers[name] = report_milliseconds(bench.runner, tables[0])
        bench.report.row(name, *(shares[table.path.name] for table in tables), answers[name])
    bench.report.at_most("The profile, in % of an ingest", 15, shares)
    bench.report.at_most("kingest report, in ms", 50, answers)
