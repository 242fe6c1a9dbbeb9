"""The benchmark of --partition-by."""

import dataclasses
import functools
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator

from bench.data import Input, cached
from bench.measure import Result, Runner, side_by_side
from bench.modes import MEMORY_BOUND_MIB, Bench, mean_of
from bench.shapes import Batches, Shape

KEYS = 1000


def with_key(shape: Shape) -> Shape:
    """The same table, after a column `key` of random numbers."""

    @functools.wraps(shape.batches)
    def batches(rng: Generator) -> Batches:
        keys = np.random.default_rng(KEYS)
        for batch in shape.batches(rng):
            yield batch.insert_column(0, pl.Series("key", keys.integers(0, KEYS, len(batch))))

    return dataclasses.replace(shape, batches=batches)


def by_peer(runner: Runner, tool: str, table: Input) -> Result | None:
    command: list[str | Path] = [sys.executable, "-m", "bench.partition_peers", tool]
    command += [table.path, runner.out / "table"]
    command += ["--line-breaks"] if table.shape.has_line_breaks else []
    try:
        return runner.run(command, table, prints_seconds=True)
    except subprocess.CalledProcessError:  # on a wide table, peers run out of memory
        return None


def partitions(bench: Bench) -> None:
    """--partition-by on 1,000 shuffled keys, beside the peers"""
    runner, report = bench.runner, bench.report
    speeds, peaks = {}, {}
    title = f"Partitioning by {KEYS} shuffled keys: {' / '.join(['kingest', *bench.peers])}"
    report.table(title, "Shape", "Seconds", "Peak (MiB)", "Output (MB)", "Over the fastest peer")
    for shape in bench.shapes:
        table = cached(bench.folder / "keyed", with_key(shape), bench.megabytes, "csv")
        flags = ["--partition-by", "key", "-q"]
        ours = runner.run([runner.binary, "ingest", table.path, "-o", runner.out, *flags], table)
        theirs = [by_peer(runner, peer, table) for peer in bench.peers]
        peaks[shape.name] = ours.peak_mib
        if any(theirs):
            speeds[shape.name] = min(peer.seconds for peer in theirs if peer) / ours.seconds
        report.row(shape.name, *side_by_side([ours, *theirs]), speeds.get(shape.name, "-"))
    report.at_most("Partitioning, peak MiB", MEMORY_BOUND_MIB, peaks)
    if speeds:
        report.row("geometric mean", *[""] * 3, *mean_of(speeds).values())
        report.at_least("Partitioning, speed over the fastest peer", 2, speeds)
