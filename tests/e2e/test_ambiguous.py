"""Files that invite a wrong reading, and input that once cost too much."""

import json

import pytest
from tables import ingest_all, ingest_text, refusal_of_text, write_files


@pytest.mark.parametrize(
    "content, flags, names, rows",
    [
        ("id,v,\n1,10,\n2,20,\n\n3,30,x\n4,40,\n", [], ["id", "v", "column_3"], 4),
        ("name,city,\nann,Rome,\n,,\ncat,Bern,note\n", [], ["name", "city", "column_3"], 3),
        ("1,2,\n3,4,\n\n5,6,7\n", ["--no-header"], ["column_1", "column_2", "column_3"], 3),
        ("a;b;c\n1,5;2,5;x\n2,5;3,5\n3,5;4,5;y\n4,5;5,5\n5,5;6,5;z\n", [], ["a", "b", "c"], 5),
        ("a,b,c\n1,A|B,x\n2,A|C\n3,B|C,y\n4,A|D\n5,C|D,z\n", [], ["a", "b", "c"], 5),
        ("Sales, 2024\nid;price\n1;2,5\n2;3,5\n3;4,5\n", [], ["id", "price"], 3),
        ('a,b\r1,"x\r\ny"\r2,z\r', [], ["a", "b"], 2),
        ("a, b, c\n1, 2, 3\n, , \n", [], ["a", "b", "c"], 1),
    ],
)
def test_the_header_and_every_row_are_found(kingest, content, flags, names, rows):
    table = ingest_text(kingest, content, "--bad-rows", "pad", *flags)
    assert (table.names, len(table.rows)) == (names, rows)


@pytest.mark.parametrize("content", ["genres\nA|B\nC|D\nE|F\n", "name\nLee, Al\nWu, Jo\nNg, Bo\n"])
def test_one_column_of_lists_is_not_split(kingest, content):
    assert "--delimiter ';'" in refusal_of_text(kingest, content)
    assert len(ingest_text(kingest, content, "--delimiter", ";").rows) == 3


def test_details_that_a_spreadsheet_padded_are_pointed_out(kingest):
    content = "Exported,today,\nBy,me,\n,,\nid,a,b\n1,2,3\n4,5,6\n"
    assert "--skip-lines 3" in ingest_text(kingest, content).notes
    assert ingest_text(kingest, content, "--skip-lines", "3").rows == [(1, 2, 3), (4, 5, 6)]


@pytest.mark.parametrize(
    "prices, flags",
    [(["12,5", "k.A."], []), (["12,50 €", "3 €"], []), (["12,5", "3"], ["--type", "a=string"])],
)
def test_decimal_commas_in_a_text_column_put_thousands_in_doubt(kingest, prices, flags):
    table = ingest_text(kingest, f"a;b\n{prices[0]};1.250\n{prices[1]};2.500\n", *flags)
    assert table.column("b") == ["1.250", "2.500"]
    assert "--decimal" in table.notes


def test_addresses_are_not_grouped_integers(kingest):
    table = ingest_text(kingest, "ip,w\n192.168.100.200,1.250\n10.100.200.123,2.125\n")
    assert table.rows == [("192.168.100.200", 1.25), ("10.100.200.123", 2.125)]


def test_a_list_among_set_floats_is_a_bad_row(kingest):
    table = ingest_text(kingest, 'a,b\n1.5,1\n"2,5",1\n3.5,1\n', "--type", "a=float64", code=7)
    assert table.column("a") == [1.5, 3.5]


@pytest.mark.parametrize("content, rows", [("1,2\nx,3\n4,5\n", 2), ("x,3\n", 0)])
def test_the_source_column_is_as_long_as_the_rows_that_fit(kingest, content, rows):
    flags = "--type", "a=int64", "--source-column", "s"
    assert len(ingest_text(kingest, f"a,b\n{content}", *flags, code=7).column("s")) == rows


@pytest.mark.parametrize(
    "cells, says",
    [
        ("1,1\n" * 200_000 + "x,1\n", "'x' on line 200002"),
        ("1.50,1\n" * 200_000 + "x,1\n", "'x' on line 200002"),
        ("-,1\n" * 40 + "1,1\n" * 200_000, "'-' on line 2"),
        ("1,1\n" * 50 + "2020-01-01,1\n", "mixes numbers, dates"),
    ],
    ids=["late", "read again", "early", "a date"],
)
def test_a_note_says_what_keeps_numbers_as_text(kingest, cells, says):
    assert says in ingest_text(kingest, f"a,b\n{cells}").notes


def test_lines_that_each_close_a_quote_and_open_another(kingest):
    # Reading each to the end of the file again would run into the harness's time limit.
    table = ingest_text(kingest, "a,b\n" + "1,2\n" * 300_000 + 'c","d\n' * 300_000, code=7)
    assert table.counts == (600_000, 300_000, 0, 300_000)


def test_every_shard_finds_its_table_in_a_schema(kingest):
    folder = write_files(kingest, {"t.csv": "x\nword\n", "t_0.csv": "x\n1\n", "t_1.csv": "x\n2\n"})
    schema = json.loads(kingest("schema", folder, "--json").stdout)
    schema["tables"][1]["columns"][0]["type"] = "int8"
    (kingest.folder / "s.json").write_text(json.dumps(schema))
    tables = ingest_all(kingest, folder, "--schema", "s.json")
    assert [table.types for table in tables.values()] == [["string"], ["int8"]]


def test_shards_without_a_csv_name_are_judged_before_any_is_left_out(kingest):
    files = {f"t_{n}.txt": f"a,b\n{n},1\n" for n in range(5)} | {"t_3.txt": ""}
    tables = ingest_all(kingest, write_files(kingest, files), "--skip", "t_1.txt")
    assert {name: table.column("a") for name, table in tables.items()} == {"t": [0, 2, 4]}


@pytest.mark.parametrize("flags", [["--skip-lines", "5"], ["--date-format", "%Y-%W"]])
def test_a_flag_that_cannot_be_followed_is_refused(kingest, flags):
    assert flags[0] in refusal_of_text(kingest, "a,b\n2020-10,2\n", *flags, code=2)


def test_a_quote_left_open_far_from_the_end_costs_one_row(kingest):
    rows = "".join(f"{n},some text\n" for n in range(600_000))
    table = ingest_text(kingest, f'a,b\n{rows}1,"open\n{rows}', code=7)
    assert table.column("a") == list(range(600_000)) * 2
    assert [bad["line"] for bad in table.rejected] == [600_002]
