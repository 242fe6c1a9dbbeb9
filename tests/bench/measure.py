"""Runs one tool on one input, and checks that every row arrived."""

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

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Result:
    seconds: float
    peak_mib: float
    output_mb: float


@dataclass(frozen=True)
class Runner:
    binary: Path
    scratch: Path
    repeats: int

    @property
    def out(self) -> Path:
        return self.scratch / "out"

    def kingest(self, table: Input, source: str | None = None) -> Result:
        return self.run([self.binary, "ingest", source or table.path, "-o", self.out, "-q"], table)

    def peer(self, tool: str, table: Input) -> Result:
        command: list[str | Path] = [sys.executable, "-m", "bench.peers", tool]
        command += [table.path, self.out / "table.parquet"]
        command += ["--line-breaks"] if table.shape.has_line_breaks else []
        return self.run(command, table, prints_seconds=True)

    def run(self, command: Command, table: Input | None, prints_seconds: bool = False) -> Result:
        """The median time and the greatest memory. `table` is what must end up in `self.out`."""
        results = [self.once(command, table, prints_seconds) for _ in range(self.repeats)]
        return Result(
            statistics.median(result.seconds for result in results),
            max(result.peak_mib for result in results),
            results[0].output_mb,
        )

    def once(self, command: Command, table: Input | None, prints_seconds: bool) -> Result:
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
        shutil.rmtree(self.out)
        return Result(seconds, int(usage.read_text()) / 1024, size / 1e6)
