"""The benchmark of other inputs and flags than kingest was tuned on."""

import math
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import polars as pl

from bench.corner_cases import Corner
from bench.measure import Command, Result, Runner
from bench.modes import MEMORY_BOUND_MIB, Bench
from bench.report import number

SEED = 7
SHARDS = 2000
SHARE_OF_SIZE = 10
PACKERS = {
    "gz": "gzip -c table.csv > $1",
    "zst": "zstd -q table.csv -o $1",
    "bz2": "bzip2 -c table.csv > $1",
    "xz": "xz -1 -c table.csv > $1",
    "7z": "7z a -mx1 -bso0 -bsp0 $1 table.csv",
    "tar": "tar -cf $1 table.csv",
    "pipe": "mv table.csv $1",
    "csv": "mv table.csv $1",
    "shards": "mv shards $1",
    "zip": "cd shards && zip -q $1 *",
}


def lines_of(corner: Corner, count: int) -> list[str]:
    """The header, and then `count` rows."""
    separator = corner.separator or corner.job.delimiter
    columns = corner.rows(np.random.default_rng(SEED), count)
    table = pl.DataFrame({f"c{index}": column for index, column in enumerate(columns)})
    text = table.write_csv(separator="\x1f", quote_style="never")
    return text.replace("\x1f", separator).splitlines(keepends=True)


def write_input(corner: Corner, path: Path, megabytes: float) -> None:
    tried = 50
    row_size = len("".join(lines_of(corner, tried)[1:]).encode()) / tried
    header, *rows = lines_of(corner, math.ceil(megabytes * 1e6 / row_size))
    work = path.with_name("unfinished")
    shutil.rmtree(work, ignore_errors=True)
    (work / "shards").mkdir(parents=True)
    if corner.packing in ("shards", "zip"):
        for shard in range(SHARDS):
            text = header + "".join(rows[shard::SHARDS])
            (work / "shards" / f"table_{shard}.csv").write_text(text, "utf-8")
    else:
        (work / "table.csv").write_text(header + "".join(rows), corner.job.encoding)
    packed = work.resolve() / f"packed.{corner.packing}"
    subprocess.run(["sh", "-c", PACKERS[corner.packing], "sh", packed], cwd=work, check=True)
    packed.rename(path)
    shutil.rmtree(work)


def our_command(runner: Runner, corner: Corner, path: Path) -> Command:
    flags = shlex.split(corner.flags)
    if corner.packing != "pipe":
        return runner.ingest_command(path, *flags)
    return ["sh", "-c", 'cat "$0" | "$@"', path, *runner.ingest_command("-", *flags)]


def by_peer(runner: Runner, tool: str, corner: Corner, path: Path, ours: Result) -> float | None:
    """Its seconds, unless it fails, loses rows, or leaves as text what kingest types."""
    command = ["sh", "-c", 'exec "$@" 2> /dev/null', "sh"]
    try:
        theirs = runner.run([*command, *runner.peer_command(tool, path, corner.job)], None, True)
    except subprocess.CalledProcessError:
        return None
    same_rows = math.isclose(theirs.rows, ours.rows, rel_tol=0.05 * ("--sample" in corner.flags))
    return theirs.seconds if same_rows and theirs.text_columns <= ours.text_columns else None


def corners(bench: Bench) -> None:
    """other tables, spellings, flags and packings, beside the peers that can do each"""
    runner, report = bench.runner, bench.report
    megabytes = bench.megabytes / SHARE_OF_SIZE
    speeds, peaks = {}, {}
    tools = [f"{tool} (s)" for tool in ["kingest", *bench.peers]]
    report.table(f"Corners, at {number(megabytes)} MB", "Case", *tools, "Over the fastest peer")
    for name, corner in bench.corners.items():
        stem = re.sub(r"\W+", "_", name).strip("_")
        path = bench.folder / "corners" / f"{stem}_{megabytes:g}MB.{corner.packing}"
        if not path.exists():
            write_input(corner, path, megabytes)
        ours = runner.run(our_command(runner, corner, path), None)
        theirs = [by_peer(runner, peer, corner, path, ours) for peer in bench.peers]
        peaks[name] = ours.peak_mib
        if any(theirs):
            speeds[name] = min(filter(None, theirs)) / ours.seconds
        times = [f"{seconds:.3f}" if seconds else "-" for seconds in [ours.seconds, *theirs]]
        report.row(name, *times, speeds.get(name, "-"))
    peaks.pop("20,000 columns", None)  # the bound holds up to 2,500
    report.at_most("Corners, peak MiB", MEMORY_BOUND_MIB, peaks)
    if speeds:
        report.at_least("Corners, speed over the fastest peer", 1, speeds)
