"""Partitions one CSV file by its column `key` with one peer, and prints the seconds that it took.

Usage: python -m bench.partition_peers TOOL SOURCE FOLDER [--line-breaks]
"""

import sys
import time
from pathlib import Path

from bench.peers import Work


def duckdb(source: Path, target: Path, line_breaks: bool) -> Work:
    import duckdb

    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")
    # By default it keeps 100 files open, and starts a new one whenever a key comes back.
    database.execute("SET partitioned_write_max_open_files = 1000")

    def copy() -> None:
        rows = database.read_csv(str(source), parallel=not line_breaks)
        rows.write_parquet(str(target), compression="zstd", partition_by=["key"])

    return copy


def polars(source: Path, target: Path, line_breaks: bool) -> Work:
    import polars

    def write() -> None:
        folders = polars.PartitionBy(target, key="key", include_key=False)
        polars.scan_csv(source, try_parse_dates=True).sink_parquet(folders, compression="zstd")

    return write


def pyarrow(source: Path, target: Path, line_breaks: bool) -> Work:
    from pyarrow import csv, dataset

    # All in memory at once: in a stream, each block would leave a row group in every file.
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
