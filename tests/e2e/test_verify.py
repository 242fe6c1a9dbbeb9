"""kingest verify, on whole files. tests/unit/test_verify.c tries every byte."""

import json
import os
import shutil

import pytest
from samples import ingest_every_type

LAYOUTS = [["--part-rows", 40], ["--partition-by", "key"]]


@pytest.fixture(params=LAYOUTS, ids=["flat", "partitioned"])
def table(request, kingest):
    return ingest_every_type(kingest, 200, *request.param)


def parts_of(table):
    return sorted(table.folder.rglob("*.parquet"))


def problems_in(kingest, path):
    verdict = json.loads(kingest("verify", path, "--json", code=5).stdout)
    assert not verdict["ok"]
    return [problem for table in verdict["tables"] for problem in table["problems"]]


def test_a_sound_output_passes_even_when_moved(kingest, table):
    moved = shutil.copytree(table.out, kingest.folder / "moved", copy_function=shutil.copy)
    (moved / "data" / "_SUCCESS").touch()
    sizes = [part.stat().st_size for part in parts_of(table)]
    counts = {"name": "data", "rows": 200, "parts": len(sizes), "bytes": sum(sizes)}
    for path in moved, moved / "data":
        assert json.loads(kingest("verify", path, "--json").stdout) == {
            "ok": True,
            "tables": [counts | {"reported": True, "problems": []}],
        }
    assert "no report" in kingest("verify", (moved / "data").rename(kingest.folder / "x")).stdout


def test_every_harmed_part_is_named(kingest, table):
    flipped, cut, emptied, *_, missing = parts_of(table)
    extra = shutil.copy(flipped, flipped.with_name("part-00099.parquet"))
    stray = shutil.copy(table.out / "schema.json", table.folder)
    content = bytearray(flipped.read_bytes())
    content[100] ^= 1
    flipped.write_bytes(content)
    os.truncate(cut, cut.stat().st_size - 1)
    os.truncate(emptied, 0)
    missing.unlink()
    named = [problem.split()[0] for problem in problems_in(kingest, table.out)]
    assert sorted(named) == sorted(map(str, [flipped, cut, emptied, missing, extra, stray]))
    assert str(missing) in kingest("verify", table.folder, "-q", code=5).stderr


def test_a_part_in_place_of_another_is_noticed(kingest, table):
    parts = sorted(parts_of(table), key=os.path.getsize)
    shutil.copy(parts[0], parts[-1])
    (problem,) = problems_in(kingest, table.out)
    assert "report.json says 200" in problem


def test_a_table_that_the_report_lacks_is_checked_too(kingest, table):
    copied = next(shutil.copytree(table.folder, table.out / "copy").rglob("*.parquet"))
    assert "no report" in kingest("verify", table.out).stdout
    os.truncate(copied, 100)
    assert [problem.split()[0] for problem in problems_in(kingest, table.out)] == [str(copied)]


def test_a_lost_table_and_a_lost_report(kingest, table):
    count = len(parts_of(table))
    shutil.rmtree(table.folder)
    assert len(problems_in(kingest, table.out)) == count
    (table.out / "report.json").unlink()
    assert "report.json" in kingest("verify", table.out, code=5).stderr
    assert "does not exist" in kingest("verify", "nowhere", code=2).stderr
