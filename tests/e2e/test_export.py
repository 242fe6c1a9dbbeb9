"""kingest export: a CSV that ingests to the same table."""

import csv
import io
import json
import os
import resource
import subprocess

import pytest
from samples import every_type, ingest_every_type
from tables import as_csv, exactly, ingest_text


def exported_again(kingest, table, *flags):
    text = kingest("export", table.folder).stdout
    return ingest_text(kingest, text, *flags)


def assert_same(again, table):
    assert (again.names, again.types) == (table.names, table.types)
    assert exactly(again.rows) == exactly(table.rows)


def test_inferred_types_come_back_unaided(kingest):
    table = ingest_text(kingest, every_type(3000))
    assert_same(exported_again(kingest, table), table)


def test_set_types_come_back_with_the_schema(kingest):
    table = ingest_every_type(kingest, 3000, "--type=key=string")
    assert exported_again(kingest, table).types != table.types
    assert_same(exported_again(kingest, table, "--schema", table.out / "schema.json"), table)


@pytest.mark.parametrize(
    "text",
    [
        'a\n""\n1\n\n2\n""\n',
        'a,b\n,\n1,x\n"",""\n',
        'a,b\n"a",b\nc,d\n',
        "x\tx y\na;b\t1\nc;d\t2\n",
        'a\n"b;c"\n"d;e"\n"f|g"\n',
        'a,b\nx," y"\nz," w"\n',
        'a,b\nx,y\n"\ufeffa","b"\n',
        '"a,""b","c\nd"\n1,2\n',
        "f\n1.0\n-0.0\n9007199254740994.0\n1e16\n1e300\n5e-324\ninf\n-inf\n",
        "t\n2024-01-01 00:00\n0001-01-01 00:00\n9999-12-31 23:59:59.999999\n",
        "a,b\n",
        "a,b\nx\0y,1\n",
    ],
)
def test_awkward_tables_come_back(kingest, text):
    table = ingest_text(kingest, text)
    assert_same(exported_again(kingest, table), table)


def test_instants_beyond_the_calendar_come_back(kingest):
    table = ingest_text(kingest, "t\n9999-12-31T23:00-05:00\n0001-01-01T00:00+05:00\n")
    assert table.types == ["timestamp UTC"]
    assert exported_again(kingest, table).arrow == table.arrow


def test_names_like_values_come_back_with_header(kingest):
    table = ingest_text(kingest, '"1","5"\n1,5\n3,4\n', "--header")
    assert table.rows == [(1, 5), (3, 4)]
    assert_same(exported_again(kingest, table, "--header"), table)


def test_python_reads_the_same_cells(kingest):
    rows = [["n", "x", "text"], *([n, n / 7, f'"{n}",\n' * (n % 9) or "-"] for n in range(60_000))]
    table = ingest_text(kingest, as_csv(rows), "--part-rows", 7000)
    for threads in 1, 2, 5:
        assert kingest("export", table.folder, "--threads", threads).stdout == as_csv(rows)


@pytest.mark.parametrize("keys", ["key", "kind", "word,key", "flag"])
def test_partitions_keep_their_keys_in_place(kingest, keys):
    flat = kingest("export", ingest_every_type(kingest, 300).folder).stdout
    parted = kingest(
        "export", ingest_every_type(kingest, 300, "--partition-by", keys).folder
    ).stdout
    lines = [list(csv.reader(io.StringIO(text, newline=""))) for text in (flat, parted)]
    assert lines[0][0] == lines[1][0]
    assert sorted(lines[0]) == sorted(lines[1])


def test_keys_of_each_type_that_only_the_path_holds(kingest):
    text = "d,n,s,v\n2024-01-31,-5,x y,1\n2024-02-01,10,é,2\n"
    table = ingest_text(kingest, text, "--partition-by", "s,d,n")
    assert (table.folder / "s=é/d=2024-02-01/n=10").is_dir()
    assert kingest("export", table.folder).stdout == text
    assert kingest("export", table.folder / "s=é", "--columns", "n,s").stdout == "n,s\n10,é\n"


def test_excel_gets_a_mark_and_no_formula(kingest):
    cells = ["=1+1", "+1 x", "-x", "@SUM(A1)", "\t=1", " =1", "a;=1", "plain"]
    table = ingest_text(kingest, as_csv([["=name", "n"], *([cell, -1] for cell in cells)]))
    assert kingest("export", table.folder, "--excel").stdout.splitlines() == [
        '\ufeff"\'=name",n',
        *(f'"\'{cell}",-1' for cell in cells[:6]),
        '"a;=1",-1',
        "plain,-1",
    ]


def test_a_file_is_overwritten_only_by_force(kingest):
    table, file = ingest_text(kingest, "a,b\n1,2\n"), kingest.folder / "x.csv"
    done = kingest("export", table.folder, "-o", file, "--json")
    assert json.loads(done.stdout) == {"file": str(file), "rows": 1, "bytes": 8}
    assert "--force" in kingest("export", table.folder, "-o", file, "--columns=b", code=2).stderr
    assert file.read_text() == "a,b\n1,2\n"
    kingest("export", table.folder, "-o", file, "--columns=b", "--force")
    assert file.read_text() == "b\n2\n"


def test_a_file_is_whole_or_absent(kingest):
    table = ingest_every_type(kingest, 2000, "--part-rows", 500)
    before = set(kingest.folder.iterdir())

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    kingest("export", table.folder, "-o", "x.csv", code=6, preexec_fn=small_disk)
    os.truncate(table.parts[2], 1000)
    assert table.parts[2].name in kingest("export", table.folder, "-o", "x.csv", code=5).stderr
    assert set(kingest.folder.iterdir()) == before


def test_a_closed_pipe_ends_quietly(kingest):
    table = ingest_every_type(kingest, 3000)
    command = [kingest.binary, "export", table.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        assert running.stdout.readline().startswith(b"key,")
        running.stdout.close()
        assert running.stderr.read() == b""
