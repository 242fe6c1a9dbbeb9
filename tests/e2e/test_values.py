"""Which type a column gets, and that no value changes on the way."""

from datetime import date, datetime, timezone

import pytest
from tables import as_csv, exactly, ingest_text

INT64_MAX = 2**63 - 1
JAN_31 = date(2024, 1, 31)
MISSING = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None", "?", " ", "   "]


def at(*time, zone=None):
    return datetime(2024, 1, 31, *time, tzinfo=zone)


def utc(*time):
    return at(*time, zone=timezone.utc)


def column_of(kingest, cells, *flags, **dialect):
    return ingest_text(kingest, as_csv([("n", "value"), *enumerate(cells)], **dialect), *flags)


def assert_holds(table, kind, values):
    assert table.types[1] == kind
    assert exactly([table.column("value")]) == exactly([values])


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("bool", {"true": True, "FALSE": False, "True": True, "fAlSe": False, " true ": True}),
        ("int64", {"0": 0, "1": 1}),
        ("int64", {"-12": -12, " 7": 7, "8  ": 8, "20240131": 20240131}),
        ("int64", {str(n): n for n in [INT64_MAX, -INT64_MAX - 1, 2**53 + 1]}),
        ("int64", {str(n): n for digits in range(19) for n in [10**digits - 1, -(10**digits)]}),
        ("float64", {"1.0": 1.0, "2.0": 2.0}),
        ("float64", {"1": 1.0, " 2.5 ": 2.5, str(2**53): 2.0**53, str(-(2**53)): -(2.0**53)}),
        ("float64", {"12E3": 12000.0, "1.5": 1.5}),
        ("float64", {"12E3": 12000.0, "1e-05": 1e-05}),
        ("float64", {"1,088.73": 1088.73, "-12,345,678.5": -12345678.5, "1,250": 1250.0, "7": 7.0}),
        ("float64", {"1.299,99": 1299.99, "1.250": 1250.0, "12,5": 12.5}),
        ("float64", {"1\xa0299,99": 1299.99, "1\xa0250": 1250.0, "12,5": 12.5}),
        ("float64", {"-1\u202f299\u202f000.5": -1299000.5, "7": 7.0}),
        ("int64", {"1\xa0250": 1250, "12\u202f000\u202f000": 12000000, "7": 7}),
        ("date", {"2024-01-31": JAN_31, " 2024-02-29 ": date(2024, 2, 29)}),
        ("date", {str(day): day for day in [date.min, date(1969, 12, 31), date.max]}),
        ("date", {"2024/01/31": JAN_31}),
        ("date", {"31.01.2024": JAN_31}),
        ("date", {"03.04.2024": date(2024, 4, 3)}),
        ("date", {"31 Jan 2024": JAN_31, "1 Dec 1999": date(1999, 12, 1)}),
        ("date", {"31-Jan-2024": JAN_31}),
        ("date", {"January 31, 2024": JAN_31, "May 5, 2020": date(2020, 5, 5)}),
        ("date", {"03/04/2024": date(2024, 4, 3), "31/01/2024": JAN_31}),
        ("date", {"3/4/2024": date(2024, 3, 4), "1/31/2024": JAN_31}),
        ("timestamp", {"2024-01-31 17:26:21": at(17, 26, 21), "2024-01-31T00:00:00": at()}),
        ("timestamp", {"2024-01-31 17:26": at(17, 26), "2024-01-31": at()}),
        ("timestamp", {"2024-01-31 01:02:03.5": at(1, 2, 3, 500000)}),
        ("timestamp", {"2024-01-31 01:02:03.000001": at(1, 2, 3, 1)}),
        ("timestamp", {"1969-12-31 23:59:59.25": datetime(1969, 12, 31, 23, 59, 59, 250000)}),
        ("timestamp", {"1/31/2024 12:05 AM": at(0, 5), "1/31/2024 12:05:09 PM": at(12, 5, 9)}),
        ("timestamp", {"1/31/2024 1:05 PM": at(13, 5), "1/2/2024": datetime(2024, 1, 2)}),
        ("timestamp", {"31.01.2024 08:30": at(8, 30)}),
        ("timestamp", {"31 Jan 2024 08:30:01": at(8, 30, 1)}),
        ("timestamp UTC", {"2024-01-31T10:00:00Z": utc(10), "2024-01-31 11:00:00 UTC": utc(11)}),
        ("timestamp UTC", {f"2024-01-31 10:00:00+{zone}": utc(8) for zone in ["02", "0200"]}),
        ("timestamp UTC", {"2024-01-30 23:00:00.5-05:30": utc(4, 30, 0, 500000)}),
    ],
    ids=lambda given: "|".join(given)[:60] if isinstance(given, dict) else given,
)
def test_typed_column(kingest, kind, values):
    assert_holds(column_of(kingest, values), kind, list(values.values()))


def test_decimals_become_the_nearest_double(kingest):
    cells = [
        *["1.5", ".5", "-.5", "+1.5", "1e-05", "1E+22", "1e23", "-0.0", "inf", "-inf"],
        *["0.1", "0.30000000000000004", "123456789.123456789", "0.000000000000000000000001"],
        # Halfway between two doubles, and a hair above.
        *["9007199254740993.0", "9007199254740993.0000000000000000000000001"],
        "1.00000000000000011102230246251565404236316680908203125",
        "1.00000000000000011102230246251565404236316680908203126",
        *["1.7976931348623157e308", "2.2250738585072011e-308", "4.9e-324", "0." + "3" * 800],
    ]
    assert_holds(column_of(kingest, cells), "float64", list(map(float, cells)))


@pytest.mark.parametrize(
    "cells",
    [
        *[["yes", "no"], ["T", "F"], ["true", "1"], ["true", "1.5"], ["true", "truer"]],
        *[["12", odd] for odd in ["007", "-007", "00", "+4412345", "0x1F", "1_000", "1 2", "-"]],
        *[["12", odd] for odd in [str(INT64_MAX + 1), str(-INT64_MAX - 2), "9" * 30, "١٢"]],
        *[["1.5", odd] for odd in ["038.9", "1e999", "-1e999", str(2**53 + 1), "1.2.3", "."]],
        *[["1.5", odd] for odd in ["1e", "e5", "0x1p3", "1.5f", "--1", "$1.50", "15%"]],
        *[["12E3", "85751e12", "12345678"], ["2,3", "4,5"], ["1,088.73", "1.299,99"]],
        *[["1,088.73", odd] for odd in ["1,08.73", "1234,567.5", ",088.73"]],
        *[["12", odd] for odd in ["612 345 678", "012\xa0345", "114\xa055", "3\xa0kg", "5€"]],
        *[["2024-01-31", odd] for odd in ["2023-02-29", "2024-13-01", "2024-04-31", "12"]],
        *[["31/01/2024", "01/31/2024"], ["31/01/24", "30/01/24"], ["13:08", "09:15"]],
        *[["2024-01-31 10:00:00", f"2024-01-31 {odd}"] for odd in ["25:00:00", "10:61:00"]],
        ["2024-01-31 10:00:00", "2009-06-15 17:26:21.0000001"],
        ["2024-01-31 10:00:00", "2024-01-31 10:00:00Z"],
        ["1/31/2024 1:00 PM", "1/31/2024 13:00 AM"],
        ["é", "e\u0301", "ﬁ", "日本語", "🙂", "\ufeffmark", "a\tb", "back\\slash", "\\n"],
    ],
    ids=lambda cells: "|".join(cells)[:60],
)
@pytest.mark.parametrize("step", [1, -1], ids=["forwards", "backwards"])
def test_stays_text(kingest, cells, step):
    assert_holds(column_of(kingest, cells[::step]), "string", cells[::step])


def test_quotes_do_not_change_a_type(kingest):
    table = ingest_text(
        kingest, '"a","b","c","d"\n"1","1.5","true","2024-01-31"\n"","","",""\n2,,,\n'
    )
    assert exactly(table.rows) == exactly([(1, 1.5, True, JAN_31), [None] * 4, (2, *[None] * 3)])


@pytest.mark.parametrize(
    ("kind", "cell", "value"),
    [
        ("bool", "true", True),
        ("int64", "4", 4),
        ("float64", "4.5", 4.5),
        ("date", "2024-01-31", JAN_31),
        ("timestamp", "2024-01-31 10:00", at(10)),
    ],
)
def test_missing_tokens_are_null_in_a_typed_column(kingest, kind, cell, value):
    nulls = ["", "\\N", *MISSING]
    table = column_of(kingest, [*nulls, cell, *nulls])
    assert_holds(table, kind, [*[None] * len(nulls), value, *[None] * len(nulls)])


@pytest.mark.parametrize("others", [["Chad"], []], ids=["among text", "alone"])
def test_missing_tokens_are_text_elsewhere(kingest, others):
    table = column_of(kingest, ["", "\\N", *MISSING, *others])
    assert_holds(table, "string", [None, None, *MISSING, *others])
    assert "--null" in table.notes


def test_empty_column_is_a_string(kingest):
    assert_holds(column_of(kingest, ["", "\\N"]), "string", [None, None])


def test_null_flag_applies_to_all_columns_or_those_named(kingest):
    content = "code,depth,height\nNA,-999,-999\nFR,3,4\n"
    table = ingest_text(kingest, content, "--null", "NA", "--null", "d*=-999")
    assert table.rows == [(None, None, -999), ("FR", 3, 4)]


@pytest.mark.parametrize(
    ("cells", "flags", "values"),
    [
        (["1,250", "3,500"], ["--decimal", "."], [1250, 3500]),
        (["1,250", "3,500"], ["--decimal", ","], [1.25, 3.5]),
        (["03/04/2024"], ["--date-format", "%d/%m/%Y"], [date(2024, 4, 3)]),
        (["03/04/2024"], ["--date-format", "%m/%d/%Y"], [date(2024, 3, 4)]),
        (["pear", " fig  "], ["--trim"], ["pear", "fig"]),
        (["1", "2", "3", "4", "5", "-"] + ["6"] * 200, ["--null", "-"], [1, 2, 3, 4, 5, None]),
    ],
)
def test_a_note_names_the_flag_that_settles_a_column(kingest, cells, flags, values):
    unsettled = column_of(kingest, cells)
    assert_holds(unsettled, "string", cells)
    assert flags[0] in unsettled.notes
    assert column_of(kingest, cells, *flags).column("value")[: len(values)] == values


def test_a_note_gives_the_first_odd_cell_and_its_line(kingest):
    table = column_of(kingest, ["1.5"] * 1232 + ["broken"] + ["2.5"] * 500 + ["lost"])
    assert "broken" in table.notes
    assert "1234" in table.notes.replace(",", "")


def test_decimal_commas_count_between_semicolons(kingest):
    table = column_of(kingest, ["12,5", "-0,25", "1,250", "3"], delimiter=";")
    assert_holds(table, "float64", [12.5, -0.25, 1.25, 3.0])


def test_points_are_ambiguous_beside_decimal_commas(kingest):
    content = "price;sold\n12,5;1.250\n3,75;2.500\n"
    table = ingest_text(kingest, content)
    assert table.rows == [(12.5, "1.250"), (3.75, "2.500")]
    assert "--decimal" in table.notes
    assert ingest_text(kingest, content, "--decimal", ",").rows == [(12.5, 1250), (3.75, 2500)]


def test_points_are_decimal_between_semicolons_otherwise(kingest):
    assert_holds(column_of(kingest, ["1.250", "2.500"], delimiter=";"), "float64", [1.25, 2.5])


def test_a_settled_date_order_gets_a_note(kingest):
    assert "value" in column_of(kingest, ["03/04/2024", "31/01/2024"]).notes


def test_all_text_keeps_every_spelling(kingest):
    cells = ["1.50", "NA", " 7", "true", "2024-01-31"]
    table = column_of(kingest, [*cells, ""], "--all-text")
    assert table.types == ["string", "string"]
    assert table.column("value") == [*cells, None]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (" a ,b  ,c", ["a", "b", "c"]),
        (",b,", ["column_1", "b", "column_3"]),
        ("a,A,a", ["a", "A_2", "a_3"]),
        ('"x, y","say ""hi""",größe (m²)', ["x, y", 'say "hi"', "größe (m²)"]),
    ],
)
def test_column_names(kingest, header, names):
    assert ingest_text(kingest, f"{header}\n1,2,3\n4,5,6\n").names == names


@pytest.mark.parametrize("header", ["a,a,a_2", "a_2,a,a", "column_2,,x", "É,é,É"])
def test_made_up_names_never_clash(kingest, header):
    table = ingest_text(kingest, f"{header}\n1,2,3\n")
    assert len({name.lower() for name in table.names}) == 3
    assert table.rows == [(1, 2, 3)]


def test_nameless_columns_at_the_right_edge_go_only_if_empty(kingest):
    table = ingest_text(kingest, "a,,b,,,\n1,,2,,,\n3,,4,x,,\n")
    assert table.names == ["a", "column_2", "b", "column_4"]
