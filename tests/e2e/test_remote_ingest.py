"""ingest, ls and schema on Kaggle sources: one pass, few bytes, and the same tables."""

import csv
import functools
import io
import json
import random
import re
import shutil

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from downloads import MB, TITANIC, files_in, noise, secrets_in
from standin import KEY, USER, Reply, Stored, kaggle_zip
from tables import ingest_all, ingest_one, refusal, tables_in

pytest_plugins = ["standin.fixtures"]


@functools.cache
def table(size, seed=0):
    """A CSV of about `size` bytes that deflates to about half."""
    rng = random.Random(seed)
    rows = (
        f'{row},{rng.uniform(-1e3, 1e3)!r},"n{rng.randbytes(16).hex()}, ""Jr""\né"\n'
        for row in range(size // 72)
    )
    return ("id,fare,name\n" + "".join(rows)).encode()


def python_rows(data):
    _, *rows = csv.reader(io.StringIO(data.decode(), newline=""))
    return [(int(row), float(fare), name) for row, fare, name in rows]


def test_from_a_downloaded_key_to_four_readers(kingest, kaggle):
    kaggle.add_competition("titanic", {"train.csv": table(MB), "test.csv": table(5000, 1)})
    del kingest.env["KAGGLE_USERNAME"], kingest.env["KAGGLE_KEY"]
    (kingest.folder / "kaggle.json").write_text(json.dumps({"username": USER, "key": KEY}))
    kingest("auth", "kaggle.json")
    done = kingest("ingest", "titanic", "-o", "data")
    for name, data in [("train", table(MB)), ("test", table(5000, 1))]:
        folder, expected = kingest.folder / "data" / name, python_rows(data)
        assert [tuple(row.values()) for row in pq.read_table(folder).to_pylist()] == expected
        assert list(pd.read_parquet(folder).itertuples(index=False, name=None)) == expected
        assert pl.read_parquet(folder).rows() == expected
        assert duckdb.read_parquet(f"{folder}/*.parquet").fetchall() == expected
    written = files_in(kingest.folder / "data", hidden=True)
    assert not secrets_in(done.stdout, done.stderr, *written.values())
    assert len(kaggle.requests) == 1


def test_the_default_folder_is_named_after_the_source(kingest, kaggle):
    kaggle.add_dataset("uciml/iris", TITANIC)
    kingest("ingest", "https://www.kaggle.com/datasets/uciml/iris")
    assert list(tables_in(kingest.folder / "iris-parquet")) == ["test", "train"]


def test_a_urls_name_becomes_valid_text(kingest, kaggle):
    kaggle.storage.intercept = lambda request: Reply(200, TITANIC["test.csv"])
    assert ingest_one(kingest, f"{kaggle.storage.url}/..%2Fcaf%82.csv").name == "café"


@pytest.mark.parametrize("command", [["ingest", "-o", "data"], ["schema"], ["ls"]])
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_signed_url_is_shown_and_stored_nowhere(kingest, kaggle, command, flags):
    # The message about the short row repeats the source's name.
    url = kaggle.storage.put("/train.csv", table(5000) + b"1,2\n")
    done = kingest(*command, url, *flags, code=None)
    assert done.returncode in (0, 7) and "train" in done.stdout
    written = files_in(kingest.folder, hidden=True)
    assert not secrets_in(done.stdout, done.stderr, *written, *written.values())


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_neither_csv_nor_archive_is_written(kingest, kaggle):
    archive = kaggle_zip({"train.csv": table(40 * MB)})
    kaggle.add_competition("titanic", {}, archive)
    calls = "write,pwrite64,writev,pwritev,pwritev2,sendfile,splice,copy_file_range"
    trace = ["strace", "-ff", "-y", "-s", "48", "-o", "trace", "-e", f"trace={calls}"]
    kingest("ingest", "titanic", "-o", "data", prefix=trace, env={"LSAN_OPTIONS": "detect_leaks=0"})
    log = "".join(path.read_text() for path in kingest.folder.glob("trace.*"))
    writes = re.findall(r"^\w+\(\d+<(/[^>]*)>, (.*) = (\d+)$", log, re.MULTILINE)
    names_for_tab = kingest.home / ".cache/kingest/titanic"
    outside = {path for path, _, _ in writes if not path.startswith(f"{kingest.folder}/data/")}
    assert outside == {str(names_for_tab)}
    assert names_for_tab.read_text().split() == ["cfare", "cid", "cname", "mtrain.csv"]
    assert not any("id,fare,name" in data or data.startswith('"PK') for _, data, _ in writes)
    parquet = sum(path.stat().st_size for path in (kingest.folder / "data/train").iterdir())
    assert parquet <= sum(int(size) for _, _, size in writes) < 1.1 * parquet


def test_refusals_leave_no_table(kingest, kaggle):
    bundle = kaggle.add_competition("titanic", TITANIC)
    message = refusal(kingest, "titanic", env={"KAGGLE_KEY": "revoked"}, code=3)
    assert "KAGGLE_KEY" in message and "https://www.kaggle.com/settings/api" in message
    assert "train.csv" in refusal(kingest, "titanic", "-f", "trian.csv", code=2)
    bundle.rules_accepted = False
    message = refusal(kingest, "titanic", code=3)
    assert "https://www.kaggle.com/competitions/titanic/rules" in message


def test_images_are_not_transferred(kingest, kaggle):
    image, members = noise(MB // 2), {}
    for number in range(400):
        members[f"images/{number}.jpg"] = image
        if number % 100 == 50:
            members[f"{'abcd'[number // 100]}.csv"] = table(5 * MB // 4, number)
    kaggle.add_competition("shop", {}, kaggle_zip(members, level=0))
    tables = ingest_all(kingest, "shop")
    assert {f"{name}.csv": table.rows for name, table in tables.items()} == {
        name: python_rows(data) for name, data in members.items() if name.endswith(".csv")
    }
    assert kaggle.storage.bytes_sent < 10 * MB and len(kaggle.requests) == 1


@pytest.mark.parametrize("command", ["ls", "schema"])
@pytest.mark.parametrize("zipped", [True, False])
def test_a_look_costs_about_a_megabyte_a_table(kingest, kaggle, command, zipped):
    kaggle.add_competition("big", dict.fromkeys(["train.csv", "test.csv"], table(8 * MB)))
    source = "big" if zipped else kaggle.storage.put("/train.csv", table(8 * MB))
    assert "train" in kingest(command, source).stdout
    assert kaggle.storage.bytes_sent < (2 if zipped else 1) * 1.5 * MB


def test_dropped_connections_change_nothing(kingest, kaggle):
    kaggle.add_competition("big", {"train.csv": table(8 * MB), "test.csv": table(MB)})
    clean = ingest_all(kingest, "big")
    kaggle.storage.drop_after = 700_001
    kaggle.storage.forget()
    dropped = ingest_all(kingest, "big")
    assert len(kaggle.storage.requests) > 6 and list(dropped) == ["test", "train"]
    assert all(dropped[name].arrow.equals(clean[name].arrow) for name in clean)


def test_an_archive_that_changes_in_mid_run(kingest, kaggle):
    kaggle.add_competition("big", {"train.csv": table(8 * MB)})
    kaggle.storage.drop_after = MB

    def replace(request):
        if kaggle.storage.bytes_sent > 2 * MB:
            kaggle.add_competition("big", {"train.csv": table(8 * MB) + b"0,0.5,new\n"})

    kaggle.storage.intercept = replace
    assert "changed on the server" in refusal(kingest, "big", code=4)


@pytest.mark.parametrize("size", [5000, 8 * MB])
def test_a_wrong_hash_leaves_no_table(kingest, kaggle, size):
    stored = Stored(table(size))
    stored.data = memoryview(table(size).replace(b"\n7,", b"\n8,"))
    assert "x-goog-hash" in refusal(kingest, kaggle.storage.put("/train.csv", stored))
    bundle = kaggle.add_competition("big", {"train.csv": table(size)})
    kaggle.storage.objects[bundle.archive_path].headers = stored.headers
    assert "x-goog-hash" in refusal(kingest, "big")


def test_without_ranges_the_archive_is_streamed(kingest, kaggle):
    kaggle.add_competition("big", {"a.png": noise(MB), "train.csv": table(MB)})
    kaggle.storage.ranges, kaggle.storage.framing = False, "chunked"
    assert ingest_one(kingest, "big").rows == python_rows(table(MB))
    assert (len(kaggle.requests), len(kaggle.storage.requests)) == (1, 1)


@pytest.mark.parametrize("size", [5000, MB], ids=["raw", "wrapped"])
def test_without_ranges_one_file_is_asked_for_alone(kingest, kaggle, size):
    images = {f"{number}.png": noise(50_000) for number in range(250)}
    kaggle.add_dataset("ada/big", images | {"data/train.csv": table(size)})
    kaggle.storage.ranges, kaggle.storage.rate = False, 50 * MB
    train = ingest_one(kingest, "ada/big", "-f", "train.csv")
    assert (train.name, train.rows) == ("train", python_rows(table(size)))
    assert kaggle.storage.bytes_sent < 4 * MB
