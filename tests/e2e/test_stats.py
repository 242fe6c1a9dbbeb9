"""kingest stats, against DuckDB."""

import json
import math
import random

import pytest
from bench.data import cached
from bench.inspect_peer import differences
from bench.inspection import GROUPINGS, split
from bench.shapes import SHAPES
from samples import ingest_every_type
from tables import as_csv, ingest_all, ingest_one, ingest_text


def assert_agrees(kingest, table, by, columns=(), flags=()):
    named = [f"--by={key}" for key in by] + [f"--columns={name}" for name in columns]
    file = kingest.folder / "stats.csv"
    file.write_bytes(kingest("stats", table.folder, *named, "--format=csv", *flags).stdout.encode())
    assert differences(table.folder, by, columns, file) == []


def groups_of(kingest, table, *flags):
    return json.loads(kingest("stats", table.folder, "--json", *flags).stdout)["groups"]


def test_every_type_as_a_figure_and_as_a_key(kingest):
    table = ingest_every_type(kingest, 5000, "--part-rows", 1500)
    for by in [], ["kind", "flag", "key"], ["word", "big"]:
        assert_agrees(kingest, table, by)
    for key in table.names:
        assert_agrees(kingest, table, [key], ["small"])


def test_a_key_that_only_the_path_holds(kingest):
    table = ingest_every_type(kingest, 500, "--partition-by", "key")
    assert_agrees(kingest, table, ["key"], ["real", "day"])
    assert_agrees(kingest, table, ["kind"], ["key"])


def test_long_keys_that_start_alike_are_in_order(kingest):
    rng = random.Random(1)
    keys = ["k" * rng.choice([1, 7, 8, 200]) + "é" * (n % 3) + str(n % 997) for n in range(9000)]
    table = ingest_text(kingest, as_csv([["k", "n"], *zip(keys, range(9000), strict=True)]))
    assert_agrees(kingest, table, ["k"])


def test_threads_and_memory_change_no_digit(kingest):
    table = ingest_every_type(kingest, 3000, "--part-rows", 400)
    ways = [], ["--threads=1"], ["--threads=7"], ["--memory=20kB"]
    assert (
        len({kingest("stats", table.folder, "--by=tiny", "--json", *way).stdout for way in ways})
        == 1
    )


def test_sums_neither_overflow_nor_drift(kingest):
    rows = [[2**63 - 1, -(2**63), x, y] for x, y in [(1e16, "inf"), (1.5, 1.5), (-1e16, "-inf")]]
    (group,) = groups_of(kingest, ingest_text(kingest, as_csv([["a", "b", "x", "y"], *rows])))
    sums = [figures["sum"] for figures in group["columns"].values()]
    assert sums == [3 * (2**63 - 1), -3 * 2**63, math.fsum([1e16, 1.5, -1e16]), "nan"]
    assert group["columns"]["y"]["min"] == "-inf"


def test_json_has_typed_keys_and_nulls_last(kingest):
    table = ingest_text(kingest, "k,t,n\n,2024-01-01T00:00Z,1\n0.0,,\n-0.0,,\n")
    empty = {"count": 0, "nulls": 2, "min": None, "max": None}
    instant = {"count": 1, "nulls": 0} | dict.fromkeys(["min", "max"], "2024-01-01T00:00:00Z")
    assert groups_of(kingest, table, "--by=k", "--columns=t") == [
        {"key": [0.0], "rows": 2, "columns": {"t": empty}},
        {"key": [None], "rows": 1, "columns": {"t": instant}},
    ]


def test_an_empty_table_has_a_total_but_no_groups(kingest):
    table = ingest_text(kingest, "a,b\n")
    assert [group["rows"] for group in groups_of(kingest, table)] == [0]
    assert groups_of(kingest, table, "--by=a") == groups_of(kingest, table, "--by=a,b") == []


def test_the_table_shows_the_first_groups_and_says_so(kingest):
    table = ingest_text(kingest, "city,price\nOslo,1.5\nLima,4\nOslo,2\nRome,\n")
    assert kingest("stats", table.out, "--by=city", "-n", 2).stdout.splitlines() == [
        "city  column  count  nulls  sum  mean  min  max",
        "Lima  price       1      0  4.0   4.0  4.0  4.0",
        "Oslo  price       2      0  3.5  1.75  1.5  2.0",
        "(2 of 3 groups shown; -n shows more, and --format csv all)",
    ]
    assert "city" in kingest("stats", table.folder, "--by=citi", code=2).stderr


@pytest.mark.once
@pytest.mark.parametrize("name", SHAPES)
def test_the_benchmark_shapes(kingest, name):
    table = ingest_one(kingest, cached(kingest.folder, SHAPES[name], 1, "csv").path)
    for by, columns in GROUPINGS[name]:
        assert_agrees(kingest, table, split(by), split(columns) or table.names[-60:])


@pytest.mark.once
def test_real_files(kingest, cases):
    tables = ingest_all(kingest, cases / "real", "--encoding=norway*=windows-1252")
    assert len(tables) > 10
    for table in tables.values():
        assert_agrees(kingest, table, table.names[-1:])
