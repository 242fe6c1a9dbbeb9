"""kingest head, and the tables that the commands draw."""

import json
import os
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import ingest_every_type
from standin import kaggle_zip
from tables import as_csv, ingest_all, ingest_text, write_files

pytest_plugins = ["standin.fixtures"]


def head_of(kingest, *arguments, **options):
    tables = json.loads(kingest("head", *arguments, "--json", **options).stdout)["tables"]
    return {table["name"]: table for table in tables}


def cells_wide(line):
    return sum(2 if unicodedata.east_asian_width(char) == "W" else 1 for char in line)


def test_json_has_the_exact_first_rows_across_parts(kingest):
    table = ingest_every_type(kingest, 60, "--part-rows", 7)
    shown = head_of(kingest, table.folder, "-n", 20)["data"]
    assert [column["name"] for column in shown["columns"]] == table.names
    assert [column["type"] for column in shown["columns"]] == [
        column["type"] for column in table.report["columns"]
    ]
    for cells, column in zip(
        zip(*shown["rows"], strict=True), table.arrow[:20].columns, strict=True
    ):
        assert pa.array(cells).cast(column.type).to_pylist() == column.to_pylist()


@pytest.mark.parametrize("count", [1, 20_000, 70_000])
def test_the_start_of_long_pages(kingest, count):
    rows = [[n, None if n % 11 == 0 else n / 7, n % 3 == 0] for n in range(80_000)]
    table = ingest_text(kingest, as_csv([["n", "x", "b"], *rows]))
    assert head_of(kingest, table.folder, "-n", count)["data"]["rows"] == rows[:count]


def test_an_output_a_table_and_a_part(kingest):
    files = write_files(kingest, {"a.csv": "n,x\n1,inf\n2,0.5\n", "b.csv": "s,t\n"})
    tables = ingest_all(kingest, files)
    out, rows = tables["a"].out, [[1, "inf"], [2, 0.5]]
    assert {name: t["rows"] for name, t in head_of(kingest, out).items()} == {"a": rows, "b": []}
    assert "==> b <==" in kingest("head", out).stdout
    assert head_of(kingest, tables["a"].parts[0])["part-00000.parquet"]["rows"] == rows
    assert head_of(kingest, out / "a", "--columns=x", "-n", 1)["a"]["rows"] == [["inf"]]
    assert "--columns" in kingest("head", out / "a", "--where", "n > 1", code=2).stderr
    assert f"{out}/a, {out}/b" in kingest("export", out, code=2).stderr
    assert f"{out}/a, {out}/b" in kingest("head", out / "c", code=2).stderr


def test_a_source_is_typed_and_leaves_nothing_behind(kingest):
    scratch = kingest.folder / "scratch"
    scratch.mkdir()
    options = {"env": {"TMPDIR": str(scratch)}}
    text = b"id;price\n007;1,5\n008;2,25\n009;3\n"
    (shown,) = head_of(kingest, "-", "--where", "id != 007", stdin=text, **options).values()
    assert shown["rows"] == [["008", 2.25], ["009", 3.0]]
    (shown,) = head_of(kingest, "-", "-n", 1, stdin=b"age\n22\n28.5\n", **options).values()
    assert (shown["columns"][0]["type"], shown["rows"]) == ("float64", [[22]])
    assert "UTF-8" in kingest("head", "-", stdin=b"a,b\n\xff,1\n", code=5, **options).stderr
    assert "bad rows" in kingest("head", "-", stdin=b"a,b\n1,2\n3\n4,5\n", **options).stderr
    assert set(kingest.folder.iterdir()) == {kingest.home, scratch}
    assert not list(scratch.iterdir())


def test_a_remote_source_is_not_read_to_its_end(kingest, kaggle):
    rows = b"n,noise\n" + b"".join(
        b"%d,x%s\n" % (n, os.urandom(200).hex().encode()) for n in range(40_000)
    )
    bundle = kaggle_zip({"train.csv": rows, "test.csv": rows, "more.parquet": rows})
    shown = head_of(kingest, kaggle.storage.put("/bundle.zip", bundle))
    assert {name: len(table["rows"]) for name, table in shown.items()} == {"train": 10, "test": 10}
    assert kaggle.storage.bytes_sent < len(bundle) / 4


def test_wide_characters_align_and_controls_are_spelled_out(kingest):
    table = ingest_text(
        kingest, as_csv([["城市", "n"], ["北京市区", 1], ["\x1b[1m\n", 22], ["a", None]])
    )
    assert kingest("head", table.folder).stdout.splitlines() == [
        "城市           n",
        "string     int64",
        "北京市区       1",
        "\\x1b[1m\\n     22",
        "a",
    ]


@pytest.mark.parametrize("width", [30, 80, 133])
@pytest.mark.parametrize("command", [["head"], ["stats", "--by=prose"]])
def test_tables_fit_the_terminal(kingest, command, width):
    table = ingest_every_type(kingest, 20)
    lines = kingest(*command, table.folder, env={"COLUMNS": str(width)}).stdout.splitlines()
    assert width / 2 < max(map(cells_wide, lines)) <= width
    assert any("..." in line for line in lines) or width < 80


@pytest.mark.parametrize("command", ["head", "stats", "export", "verify"])
def test_another_writers_parquet_is_refused(kingest, command):
    pq.write_table(pa.table({"n": [1, 2]}), kingest.folder / "other.parquet")
    message = kingest(command, "other.parquet", code=5).stderr
    assert "other.parquet is not a Parquet file that kingest wrote" in message
