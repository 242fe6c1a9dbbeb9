"""Partitions one CSV file by its column `key` with one peer, and prints the seconds that it took.

Usage: python -m bench.partition_peers TOOL SOURCE FOLDER [--line-breaks]

Each sorts the whole table in memory first, the quickest way that we found: streaming shuffled rows
into the folders took DuckDB and Polars several times as long.
"""

import sys
import time
from pathlib import Path

from bench.peers import Work


def duckdb(source: Path, target: Path, line_breaks: bool) -> Work:
    import duckdb

    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")

    def copy() -> None:
        rows = database.read_csv(str(source), parallel=not line_breaks).order("key")
        rows.write_parquet(str(target), compression="zstd", partition_by=["key"])

    return copy


def polars(source: Path, target: Path, line_breaks: bool) -> Work:
    import polars

    def write() -> None:
        table = polars.read_csv(source, try_parse_dates=True).sort("key", maintain_order=True)
        table.write_parquet(target, compression="zstd", partition_by="key")

    return write


def pyarrow(source: Path, target: Path, line_breaks: bool) -> Work:
    from pyarrow import csv, dataset

    def write() -> None:
        table = csv.read_csv(source, parse_options=csv.ParseOptions(newlines_in_values=line_breaks))
        dataset.write_dataset(
            table.sort_by("key"),
            target,
            format="parquet",
            file_options=dataset.ParquetFileFormat().make_write_options(compression="zstd"),
            partitioning=["key"],
            partitioning_flavor="hive",
        )

    return write


if __name__ == "__main__":
    tool, source, target, *flags = sys.argv[1:]
    peers = {peer.__name__: peer for peer in (duckdb, polars, pyarrow)}
    work = peers[tool](Path(source), Path(target), "--line-breaks" in flags)
    start = time.perf_counter()
    work()
    print(time.perf_counter() - start)
