"""Converts a folder of shards on Spark, and prints the seconds that it took.

Usage: python -m bench.spark_peer kingest|csv SHARDS SAMPLE OUT [--line-breaks]
"""

import os
import shutil
import sys
import time

import kingest_spark
from pyspark.sql import SparkSession


def convert(spark: SparkSession, tool: str, shards: str, out: str) -> None:
    if tool == "kingest":
        kingest_spark.ingest(spark, shards, out, ["-q"])
        return
    breaks = "--line-breaks" in sys.argv
    table = spark.read.csv(shards, header=True, inferSchema=True, escape='"', multiLine=breaks)
    table.write.parquet(f"{out}/table")


def main() -> None:
    tool, shards, sample, out = sys.argv[1:5]
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    builder = SparkSession.builder.master(f"local[{len(os.sched_getaffinity(0))}]")
    builder.config("spark.driver.memory", "4g").config("spark.ui.enabled", "false")
    with builder.config("spark.ui.showConsoleProgress", "false").getOrCreate() as spark:
        spark.sparkContext.setLogLevel("ERROR")
        # Loading classes and starting Python's workers is part of starting up.
        convert(spark, tool, sample, out)
        shutil.rmtree(out)
        start = time.perf_counter()
        convert(spark, tool, shards, out)
        print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
