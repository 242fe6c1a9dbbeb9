"""The benchmark of kingest on Spark, and the rates behind the model in docs/spark.md."""

import gzip
import io
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from bench.data import Input, rows_in, write_csv
from bench.measure import Command, Runner
from bench.modes import ROOT, Bench, mean_of
from bench.shapes import Shape

SHARDS = 20
SIZES = 5  # of --size in all, so 2 GB of CSV by default
MODEL_MB, MODEL_MEMBERS, MODEL_CORES = 10**6, 1000, 100


def make_shards(folder: Path, shape: Shape, megabytes: int, count: int) -> Input:
    """Copies of one shard, from which neither tool gains."""
    rows = rows_in(shape, megabytes) // count
    text = io.BytesIO()
    write_csv(Input(shape, folder, rows), text)
    packed = gzip.compress(text.getvalue(), 6)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for number in range(count):
        (folder / f"{shape.name}_{number}.csv.gz").write_bytes(packed)
    return Input(shape, folder, rows * count)


def on_spark(runner: Runner, tool: str, table: Input, sample: Input) -> float:
    command: list[str | Path] = ["env", f"PATH={runner.binary.parent}:{os.environ['PATH']}"]
    command += [f"PYTHONPATH={ROOT / 'tests'}:{ROOT / 'packaging/spark'}", sys.executable]
    command += ["-m", "bench.spark_peer", tool, table.path, sample.path, runner.out]
    command += ["--line-breaks"] if table.shape.has_line_breaks else []
    return runner.run(command, table, prints_seconds=True).seconds


def steps(runner: Runner, table: Input) -> tuple[float, float, float]:
    """The seconds of the plan, of all tasks one after another, and of the finish."""

    def timed(command: str, *flags: str) -> float:
        words: Command = [runner.binary, command, table.path, "-o", runner.out, "-q", *flags]
        start = time.perf_counter()
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    plan = timed("ls")
    tasks = sum(timed("stage", "--threads=1", f"--member={s.name}") for s in table.path.iterdir())
    finish = timed("ingest")
    shutil.rmtree(runner.out)
    return plan, tasks, finish


def spark(bench: Bench) -> None:
    """gz shards of five times the size on Spark, beside Spark's own CSV reader"""
    runner, report = bench.runner, bench.report
    megabytes = SIZES * bench.megabytes
    speeds = {}
    report.table(
        f"On Spark, {megabytes} MB of CSV in {SHARDS} gz shards",
        *["Shape", "kingest (s)", "spark.read.csv (s)", "Ratio"],
        *["Plan (ms a member)", "Task (MB/s)", "Finish (MB/s)", "Model of 1 TB (s)"],
    )
    for shape in bench.shapes:
        table = make_shards(runner.scratch / "shards", shape, megabytes, SHARDS)
        sample = make_shards(runner.scratch / "sample", shape, 4, 4)
        plan, tasks, finish = steps(runner, table)
        ours, theirs = (on_spark(runner, tool, table, sample) for tool in ("kingest", "csv"))
        speeds[shape.name] = theirs / ours
        rates = 1000 * plan / SHARDS, megabytes / tasks, megabytes / finish
        model = (
            plan / SHARDS * MODEL_MEMBERS + (tasks / MODEL_CORES + finish) / megabytes * MODEL_MB
        )
        report.row(shape.name, ours, theirs, speeds[shape.name], *rates, model)
    report.at_least("On Spark, speed over spark.read.csv", 5, mean_of(speeds))
