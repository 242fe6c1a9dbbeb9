"""Other projects' readers, each handed a table's bare folder. All return an Arrow table."""

import functools
import os
from unittest import mock

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

SPARK_ENVIRONMENT = {"SPARK_LOCAL_IP": "127.0.0.1", "LC_ALL": "C.UTF-8"}
SPARK_SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.codegen.wholeStage": "false",
    "spark.hadoop.parquet.page.verify-checksum.enabled": "true",
}


@functools.cache
def spark_session():
    """One for the whole test run, as it takes seconds to start. It ends with this process."""
    from pyspark.sql import SparkSession

    with mock.patch.dict(os.environ, SPARK_ENVIRONMENT):
        return SparkSession.builder.master("local[1]").config(map=SPARK_SETTINGS).getOrCreate()


def with_pyarrow(folder, name=None, value=None):
    filters = [(name, "==", value)] if name else None
    return pq.read_table(folder, filters=filters, page_checksum_verification=True)


def with_pandas(folder):
    return pa.Table.from_pandas(pd.read_parquet(folder), preserve_index=False)


def with_polars(folder, name=None, value=None):
    scan = pl.scan_parquet(folder)
    return (scan.filter(pl.col(name) == value) if name else scan).collect().to_arrow()


def with_duckdb(folder, name=None, value=None):
    with duckdb.connect() as database:
        database.execute("SET TimeZone = 'UTC'")
        where, values = (f'WHERE "{name}" = ?', [value]) if name else ("", [])
        files = f"{folder}/**/*.parquet"
        return pa.table(database.execute(f"FROM read_parquet(?) {where}", [files, *values]).arrow())


def with_spark(folder):
    """Spark takes the largest file first, so the rows are put back in their files' order."""
    frame = spark_session().read.parquet(str(folder))
    return frame.orderBy("_metadata.file_path", "_metadata.row_index").toArrow()


SPARK_MARKS = [pytest.mark.once, pytest.mark.xdist_group("spark")]
# The sanitizers learn nothing from a second reader of the same files.
FILTERING_READERS = [
    with_pyarrow,
    pytest.param(with_polars, marks=pytest.mark.once),
    pytest.param(with_duckdb, marks=pytest.mark.once),
]
READERS = [
    *FILTERING_READERS,
    pytest.param(with_pandas, marks=pytest.mark.once),
    pytest.param(with_spark, marks=SPARK_MARKS),
]
