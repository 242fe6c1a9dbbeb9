"""Outside test data: small hard cases, real files and csv-spectrum. Skipped where there is none."""

import csv
import datetime
import json
import zipfile

import pytest
from conftest import CASES
from tables import exactly, ingest_all, ingest_one, refusal

WINDOWS = ["--encoding", "windows-1252"]
REAL_SIZES = {
    "auto-mpg.csv": (398, 9),
    "co2-by-sector.csv": (34, 11),
    "exercise.csv": (90, 6),
    "glass.data": (214, 11),
    "house-prices-test.csv": (1459, 80),
    "mall-customers.csv": (200, 5),
    "nifty50-esg.csv": (50, 15),
    "norway-car-sales.csv": (2694, 6),
    "supermarket-sales.csv": (1000, 17),
    "treatment.csv": (105, 3),
    "winequality-red.csv": (1599, 12),
    "train.csv.zip": (137, 43),
}
BUNDLE_SIZES = {
    "titanic.zip": {"train": (891, 12), "test": (418, 11), "gender_submission": (418, 2)},
    "archive.zip": {
        "Advertising": (200, 5),
        "Auto": (397, 9),
        "Ch10Ex11": (1000, 40),
        "College": (777, 19),
        "Credit": (400, 12),
        "Heart": (303, 15),
        "Income1": (30, 3),
        "Income2": (30, 4),
    },
}


def stems(pattern):
    return sorted(path.stem for path in CASES.glob(pattern))


@pytest.mark.parametrize("name", stems("csv/*.json"))
def test_hard_case(kingest, cases, name):
    case = json.loads((cases / "csv" / f"{name}.json").read_bytes())
    arguments = [cases / "csv" / case["file"], *case["flags"]]
    if "columns" in case:
        table = ingest_one(kingest, *arguments, code=case["exit"])
        messages = table.messages
        assert list(map(list, zip(table.names, table.types, strict=True))) == case["columns"]
        assert (len(table.arrow), len(table.rejected)) == (case["row_count"], case["rejected"])
        for index, expected in case["rows"].items():
            row = table.row(int(index))
            row = [str(cell) if isinstance(cell, datetime.date) else cell for cell in row]
            assert exactly([row]) == exactly([expected])
    else:
        messages = refusal(kingest, *arguments, code=case["exit"])
    for text in case.get("says", []):
        assert text in messages


@pytest.mark.parametrize("name", stems("csv-spectrum/csvs/*.csv"))
def test_csv_spectrum(kingest, cases, name):
    suite = cases / "csv-spectrum"
    table = ingest_one(kingest, suite / "csvs" / f"{name}.csv", "--all-text")
    expected = json.loads((suite / "json" / f"{name}.json").read_bytes())
    assert table.arrow.to_pylist() == [
        {column: cell or None for column, cell in row.items()} for row in expected
    ]


def as_python_reads(cell, kind):
    if not cell or (kind != "string" and cell.strip() in ("NA", "N/A", "?", "")):
        return None
    if kind == "date":
        return datetime.datetime.strptime(cell, "%m/%d/%Y" if "/" in cell else "%Y-%m-%d").date()
    return {"string": str, "int64": int, "float64": float}[kind](cell)


def assert_agrees_with_python(table, content, encoding="utf-8", delimiter=","):
    lines = [line.decode(encoding) for line in content.splitlines(keepends=True)]
    rows = list(csv.reader(lines, delimiter=delimiter))[-len(table.arrow) :]
    kinds = table.types
    assert exactly(table.rows) == exactly(map(as_python_reads, row, kinds) for row in rows)


@pytest.mark.parametrize("name", REAL_SIZES)
def test_real_file(kingest, cases, name):
    path, is_windows = cases / "real" / name, name == "norway-car-sales.csv"
    table = ingest_one(kingest, path, *WINDOWS * is_windows)
    assert table.arrow.shape == REAL_SIZES[name]
    assert_agrees_with_python(
        table,
        zipfile.ZipFile(path).read(path.stem) if path.suffix == ".zip" else path.read_bytes(),
        encoding="cp1252" if is_windows else "utf-8",
        delimiter=";" if name == "winequality-red.csv" else ",",
    )


@pytest.mark.parametrize("name", BUNDLE_SIZES)
def test_real_bundle(kingest, cases, name):
    tables = ingest_all(kingest, cases / "real" / name)
    assert {name: table.arrow.shape for name, table in tables.items()} == BUNDLE_SIZES[name]
    with zipfile.ZipFile(cases / "real" / name) as bundle:
        for table in tables.values():
            assert_agrees_with_python(table, bundle.read(f"{table.name}.csv"))


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("auto-mpg.csv", {"horsepower": "int64", "mpg": "float64"}),
        ("co2-by-sector.csv", {"column_1": "int64"}),
        ("exercise.csv", {"column_1": "int64", "pulse": "int64", "diet": "string"}),
        ("glass.data", {"column_1": "int64", "column_2": "float64", "column_11": "int64"}),
        ("house-prices-test.csv", {"LotFrontage": "int64", "Alley": "string"}),
        ("mall-customers.csv", {"CustomerID": "string", "Age": "int64"}),
        ("supermarket-sales.csv", {"Date": "date", "Time": "string", "Total": "float64"}),
        ("winequality-red.csv", {"fixed acidity": "float64", "quality": "int64"}),
        ("train.csv.zip", {"Open Date": "date", "City": "string"}),
    ],
)
def test_real_types(kingest, cases, name, types):
    table = ingest_one(kingest, cases / "real" / name)
    assert types.items() <= dict(zip(table.names, table.types, strict=True)).items()


def test_real_windows_file_needs_its_encoding(kingest, cases):
    message = refusal(kingest, cases / "real" / "norway-car-sales.csv")
    assert all(text in message for text in ["norway-car-sales.csv", "1576", "--encoding"])
