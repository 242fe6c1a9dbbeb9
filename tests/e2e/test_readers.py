"""pyarrow, pandas, Polars, DuckDB and Spark all get back every type, in every encoding."""

import functools
import random
from datetime import date, datetime, timedelta, timezone

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from readers import FILTERING_READERS, READERS, with_pyarrow
from tables import as_csv, ingest_text

COUNT = 12_000
LAYOUTS = {"one row group": [], "several parts": ["--memory", "2MiB", "--part-size", "300kB"]}
START = datetime(1969, 12, 1)


@functools.cache
def sample():
    """Each column draws out another encoding, and has a twin with nulls."""
    rng = random.Random(1)
    makers = {
        "flag": lambda n: rng.random() < 0.3,
        "flag_runs": lambda n: n // 1000 % 2 == 0,
        "counter": lambda n: n - 500,
        "falling": lambda n: 2**60 - n * 1000 - rng.randrange(1000),
        "constant": lambda n: 7,
        "few": lambda n: rng.choice([-3, 0, 12, 2**40]),
        "few_then_many": lambda n: rng.randrange(3 if n < COUNT // 2 else 10**9),
        "wide": lambda n: rng.choice([-(2**63), 2**63 - 1, rng.randrange(-(2**63), 2**63)]),
        "noise": lambda n: rng.gauss(0, 1),
        "price": lambda n: rng.choice([-0.0, 0.0, 1.25, float("inf"), float("-inf")]),
        "day": lambda n: date(1960, 1, 1) + timedelta(n),
        "few_days": lambda n: rng.choice([date(1500, 1, 1), date(2024, 2, 29)]),
        "moment": lambda n: START + timedelta(seconds=n * 500, microseconds=rng.randrange(10**6)),
        "instant": lambda n: (START + timedelta(n // 100)).replace(tzinfo=timezone.utc),
        "label": lambda n: rng.choice(["red", "grün", "青", "Zebra", "a,b"]),
        "key": lambda n: f"k{n:06}{rng.getrandbits(64):x}",
        "long": lambda n: "é" * rng.choice([1, 31, 32, 33, 64, 300]) + str(n),
    }
    columns = {name: [make(n) for n in range(COUNT)] for name, make in makers.items()}
    for index, (name, values) in enumerate(list(columns.items())):
        is_null = [lambda n: rng.random() < 0.2, lambda n: n < COUNT * 0.7][index % 2]
        columns[f"{name}_gaps"] = [None if is_null(n) else cell for n, cell in enumerate(values)]
    table = pa.table(columns | {"nothing": pa.nulls(COUNT, pa.string())})
    return table, as_csv([table.column_names, *zip(*columns.values(), [None] * COUNT, strict=True)])


def assert_same(got, expected):
    """Readers may hold text in any way they like; every other type must be the very same."""
    assert got.column_names == expected.column_names
    for name in expected.column_names:
        is_text = expected[name].type == pa.string()
        column = got[name].cast(pa.string()) if is_text else got[name]
        assert column.equals(expected[name]), name


@pytest.fixture(params=LAYOUTS)
def table(kingest, request):
    table = ingest_text(kingest, sample()[1], *LAYOUTS[request.param])
    if LAYOUTS[request.param]:
        assert len(table.row_groups) > len(table.parts) > 1
    return table


@pytest.mark.parametrize("read", READERS)
def test_every_value_comes_back(table, read):
    assert_same(read(table.folder), sample()[0])


def test_the_sample_draws_out_every_encoding(table):
    chunks = [group.column(n) for group in table.row_groups for n in range(group.num_columns)]
    encodings = {encoding for chunk in chunks for encoding in chunk.encodings}
    assert encodings >= {"PLAIN", "RLE", "RLE_DICTIONARY", "DELTA_BINARY_PACKED"}
    assert {chunk.compression for chunk in chunks} == {"ZSTD"}
    assert [part.name for part in table.parts] == [
        f"part-{n:05}.parquet" for n in range(len(table.parts))
    ]


def test_statistics_bound_each_chunk(table):
    start = 0
    for group in table.row_groups:
        for index, column in enumerate(sample()[0].slice(start, group.num_rows).columns):
            stored = group.column(index).statistics
            least, most = pc.min_max(column).as_py().values()
            assert stored.null_count == column.null_count
            if least is None:
                assert not stored.has_min_max
            elif column.type != pa.string():
                assert (stored.min, stored.max) == (least, most)
            elif stored.has_min_max:
                assert stored.min <= least <= most <= stored.max
        start += group.num_rows
    assert start == COUNT


@pytest.mark.parametrize("read", FILTERING_READERS)
def test_filters_lose_no_rows(kingest, read):
    expected, content = sample()
    table = ingest_text(kingest, content, *LAYOUTS["several parts"])
    for name in ["flag_runs", "counter_gaps", "wide", "price", "day", "moment", "label", "long"]:
        for value in pc.min_max(expected[name]).as_py().values():
            wanted = expected.filter(pc.equal(expected[name], value))
            assert read(table.folder, name, value)["key"].to_pylist() == wanted["key"].to_pylist()


def test_the_report_gives_each_numbers_range(kingest):
    table = ingest_text(kingest, f"a,b\n{2**63 - 1},-1.5\n,0.1\n{-(2**53) - 1},\n")
    ranges = [(column["min"], column["max"]) for column in table.report["columns"]]
    assert ranges == [(-(2**53) - 1, 2**63 - 1), (-1.5, 0.1)]


def test_a_damaged_page_fails_its_checksum(kingest):
    table = ingest_text(kingest, sample()[1])
    chunk = table.row_groups[0].column(table.names.index("noise"))
    content = bytearray(table.parts[0].read_bytes())
    content[chunk.data_page_offset + 1000] ^= 1
    table.parts[0].write_bytes(content)
    with pytest.raises(OSError, match="CRC"):
        with_pyarrow(table.folder)


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("count", [1, 2, 7, 8, 9, 32, 33, 128, 129, 130, 505])
def test_lengths_around_the_edges_of_packed_blocks(kingest, read, count):
    expected = sample()[0].select(["flag", "counter", "falling", "few", "wide", "day", "key"])
    expected = expected.slice(0, count)
    rows = zip(*expected.to_pydict().values(), strict=True)
    table = ingest_text(kingest, as_csv([expected.column_names, *rows]))
    assert_same(read(table.folder), expected)


@pytest.mark.parametrize("read", READERS)
def test_a_column_of_many_pages(kingest, read):
    numbers = [None if n % 11 == 0 else n * n / 8 for n in range(300_000)]
    content = "n,x\n" + "".join(f"{n},{x or ''}\n" for n, x in enumerate(numbers))
    expected = pa.table({"n": range(len(numbers)), "x": numbers})
    assert_same(read(ingest_text(kingest, content).folder), expected)


@pytest.mark.parametrize("read", READERS)
def test_a_header_alone_is_an_empty_table(kingest, read):
    got = read(ingest_text(kingest, "a,b\n").folder)
    assert (got.column_names, got.num_rows) == (["a", "b"], 0)


@pytest.mark.parametrize("read", READERS)
def test_odd_column_names(kingest, read):
    names = ["a b", "x.y", 'q"\\', "größe", "{k=v};", "index"]
    got = read(ingest_text(kingest, as_csv([names, [4] * 6])).folder)
    assert got.to_pydict() == {name: [4] for name in names}


SET_TYPES = {"few_gaps": "category", "label_gaps": "category", "counter_gaps": "int16"}
SET_TYPES |= {"constant": "int8", "few_then_many": "int32", "noise": "float32"}


def with_set_types(kingest):
    flags = [f"--type={name}={kind}" for name, kind in SET_TYPES.items()]
    return ingest_text(kingest, sample()[1], *flags, *LAYOUTS["several parts"])


@pytest.mark.parametrize("read", READERS)
def test_types_that_the_user_sets(kingest, read):
    kinds = [(name, kind.replace("category", "string")) for name, kind in SET_TYPES.items()]
    expected = sample()[0].select(list(SET_TYPES)).cast(pa.schema(kinds))
    assert_same(read(with_set_types(kingest).folder).select(list(SET_TYPES)), expected)


def test_pandas_gets_exact_dtypes_unasked(kingest):
    dtypes = pd.read_parquet(with_set_types(kingest).folder).dtypes.astype(str)
    names = ["wide_gaps", "counter_gaps", "label_gaps", "noise"]
    assert list(dtypes[names]) == ["Int64", "Int16", "category", "float32"]
