"""Runs kingest on Spark's executors, with one task for each member.

    spark-submit kingest_spark.py SRC... -o OUT [FLAG...]

A program or a notebook calls ingest(). Every node needs kingest, OUT and any local sources at the
same paths as the driver.
"""

import argparse
import ctypes
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyspark import TaskContext, cloudpickle
from pyspark.sql import DataFrame, SparkSession

__all__ = ["KingestError", "ingest"]

StrPath = str | os.PathLike[str]

# With 7, some rows were set aside.
DONE = {0, 7}
# Usage, access and bad data, which no retry mends. The driver reads such a member itself: it has
# the credentials, and it fails that one table as a single machine would.
LEFT_TO_THE_DRIVER = {2, 3, 5}
PR_SET_PDEATHSIG = 1

# Tasks carry this code with them, so executors need not import it.
cloudpickle.register_pickle_by_value(sys.modules[__name__])  # type: ignore[no-untyped-call]


class KingestError(Exception):
    """kingest ended with `exit_code`. `tables` are those that it wrote all the same."""

    exit_code: int
    tables: dict[str, DataFrame]


def _failure(done: subprocess.CompletedProcess[str], tables: dict[str, DataFrame]) -> Exception:
    said = re.findall("(?m)^kingest: error: (.*)", done.stderr) or [done.stderr.strip()]
    error = KingestError("\n".join([f"kingest ended with code {done.returncode}", *said]))
    error.exit_code, error.tables = done.returncode, tables
    return error


@dataclass(frozen=True)
class _Job:
    program: str
    out: Path
    flags: list[str]
    # Paths stay as they were typed, since they show in the report and in --source-column.
    folder: Path

    def run(
        self, command: str, sources: Sequence[str], *more: str, accept: Collection[int] = DONE
    ) -> subprocess.CompletedProcess[str]:
        """The sources go through a pipe, because a URL may be signed."""
        prctl = ctypes.CDLL(None).prctl
        done = subprocess.run(
            [self.program, command, "--json", "--sources=-", "-o", self.out, *self.flags, *more],
            input="\n".join(sources),
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            cwd=self.folder if os.path.isdir(self.folder) else None,
            # Spark cancels a task by killing its Python, which would leave kingest running.
            preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM),
        )
        if done.returncode not in accept:
            raise _failure(done, {})
        return done

    def plan(self, sources: Sequence[str]) -> list[tuple[str, str]]:
        """Each task's source and member. The largest go first, so that they do not end last."""
        members = json.loads(self.run("ls", sources).stdout)["members"]
        members.sort(key=lambda member: -(member["size"] or 0))
        return [(sources[m["source"]], m["name"]) for m in members if m.get("to_read")]

    def stage(self, task: tuple[str, str]) -> list[str]:
        """Runs on an executor, where an exception means a retry. Returns what to tell the user."""
        # Before each task PySpark has every importer in here list its zip again, in about 0.1 s.
        sys.path_importer_cache.clear()
        source, member = task
        for path in self.program, self.out:
            if not os.path.exists(path):
                raise FileNotFoundError(f"this node lacks {path}, which all nodes must share")
        context = TaskContext.get()
        assert context
        share = [f"--member={member}", f"--threads={context.cpus()}"]
        done = self.run("stage", [source], *share, accept=DONE | LEFT_TO_THE_DRIVER)
        if done.returncode in DONE:
            return []
        return [f"kingest: note: {member} is left to the driver. Its task said:\n{done.stderr}"]


def _read(spark: SparkSession, folder: Path) -> DataFrame:
    """Spark takes a path for a glob, and one with no scheme for the cluster's own file system."""
    return spark.read.parquet("file://" + re.sub(r"[][{}*?\\]", r"\\\g<0>", str(folder.resolve())))


def ingest(
    spark: SparkSession,
    sources: StrPath | Iterable[StrPath],
    out: StrPath,
    flags: Iterable[StrPath] = (),
) -> dict[str, DataFrame]:
    """Does `kingest ingest SOURCES -o OUT FLAGS`, and returns its tables by name.

    `flags` has a word in each item, as in ["--type", "id=string"].
    """
    named = [sources] if isinstance(sources, str | os.PathLike) else sources
    specs = [os.fspath(source) for source in named]
    if not specs or "-" in specs or not all(re.fullmatch("[^\r\n]+", spec) for spec in specs):
        raise ValueError("name each source before the flags: a path, a URL or a Kaggle name")
    if isinstance(flags, str):
        raise TypeError('flags is a list of words, such as ["--type", "id=string"]')
    program = shutil.which("kingest")
    if not program:
        raise FileNotFoundError("kingest is not on the driver's PATH")
    job = _Job(os.path.abspath(program), Path(out).absolute(), [*map(str, flags)], Path.cwd())

    job.run("stage", specs)  # checks the flags, and leaves Kaggle's signed URL for the tasks
    if tasks := job.plan(specs):
        notes = spark.sparkContext.parallelize(tasks, len(tasks)).flatMap(job.stage).collect()
        sys.stderr.writelines(notes)
    done = job.run("ingest", specs, accept=DONE | LEFT_TO_THE_DRIVER)
    sys.stderr.write(done.stderr)
    names = [table["name"] for table in json.loads(done.stdout).get("tables", [])]
    tables = {name: _read(spark, job.out / name) for name in names}
    if done.returncode not in DONE:
        raise _failure(done, tables)
    return tables


def main() -> int:
    parser = argparse.ArgumentParser(
        usage="spark-submit %(prog)s SRC... -o OUT [FLAG...]",
        description="Runs kingest on Spark's executors. The flags are those of kingest ingest.",
        allow_abbrev=False,
    )
    parser.add_argument("-o", "--out", required=True, help="a folder that all nodes mount")
    parser.add_argument("--sources", type=argparse.FileType(), help="one SRC on each line")
    sources = [*itertools.takewhile(lambda word: not word.startswith("-"), sys.argv[1:])]
    arguments, flags = parser.parse_known_args(sys.argv[1 + len(sources) :])
    if arguments.sources:
        sources += filter(None, arguments.sources.read().splitlines())
    with SparkSession.builder.appName("kingest").getOrCreate() as spark:
        try:
            for name in ingest(spark, sources, arguments.out, flags):
                print(os.path.join(arguments.out, name))
        except KingestError as error:
            print(error, file=sys.stderr)
            return error.exit_code
    return 0


if __name__ == "__main__":
    sys.exit(main())
