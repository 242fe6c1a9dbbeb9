"""Runs one tool on one input, and checks that every row arrived."""

import dataclasses
import json
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyarrow import parquet

from bench.data import Input
from bench.peers import Job
from bench.report import number

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Result:
    seconds: float
    peak_mib: float
    output_mb: float
    rows: int
    text_columns: int


def side_by_side(results: Sequence[Result | None]) -> list[str]:
    """Three cells: everyone's seconds, peak memory and output size. None is a tool that failed."""
    return [
        " / ".join(number(getattr(result, figure)) if result else "-" for result in results)
        for figure in ("seconds", "peak_mib", "output_mb")
    ]


@dataclass(frozen=True)
class Runner:
    binary: Path
    scratch: Path
    repeats: int

    @property
    def out(self) -> Path:
        return self.scratch / "out"

    def ingest_command(self, source: str | Path, *flags: str) -> Command:
        return [self.binary, "ingest", source, "-o", self.out, "-q", *flags]

    def peer_command(self, tool: str, source: Path, job: Job) -> Command:
        told = json.dumps(dataclasses.asdict(job))
        return [sys.executable, "-m", "bench.peers", tool, source, self.out / "table.parquet", told]

    def kingest(self, table: Input, source: str | None = None) -> Result:
        return self.run(self.ingest_command(source or table.path), table)

    def peer(self, tool: str, table: Input) -> Result:
        command = self.peer_command(tool, table.path, Job(table.shape.has_line_breaks))
        return self.run(command, table, prints_seconds=True)

    def ratio(self, first: Command, second: Command, table: Input | None) -> float:
        """Of their times. In turns, because a machine's speed drifts by more than targets allow."""
        return statistics.median(
            self.once(first, table, False).seconds / self.once(second, table, False).seconds
            for _ in range(self.repeats)
        )

    def run(self, command: Command, table: Input | None, prints_seconds: bool = False) -> Result:
        """The median time and the greatest memory. `table` is what must end up in `self.out`."""
        results = [self.once(command, table, prints_seconds) for _ in range(self.repeats)]
        return dataclasses.replace(
            results[0],
            seconds=statistics.median(result.seconds for result in results),
            peak_mib=max(result.peak_mib for result in results),
        )

    def once(self, command: Command, table: Input | None, prints_seconds: bool) -> Result:
        shutil.rmtree(self.out, ignore_errors=True)  # what a peer that failed has left
        self.out.mkdir()
        # A child of this process would inherit its peak memory; a child of GNU time starts small.
        usage = self.scratch / "usage"
        start = time.perf_counter()
        printed = subprocess.check_output(["time", "-f", "%M", "-o", usage, *command])
        seconds = float(printed) if prints_seconds else time.perf_counter() - start
        parts = list(self.out.rglob("*.parquet"))
        rows = sum(parquet.read_metadata(part).num_rows for part in parts)
        if table and rows != table.rows:
            sys.exit(f"{' '.join(map(str, command))}: wrote {rows} rows of {table.rows}")
        size = sum(part.stat().st_size for part in parts)
        columns = parquet.read_metadata(parts[0]).schema if parts else []
        text_columns = sum(column.physical_type == "BYTE_ARRAY" for column in columns)
        shutil.rmtree(self.out)
        return Result(seconds, int(usage.read_text()) / 1024, size / 1e6, rows, text_columns)
