"""The output folder: whole or absent, and never at the cost of someone else's file."""

import io
import json
import resource
import signal
import subprocess
import time
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tables import Table, read_report, tables_in, write_files


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".kingest" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def noise(rows):
    random = Random(1)
    return "a,b\n" + "".join(f"{n},{random.random()}\n" for n in range(rows))


@pytest.fixture
def out(kingest):
    return kingest.folder / "out"


def test_the_default_folder_and_what_is_in_it(kingest):
    kingest("ingest", write_files(kingest, {"pets.csv": "a,b\n1,2\n"}) / "pets.csv")
    files = snapshot(kingest.folder / "pets-parquet")
    assert sorted(files) == ["pets/part-00000.parquet", "report.html", "report.json", "schema.json"]
    assert {json.loads(files[name])["format_version"] for name in sorted(files)[2:]} == {1}


def test_a_table_is_replaced_and_earlier_ones_stay(kingest, out):
    first = {"big.csv": noise(20_000) + "bad\n", "ids.csv": "id\n9007199254740993\n"}
    kingest("ingest", write_files(kingest, first), "-o", out, "--part-size", "50kB", code=7)
    assert len(Table(out, "big").parts) > 2
    kingest("ingest", write_files(kingest, {"big.csv": "x\n1\n"}), "-o", out)
    assert [name for name in sorted(snapshot(out)) if "/" in name] == [
        "big/part-00000.parquet",
        "ids/part-00000.parquet",
    ]
    assert Table(out, "big").rows == [(1,)]
    assert Table(out, "ids").report["columns"][0]["max"] == 9007199254740993
    assert {t["name"] for t in json.loads((out / "schema.json").read_text())["tables"]} == {
        "big",
        "ids",
    }


def test_a_failed_run_keeps_the_old_table(kingest, out):
    kingest("ingest", write_files(kingest, {"t.csv": "a\n1\n"}), "-o", out)
    before = snapshot(out)
    kingest("ingest", write_files(kingest, {"t.csv": b"a\n\xff\n"}), "-o", out, code=5)
    assert snapshot(out) == before


@pytest.mark.parametrize(
    "theirs",
    [
        "t/notes.txt",
        "t/part-00000.parquet",
        "t",
        "report.json",
        "report.html",
        "schema.json",
        "rejected/t.jsonl",
    ],
)
@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_someone_elses_file_is_never_touched(kingest, theirs, flags):
    out = write_files(kingest, {theirs: '{"mine": true}'})
    source = write_files(kingest, {"t.csv": "a\n1\n"})
    assert theirs in kingest("ingest", source, "-o", out, *flags, code=2).stderr
    assert snapshot(out) == {theirs: b'{"mine": true}'}


def test_the_source_folder_can_be_the_output_folder(kingest):
    folder = write_files(kingest, {"t.csv": "a\n1\n"})
    kingest("ingest", folder, "-o", folder)
    before = snapshot(folder)
    assert kingest("ingest", folder, "-o", folder).stderr == ""
    assert snapshot(folder) == before


def test_a_full_disk_leaves_no_table(kingest, out):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    source = write_files(kingest, {"a.csv": "a\n1\n", "b.csv": noise(50_000)})
    assert (
        "Free some space"
        in kingest("ingest", source, "-o", out, code=6, preexec_fn=limit_files).stderr
    )
    assert not out.exists()


def test_a_missing_file(kingest, out):
    assert "./absent.csv" in kingest("ingest", "./absent.csv", "-o", out, code=2).stderr
    assert not out.exists()


@pytest.mark.parametrize("stop, code", [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_publishes_nothing_and_holds_the_lock_until_then(kingest, out, stop, code):
    command = [kingest.binary, "ingest", "-", "-o", out, "--memory", "1MiB"]
    source = write_files(kingest, {"t.csv": "a\n1\n"})
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=kingest.env) as running:
        running.stdin.write(noise(100_000).encode())
        running.stdin.flush()
        deadline = time.monotonic() + 30
        while not list(out.glob(".kingest/shards/*/0.0")):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert "another kingest" in kingest("ingest", source, "-o", out, code=6).stderr
        running.send_signal(stop)
        assert running.wait(30) == code
    assert not list(out.rglob("*.parquet"))
    kingest("ingest", source, "-o", out)
    assert list(tables_in(out)) == ["t"]
    assert not (out / ".kingest/staging").exists()


def test_one_failure_leaves_the_others_and_its_flag_can_be_pasted(kingest, out):
    name = "it's [a]=b.csv"
    source = write_files(kingest, {name: "a\ncafé\n".encode("cp1252"), "fine.csv": "a\né\n"})
    done = kingest("ingest", source, "-o", out, code=5)
    assert done.stdout.splitlines()[-1].startswith("Failed in part")
    assert list(tables_in(out)) == ["fine"]
    flag = done.stderr[done.stderr.index("--encoding") :].splitlines()[0]
    kingest("ingest", source, "-o", out, prefix=["sh", "-c", f'"$@" {flag}', "sh"])
    assert sorted(table.rows for table in tables_in(out).values()) == [[("café",)], [("é",)]]


def test_other_members_are_copied_or_named(kingest, out):
    parquet = io.BytesIO()
    pq.write_table(pa.table({"a": [1]}), parquet)
    files = {"t.csv": "a\n1\n", "d/p.parquet": parquet.getvalue(), "b.xlsx": "x", "i/1.jpg": "j"}
    source = write_files(kingest, files | {"README.txt": "Hello, world.\nBye.\n", "e.csv": ""})
    notes = kingest("ingest", source, "-o", out).stderr.splitlines()
    for name, word in [
        ("b.xlsx", "--extract"),
        ("1.jpg", "1 member"),
        ("README", "-f"),
        ("e.csv", "empty"),
    ]:
        assert [note for note in notes if name in note and word in note]
    assert snapshot(out / "files") == {"d/p.parquet": parquet.getvalue()}
    kingest("ingest", source, "-o", out, "--extract", "*.xlsx")
    assert snapshot(out / "files")["b.xlsx"] == b"x"
    assert [table["name"] for table in read_report(out)] == ["t"]


def test_ls_names_members_and_their_tables(kingest):
    files = {"s_0.csv": "a\n1\n", "s_1.csv": "a\n22\n", "i.png": "x", "bad.csv": b"\xff"}
    source = write_files(kingest, files)
    members = json.loads(kingest("ls", source, "--json").stdout)["members"]
    assert [(m["name"], m["size"], m["table"]) for m in members] == [
        ("bad.csv", 1, None),
        ("i.png", 1, None),
        ("s_0.csv", 4, "s"),
        ("s_1.csv", 5, "s"),
    ]
    assert kingest("ls", source).stdout.splitlines()[-1].split() == ["5", "B", "s_1.csv", "->", "s"]
