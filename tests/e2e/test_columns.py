"""--columns, --drop, --rename and --fill."""

import datetime as dt

import pytest
from tables import (
    exactly,
    ingest_all,
    ingest_one,
    ingest_text,
    refusal,
    refusal_of_text,
    tables_in,
    write_files,
)

TEXT = "id,Name,v_1,v_2,Value\n1,ann,0.5,7,x\n2,bob,1.5,8,y\n"
TWO_TABLES = {
    "train.csv": "id,id_01,y\n1,5,0\n",
    "test.csv": "id,id-01\n2,6\n",
    "meta.csv": "k,v\na,1\n",
}
SMALL_BLOCKS = {"KINGEST_BLOCK_SIZE": "64"}


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        (["--columns", "v_2,id"], ["v_2", "id"]),
        (["--columns", "name", "--columns", " id , NAME"], ["Name", "id"]),
        (["--columns", "v*"], ["v_1", "v_2"]),
        (["--drop", "V*,id"], ["Name", "v_1", "v_2"]),
        (["--columns", "id,v_*", "--drop", "v_1"], ["id", "v_2"]),
        (["--rename", "id=key", "--columns", "key,v_1"], ["key", "v_1"]),
        (["--rename", "id=key", "--columns", "id"], ["key"]),
        (
            ["--rename", "v_1=v_2", "--rename", "v_2=v_1", "--drop", "id,Name"],
            ["v_2", "v_1", "Value"],
        ),
        (["--drop", "Value,v_*", "--rename", "Name=Value"], ["id", "Value"]),
        (["--source-column", "file", "--columns", "file,id"], ["id", "file"]),
    ],
)
def test_the_columns_that_are_kept(kingest, flags, names):
    assert ingest_text(kingest, TEXT, *flags).names == names


@pytest.mark.parametrize("flag", ["--drop=file", "--rename=file=x", "--type=file=category"])
def test_a_flag_that_cannot_change_the_source_column_says_so(kingest, flag):
    result = kingest(
        "ingest", "-", "-o", "out", "--source-column=file", flag, stdin=b"a\n1\n", code=2
    )
    assert "cannot change the --source-column" in result.stderr


def test_values_follow_their_columns(kingest):
    flags = ["--columns", "v_2,Name,id", "--rename", "v_2=n", "--type", "n=int8"]
    table = ingest_text(kingest, TEXT, *flags)
    assert (table.types, table.rows) == (
        ["int8", "string", "int64"],
        [(7, "ann", 1), (8, "bob", 2)],
    )


def test_odd_names(kingest):
    text = '"a,b",price [usd],c=d\n1,2,3\n'
    table = ingest_text(
        kingest, text, "--columns", r"price [usd],a\,b,c=d", "--rename", r"c\=d=e=f"
    )
    assert (table.names, table.rows) == (["price [usd]", "a,b", "e=f"], [(2, 1, 3)])


def test_a_column_that_is_left_out_makes_no_bad_row_and_no_second_reading(kingest):
    text = "a,b\n" + "1,1.50\n" * 3_000_000 + "2,word\n"
    table = ingest_one(kingest, "-", "--drop", "b", "--type", "b=float64", stdin=text.encode())
    assert table.counts == (3_000_001, 3_000_001, 0, 0)


def test_a_bad_row_names_its_column_among_fewer(kingest):
    table = ingest_text(
        kingest, "a,b,c\n1,2,3\n4,5,x\n", "--columns", "c", "--type", "c=int8", code=7
    )
    assert [(row["row"], row["reason"]) for row in table.rejected] == [
        ("4,5,x", "a value in column c that does not fit int8")
    ]


def test_a_flag_applies_to_the_tables_that_have_the_column(kingest):
    flags = ["--rename", "id-01=id_01", "--columns", "id_01,y", "--where", "y = 0"]
    tables = ingest_all(kingest, write_files(kingest, TWO_TABLES), *flags)
    assert {name: (table.names, table.rows) for name, table in tables.items()} == {
        "train": (["id_01", "y"], [(5, 0)]),
        "test": (["id_01"], [(6,)]),
        "meta": (["k", "v"], [("a", 1)]),
    }
    assert "meta: no column matches --columns" in tables["meta"].messages
    assert "no column matches --where y" in tables["test"].messages


def test_a_member_of_a_united_table_has_nulls_for_what_it_lacks(kingest):
    folder = write_files(kingest, TWO_TABLES)
    united = [folder, "--table", "all", "--columns", "id"]
    assert ingest_one(kingest, *united).rows == [(None,), (2,), (1,)]
    assert ingest_one(kingest, *united, "--fill", "id=-1").rows == [(-1,), (2,), (1,)]
    assert ingest_one(kingest, *united, "--where", "y = 0").rows == [(1,)]
    assert ingest_one(kingest, *united, "--where", "y is null").rows == [(None,), (2,)]


@pytest.mark.parametrize(
    "flags",
    [
        ["--columns", "id,id01"],
        ["--drop", "id01"],
        ["--rename", "id01=x"],
        ["--where", "id01 > 1"],
        ["--fill", "id01=0"],
        ["--type", "id01=int8"],
        ["--partition-by", "id01"],
        ["--sample", "5", "--sample-by", "id01"],
    ],
)
def test_a_column_that_no_table_has_gets_near_names(kingest, flags):
    message = refusal(kingest, write_files(kingest, TWO_TABLES), *flags, code=2)
    assert "'id01' matches no column. The nearest names are id-01, id_01" in message


def test_a_mistyped_column_is_refused_before_an_endless_pipe_is_read(kingest):
    endless = ["bash", "-c", 'yes 1,2 | "$@"', "bash"]
    assert "'c' matches no column" in refusal(
        kingest, "-", "--names", "a,b", "--columns", "c", prefix=endless, code=2
    )


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--drop", "*"], "leave data no column"),
        (["--rename", "id=NAME"], "two columns named"),
        (["--rename", "id"], "OLD=NEW"),
        (["--rename", "id="], "OLD=NEW"),
        (["--fill", "0"], "GLOB=VALUE"),
        (["--fill", "id=300", "--type", "id=int8"], "does not fit the type int8"),
    ],
)
def test_refusals(kingest, flags, words):
    assert words in refusal_of_text(kingest, TEXT, *flags, code=2)


DAY = dt.date(2024, 1, 31)


@pytest.mark.parametrize("env", [{}, SMALL_BLOCKS], ids=["one block", "many groups"])
@pytest.mark.parametrize(
    ("cells", "fill", "kind", "values"),
    [
        (["", "1", "NA", r"\N"], "x=0", "int64", [0, 1, 0, 0]),
        (["1", ""], "x=0.5", "float64", [1.0, 0.5]),
        (["1", "2"], "x=0.5", "int64", [1, 2]),
        (["1", "", "2.5"], "x=-1", "float64", [1.0, -1.0, 2.5]),
        (["1", "", "a"], "x=00", "string", ["1", "00", "a"]),
        (["1", ""], "x=none", "string", ["1", "none"]),
        (["1.50", ""], "x=none", "string", ["1.50", "none"]),
        (["", "NA", "FR"], "x=a=b", "string", ["a=b", "NA", "FR"]),
        (["", ""], "x=0", "int64", [0, 0]),
        (["", ""], "x=none", "string", ["none", "none"]),
        (["true", ""], "x*=0", "bool", [True, False]),
        (["", "2024-01-31"], "x*=0", "date", [None, DAY]),
        (["", "01/02/2024", "31/01/2024"], "x=2024-01-31", "date", [DAY, dt.date(2024, 2, 1), DAY]),
        (["", "01/02/2024"], "x*=0", "string", ["0", "01/02/2024"]),
        (["1", "", "2.5"], "x=9007199254740993", "string", ["1", "9007199254740993", "2.5"]),
    ],
)
def test_fill(kingest, env, cells, fill, kind, values):
    text = "n,x\n" + "".join(f"1,{cell}\n" * 50 for cell in cells)
    flags = ["--memory", "1kB"] if env else []
    table = ingest_text(kingest, text, "--fill", fill, *flags, env=env)
    assert table.types == ["int64", kind]
    assert exactly(table.rows) == exactly([(1, value) for value in values for _ in range(50)])


def test_fill_says_what_it_did_and_what_it_left(kingest):
    table = ingest_text(kingest, "n,day\n,2024-01-31\nNA,\n3,\n", "--fill", "*=0")
    assert "--fill replaced the nulls in n (2)" in table.notes
    assert "nulls stay in day" in table.notes


def test_a_fill_that_would_leave_na_as_text_is_refused(kingest):
    message = refusal_of_text(kingest, "n,x\n1,1\n2,NA\n", "--fill", "x=none", code=2)
    assert "the --fill of column x does not fit int64" in message


def test_united_members_keep_the_order_of_columns(kingest):
    folder = write_files(kingest, {"a.csv": "x,n\np,1\n", "b.csv": "y,m\nq,2\n"})
    for names in ["y", "x", "m", "n"], ["x", "n", "y", "m"]:
        kingest("ingest", folder, "-o", "data", "--table=t", "--columns", ",".join(names))
        table = tables_in(kingest.folder / "data")["t"]
        assert (table.names, table.column("y")) == (names, [None, "q"])
