"""Spark with two executor processes on loopback.

Its driver is a process of its own, because the readers' local session may be in this one.
"""

import contextlib
import io
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from conftest import ROOT
from readers import SPARK_ENVIRONMENT, SPARK_SETTINGS


def session():
    from pyspark.sql import SparkSession

    return SparkSession.active()


def start(home):
    """Executors keep their logs under Spark's home, and take their environment from here."""
    import pyspark
    from pyspark.sql import SparkSession

    for name in "bin", "jars", "python":
        (home / name).symlink_to(Path(pyspark.__file__).with_name(name))
    (home / "events").mkdir()
    log = os.open(home / "driver.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    for stream in 1, 2:
        os.dup2(log, stream)
    path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(SPARK_ENVIRONMENT, PATH=path, HOME=str(home), KINGEST_API_URL="none")
    os.environ.update(SPARK_HOME=str(home), SPARK_SCALA_VERSION="2.13")
    os.environ.update(PYSPARK_PYTHON=sys.executable)
    os.chdir(home)
    settings = SPARK_SETTINGS | {
        "spark.eventLog.enabled": "true",
        "spark.eventLog.compress": "false",
        "spark.eventLog.dir": str(home / "events"),
        "spark.python.task.killTimeout": "100ms",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
    }
    SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    for level in "WARN", "INFO":  # only a change of level lifts PySpark's filter on the log
        session().sparkContext.setLogLevel(level)
    sys.path.append(str(ROOT / "packaging/spark"))  # too late for the executors to see


@dataclass
class Outcome:
    tables: dict = field(default_factory=dict)  # as Arrow
    messages: str = ""
    error: str = ""
    exit_code: int = 0


def ingest(*arguments):
    from kingest_spark import KingestError, ingest
    from py4j.protocol import Py4JJavaError

    outcome, frames = Outcome(), {}
    with contextlib.redirect_stderr(io.StringIO()) as messages:
        try:
            frames = ingest(session(), *arguments)
        except KingestError as error:
            outcome.error, outcome.exit_code, frames = str(error), error.exit_code, error.tables
        except Py4JJavaError as error:
            outcome.error = str(error)
    outcome.messages = messages.getvalue()
    outcome.tables = {name: frame.toArrow() for name, frame in frames.items()}
    return outcome


def ingest_and_cancel(signal, *arguments):
    """Cancels the job once the pipe `signal` has been written to."""
    with ThreadPoolExecutor() as pool:
        call = pool.submit(ingest, *arguments)
        Path(signal).read_bytes()
        session().sparkContext.cancelAllJobs()
        return call.result()


def run_example(code):
    exec(code, {"spark": session()})


def stop():
    session().stop()


def as_user(folder, env, function, *arguments):
    os.chdir(folder)
    with mock.patch.dict(os.environ, env):
        return function(*arguments)


class Cluster:
    def __init__(self, home):
        self.home = home
        self.driver = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), start, [home])

    def call(self, kingest, function, *arguments):
        """Calls one of the functions above in the driver, in the folder and home of `kingest`."""
        call = self.driver.submit(as_user, kingest.folder, kingest.env, function, *arguments)
        return call.result(timeout=600)

    def logs(self):
        """The driver's, the executors', and the events, which are all that the UI shows."""
        patterns = "driver.log", "work/*/*/stderr", "work/*/*/stdout", "events/**/events_*"
        found = [[*self.home.glob(pattern)] for pattern in patterns]
        assert all(found)
        return b"".join(path.read_bytes() for paths in found for path in paths)

    def close(self):
        self.driver.submit(stop).result(timeout=60)
        self.driver.shutdown()
