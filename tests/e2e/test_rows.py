"""--where, --sample and --limit."""

import gzip
import random

import duckdb
import pytest
from downloads import MB
from tables import ingest_all, ingest_one, ingest_text, refusal, refusal_of_text, write_files

pytest_plugins = ["standin.fixtures"]

SMALL_BLOCKS = {"KINGEST_BLOCK_SIZE": "100"}
CELLS = ["1", "1.0", "007", "7", " 7", "-2.5", "1e3", "true", "TRUE", "a b", "NA", "", r"\N"]
CELLS += ["2024-01-31", "31 Jan 2024", "2024-01-31 12:00:00", "9007199254740993"]
CELLS += ["9007199254740992", "123456789012345678901", "it's"]


def numbered(count, start=0):
    return "n,text\n" + "".join(f"{n},row {n}\n" for n in range(start, start + count))


def passing(kingest, *flags, cells=CELLS, name="x", separator=","):
    text = f"n{separator}{name}\n"
    text += "".join(f'{n}{separator}"{cell}"\n' for n, cell in enumerate(cells))
    table = ingest_text(kingest, text, "--columns", "n", *flags)
    assert table.counts == (len(cells), len(table.rows), len(cells) - len(table.rows), 0)
    return [cells[int(n)] for n in table.column("n")]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("x = 1", ["1", "1.0"]),
        ("x==7.0", ["7", " 7"]),
        ("X = 007", ["007"]),
        ("x = 1000", ["1e3"]),
        ("x = True", ["true", "TRUE"]),
        ("x = a b", ["a b"]),
        ("x = 'it''s'", ["it's"]),
        ("x = it's", ["it's"]),
        ("x = NA", ["NA"]),
        ("x = 2024-01-31", ["2024-01-31", "31 Jan 2024"]),
        ("x = 9007199254740993", ["9007199254740993"]),
        ("x = 123456789012345678901", ["123456789012345678901"]),
        ("x = 123456789012345678902", []),
        ("x in 1,a b", ["1", "1.0", "a b"]),
        ("x IN ('a b', \"1,2\", -2.50)", ["-2.5", "a b"]),
        ("x != 1", [cell for cell in CELLS if cell not in ("1", "1.0", "", r"\N")]),
        ("x in ['007', 'no such']", ["007"]),
        ("x not in 1,7", [c for c in CELLS if c not in ("1", "1.0", "7", " 7", "", r"\N")]),
        ("x < 1", ["-2.5"]),
        ("x<=1", ["1", "1.0", "-2.5"]),
        ("x > 9007199254740992", ["9007199254740993"]),
        ("x >= 1000", ["1e3", "9007199254740993", "9007199254740992"]),
        ("x > 2024-01-31", ["2024-01-31 12:00:00"]),
        ("x is null", ["", r"\N"]),
        ("x  IS NOT NULL ", [cell for cell in CELLS if cell not in ("", r"\N")]),
    ],
)
def test_where_judges_each_cell_alone(kingest, where, expected):
    assert passing(kingest, "--where", where) == expected


@pytest.mark.parametrize(
    ("name", "where"),
    [
        ("Price in USD", "Price in USD > 1"),
        ("Price in USD", "'Price in USD' in 2,3"),
        ("a>b", "`a>b` = 2"),
        ("x", "x in 2,YQ=="),
    ],
)
def test_names_and_values_that_hold_operators(kingest, name, where):
    assert passing(kingest, "--where", where, cells=["1", "2"], name=name) == ["2"]


def test_where_follows_the_flags_for_values(kingest):
    assert passing(kingest, "--where", "x is null", "--null", "NA") == ["NA", "", r"\N"]
    assert passing(kingest, "--where", "x = a", "--trim", cells=[" a", "b"]) == [" a"]
    assert passing(kingest, "--where", "x = 7", "--type", "x=int8", cells=["007", "8"]) == ["007"]
    assert passing(kingest, "--where", "x > 1", "--all-text", cells=["1", "10"]) == ["10"]
    assert passing(kingest, "--where", "x > 1.4", cells=["1,5", "0,5"], separator=";") == ["1,5"]


@pytest.mark.parametrize(
    ("cell", "where", "flags"),
    [
        ("03/04/2020", "x > 2020-03-15", ["--date-format", "%d/%m/%Y"]),
        ("1,250", "x > 2", ["--decimal", "."]),
    ],
)
def test_a_cell_with_two_meanings_is_an_error_only_where_that_matters(kingest, cell, where, flags):
    message = refusal_of_text(kingest, f'n,x\n1,"{cell}"\n', "--where", where, code=2)
    assert f"'{cell}' on line 2 can be read in two ways; {flags[0]}" in message
    assert passing(kingest, "--where", where, *flags, cells=[cell]) == [cell]
    assert passing(kingest, "--where", where.replace("> 2", "> 1"), cells=[cell]) == [cell]


def test_notes_on_what_where_could_not_judge(kingest):
    text = "n,x\n1,NA\n2,soon\n3,5\n"
    assert "--null NA" in ingest_text(kingest, text, "--where", "x is not null").notes
    assert "that it compares with (1)" in ingest_text(kingest, text, "--where", "x > 1").notes
    assert "filtered every row" in ingest_text(kingest, text, "--where", "x = 6").notes


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--where", "x"], "is none of"),
        (["--where", "= 1"], "is none of"),
        (["--where", "x ="], "empty value"),
        (["--where", "x in 1,,2"], "empty value"),
        (["--where", "x > abc"], "must compare with a number"),
        (["--where", "x > 03/04/2020"], "must compare with a number"),
        (["--where", "x = 1 and n = 2"], "several conditions"),
        (["--where", "x in @nowhere.txt"], "nowhere.txt"),
        (["--sample", "0"], "percentage"),
        (["--sample", "101"], "percentage"),
        (["--sample-by", "x"], "needs --sample"),
        (["--limit", "-1"], "whole number"),
    ],
)
def test_refusals(kingest, flags, words):
    assert words in refusal_of_text(kingest, "n,x\n1,2\n", *flags, code=2)


def test_a_list_as_people_save_it(kingest):
    (kingest.folder / "ids.txt").write_bytes(b'\xef\xbb\xbf1\r\n\r\n"a b"\r\n 007 ')
    assert passing(kingest, "--where", "x in @ids.txt") == ["1", "1.0", "007", "a b"]
    for content, words in [(b",x\n0,1\n", "several columns"), ("1".encode("utf-16"), "not UTF-8")]:
        (kingest.folder / "ids.txt").write_bytes(content)
        assert words in refusal_of_text(kingest, "n,x\n1,2\n", "--where", "x in @ids.txt", code=2)


def test_a_million_ids(kingest):
    (kingest.folder / "ids.txt").write_text("".join(f"{n}\n" for n in range(0, 3_000_000, 3)))
    table = ingest_text(kingest, numbered(10_000, 2_995_000), "--where", "n in @ids.txt")
    assert table.column("n") == list(range(2_995_002, 3_000_000, 3))


def test_conditions_agree_with_duckdb(kingest):
    rng = random.Random(1)
    cell = lambda text: "" if rng.random() < 0.1 else text  # noqa: E731
    rows = [
        f"{n},{cell(rng.randint(-9, 9))},{cell(round(rng.gauss(0, 2), 2))},"
        f"{cell(f'2024-{rng.randint(1, 12):02}-15')},{cell(rng.choice('abc'))}\n"
        for n in range(20_000)
    ]
    path = write_files(kingest, {"t.csv": "n,i,f,d,s\n" + "".join(rows)}) / "t.csv"
    for conditions in [
        ["i >= 3", "f < 0.25"],
        ["d > '2024-06-15'", "s != 'a'", "i is not null"],
        ["i in (1, -2)", "f is null"],
        ["s not in ('a', 'b')", "f <= -1"],
    ]:
        table = ingest_one(kingest, path, *(f"--where={where}" for where in conditions))
        query = f"select n from read_csv('{path}') where {' and '.join(conditions)} order by n"
        assert table.column("n") == [n for (n,) in duckdb.sql(query).fetchall()]


def test_only_kept_rows_decide_types_and_bad_rows_come_first(kingest):
    text = "k,x,n\na,1,1\nb,word,2\nb,2,300\nb\na,2,4\n"
    table = ingest_text(kingest, text, "--where", "k = a", "--type", "n=int8", code=7)
    assert (table.types, table.counts) == (["string", "int64", "int8"], (5, 2, 1, 2))


def test_a_sample_is_fair_and_the_same_however_it_is_read(kingest):
    text = numbered(40_000)
    sample = ingest_text(kingest, text, "--sample", "5").column("n")
    assert 1850 < len(sample) < 2150
    assert 850 < sum(n % 2 for n in sample) < 1150 and 850 < sum(n < 20_000 for n in sample) < 1150
    other_dialect = text.replace(",", ";").replace("\n", "\r\n").encode()
    flags = ["--sample", "5%", "--threads", "3"]
    assert (
        ingest_one(kingest, "-", *flags, stdin=other_dialect, env=SMALL_BLOCKS).column("n")
        == sample
    )
    assert set(sample) < set(ingest_text(kingest, text, "--sample", "10").column("n"))
    reseeded = ingest_text(kingest, text, "--sample", "5", "--seed", "1").column("n")
    assert len(set(sample) & set(reseeded)) < 150
    assert len(ingest_text(kingest, text, "--sample", "100").rows) == 40_000


def test_shards_are_not_sampled_in_step(kingest):
    shards = {f"t_{n}.csv": numbered(2, 2 * n) for n in range(300)}
    sample = ingest_one(kingest, write_files(kingest, shards), "--sample", "50").column("n")
    assert 120 < sum(n % 2 for n in sample) < 180 and 260 < len(sample) < 340


@pytest.mark.parametrize("spell", [str, lambda key: f"{key * 7919:016x}z"], ids=["numbers", "text"])
def test_five_percent_of_customers_in_both_tables(kingest, spell):
    rng = random.Random(2)
    buyers = [spell(rng.randrange(10_000)) + ".0" * (spell is str) for _ in range(50_000)]
    files = {
        "customers.csv": "id,age\n" + "".join(f"{spell(n)},{n % 80}\n" for n in range(10_000)),
        "transactions.csv": "n,id\n" + "".join(f"{n},{key}\n" for n, key in enumerate(buyers)),
        "articles.csv": numbered(100),
    }
    folder = write_files(kingest, files)
    tables = ingest_all(kingest, folder, "--sample", "5", "--sample-by", "id")
    assert 430 < len(tables["customers"].rows) < 570
    query = f"""select * from read_csv('{folder}/transactions.csv')
        where id in (select id from '{tables["customers"].folder}/*.parquet') order by n"""
    assert tables["transactions"].rows == duckdb.sql(query).fetchall()
    assert len(tables["articles"].rows) == 100
    assert "articles: no column matches --sample-by" in tables["articles"].messages


@pytest.mark.parametrize("env", [{}, SMALL_BLOCKS], ids=["one block", "small blocks"])
def test_nothing_past_the_limit_counts(kingest, env):
    text = (
        b"n,x\n1,1\nbad\n2,2\nn,x\n3,3\n4,4\n5,word\nbad\nn,x\n" + b"6,6\n" * 300_000 + b"7,\xff\n"
    )
    table = ingest_text(kingest, text, "--limit", "3", "--where", "n != 2", env=env, code=7)
    assert (table.rows, table.counts) == ([(1, 1), (3, 3), (4, 4)], (6, 3, 2, 1))
    assert "checksum was not reached" in table.notes


def test_a_limit_that_is_not_met_reads_and_checks_all(kingest):
    assert "checksum" not in ingest_text(kingest, numbered(5), "--limit", "5").notes
    damaged = bytearray(gzip.compress(numbered(300_000).encode()))
    damaged[-6] ^= 1
    path = write_files(kingest, {"t.csv.gz": bytes(damaged)}) / "t.csv.gz"
    assert "t.csv.gz" in refusal(kingest, path, "--limit", "300001")
    assert ingest_one(kingest, path, "--limit", "0").names == ["n", "text"]


def test_a_limit_ends_an_endless_pipe(kingest):
    endless = ["bash", "-c", 'yes 1,2 | "$@"', "bash"]
    flags = ["--limit", "1000000", "--sample", "50"]
    assert ingest_one(kingest, "-", *flags, prefix=endless).counts[1] == 1_000_000


@pytest.mark.parametrize("limit", [0, 7, 10, 25, 115, 500])
@pytest.mark.parametrize("order", [sorted, lambda names: sorted(names, reverse=True)])
def test_the_limit_counts_a_tables_rows_across_its_shards(kingest, kaggle, limit, order):
    files = {f"t_{n}.csv": numbered(10, 10 * n).encode() for n in range(12)}
    files |= {
        "u_0.csv": numbered(30).encode(),
        "u_1.csv": numbered(30).replace("text", "x").encode(),
    }
    kaggle.add_competition("shards", {name: files[name] for name in order(files)})
    tables = ingest_all(kingest, "shards", "--limit", limit)
    assert {name: table.column("n") for name, table in tables.items()} == {
        "t": list(range(min(limit, 120))),
        "u_0": list(range(min(limit, 30))),
        "u_1": list(range(min(limit, 30))),
    }


def test_a_limit_stops_the_download(kingest, kaggle):
    rng = random.Random(3)
    text = ("n,x\n" + "".join(f"{n},{rng.randbytes(50).hex()}\n" for n in range(100_000))).encode()
    kaggle.add_competition("large", {"train.csv": text, "test.csv": text})
    tables = ingest_all(kingest, "large", "--limit", "100")
    assert [len(table.rows) for table in tables.values()] == [100, 100]
    assert kaggle.storage.bytes_sent < 3 * MB


@pytest.mark.parametrize("flags", [["--where", "x* = 1"], ["--sample=5", "--sample-by=x*"]])
def test_a_row_is_judged_by_one_column(kingest, flags):
    assert "matches x1 and x2" in refusal_of_text(kingest, "x1,x2\n1,2\n", *flags, code=2)


def test_a_word_does_not_fill_numbers_unnoticed(kingest):
    text = "n,age\n1,2.50\n2,\n"
    assert "not computed" in refusal_of_text(kingest, text, "--fill", "age=median", code=2)
    table = ingest_text(kingest, text, "--fill", "age=median", "--type", "age=string")
    assert table.column("age") == ["2.50", "median"] and "makes text" not in table.notes
    assert "makes text of age" in ingest_text(kingest, text, "--fill", "age=unknown").notes
