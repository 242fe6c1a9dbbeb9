"""The profile: right by DuckDB and by exact arithmetic, and the same however the work is cut."""

import functools
import json
import math
import random
import statistics
from datetime import datetime, timedelta

import pandas as pd
import pytest
from bench.data import cached
from bench.shapes import SHAPES
from profiles import check_profile
from tables import as_csv, ingest_all, ingest_one, ingest_text, write_files

SMALL_GROUPS = ["--memory", "1M"]


@functools.cache
def varied(count):
    rng, start = random.Random(count), datetime(2021, 3, 1)
    makers = {
        "id": lambda row: row,
        "small": lambda row: int(rng.expovariate(0.5)) - 2,
        "big": lambda row: rng.randrange(-(2**63), 2**63),
        "price": lambda row: rng.randrange(500) / 4,
        "noise": lambda row: rng.gauss(3, 10) if rng.random() < 0.7 else 0.0,
        "sparse": lambda row: rng.lognormvariate(0, 3) if rng.random() < 0.01 else None,
        "gaps": lambda row: rng.randrange(10**6) if rng.random() < 0.8 else None,
        "flag": lambda row: rng.choice([True, False, False, None]),
        "day": lambda row: (start + timedelta(row // 40)).date(),
        "moment": lambda row: start + timedelta(seconds=rng.uniform(0, 1e7)),
        "instant": lambda row: f"{start + timedelta(hours=rng.randrange(90))}+02:00",
        "word": lambda row: rng.choice(["ré", "東京", "a\0b", "x" * 63 + "é", None, "plain"]),
        "prose": lambda row: rng.choice(["same", f"naïve {rng.random()}" * rng.randrange(1, 12)]),
        "empty": lambda row: None,
    }
    return [list(makers), *([make(row) for make in makers.values()] for row in range(count))]


def in_shards(kingest, rows, count):
    header, *body = rows
    size = -(-len(body) // count)
    shards = (as_csv([header, *body[at : at + size]]) for at in range(0, len(body), size))
    return write_files(kingest, {f"t_{number}.csv": text for number, text in enumerate(shards)})


def profile_of(kingest, cells, *flags):
    table = ingest_text(kingest, as_csv([["x"], *([cell] for cell in cells)]), *flags)
    return table.report["columns"][0]


@pytest.mark.parametrize("count", [0, 1, 30, 20_000])
def test_the_figures_are_duckdbs(kingest, count):
    check_profile(ingest_text(kingest, as_csv(varied(count)), *SMALL_GROUPS))


@pytest.mark.parametrize("shards", [2, 400])
def test_shards_are_joined(kingest, shards):
    folder = in_shards(kingest, varied(20_000), shards)
    (folder / f"t_{shards}.csv").write_text("id,extra\n-1,0.5\n")
    check_profile(ingest_one(kingest, folder, "--table", "t", "--source-column", "file"))


@pytest.mark.parametrize(
    "flags",
    [["--compact"], ["--float32"], ["--fill", "[ges]*=7"], ["--where", "small > 0"]],
    ids=" ".join,
)
def test_it_is_of_the_rows_and_values_as_written(kingest, flags):
    check_profile(ingest_text(kingest, as_csv(varied(900)), "--memory", "64k", *flags))


def test_threads_and_row_groups_change_nothing(kingest):
    text = as_csv(varied(20_000))
    runs = [["--threads", 1], ["--threads", 4, *SMALL_GROUPS], ["--threads", 3, "--memory", "99k"]]
    first, *others = (ingest_text(kingest, text, *flags).report["columns"] for flags in runs)
    assert others == [first, first]


@pytest.mark.parametrize("distinct", [7, 12_000])
@pytest.mark.parametrize(
    ("early", "late", "kind"),
    [
        (str, "0.5", "float64"),
        (str, "word", "string"),
        (lambda n: f"{n}.50", "word", "string"),
        (lambda n: datetime.fromordinal(730_000 + n).date(), "2001-01-01 10:00", "timestamp"),
        (lambda n: None, "3", "int64"),
    ],
)
def test_a_late_value_gives_the_final_types_profile(kingest, early, late, kind, distinct):
    cells = [early(row * 7919 % distinct + row % 2) for row in range(20_000)] + [late]
    found = profile_of(kingest, cells, "--memory", "64k")
    assert found | {"set": True} == profile_of(kingest, cells, "--type", f"x={kind}")


@pytest.mark.parametrize(
    "values",
    [
        [1e15 + n / 8 for n in range(9000)],
        [2**63 - 1 - n for n in range(9000)],
        [-(2**63), 2**63 - 1] * 50,
        [1e308, 1e308, -1e307, 1.0],
        [1e100, 1.0, -1e100, 1e-100],
        [1e-300, 3e-300, 5e-324, 0.0],
        [0.1] * 3,
    ],
    ids=lambda values: str(values[0]),
)
def test_the_mean_and_deviation_lose_nothing(kingest, values):
    column = profile_of(kingest, values)
    assert column["mean"] == float(statistics.mean(values))
    assert column["stddev"] == pytest.approx(statistics.stdev(values), rel=1e-15, abs=0)


def test_infinities_have_no_mean_and_no_bin(kingest):
    column = profile_of(kingest, [-math.inf, -0.0, 0.0, 1.5, math.inf])
    assert (column["min"], column["max"], column["distinct"]) == ("-inf", "inf", 4)
    assert sum(column["histogram"]["counts"]) == 3
    assert not {"mean", "stddev"} & set(column)


@pytest.mark.parametrize("period", [2, 24, 987, 1024])
def test_the_sample_does_not_fall_in_step_with_a_cycle(kingest, period):
    cells = [row % period + row / 10**6 for row in range(60_000)]
    column = profile_of(kingest, cells)
    for quarter, value in enumerate(column["quartiles"], 1):
        rank = sum(cell <= value for cell in cells) / len(cells)
        assert rank == pytest.approx(quarter / 4, abs=2 / math.sqrt(column["sample"]))


@pytest.mark.once
@pytest.mark.skipif(int(pd.__version__.split(".")[0]) < 3, reason="text takes more before 3.0")
@pytest.mark.parametrize("flags", [[], ["--compact"]], ids=" ".join)
def test_pandas_needs_the_memory_that_is_stated(kingest, flags):
    table = ingest_text(kingest, as_csv(varied(20_000)), *flags)
    used = pd.read_parquet(table.folder).memory_usage(index=False, deep=True)
    stated = {column["name"]: column["pandas_bytes"] for column in table.report["columns"]}
    assert stated == pytest.approx(used.to_dict(), rel=0.02)
    assert table.report["pandas_bytes"] == sum(stated.values())


@pytest.mark.once
def test_the_widest_shards_stay_within_the_memory_bound(kingest):
    rng = random.Random(1)
    cells = [f"{rng.random():.6f}" for _ in range(6500)]
    lines = [",".join(f"c{n}" for n in range(2500))]
    lines += [",".join(cells[row : row + 2500]) for row in range(4000)]
    shards = dict.fromkeys(["t_0.csv", "t_1.csv"], "\n".join(lines))
    table = ingest_one(kingest, write_files(kingest, shards), "--threads", 2)
    assert all("estimated" in column for column in table.report["columns"])
    assert json.loads((table.out / "report.json").read_bytes())["peak_memory"] < 256 * 2**20


@pytest.mark.long
def test_real_files(kingest, cases):
    files = sorted(path for path in (cases / "real").iterdir() if path.suffix != ".md")
    tables = [table for path in files for table in ingest_all(kingest, path, code=None).values()]
    assert len(tables) >= 10
    for table in tables:
        check_profile(table)


@pytest.mark.long
@pytest.mark.parametrize("shape", SHAPES)
def test_the_benchmark_shapes(kingest, shape):
    table = ingest_one(kingest, cached(kingest.folder, SHAPES[shape], 40, "csv").path)
    check_profile(table, every=1 + len(table.names) // 200)
