"""Converts one file with one peer, and prints the seconds that it took, less start-up.

Usage: python -m bench.peers TOOL SOURCE TARGET [--line-breaks]

Each function imports its library and returns the work to be timed, so that a process holds one
library alone.
"""

import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

Work = Callable[[], None]


def duckdb(source: Path, target: Path, line_breaks: bool) -> Work:
    import duckdb

    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")

    # Bound parameters would import pandas while the clock runs.
    def literal(path: str | Path) -> str:
        return "'" + str(path).replace("'", "''") + "'"

    def copy(path: str | Path) -> None:
        database.execute(
            f"COPY (FROM read_csv({literal(path)}, parallel = {not line_breaks})) "
            f"TO {literal(target)} (FORMAT parquet, COMPRESSION zstd)"
        )

    def copy_from_unzip() -> None:
        with subprocess.Popen(["unzip", "-p", source], stdout=subprocess.PIPE) as unzip:
            assert unzip.stdout
            copy(f"/dev/fd/{unzip.stdout.fileno()}")

    return copy_from_unzip if source.suffix == ".zip" else lambda: copy(source)


def polars(source: Path, target: Path, line_breaks: bool) -> Work:
    import polars

    def sink(path: Path) -> None:
        polars.scan_csv(path, try_parse_dates=True).sink_parquet(target, compression="zstd")

    def unzip_and_sink() -> None:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            subprocess.run(["unzip", "-q", source, "-d", folder], check=True)
            sink(Path(folder, f"{source.stem}.csv"))

    return unzip_and_sink if source.suffix == ".zip" else lambda: sink(source)


def pyarrow(source: Path, target: Path, line_breaks: bool) -> Work:
    from pyarrow import csv, parquet

    def stream(text: Path | IO[bytes]) -> None:
        reader = csv.open_csv(
            text,
            csv.ReadOptions(block_size=32 << 20),
            csv.ParseOptions(newlines_in_values=line_breaks),
        )
        with parquet.ParquetWriter(target, reader.schema, compression="zstd") as writer:
            for batch in reader:
                writer.write_batch(batch)

    def stream_member() -> None:
        with zipfile.ZipFile(source) as archive, archive.open(f"{source.stem}.csv") as member:
            stream(member)

    return stream_member if source.suffix == ".zip" else lambda: stream(source)


PEERS = {peer.__name__: peer for peer in (duckdb, polars, pyarrow)}

if __name__ == "__main__":
    tool, source, target, *flags = sys.argv[1:]
    work = PEERS[tool](Path(source), Path(target), "--line-breaks" in flags)
    start = time.perf_counter()
    work()
    print(time.perf_counter() - start)
