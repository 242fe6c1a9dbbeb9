"""Converts one file with one peer, and prints the seconds that it took, less start-up.

Usage: python -m bench.peers TOOL SOURCE TARGET JOB

JOB is a `Job` as JSON. Each function imports its library and returns the work to be timed, so that
a process holds one library alone.
"""

import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

Work = Callable[[], None]

EVERYTHING = "SELECT * FROM t"
# For what a peer does not unpack itself. The file `.pipe` stands for any program's output.
UNPACKERS = {
    ".zip": ["unzip", "-p"],
    ".bz2": ["bzip2", "-dc"],
    ".xz": ["xz", "-dc"],
    ".7z": ["7z", "x", "-so"],
    ".tar": ["tar", "-xOf"],
    ".pipe": ["cat"],
}


@dataclass(frozen=True)
class Job:
    """What a peer is told. One that has no such option fails, or leaves a column as text."""

    line_breaks: bool = False
    delimiter: str = ","
    escape: str | None = None
    decimal: str = "."
    thousands: str | None = None
    date_format: str | None = None
    encoding: str = "utf-8"
    query: str = EVERYTHING


@contextmanager
def unpacked(source: Path) -> Iterator[IO[bytes]]:
    with subprocess.Popen([*UNPACKERS[source.suffix], source], stdout=subprocess.PIPE) as unpacker:
        assert unpacker.stdout
        yield unpacker.stdout


def duckdb(source: Path, target: Path, job: Job) -> Work:
    import duckdb

    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")

    # Bound parameters would import pandas while the clock runs.
    def literal(text: str | Path) -> str:
        return "'" + str(text).replace("'", "''") + "'"

    timed = job.date_format and ":" in job.date_format
    options = {
        "delim": job.delimiter,
        "escape": job.escape,
        "decimal_separator": job.decimal,
        "thousands": job.thousands,
        "timestampformat" if timed else "dateformat": job.date_format,
        "encoding": job.encoding,
    }
    given = "".join(f", {name} = {literal(value)}" for name, value in options.items() if value)

    def copy(path: str | Path) -> None:
        table = f"read_csv({literal(path)}, parallel = {not job.line_breaks}{given})"
        database.execute(
            f"COPY (WITH t AS (FROM {table}) {job.query}) "
            f"TO {literal(target)} (FORMAT parquet, COMPRESSION zstd)"
        )

    def copy_unpacked() -> None:
        with unpacked(source) as text:
            copy(f"/dev/fd/{text.fileno()}")

    if source.suffix in UNPACKERS:
        return copy_unpacked
    return lambda: copy(source / "*.csv" if source.is_dir() else source)


def polars(source: Path, target: Path, job: Job) -> Work:
    import polars

    def sink(text: Path | bytes) -> None:
        table = polars.scan_csv(
            text, try_parse_dates=True, separator=job.delimiter, decimal_comma=job.decimal == ","
        )
        if job.query != EVERYTHING:
            table = polars.SQLContext(t=table).execute(job.query)
        table.sink_parquet(target, compression="zstd")

    def unzip_and_sink() -> None:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            subprocess.run(["unzip", "-q", source, "-d", folder], check=True)
            sink(Path(folder))

    def sink_unpacked() -> None:
        with unpacked(source) as text:
            sink(text.read())

    if source.suffix == ".zip":
        return unzip_and_sink
    return sink_unpacked if source.suffix in UNPACKERS else lambda: sink(source)


def pyarrow(source: Path, target: Path, job: Job) -> Work:
    from pyarrow import csv, parquet

    if job.query != EVERYTHING:
        sys.exit("pyarrow takes no query")

    def stream(text: Path | IO[bytes]) -> None:
        reader = csv.open_csv(
            text,
            csv.ReadOptions(block_size=32 << 20, encoding=job.encoding),
            csv.ParseOptions(
                newlines_in_values=job.line_breaks,
                delimiter=job.delimiter,
                escape_char=job.escape or False,
            ),
            csv.ConvertOptions(
                decimal_point=job.decimal,
                timestamp_parsers=[job.date_format] if job.date_format else None,
            ),
        )
        with parquet.ParquetWriter(target, reader.schema, compression="zstd") as writer:
            for batch in reader:
                writer.write_batch(batch)

    def stream_member() -> None:
        with zipfile.ZipFile(source) as archive, archive.open(f"{source.stem}.csv") as member:
            stream(member)

    def stream_unpacked() -> None:
        with unpacked(source) as text:
            stream(text)

    if source.suffix == ".zip":
        return stream_member
    return stream_unpacked if source.suffix in UNPACKERS else lambda: stream(source)


PEERS = {peer.__name__: peer for peer in (duckdb, polars, pyarrow)}

if __name__ == "__main__":
    tool, source, target, job = sys.argv[1:]
    work = PEERS[tool](Path(source), Path(target), Job(**json.loads(job)))
    start = time.perf_counter()
    work()
    print(time.perf_counter() - start)
