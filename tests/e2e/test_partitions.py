"""--partition-by: every row is in its key's folder, in order, and every reader gets the keys."""

import itertools
import random
import resource
import zlib
from datetime import date, datetime, timezone

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from readers import READERS, with_pyarrow
from tables import as_csv, exactly, ingest_all, ingest_text, refusal_of_text, write_files

LONG = "é/" * 200
SMALL_MEMORY = ["--memory", "1MiB"]

# Values that every reader gets right from a folder's name, and the names.
IN_THE_PATH = {
    "integers": {-(2**31): "-2147483648", 0: "0", 12: "12", 2**31 - 1: "2147483647"},
    "dates": {date(1969, 12, 31): "1969-12-31", date(2024, 2, 29): "2024-02-29"},
    "odd text": {
        "é": "é",
        "青": "青",
        "a/b": "a%2Fb",
        "a+b": "a+b",
        "a b": "a%20b",
        "k=v": "k%3Dv",
        "50%2F": "50%252F",
        "a/../..": "a%2F..%2F.%2E",
        "_x": "_x",
        "*[a]?\\'\"": "%2A%5Ba%5D%3F%5C%27%22",
        "x._COPYING_": "x%2E_COPYING_",
        "3fa9": "3fa9",
    },
}
# Sets of values for which the column must stay in the files.
IN_THE_FILES = {
    "everything": ["007", "7", "NULL", "null", "é", "a/b", None, "..", "a\nb", "a\0b", " a"]
    + ["__HIVE_DEFAULT_PARTITION__", "2020-01-02", "true", "1.5", "a", "A", LONG, LONG + "x"],
    "leading zeros": ["007", "010"],
    "ids beyond int64": ["9" * 45, "9" * 20, "1"],
    "times of day": ["12:30", "12:30:00"],
    "foreign digits": ["१२", "1𝟏"],
    "infinity": [float("inf")],
    "only nulls": [None],
    "integers and nulls": [2**53 + 1, None, 1],
    "large integers": [3_000_000_000, 1],
    "floats": [1.5, 0.1, -0.0, 1e300, float("inf")],
    "bools": [True, False],
    "old dates": [date(1582, 10, 10), date(2024, 1, 1)],
    "timestamps": [datetime(2024, 1, 1), datetime(2024, 1, 1, 0, 0, 0, 1)],
    "instants": [datetime(2024, 1, 1, 12, tzinfo=timezone.utc)],
}
MISREAD_TEXT = ["NULL", "1d", "2f", "1e3", "0x1F", "1_000", "-Infinity", "True", "2020-1-2 (BC)"]
MISREAD_TEXT += ["１２", "٣", "1 ", "a\tb", "__HIVE_DEFAULT_PARTITION__", "x" * 300]


def folders_of(table):
    return {str(part.parent.relative_to(table.folder)) for part in table.folder.rglob("*.parquet")}


def with_keys(kingest, values, *flags, name="k"):
    """Each value comes in two rows, apart."""
    rows = [(n, value) for n, value in enumerate([*values, *values])]
    table = ingest_text(kingest, as_csv([("n", name), *rows]), "--partition-by", name, *flags)
    return table, rows


def rows_by(read, table, names):
    columns = read(table.folder).select(names).to_pydict().values()
    return sorted(zip(*columns, strict=True), key=lambda row: row[0])


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("kind", IN_THE_PATH)
def test_keys_in_the_path(kingest, read, kind):
    table, rows = with_keys(kingest, IN_THE_PATH[kind])
    assert folders_of(table) == {f"k={name}" for name in IN_THE_PATH[kind].values()}
    assert pq.read_schema(next(table.folder.rglob("*.parquet"))).names == ["n"]
    # pyarrow and pandas give a date in a path as its ISO text.
    spelled = [(n, str(k) if kind == "dates" else k) for n, k in rows]
    assert exactly(rows_by(read, table, ["n", "k"])) in [exactly(rows), exactly(spelled)]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("kind", IN_THE_FILES)
def test_keys_in_the_files(kingest, read, kind):
    table, rows = with_keys(kingest, IN_THE_FILES[kind])
    folders = folders_of(table)
    assert len({folder.lower() for folder in folders}) == len(IN_THE_FILES[kind])
    assert all(folder.startswith("k_part=") and "/" not in folder for folder in folders)
    assert "k stays in the files, because" in table.notes
    assert exactly(rows_by(read, table, ["n", "k"])) == exactly(rows)


@pytest.mark.parametrize("values", [["a", "A"], ["é", "É"], *(["a", odd] for odd in MISREAD_TEXT)])
def test_one_odd_value_keeps_the_column(kingest, values):
    table, rows = with_keys(kingest, values)
    assert all(folder.startswith("k_part=") for folder in folders_of(table))
    assert rows_by(with_pyarrow, table, ["n", "k"]) == rows


@pytest.mark.parametrize("read", READERS)
def test_odd_key_names_and_several_keys(kingest, read):
    names = ["n", "_a", "b=c", "d/e%", "größe in m.x", "f", "F_part", "/", "g" * 300]
    rows = [(n, n % 2, 1, 2, n % 3, "007", "mine", 3, 4) for n in range(12)]
    keys = ",".join(name for name in names[1:] if name != "F_part")
    table = ingest_text(kingest, as_csv([names, *rows]), "--partition-by", keys)
    assert folders_of(table) == {
        f"a_part={a}/b_c_part=1/d_e__part=2/größe in m.x={size}/f_part_2=007/key_part=3/"
        f"{'g' * 64}_part=4"
        for a, size in itertools.product(range(2), range(3))
    }
    assert rows_by(read, table, names) == rows


@pytest.mark.parametrize("read", READERS)
def test_a_table_of_keys_alone_keeps_one(kingest, read):
    table = ingest_text(kingest, "a,b\n1,x\n2,y\n1,x\n", "--partition-by", "a,b")
    assert folders_of(table) == {"a=1/b_part=x", "a=2/b_part=y"}
    assert rows_by(read, table, ["a", "b"]) == [(1, "x"), (1, "x"), (2, "y")]


@pytest.mark.parametrize("read", READERS)
def test_an_empty_table_keeps_its_columns(kingest, read):
    got = read(ingest_text(kingest, "k,v\n", "--partition-by", "k").folder)
    assert (got.column_names, got.num_rows) == (["k", "v"], 0)


@pytest.mark.parametrize("read", READERS)
def test_hash_buckets(kingest, read):
    table, rows = with_keys(kingest, ["007", "NULL", "é", "a/b", None], "--partitions", "8")
    assert folders_of(table) == {f"k_bucket={n}" for n in range(8)}
    expected = [(n, k, zlib.crc32((k or "").encode()) % 8) for n, k in rows]
    assert rows_by(read, table, ["n", "k", "k_bucket"]) == expected


def test_a_key_has_one_bucket_whatever_its_type(kingest):
    ids = "".join(f"{n},x\n" for n in range(30_000))
    files = {
        "a.csv": f"k,k_bucket\n{ids}",
        "b.csv": f"k,k_bucket\n{ids}word,x\n",
        "c.csv": "z\n1\n",
    }
    tables = ingest_all(kingest, write_files(kingest, files), "--partition-by=k", "--partitions=4")
    for bucket in range(4):
        a, b = (with_pyarrow(tables[name].folder / f"k_bucket_2={bucket}")["k"] for name in "ab")
        assert a.cast(pa.string()).to_pylist() == [k for k in b.to_pylist() if k != "word"]
        assert 7000 < len(a) < 8000
    assert folders_of(tables["c"]) == {"."}


def mixed_rows(keys):
    rng = random.Random(5)
    return [
        (
            n,
            key,
            rng.choice([None, rng.random()]),
            rng.choice([None, "x", "prose " * rng.randrange(1, 20)]),
            None if n < len(keys) * 0.9 else n % 300,
            n % 3 == 0,
            n if n + 1 < len(keys) else 0.5,
        )
        for n, key in enumerate(keys)
    ]


def keys_in(order, count=30_000):
    rng = random.Random(order)
    return {
        "shuffled": [rng.randrange(300) for _ in range(count)],
        "sorted": [n // 700 for n in range(count)],
        "nearly sorted": [n // 700 if n + 1 < count else 0 for n in range(count)],
        "skewed": [rng.randrange(50) if rng.random() < 0.1 else 7 for _ in range(count)],
    }[order]


def assert_partitioned(table, rows):
    """The second cell of a row is its key. Returns each partition's files."""
    files = {}
    for key, wanted in itertools.groupby(sorted(rows, key=lambda r: r[1]), lambda r: r[1]):
        files[key] = [pq.ParquetFile(part) for part in sorted(table.folder.glob(f"k={key}/*"))]
        columns = pa.concat_tables(file.read() for file in files[key]).to_pydict().values()
        assert list(zip(*columns, strict=True)) == [(row[0], *row[2:]) for row in wanted]
    parts = list(table.folder.rglob("*.parquet"))
    assert table.report["parts"] == len(parts) == sum(map(len, files.values()))
    assert table.report["bytes"] == sum(part.stat().st_size for part in parts)
    return files


def ingest_mixed(kingest, rows, *flags, **options):
    content = as_csv([["n", "k", "x", "text", "sparse", "flag", "late"], *rows])
    return ingest_text(kingest, content, "--partition-by=k", *SMALL_MEMORY, *flags, **options)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("order", ["shuffled", "sorted", "nearly sorted", "skewed"])
def test_rows_keep_their_order_in_few_files_and_groups(kingest, order, threads):
    rows = mixed_rows(keys_in(order))
    files = assert_partitioned(ingest_mixed(kingest, rows, "--threads", threads), rows)
    for (file,) in files.values():
        assert file.num_row_groups <= 2 + file.metadata.num_rows // 400


@pytest.mark.parametrize("order", ["shuffled", "sorted", "skewed"])
def test_part_rows_count_within_a_partition(kingest, order):
    rows = mixed_rows(keys_in(order))
    for files in assert_partitioned(ingest_mixed(kingest, rows, "--part-rows=90"), rows).values():
        *full, last = (file.metadata.num_rows for file in files)
        assert set(full) <= {90} and last <= 90


def test_part_size_holds_within_a_partition(kingest):
    rows = mixed_rows(keys_in("skewed"))
    table = ingest_mixed(kingest, rows, "--part-size=40kB")
    assert_partitioned(table, rows)
    *full, _ = (part.stat().st_size for part in sorted(table.folder.glob("k=7/*")))
    assert full and all(30_000 < size < 60_000 for size in full)


def test_a_few_keys_may_have_all_the_text(kingest):
    rng = random.Random(2)
    keys = [rng.randrange(40) for _ in range(6000)]
    rows = [(n, k, "x" + rng.randbytes(1000 if k < 3 else 1).hex()) for n, k in enumerate(keys)]
    content = as_csv([["n", "k", "text"], *rows])
    assert_partitioned(ingest_text(kingest, content, "--partition-by=k", *SMALL_MEMORY), rows)


def test_shards_with_other_columns_and_types(kingest):
    files = {"a.csv": "k,v\n1,1\n2,2\n", "b.csv": "w,k\nx,2\n", "c.csv": "k,v\nz,0.5\n1,3\n"}
    flags = ["--table=t", "--source-column=from", "--partition-by=from,k"]
    table = ingest_all(kingest, write_files(kingest, files), *flags)["t"]
    assert sorted(rows_by(with_pyarrow, table, ["from", "k", "v", "w"])) == [
        ("a.csv", "1", 1.0, None),
        ("a.csv", "2", 2.0, None),
        ("b.csv", "2", None, "x"),
        ("c.csv", "1", 3.0, None),
        ("c.csv", "z", 0.5, None),
    ]


def few_files():
    resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))


@pytest.mark.once
def test_ten_thousand_keys_with_few_open_files(kingest):
    content = "k,n\n" + "".join(f"{n * 7 % 10_000},{n}\n" for n in range(30_000))
    table = ingest_text(kingest, content, "--partition-by=k", *SMALL_MEMORY, preexec_fn=few_files)
    assert table.report["parts"] == len(folders_of(table)) == 10_000
    assert with_pyarrow(table.folder / "k=7")["n"].to_pylist() == [1, 10_001, 20_001]
    assert "--partitions N" in table.notes


@pytest.mark.parametrize("flags", [["--partition-by=k", *SMALL_MEMORY], ["--partition-by=a,b"]])
def test_more_keys_are_refused(kingest, flags):
    content = "k,a,b\n" + "".join(f"{n},{n // 100},{n % 100}\n" for n in range(10_001))
    assert "--partitions" in refusal_of_text(kingest, content, *flags, code=2)


def test_our_own_reader_restores_the_keys(kingest):
    content = "day,x,id,code\n2024-01-02,0.5,a/b,007\n2024-01-02,1.5,é,\n2024-01-10,2.5,a/b,007\n"
    table = ingest_text(kingest, content, "--partition-by=day,id,code")
    kingest("verify", table.out)
    assert kingest("export", table.folder).stdout == content
