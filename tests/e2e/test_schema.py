"""Drafts, and types that the user sets."""

import json
import struct
import sys
import types
from datetime import UTC, date, datetime

import duckdb
import pandas as pd
import polars as pl
import pytest
from tables import exactly, ingest_all, ingest_one, ingest_text, refusal_of_text, write_files

SAMPLE = "id,price,day,note\n1,2.5,2024-01-31,a\n2,,2024-02-01,b\n3,NA,2024-02-02,a\n4,8,,c\n"


def sample_file(kingest, content=SAMPLE):
    return write_files(kingest, {"data.csv": content}) / "data.csv"


def draft(kingest, *args):
    return json.loads(kingest("schema", *args, "--json").stdout)["tables"]


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def test_a_draft_shows_types_null_shares_and_examples(kingest):
    lines = [line.split() for line in kingest("schema", sample_file(kingest)).stdout.splitlines()]
    assert lines[0] == ["data:", "4", "columns,", "from", "all", "4", "rows"]
    assert lines[2:] == [
        ["id", "int64", "0.0%", "1", "|", "2", "|", "3"],
        ["price", "float64", "50.0%", "2.5", "|", "8"],
        ["day", "date", "25.0%", "2024-01-31", "|", "2024-02-01", "|", "2024-02-02"],
        ["note", "string", "0.0%", "a", "|", "b", "|", "c"],
    ]
    assert not list(kingest.folder.glob("*-parquet"))


def test_an_unedited_draft_changes_nothing(kingest):
    early = "1,2,,03/04/2020,2024-01-31\n" * 50_000
    path = sample_file(kingest, f"a,b,c,d,e\n{early}1.5,x,7,31/01/2020,2024-01-31 10:00\n")
    kingest("schema", path, "-o", "draft.json")
    drafted = json.loads((kingest.folder / "draft.json").read_text())["tables"][0]["columns"]
    assert [c["type"] for c in drafted] == ["int64", "int64", "string", "string", "date"]
    final = ["float64", "string", "int64", "date", "timestamp"]
    assert [c["type"] for c in draft(kingest, path, "--full")[0]["columns"]] == final
    table = ingest_one(kingest, path, "--schema", "draft.json")
    assert table.types == final
    assert table.arrow == ingest_one(kingest, path).arrow


def test_a_draft_is_a_starting_point_for_other_files(kingest):
    first = ingest_text(kingest, "a,b,c\n1.5,x,1\n")
    table = ingest_text(kingest, "a,b,c\n1,2,\n", "--schema", first.out / "schema.json")
    assert table.types == ["float64", "string", "int64"]


def test_an_edited_type_is_set_and_stays_set(kingest):
    path = sample_file(kingest, "id,n\n1,5\n2,300\n3,7\n")
    schema = kingest.folder / "schema.json"
    kingest("schema", path, "-o", schema)
    schema.write_text(schema.read_text().replace('"n", "type": "int64"', '"n", "type": "int8"'))
    assert "--force" in kingest("schema", path, "-o", schema, code=2).stderr
    for _ in range(2):
        table = ingest_one(kingest, path, "--schema", schema, code=7)
        assert (table.types, table.rows) == (["int64", "int8"], [(1, 5), (3, 7)])
        assert [(bad["line"], bad["row"]) for bad in table.rejected] == [(3, "2,300")]
        schema = table.out / "schema.json"


def test_each_table_takes_its_own_part_of_a_schema(kingest):
    files = {"a/t.csv": "x\n1\n", "b/t.csv": "x\n1\n", "s_0.csv": "x\n1\n", "s_1.csv": "x\n2\n"}
    folder = write_files(kingest, files)
    tables = draft(kingest, folder)
    wanted = {"a_t": "int8", "b_t": "string", "s": "float32"}
    for table in tables:
        table["columns"][0]["type"] = wanted[table["name"]]
    (kingest.folder / "s.json").write_text(json.dumps({"tables": tables}))
    found = ingest_all(kingest, folder, "--schema", "s.json")
    assert {name: table.types[0] for name, table in found.items()} == wanted


@pytest.mark.parametrize("header", ["column,dtype\n", ",0\r\n", "", "\ufeffcolumn,dtype\n"])
def test_a_csv_of_pandas_types(kingest, header):
    dtypes = (
        'a,float16\nb,uint8\n"c,d",object\ne,category\nf,bool\ng,datetime64[ns]\nabsent,Int32\n'
    )
    (kingest.folder / "dtypes.csv").write_text(header + dtypes)
    content = 'a,b,"c,d",e,f,g\n0.1,255,007,x,1,2024-01-31\n'
    table = ingest_text(kingest, content, "--schema", "dtypes.csv")
    assert table.rows == [(single(0.1), 255, "007", "x", True, datetime(2024, 1, 31))]
    assert table.types[:2] == ["float32", "int16"]
    assert pd.read_parquet(table.folder)["e"].dtype == "category"


@pytest.mark.parametrize(
    "kind, fits, misfits",
    [
        ("bool", {"0": False, "YES": True, "t": True, "False": False, "NA": None}, ["2", "on"]),
        ("int8", {"007": 7, "3.0": 3, "-128": -128, "+127": 127}, ["128", "-129", "2.125", "x"]),
        ("int32", {"1,250,000": 1250000, "1e3": 1000}, ["2147483648", "inf", "0.5"]),
        ("int64", {"-9223372036854775808": -(2**63)}, ["9223372036854775808", "1e19"]),
        ("float64", {"038.9": 38.9, "12E3": 12000.0, "+5": 5.0}, ["9007199254740993", "1e999"]),
        ("float32", {"0.1": single(0.1), "16777217": 16777216.0}, ["1e39"]),
        ("float32", {"1.00000005960464478": 1 + 2**-23, "1.00000005960464477": 1.0}, ["x"]),
        ("date", {"2024-01-31 00:00": date(2024, 1, 31)}, ["2024-01-31 00:01", "2023-02-29"]),
        ("timestamp", {"31 Jan 2024": datetime(2024, 1, 31)}, ["20240131"]),
        ("string", {"1.50": "1.50", "NA": "NA"}, []),
    ],
)
def test_a_set_type_accepts_more_and_never_bends_a_value(kingest, kind, fits, misfits):
    cells = [*fits] * 8 + misfits + [*fits] * 8
    content = "n,v\n" + "".join(f'{n},"{cell}"\n' for n, cell in enumerate(cells))
    table = ingest_text(kingest, content, "--header", "--type", f"v={kind}", code=7 * bool(misfits))
    assert table.types[1] == kind
    assert exactly([table.column("v")]) == exactly([[*fits.values()] * 16])
    assert [bad["row"].split('"')[1] for bad in table.rejected] == misfits
    assert all(kind in bad["reason"] for bad in table.rejected)


def test_a_misfit_row_decides_no_other_type(kingest):
    table = ingest_text(kingest, "a,b\n1,1\nword,x\n2,2\n", "--type", "b=int64", code=7)
    assert table.rows == [(1, 1), (2, 2)]


@pytest.mark.parametrize(
    "pattern, cell, value",
    [
        ("%s", "1706659200.5", datetime(2024, 1, 31, 0, 0, 0, 500000, UTC)),
        ("%s", "-1", datetime(1969, 12, 31, 23, 59, 59, 0, UTC)),
        ("%Y%m%d%H", "2024013105", datetime(2024, 1, 31, 5)),
        ("%d/%m/%y %H.%M.%S.%f", "03/04/20 01.02.03.25", datetime(2020, 4, 3, 1, 2, 3, 250000)),
    ],
)
def test_a_date_format_for_a_set_type(kingest, pattern, cell, value):
    flags = "--type", "t=timestamp", "--date-format", pattern
    table = ingest_text(kingest, f"t\n{cell}\n", *flags, env={"TZ": "America/New_York"})
    assert table.rows == [(value,)]


@pytest.mark.parametrize(
    "cell, kind, flag", [("03/04/2020", "date", "--date-format"), ("1,250", "float64", "--decimal")]
)
def test_a_set_type_does_not_license_a_guess(kingest, cell, kind, flag):
    assert flag in refusal_of_text(kingest, f'n,v\n1,"{cell}"\n', "--type", f"v={kind}")


@pytest.mark.parametrize(
    "flags, says",
    [
        (["--type", "id=integer"], "int64"),
        (["--type", "idd=int8"], "matches no column"),
        (["--schema", "absent.json"], "absent.json"),
        (["--schema", "broken.json"], "line 2"),
        (["--schema", "later.json"], "format_version"),
    ],
)
def test_a_wrong_type_or_schema_is_a_usage_error(kingest, flags, says):
    (kingest.folder / "broken.json").write_text('{"tables":\n[,]}')
    (kingest.folder / "later.json").write_text('{"format_version": 2, "tables": []}')
    assert says in refusal_of_text(kingest, SAMPLE, *flags, code=2)


NAMES = ['a"); import os #', "b\\", "c\nd", "é'{x}", "when", "at"]


@pytest.fixture
def awkward(kingest):
    header = ",".join('"' + name.replace('"', '""') + '"' for name in NAMES)
    content = f"{header}\n1,2.5,x,true,2024-01-31,2024-01-31T10:00:00Z\n,3,y,false,,\n"
    return write_files(kingest, {"2 my-data.csv": content}) / "2 my-data.csv"


def code(kingest, path, language):
    text = kingest("schema", path, "--format", language).stdout
    names = {}
    exec(text, names)
    return names


def test_code_for_pandas_and_polars_reads_the_file(kingest, awkward):
    names = code(kingest, awkward, "pandas")
    dtypes, dates = names["table_2_my_data_dtypes"], names["table_2_my_data_dates"]
    frame = pd.read_csv(awkward, dtype=dtypes, parse_dates=dates)
    assert [dtype.kind for dtype in frame.dtypes] == list("ifObMM")
    schema = code(kingest, awkward, "polars")["table_2_my_data_schema"]
    assert schema == pl.read_parquet(ingest_one(kingest, awkward).folder).schema


def test_code_for_sql_makes_the_table(kingest, awkward):
    database = duckdb.connect()
    database.execute(kingest("schema", awkward, "--format", "sql").stdout)
    made, written = database.table('"2 my-data"'), ingest_one(kingest, awkward).parts[0]
    assert made.columns == NAMES
    assert made.types == database.read_parquet(str(written)).types


def test_code_for_spark_quotes_its_names(kingest, awkward, monkeypatch):
    class Recorder:
        def __getattr__(self, name):
            return lambda *arguments: arguments or name

    monkeypatch.setitem(sys.modules, "pyspark.sql", types.SimpleNamespace(types=Recorder()))
    (fields,) = code(kingest, awkward, "spark")["table_2_my_data_schema"]
    kinds = ["Long", "Double", "String", "Boolean", "Date", "Timestamp"]
    assert fields == [(name, f"{kind}Type") for name, kind in zip(NAMES, kinds, strict=True)]
