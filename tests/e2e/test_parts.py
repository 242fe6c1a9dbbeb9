"""--part-rows, --part-size, --partitions and --level, on tables without keys."""

import functools
import random

import pyarrow.parquet as pq
import pytest
from readers import READERS
from tables import as_csv, ingest_one, ingest_text, refusal_of_text, write_files

COUNT = 20_000
NAMES = ["n", "x", "text"]


@functools.cache
def sample():
    rng = random.Random(3)
    words = [rng.randbytes(4).hex() for _ in range(300)]
    return [
        (n, rng.choice([None, rng.random()]), " ".join(rng.choices(words, k=4)))
        for n in range(COUNT)
    ]


def ingest_sample(kingest, *flags):
    """In three shards, the last of which makes `n` a float."""
    rows = [*sample()[:-1], (0.5, None, None)]
    shards = [rows[:7000], rows[7000:7001], rows[7001:]]
    files = {f"t_{n}.csv": as_csv([NAMES, *shard]) for n, shard in enumerate(shards)}
    table = ingest_one(kingest, write_files(kingest, files), *flags)
    assert table.rows == rows
    return table


def rows_in_parts(table):
    return [pq.read_metadata(part).num_rows for part in table.parts]


@pytest.mark.parametrize("memory", ["1MiB", "256MiB"])
@pytest.mark.parametrize("each", [150, 7000, 7001, COUNT - 1, COUNT, 10**9])
def test_part_rows(kingest, memory, each):
    table = ingest_sample(kingest, "--part-rows", each, "--memory", memory)
    assert rows_in_parts(table) == [min(each, COUNT - row) for row in range(0, COUNT, each)]


@pytest.mark.parametrize("memory", ["1MiB", "256MiB"])
@pytest.mark.parametrize("count", [1, 3, 64])
def test_a_number_of_parts(kingest, memory, count):
    rows = rows_in_parts(ingest_sample(kingest, "--partitions", count, "--memory", memory))
    assert len(rows) == count and max(rows) - min(rows) <= 1


@pytest.mark.parametrize("read", READERS)
def test_more_parts_than_rows(kingest, read):
    table = ingest_text(kingest, "a,b\n1,x\n2,y\n", "--partitions=4")
    assert rows_in_parts(table) == [1, 1, 0, 0]
    assert read(table.folder).to_pydict() == {"a": [1, 2], "b": ["x", "y"]}


@pytest.mark.parametrize("flags", [[], ["--part-rows=15000"]])
def test_part_size(kingest, flags):
    table = ingest_text(kingest, as_csv([NAMES, *sample()]), "--part-size=60kB", *flags)
    assert table.rows == sample()
    sizes = sorted(part.stat().st_size for part in table.parts)
    assert sizes[len(sizes) // 2] > 45_000 and sizes[-1] < 80_000


@pytest.mark.parametrize("flags", [[], ["--partition-by=k"]])
def test_a_higher_level_is_smaller(kingest, flags):
    content = as_csv([["k", *NAMES], *((row[0] % 2, *row) for row in sample())])
    low, high = (ingest_text(kingest, content, "--level", level, *flags) for level in (1, 19))
    assert high.report["bytes"] < 0.95 * low.report["bytes"]
    assert pq.read_table(high.folder) == pq.read_table(low.folder)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--level=20"], "--level takes 1 to 19"),
        (["--partitions=10001"], "--partitions takes 1 to 10000"),
        (["--partitions=2", "--part-rows=5"], "Give one of them"),
        (["--part-rows=1"], "over 100000 parts"),
    ],
)
def test_refusals(kingest, flags, said):
    assert said in refusal_of_text(kingest, "a\n" + "1\n" * 100_001, *flags, code=2)
