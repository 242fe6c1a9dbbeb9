"""The benchmark of how time follows threads, columns and a small input."""

import dataclasses
import shutil
import subprocess
import time
from statistics import median

from bench.data import Input, rows_in, write_csv
from bench.measure import Runner
from bench.modes import Bench

SMALL_KB = 60


def small_file_milliseconds(runner: Runner, table: Input) -> float:
    rows = max(1, rows_in(table.shape, SMALL_KB) // 1000)
    small = dataclasses.replace(table, path=runner.scratch / "small.csv", rows=rows)
    with small.path.open("wb") as file:
        write_csv(small, file)
    times = []
    for _ in range(5 * runner.repeats):  # without the runner, whose GNU time would be timed too
        start = time.perf_counter()
        subprocess.run(runner.ingest_command(small.path), check=True)
        times.append(1000 * (time.perf_counter() - start))
        shutil.rmtree(runner.out)
    return median(times)


def scaling(bench: Bench) -> None:
    """two threads against one, three columns against all, and a small file"""
    runner, report = bench.runner, bench.report
    titles = [f"Two threads over one, from {form}" for form in bench.forms]
    report.table("Scaling", "Shape", *titles, f"{SMALL_KB} kB (ms)")
    gains, smalls = {}, {}
    for tables in zip(*map(bench.inputs, bench.forms), strict=True):
        name = tables[0].shape.name
        for table in tables:
            one, two = (runner.ingest_command(table.path, "--threads", count) for count in "12")
            gains[table.path.name] = runner.ratio(one, two, table)
        smalls[name] = small_file_milliseconds(runner, tables[0])
        report.row(name, *(gains[table.path.name] for table in tables), smalls[name])
    report.at_least("Two threads, speed over one", 1.8, gains)
    report.at_most(f"A {SMALL_KB} kB file, in ms", 10, smalls)
    for table in bench.inputs("csv"):
        if table.shape.name == "sensors":
            few = runner.ingest_command(table.path, "--columns", "game_num,sensor_0,sensor_1")
            gain = runner.ratio(runner.ingest_command(table.path), few, table)
            report.at_least("Keeping 3 of 61 columns, speed over all", 3, {"sensors": gain})
