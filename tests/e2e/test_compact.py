"""--compact and --float32."""

import json
import random

import numpy as np
import pandas as pd
import pytest
from tables import ingest_all, ingest_one, ingest_text, write_files

MANY_GROUPS = {"flags": ["--memory", "1kB"], "env": {"KINGEST_BLOCK_SIZE": "64"}}


def column_of(cells, times=1):
    return "n;x\n" + "".join(f"1;{cell}\n" * times for cell in cells)


def as_printed(table):
    """What a user sees of each float32, and all other values as they are."""
    single = table.types[1] == "float32"
    return [float(str(np.float32(x))) if single and x is not None else x for x in table.column("x")]


def kind_of(table, name="x"):
    return next(column["type"] for column in table.report["columns"] if column["name"] == name)


@pytest.mark.parametrize("how", [{"flags": [], "env": {}}, MANY_GROUPS], ids=["one block", "late"])
@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["-128", "127", ""], "int8"),
        (["1", "128"], "int16"),
        (["1", "200", "-32769"], "int32"),
        (["1", "2147483648"], "int64"),
        (["0.1", "-45.1234", "3", "inf", "1e-30", "2.5e20"], "float32"),
        (["0.12345679", "3.4028235e38"], "float32"),
        (["16777216", "100000000", "0.5"], "float32"),
        (["1", "16777217", "100000000", "0.5"], "float64"),
        (["0.1", "0.123456789"], "float64"),
        (["0.1", "0.10000000149011612"], "float64"),
        (["0.1", "1e39"], "float64"),
        (["0.1", "1e-46"], "float64"),
        (["1,250", "2,5"], "float32"),
        (["1,250", "1,250,000"], "int32"),
        (["1", "2", "word"], "category"),
        (["true", "false"], "bool"),
    ],
)
def test_the_narrowest_type_that_loses_nothing(kingest, how, cells, kind):
    text = column_of(cells, 40)
    table = ingest_text(kingest, text, "--compact", *how["flags"], env=how["env"])
    assert kind_of(table) == kind
    assert as_printed(table) == ingest_text(kingest, text).column("x")


def test_float32_is_chosen_exactly_where_numpy_prints_every_value_back(kingest):
    rng = random.Random(4)
    columns = []
    for _ in range(600):
        digits, power = rng.randint(5, 9), rng.randint(-12, 12)
        columns.append([f"{rng.uniform(1, 10):.{digits - 1}f}e{power:+}" for _ in range(3)])
    rows = [[f"c{n}" for n in range(len(columns))], *zip(*columns, strict=True)]
    table = ingest_text(kingest, "".join(",".join(row) + "\n" for row in rows), "--compact")
    fits = [all(float(str(np.float32(x))) == float(x) for x in cells) for cells in columns]
    assert table.types == ["float32" if fit else "float64" for fit in fits]
    assert 100 < sum(fits) < 500


def test_only_text_that_repeats_is_a_category(kingest):
    rows = (f"id{n},{'abc'[n % 3]},{n if n < 3000 else 'x'},{n % 100 or ''}\n" for n in range(9000))
    table = ingest_text(
        kingest,
        "id,c,late,n\n" + "".join(rows),
        "--compact",
        "--memory",
        "100kB",
        env={"KINGEST_BLOCK_SIZE": "4096"},
    )
    frame = pd.read_parquet(table.folder)
    assert [str(kind) for kind in frame.dtypes[1:]] == ["category", "category", "Int8"]
    assert kind_of(table, "id") == "string"
    assert list(frame["late"]) == [str(n) if n < 3000 else "x" for n in range(9000)]


def test_a_set_type_is_not_narrowed_and_a_fill_counts(kingest):
    flags = ["--compact", "--type", "a=int64", "--fill", "b=1000", "--fill", "c=0.123456789"]
    table = ingest_text(kingest, "a,b,c\n1,1,0.5\n2,,\n", *flags)
    assert table.types == ["int64", "int16", "float64"]
    assert table.rows == [(1, 1, 0.5), (2, 1000, 0.123456789)]


@pytest.mark.parametrize(
    ("train", "test", "kind"),
    [
        (["1"], ["1000"], "int16"),
        (["1"], ["0.5"], "float32"),
        (["16777217"], ["0.5"], "float64"),
        (["0.5"], ["0.123456789"], "float64"),
        (["1000"], [""], "int16"),
        (["2024-01-31"], ["2024-01-31 10:00"], "timestamp"),
        (["2024-01-31 10:00Z"], [""], "timestamp"),
        (["31/01/2024"], ["01/31/2024"], "date"),
        (["1.50", "2"], ["a", "b"], "string"),
        (["9007199254740993", "1"], ["0.5", "2"], "string"),
        (["a"] * 9, ["b", "c"], "category"),
    ],
)
def test_train_and_test_agree(kingest, train, test, kind):
    folder = write_files(kingest, {"train.csv": column_of(train), "test.csv": column_of(test)})
    tables = ingest_all(kingest, folder, "--compact")
    assert [kind_of(table) for table in tables.values()] == [kind, kind]
    assert tables["train"].arrow.schema.types == tables["test"].arrow.schema.types
    if kind == "string":
        assert tables["train"].column("x") == train
        assert "--type" in tables["train"].notes


def test_a_number_past_float32_keeps_the_other_table_from_rounding(kingest):
    folder = write_files(kingest, {"train.csv": "x\n0.123456789\n", "test.csv": "x\n1e+300\n"})
    tables = ingest_all(kingest, folder, "--compact", "--float32")
    assert (tables["train"].types, tables["train"].rows) == (["float64"], [(0.123456789,)])


def test_a_schema_gives_back_the_category_of_a_column_in_doubt(kingest):
    text = "n,day\n1,03/04/2020\n2,03/04/2020\n"
    first = ingest_text(kingest, text, "--compact")
    again = ingest_text(kingest, text, "--schema", first.out / "schema.json")
    assert again.report["columns"][1]["type"] == "category"


def test_a_compact_schema_may_still_widen(kingest):
    first = ingest_text(kingest, "a,b,c\n1,1000,0.5\n", "--compact")
    text = "a,b,c\n1000,1,0.123456789\n"
    table = ingest_text(kingest, text, "--schema", first.out / "schema.json")
    assert (table.types, table.rows) == (["int16", "int16", "float64"], [(1000, 1, 0.123456789)])
    drafted = json.loads(kingest("schema", "-", "--compact", "--json", stdin=text.encode()).stdout)
    assert [c["type"] for c in drafted["tables"][0]["columns"]] == ["int16", "int8", "float64"]


@pytest.mark.parametrize("how", [{"flags": [], "env": {}}, MANY_GROUPS], ids=["one block", "late"])
def test_float32_rounds_once_and_never_to_infinity(kingest, how):
    # As a double, this lies exactly between two floats.
    tricky = "1.00000005960464477539062500001"
    cells = ["16777217", "0.123456789", tricky, "", "1e-60"]
    options = {"env": how["env"]}
    table = ingest_text(kingest, column_of(cells, 40), "--float32", *how["flags"], **options)
    assert table.types == ["int64", "float32"]
    assert table.column("x")[::40] == [
        16777216,
        float(np.float32(0.123456789)),
        1 + 2**-23,
        None,
        0,
    ]
    table = ingest_text(
        kingest, column_of(["0.1", "1e39"], 40), "--float32", *how["flags"], **options
    )
    assert table.column("x")[::40] == [0.1, 1e39]


def test_narrow_types_widen_late_on_a_pipe(kingest):
    text = "a,b\n" + "1,0.1\n" * 3_000_000 + "3000000000,0.123456789\n"
    table = ingest_one(kingest, "-", "--compact", stdin=text.encode())
    assert [table.row(0), table.row(-1)] == [(1, 0.1), (3_000_000_000, 0.123456789)]


def test_row_names_make_no_other_column_text(kingest):
    files = {"a.csv": '"",x\nYale,1\n', "b.csv": ",x\n1,2\n", "c.csv": "0.5,7\n1.5,8\n"}
    tables = ingest_all(kingest, write_files(kingest, files), "--compact")
    assert [table.types[0] for table in tables.values()] == ["string", "float32", "float32"]
