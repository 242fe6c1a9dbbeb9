"""Random tables under random flags: every way to the same result must end in it."""

import random

import pytest
from tables import as_csv, exactly, tables_in, write_files

NAMES = ["id", "a", "b", "c"]
KINDS = [
    ["1", "-3", "7"],
    ["300", "70000", "16777217", "9007199254740993"],
    ["0.5", "1.50", "0.1", "1e-05"],
    ["0.123456789", "1e+300", "-0.0"],
    ["2024-01-31", "2024-02-01 10:00"],
    ["03/04/2020", "03/04/2020", "04/23/2020"],
    ["1,250", "1.250", "1.299,99"],
    ["true", "False"],
    ["x", "é/", 'q"\n', "007"],
    [""],
    ["", "NA", r"\N"],
]
FLAGS = [
    ["--compact"],
    ["--compact", "--float32"],
    ["--fill", "*=0"],
    ["--fill", "*=0.5"],
    ["--where", "id > 3"],
    ["--where", "b is not null"],
    ["--limit", "12"],
    ["--sample", "70", "--sample-by", "a"],
    ["--drop", "c"],
    ["--columns", "b,id,a"],
    ["--rename", "a=new"],
    ["--type", "b=category"],
    ["--null", "NA"],
    ["--partition-by", "id", "--partitions", "2"],
]


def random_column(rng, rows):
    cells = rng.choices(rng.choice(KINDS), k=rows)
    for _ in range(rng.randint(0, 2)):
        start = rng.randrange(rows)
        for row in range(start, min(rows, start + rng.choice([1, rows]))):
            cells[row] = rng.choice(rng.choice(KINDS[-2:] * 3 + KINDS))
    return cells


def random_flags(rng):
    return ["--header", *(word for flag in rng.sample(FLAGS, 4) for word in flag)]


@pytest.mark.parametrize("seed", range(30))
def test_shards_threads_staging_and_reruns_change_nothing(kingest, seed):
    rng = random.Random(seed)
    rows = list(zip(range(30), *(random_column(rng, 30) for _ in NAMES[1:]), strict=True))
    shards = {f"t_{i}.csv": as_csv([NAMES, *rows[10 * i : 10 * i + 10]]) for i in range(3)}
    whole = write_files(kingest, {"t.csv": as_csv([NAMES, *rows])})
    sharded = write_files(kingest, shards)
    flags, other_flags = random_flags(rng), random_flags(rng)

    def outcome(source, out, *more, **options):
        kingest("ingest", source, "-o", out, *flags, *more, **options)
        table = tables_in(kingest.folder / out)["t"]
        keys = ["name", "type", "nulls", "min", "max"]
        profile = [list(map(column.get, keys)) for column in table.report["columns"]]
        return exactly(table.rows), profile, table.counts

    expected = outcome(whole, "whole", "--threads=1")
    small = {"KINGEST_BLOCK_SIZE": "64"}
    assert outcome(sharded, "small", "--threads=3", "--part-size=300", env=small) == expected
    for member, its_flags in ("t_1.csv", flags), ("t_2.csv", other_flags):
        kingest("stage", sharded, "-o", "staged", "--member", member, *its_flags)
    assert outcome(sharded, "staged") == expected
    kingest("ingest", sharded, "-o", "rerun", *other_flags)
    assert outcome(sharded, "rerun") == expected
