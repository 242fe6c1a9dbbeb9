"""packaging/spark/kingest_spark.py on real executors gives what one machine gives."""

import gzip
import json
import os
import re
import time
from pathlib import Path

import cluster as driver
import pytest
from conftest import ROOT
from downloads import files_in, secrets_in
from readers import SPARK_MARKS, with_pyarrow
from standin import Reply, kaggle_zip
from tables import tables_in, write_files

pytest_plugins = ["standin.fixtures"]
pytestmark = SPARK_MARKS

# Stands in front of kingest. It lists each run, and does to a task, once, what a file asks.
WRAPPER = """#!/bin/bash
export KINGEST_API_URL={api}
echo "$$ $*" >>runs
for word; do [[ $word == --member=* ]] && member=${{word##*[=/]}}; done
if rm "kill-$member"; then
    {binary} "$@"
    kill -KILL $PPID
elif rm "starve-$member"; then
    ulimit -f 0
fi 2>/dev/null
exec {binary} "$@"
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = driver.Cluster(tmp_path_factory.mktemp("spark"))
    yield started
    started.close()


@pytest.fixture(autouse=True)
def wrapper(kingest, kaggle):
    folder = write_files(
        kingest, {"kingest": WRAPPER.format(binary=kingest.binary, api=kaggle.url)}
    )
    (folder / "kingest").chmod(0o755)
    kingest.env["PATH"] = f"{folder}:{kingest.env['PATH']}"


def tasks_run(kingest):
    """The process and the member of each task since the last look."""
    runs = kingest.folder / "runs"
    text = runs.read_text()
    runs.unlink()
    assert not secrets_in(text)
    return re.findall(r"(?m)^(\d+) stage .* --member=(.*) --threads=1$", text)


def members_run(kingest):
    return sorted(member for _, member in tasks_run(kingest))


def shard(number, rows=500):
    """The 13th of them makes `amount` a float, and the 7th has a bad row."""
    lines = [f"{number * rows + n},{n % 7},{n * 31 % 1000},w{n % 13}\n" for n in range(rows)]
    extra = {6: "bad\n", 12: "-1,0,0.5,late\n"}.get(number, "")
    return ("id,key,amount,word\n" + "".join(lines) + extra).encode()


def assert_as_on_one_machine(kingest, outcome, sources, out, flags=(), code=0):
    kingest("ingest", *sources, "-o", "alone", *flags, code=code)
    ours, alone = kingest.folder / out, kingest.folder / "alone"
    ours_files, alone_files = files_in(ours), files_in(alone)
    for files in ours_files, alone_files:
        report = json.loads(files.pop("report.json"))
        files["report.html"] = [report[key] for key in ("tables", "notes", "failures")]
    assert ours_files == alone_files
    assert outcome.tables.keys() == tables_in(alone).keys()
    for name, table in tables_in(alone).items():
        frames = outcome.tables[name], with_pyarrow(table.folder)
        read, expected = (frame.sort_by("id").to_pylist() for frame in frames)
        assert read == expected


@pytest.mark.parametrize("mishaps", [[], ["kill-t_12.csv.gz", "starve-t_3.csv.gz"]], ids=len)
def test_twenty_shards_of_which_one_widens_a_column(kingest, cluster, mishaps):
    files = {f"t_{n}.csv.gz": gzip.compress(shard(n)) for n in range(20)}
    source = write_files(kingest, files).name
    for name in mishaps:
        (kingest.folder / name).touch()
    outcome = cluster.call(kingest, driver.ingest, source, "data")
    assert not outcome.error and "20 members were staged already" in outcome.messages
    assert "second time" not in outcome.messages
    assert members_run(kingest) == sorted([*files, *(name.split("-")[1] for name in mishaps)])
    assert_as_on_one_machine(kingest, outcome, [source], "data", code=7)
    assert tables_in(kingest.folder / "data")["t"].types == ["int64", "int64", "float64", "string"]
    assert set(re.findall(rb'"Executor ID":"(\d)"', cluster.logs())) == {b"0", b"1"}

    again = cluster.call(kingest, driver.ingest, source, "data")
    assert again.tables == outcome.tables and not members_run(kingest)


def test_relative_paths_odd_names_and_partitions(kingest, cluster):
    files = {"t_0.csv": shard(0), "t_1.csv": shard(1), "_café 100%.csv": "id,note\n1,x\n"}
    folder = write_files(kingest, files).name
    sources = [f"{folder}/{name}" for name in files]
    (kingest.folder / "words").write_text("w1\nw2\n")
    (kingest.folder / "types.csv").write_text("column,dtype\namount,int16\n")
    flags = ["--where", "word in @words", "--schema", "types.csv", "--source-column", "file"]
    flags += ["--partition-by", "key", "--drop", "note", "--threads", "2"]
    out = "a=1/[x] {y}*%20\\é"
    outcome = cluster.call(kingest, driver.ingest, sources, out, flags)
    assert not outcome.error and "3 members were staged already" in outcome.messages
    assert_as_on_one_machine(kingest, outcome, sources, out, flags)
    assert outcome.tables["t"].column_names == ["id", "amount", "word", "file", "key"]
    assert set(outcome.tables["t"]["key"].to_pylist()) == set(range(7))


def test_bad_data_fails_its_table_alone_and_is_not_retried(kingest, cluster):
    files = {"t_0.csv": shard(0), "t_1.csv": shard(1) + b"1,1,1,\xff\n", "u.csv": shard(2)}
    source = write_files(kingest, files)
    outcome = cluster.call(kingest, driver.ingest, [source], "data")
    assert outcome.exit_code == 5 and "t_1.csv" in outcome.error and "UTF-8" in outcome.error
    assert members_run(kingest) == sorted(files) and list(outcome.tables) == ["u"]
    assert_as_on_one_machine(kingest, outcome, [source], "data", code=5)


def test_a_mistyped_flag_starts_no_task(kingest, cluster):
    source = write_files(kingest, {"t.csv": shard(0)})
    for flags, said in (["--colums", "id"], "--columns"), (["--drop", "amont"], "amount"):
        outcome = cluster.call(kingest, driver.ingest, source, "data", flags)
        assert outcome.exit_code == 2 and said in outcome.error and not members_run(kingest)


def after_the_plan(kingest, host, reply):
    """Lets `reply` answer the first request that comes while a task is running."""
    replies = [reply]
    runs = kingest.folder / "runs"
    host.intercept = lambda _: (
        replies.pop()() if replies and "--member" in runs.read_text() else None
    )


@pytest.mark.parametrize("signed", [False, True], ids=["kaggle", "url"])
def test_a_remote_zip_is_read_through_ranges_and_no_secret_shows(kingest, cluster, kaggle, signed):
    """The executors have no credentials."""
    files = {f"t_{n}.csv": shard(n) for n in range(4)}
    kaggle.add_competition("shop", {}, archive := kaggle_zip(files))
    source = kaggle.storage.put("/shop.zip", archive) if signed else "shop"
    (kingest.folder / "starve-t_1.csv").touch()  # so that an exception is logged
    outcome = cluster.call(kingest, driver.ingest, source, "data")
    assert not outcome.error and "4 members were staged already" in outcome.messages
    assert members_run(kingest) == sorted([*files, "t_1.csv"])
    assert len(kaggle.requests) == (0 if signed else 3)
    assert all("Range" in request.headers for request in kaggle.storage.requests)
    written = files_in(kingest.folder / "data", hidden=True).values()
    assert b"kingest ended with code 6" in cluster.logs() and b"Starting task" in cluster.logs()
    assert not secrets_in(cluster.logs(), outcome.messages, *written)
    assert_as_on_one_machine(kingest, outcome, [source], "data")


def test_a_network_failure_is_retried(kingest, cluster, kaggle):
    source = kaggle.storage.put("/t.csv", shard(0))
    after_the_plan(kingest, kaggle.storage, lambda: Reply(418, source.encode()))
    outcome = cluster.call(kingest, driver.ingest, source, "data")
    assert "1 member was staged already" in outcome.messages
    assert members_run(kingest) == ["t.csv"] * 2 and not secrets_in(cluster.logs())


def is_running(process):
    try:
        return ") Z" not in Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return False


def test_a_cancelled_task_ends_its_kingest(kingest, cluster, kaggle):
    source = kaggle.storage.put("/t.csv", shard(0))
    os.mkfifo(signal := kingest.folder / "signal")

    def stall():
        kaggle.storage.stall_after = 0
        signal.write_text("now")

    after_the_plan(kingest, kaggle.storage, stall)
    outcome = cluster.call(kingest, driver.ingest_and_cancel, signal, source, "data")
    assert "cancel" in outcome.error and not tables_in(kingest.folder / "data")
    ((process, _),) = tasks_run(kingest)
    deadline = time.monotonic() + 15
    while is_running(process):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_example_of_the_manual_works(kingest, cluster):
    (code,) = re.findall(r"(?ms)^```py\n(.*?)^```", (ROOT / "docs/spark.md").read_text())
    kingest.run(ROOT / "packaging/sample.sh", "parcels.zip")
    cluster.call(kingest, driver.run_example, code)
    assert len(members_run(kingest)) == 4
