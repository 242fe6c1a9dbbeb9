"""An odd value far into the input gives the table that it would have given in the first row."""

import gzip
import zipfile
from datetime import date, datetime

import pytest
from tables import as_csv, exactly, ingest_one, ingest_text, refusal, write_files

# Further than kingest keeps any text for, so a lost spelling must be read again.
FAR = 17 << 20
PADDING = "x" * 2000
HEADER = "value,padding\n"

# The early cells, the late one, the column's type, and the values of them all.
WIDENED = {
    "null to integer": ([""], "41", "int64", [None, 41]),
    "null to bool": (["", "\\N"], "True", "bool", [None, None, True]),
    "null to text": ([""], "word", "string", [None, "word"]),
    "NA to decimal": (["NA", ""], "1.5", "float64", [None, None, 1.5]),
    "integer to decimal": (["7", "", "-16777217"], "0.5", "float64", [7.0, None, -16777217.0, 0.5]),
    "codes to decimal": (["12E3", "4"], "1.5", "float64", [12000.0, 4.0, 1.5]),
    "grouped digits": (["1,250"], "1,088.73", "float64", [1250.0, 1088.73]),
    "spaced digits": (["1\xa0250", "7"], "1\xa0299,99", "float64", [1250.0, 7.0, 1299.99]),
    "decimal comma": (["1,250"], "1.299,99", "float64", [1.25, 1299.99]),
    "day first": (["03/04/2020"], "25/12/2020", "date", [date(2020, 4, 3), date(2020, 12, 25)]),
    "month first": (["03/04/2020"], "12/25/2020", "date", [date(2020, 3, 4), date(2020, 12, 25)]),
    "date to timestamp": (
        ["2020-03-04"],
        "2020-03-04 05:06",
        "timestamp",
        [datetime(2020, 3, 4), datetime(2020, 3, 4, 5, 6)],
    ),
}
# The early cells, and the late one that makes text of them.
PRINTED_BACK = {
    "plain integers": (["7", "", "-12", "9223372036854775807"], "word"),
    "ISO dates": (["2020-03-04", "", "0987-12-31"], "soon"),
    "leading zero": (["7", "12"], "007"),
    "beyond int64": (["7"], "9223372036854775808"),
    "beyond 2^53, then a decimal": (["9007199254740993"], "0.5"),
}
READ_AGAIN = {
    "decimals": (["1.50", "7", "1e-05", " .5", ""], "too low"),
    "padded integers": ([" 7", "8 "], "word"),
    "spaced integers": (["1\xa0250", "7"], "many"),
    "integers and NA": (["7", "NA", "?"], "word"),
    "NA alone": (["NA", "null"], "word"),
    "negative zero": (["-0", "1"], "word"),
    "bools": (["True", "FALSE"], "maybe"),
    "decimal, then beyond 2^53": (["0.50"], "9007199254740993"),
    "month names": (["31 Jan 2024"], "soon"),
    "conflicting date orders": (["25/12/2020", "3/4/2020"], "12/25/2020"),
    "timestamps": (["2020-03-04T05:06", "2020-03-04 05:06:07.50"], "never"),
    "zoned, then not": (["2020-03-04 05:06:07+02"], "2020-03-04 05:06:07"),
}
AS_TEXT = {
    name: (early, late, "string", [cell or None for cell in [*early, late]])
    for name, (early, late) in (PRINTED_BACK | READ_AGAIN).items()
}
CASES = WIDENED | AS_TEXT


def lines(cells):
    return as_csv((cell, PADDING) for cell in cells)


def late_case(name):
    """The early rows, the late row, the type and every value."""
    early, late, kind, values = CASES[name]
    repeats = FAR // len(lines(early)) + 1
    return lines(early) * repeats, lines([late]), kind, values[:-1] * repeats + values[-1:]


def assert_holds(table, kind, values):
    assert table.types == [kind, "string"]
    assert exactly([table.column("value")]) == exactly([values])
    assert table.arrow["padding"].unique().to_pylist() == [PADDING]


def profile(table):
    return [table.report["columns"][0].get(key) for key in ["type", "nulls", "min", "max"]]


@pytest.mark.parametrize("name", CASES)
def test_in_a_file(kingest, name):
    early, late, kind, values = late_case(name)
    table = ingest_text(kingest, HEADER + early + late, "--memory", "16MiB")
    assert_holds(table, kind, values)
    assert len(table.row_groups) > 1
    assert profile(table) == profile(ingest_text(kingest, HEADER + late + early))


@pytest.mark.parametrize("name", ["integer to decimal", "plain integers", "decimals"])
def test_in_every_part(kingest, name):
    early, late, kind, values = late_case(name)
    table = ingest_text(kingest, HEADER + early + late, "--part-size", "20kB")
    assert_holds(table, kind, values)
    assert len(table.parts) > 1


@pytest.mark.parametrize("name", [*WIDENED, *PRINTED_BACK])
def test_on_a_pipe(kingest, name):
    early, late, kind, values = late_case(name)
    assert_holds(ingest_one(kingest, "-", stdin=(HEADER + early + late).encode()), kind, values)


def test_a_pipe_cannot_be_read_again(kingest):
    early, late, kind, values = late_case("decimals")
    content = (HEADER + early + late).encode()
    message = refusal(kingest, "-", stdin=content)
    assert "--type" in message
    assert "value=string" in message
    assert_holds(ingest_one(kingest, "-", "--type", "value=string", stdin=content), kind, values)


@pytest.mark.parametrize("name", ["null to integer", "integer to decimal", "day first", "decimals"])
@pytest.mark.parametrize("odd_shard", [0, 1])
def test_in_another_shard(kingest, name, odd_shard):
    early, late, kind, values = late_case(name)
    shards = {f"t_{odd_shard}.csv": HEADER + late, f"t_{1 - odd_shard}.csv": HEADER + early}
    table = ingest_one(kingest, write_files(kingest, shards))
    assert_holds(table, kind, values if odd_shard else values[-1:] + values[:-1])


@pytest.mark.parametrize("source", ["data.csv.gz", "inner.zip", "outer.zip"])
def test_in_an_archive(kingest, source):
    early, late, kind, values = late_case("decimals")
    folder = write_files(
        kingest, {"data.csv.gz": gzip.compress((HEADER + early + late).encode(), 1)}
    )
    for archive, member in [("inner.zip", "data.csv.gz"), ("outer.zip", "inner.zip")]:
        with zipfile.ZipFile(folder / archive, "w", zipfile.ZIP_DEFLATED) as file:
            file.write(folder / member, member)
    assert_holds(ingest_one(kingest, folder / source), kind, values)


def test_several_columns_change_while_rows_are_set_aside(kingest):
    row, count = f"1.50,2,,2.0,{PADDING}\n", FAR // len(PADDING)
    content = f"a,b,c,d,padding\n{row}short\n{row * count}word,2,,2.0,x\n{row}1,2.5,true,last,x\n"
    table = ingest_text(kingest, content, code=7)
    assert table.types == ["string", "float64", "bool", "string", "string"]
    assert table.rows[:-3] == [("1.50", 2.0, None, "2.0", PADDING)] * (count + 1)
    assert table.row(-1) == ("1", 2.5, True, "last", "x")
    assert [bad["line"] for bad in table.rejected] == [3]
    assert table.counts == (count + 5, count + 4, 0, 1)


def test_a_stray_quote_between_tabs(kingest):
    count = FAR // len(PADDING)
    content = "value\tpadding\n" + f'"whole"\t{PADDING}\n' * count + f'"Encore" again\t{PADDING}\n'
    table = ingest_text(kingest, content, name="data.tsv")
    assert_holds(table, "string", ['"whole"'] * count + ['"Encore" again'])


def test_a_value_in_a_nameless_last_column(kingest):
    count = FAR // len(PADDING)
    table = ingest_text(kingest, "n,padding,\n" + f"1,{PADDING},\n" * count + "2,x,9\n")
    assert table.column("column_3") == [None] * count + [9]
