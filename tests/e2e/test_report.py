"""report.json and `kingest report`: the notes, the run's record, and earlier runs' tables."""

import json
import re
import shutil
import zlib
from pathlib import Path

import pytest
from downloads import secrets_in
from standin import kaggle_zip
from tables import Table, as_csv, ingest_text, write_files

pytest_plugins = ["standin.fixtures"]

TRAIN = as_csv([["id", "v_1", "age", "y"], *([n, n % 2, n % 3, n % 2] for n in range(6))])
TEST = as_csv([["id", "v-1", "age"], *([n, n % 2, n % 3 / 2] for n in range(6))])


def ingest(kingest, files, *flags):
    kingest("ingest", write_files(kingest, files), "-o", "out", *flags)
    return stored(kingest)


def stored(kingest):
    return json.loads((kingest.folder / "out" / "report.json").read_bytes())


def test_notes_name_empty_constant_and_id_columns(kingest):
    header = ["RowId", "code", "name", "valid", "none", "same", "almost", "real"]
    rows = [[n, f"k{n}", f"A B{n}", n % 99, None, "x", n and 1 or None, n / 2] for n in range(100)]
    assert ingest_text(kingest, as_csv([header, *rows])).report["notes"] == [
        "empty, with only nulls: none",
        "constant, with one value in every row: same",
        "likely an id, unique to each row: RowId, code",
    ]


def test_a_note_on_many_columns_is_cut(kingest):
    table = ingest_text(kingest, as_csv([[f"c{n}" for n in range(500)], *[[1] * 500] * 5]))
    assert table.notes.endswith("c6, c7 and 492 more")


def test_the_terminal_gets_each_note_once_and_not_too_many(kingest):
    files = {f"t{n:02}x.csv": f"a,{'b' if n < 6 else f'c{n}'}\n1,\n" for n in range(60)}
    said = kingest("ingest", write_files(kingest, files), "-o", "out").stderr.splitlines()
    assert said[0].endswith("note: t00x, t01x, t02x, t03x and 2 more: empty, with only nulls: b")
    assert said[50:] == ["kingest: note: and 5 more, which the report has"]


def test_notes_compare_tables_whichever_run_made_them(kingest):
    expected = [
        "in app_train but not in app_test, so likely the target: y",
        "names differ only by - and _: v-1 in app_test and v_1 in app_train; "
        "--rename v-1=v_1 makes them agree",
        "tables differ in the type of age (float64 in app_test, int64 in app_train); "
        "--type age=float64 makes them agree",
    ]
    files = {"app_test.csv": TEST, "app_train.csv": TRAIN}
    assert ingest(kingest, files)["notes"] == expected
    assert ingest(kingest, {"app_test.csv": TEST})["notes"] == expected
    remedies = ["--rename", "v-1=v_1", "--type", "age=float64"]
    assert ingest(kingest, files, *remedies)["notes"] == expected[:1]


def test_the_record_of_a_download_holds_no_secret(kingest, kaggle):
    kaggle.add_competition("titanic", {"train.csv": TRAIN.encode()})
    kingest("ingest", "titanic", "-o", "out", "--null", "n a", "--trim", "--threads", 1)
    report = stored(kingest)
    (table,), (source,) = report["tables"], report["sources"]
    assert source["name"] == "titanic" and source["version"]
    assert source["checksum"].startswith(("crc32c:", "md5:"))
    assert table["shards"][0]["checksum"] == f"crc32:{zlib.crc32(TRAIN.encode()):08x}"
    assert table["sources"] == [source] and table["checksum_reached"]
    assert table["options"] == report["options"] == ["--trim", "--null 'n a'"]
    assert report["bytes_in"] >= source["bytes"] > 0
    parts = Table(kingest.folder / "out", "train").parts
    assert report["bytes_out"] == sum(part.stat().st_size for part in parts)
    assert report["threads"] == 1 and report["seconds"] > 0 and report["peak_memory"] > 10**6

    kaggle.storage.put("/b/more.zip", kaggle_zip({"more.csv": TEST.encode()}))
    url = kaggle.storage.sign("/b/more.zip")
    kingest("ingest", url, "-o", "out")
    assert stored(kingest)["tables"][0] == table
    assert stored(kingest)["sources"][0]["name"].endswith("/b/more.zip")
    texts = [path.read_text() for path in (kingest.folder / "out").glob("*.*") if path.is_file()]
    assert len(texts) == 3 and not secrets_in(*texts)
    assert not any(url.partition("?")[2] in text for text in texts)


def test_loading_keeps_every_digit_and_character(kingest):
    rows = [["n", "x", 'q"{[\\', "t"], [2**63 - 1, "inf", "true", "2020-01-01T00:00:00.5Z"]]
    ingest(kingest, {"t.csv": as_csv([*rows, [-(2**63), 1e-7, '}]"\\\x1b', None]])})
    text = (kingest.folder / "out" / "report.json").read_text()
    assert kingest("report", "out", "--json").stdout == text


def test_edits_to_the_schema_of_another_table_stay(kingest):
    ingest(kingest, {"train.csv": TRAIN})
    path = kingest.folder / "out" / "schema.json"
    path.write_text(path.read_text().replace('"type": "int64"', '"type": "int8"', 1))
    ingest(kingest, {"test.csv": TEST})
    train, test = json.loads(path.read_text())["tables"]
    assert (train["columns"][0]["type"], test["name"]) == ("int8", "test")


def test_a_table_that_was_deleted_leaves_the_report(kingest):
    ingest(kingest, {"train.csv": TRAIN})
    shutil.rmtree(kingest.folder / "out" / "train")
    assert [table["name"] for table in ingest(kingest, {"test.csv": TEST})["tables"]] == ["test"]


def test_the_command_shows_all_tables_or_one(kingest):
    ingest(kingest, {"train.csv": TRAIN.replace("age", "a\x1b[2J"), "test.csv": TEST})
    everything = kingest("report", "out", env={"COLUMNS": "200"}).stdout
    assert "likely the target" not in everything and "the target is likely among" in everything
    assert "\x1b" not in everything
    one = kingest("report", "out", "train", env={"COLUMNS": "200"}).stdout
    assert one in everything and "v-1" not in one
    assert re.search(r"^id +int64 +0 +6 +0 +2 +5 +2\.5 +1\.871 +16\.7% 0$", one, re.MULTILINE)
    (table,) = json.loads(kingest("report", "out", "train", "--json").stdout)["tables"]
    assert table == stored(kingest)["tables"][1]
    assert "no table trian" in kingest("report", "out", "trian", code=2).stderr
    assert "has no report.json" in kingest("report", "home", code=2).stderr


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("report.json", '"format_version": 1', '"format_version": 2', "format_version 2"),
        ("schema.json", '"format_version": 1', '"format_version": 7', "format_version 7"),
        ("report.json", '"int64"', '"int65"', "damaged"),
        ("report.json", '"min": 0', '"min": "<b>"', "damaged"),
        ("report.json", '"name": "id",', '"name": "id"', "damaged"),
        ("report.json", '"name": "id",', '"name": "id\udcc2",', "damaged"),
        ("report.html", "<!-- Written by kingest", "<!-- Mine", "not one that kingest wrote"),
    ],
)
def test_a_document_that_is_not_understood_is_left_alone(kingest, name, old, new, words):
    ingest(kingest, {"train.csv": TRAIN})
    path = kingest.folder / "out" / name
    path.write_bytes(text := path.read_text().replace(old, new).encode(errors="surrogateescape"))
    folder = write_files(kingest, {"test.csv": TEST})
    commands = [["ingest", folder, "-o", "out", "--force"], ["report", "out"]]
    for command in commands[: 1 + (name == "report.json")]:
        message = kingest(*command, code=2).stderr
        assert name in message and words in message
    assert path.read_bytes() == text


def test_a_report_loads_after_names_and_flags_that_are_not_utf8(kingest):
    (kingest.folder / "caf\udce9.csv").write_text("n\n1\n")
    for _ in range(2):
        kingest("ingest", "caf\udce9.csv", "-o", "out", "--null", "\udcc2", "-q")
    assert json.loads(kingest("report", "out", "--json").stdout)["tables"][0]["rows_written"] == 1


def test_the_manual_names_every_field():
    root = Path(__file__).resolve().parents[2]
    model = (root / "libingest/report/model.c").read_text()
    fields = set(re.findall(r'(?:FIELD|LIST|KEYED)\(kingest_\w+, "?(\w+)', model))
    documented = set(re.findall(r"`(\w+)`", (root / "docs/report.md").read_text()))
    assert len(fields) > 40 and fields - documented == set()
