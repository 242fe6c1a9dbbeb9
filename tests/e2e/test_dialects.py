"""One table saved in many ways, headers, encodings and limits."""

import csv
from datetime import date

import pytest
from tables import (
    as_csv,
    exactly,
    ingest_all,
    ingest_one,
    ingest_text,
    refusal_of_text,
    write_files,
)

NAMES = ["id", "dish", "price", "served", "vegan", "code"]
ROWS = [
    (1, "crème brûlée", 6.5, date(2024, 1, 31), False, "007"),
    (2, "rice, plain", 1299.99, date(2024, 2, 1), True, "120"),
    (3, 'the "large" soup', None, date(2023, 12, 5), True, "NA"),
    (4, "tea; milk | lemon", -0.25, None, None, None),
    (5, "bread", 3.0, date(2024, 3, 4), False, "042"),
]


def saved(price=str, day="%Y-%m-%d", truth=str, null="", header=True, **dialect):
    spell = {float: price, date: lambda cell: cell.strftime(day), bool: truth}
    rows = [
        [null if cell is None else spell.get(type(cell), str)(cell) for cell in row] for row in ROWS
    ]
    return as_csv([NAMES] * header + rows, **dialect)


def european(price):
    return f"{price:,.2f}".translate(str.maketrans(",.", ".,"))


def shouted(truth):
    return str(truth).upper()


PLAIN = saved()
HEADER, BODY = PLAIN.split("\n", 1)
SAVED_AS = {
    "plain": PLAIN,
    "no last line end": PLAIN.rstrip("\n"),
    "CRLF": saved(lineterminator="\r\n"),
    "CRLF, no last line end": saved(lineterminator="\r\n").rstrip(),
    "LF and CRLF": PLAIN.replace("\n", "\r\n", 3),
    "CR": saved(lineterminator="\r"),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "pipes": saved(delimiter="|"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "all quoted, tabs, CRLF": saved(quoting=csv.QUOTE_ALL, delimiter="\t", lineterminator="\r\n"),
    "byte-order mark, all quoted": "\ufeff" + saved(quoting=csv.QUOTE_ALL),
    "American spreadsheet": "\ufeff"
    + saved("{:,.2f}".format, "%-m/%-d/%Y", shouted, lineterminator="\r\n"),
    "German spreadsheet": saved(european, "%d.%m.%Y", shouted, delimiter=";"),
    "French spreadsheet": saved(lambda x: str(x).replace(".", ","), "%d/%m/%Y", delimiter=";"),
    "separator hint": "sep=;\n" + saved(delimiter=";"),
    "month names": saved(day="%B %-d, %Y"),
    "database dump": saved(null="\\N", delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None),
    "comma and space": saved(delimiter="\t")
    .replace("\t", ", ")
    .replace("rice, plain", '"rice, plain"'),
    "blank lines": "\n" + PLAIN.replace("\n", "\n\n"),
    "blank CRLF lines": saved(lineterminator="\r\n\r\n"),
    "bare separators below": PLAIN + ",,,,,\n" * 20,
    "separator after every row": PLAIN.replace("\n", ",\n"),
    "separator after the data rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "separator after the header": HEADER + ",\n" + BODY,
    "empty columns at the right": PLAIN.replace("\n", ",,,\n"),
    "title cell": "Menu,,,,,\n,,,,,\n" + PLAIN,
    "title line": "Menu\n" + PLAIN,
    "title and a blank line": "Menu, spring\n\n" + PLAIN,
    "title with commas above semicolons": "Soups, mains, sweets\n\n" + saved(delimiter=";"),
    "comments": "# exported, unchecked\n# prices: euro\n" + PLAIN,
    "repeated header": PLAIN.replace("\n3,", f"\n{HEADER}\n3,"),
}


def assert_is_the_sample(table):
    assert table.names == NAMES
    assert exactly(table.rows) == exactly(ROWS)


@pytest.mark.parametrize("way", SAVED_AS)
def test_needs_no_flag(kingest, way):
    assert_is_the_sample(ingest_text(kingest, SAVED_AS[way]))


@pytest.mark.parametrize("way", ["CR", "German spreadsheet", "title cell"])
def test_a_pipe_is_sniffed_like_a_file(kingest, way):
    assert_is_the_sample(ingest_one(kingest, "-", stdin=SAVED_AS[way].encode()))


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (saved(delimiter="\t"), ["--delimiter", "\\t"]),
        (saved(delimiter="^"), ["--delimiter", "^"]),
        (saved(delimiter=" "), ["--delimiter", " "]),
        (saved(delimiter="\t").replace("\t", "::"), ["--delimiter", "::"]),
        (saved(delimiter="§"), ["--delimiter", "§"]),
        (saved(quotechar="'"), ["--quote", "'"]),
        (saved(escapechar="\\", doublequote=False, quoting=csv.QUOTE_ALL), ["--escape", "\\"]),
        (saved(escapechar="\\", quoting=csv.QUOTE_NONE), ["--escape", "\\"]),
        (saved(header=False), ["--names", ",".join(NAMES)]),
        ("a,b,c,d,e,f\n" + BODY, ["--header", "--names", ",".join(NAMES)]),
        ('a,b,c,d,e,f\nan "odd line\n' + PLAIN, ["--skip-lines", "2"]),
        (saved(day="%d/%m/%y"), ["--date-format", "%d/%m/%y"]),
        (saved(day="%Y%m%d"), ["--date-format", "%Y%m%d", "--type", "served=date"]),
        (saved(null="-"), ["--null", "-"]),
    ],
    ids=lambda given: " ".join(given) if isinstance(given, list) else "",
)
def test_reads_with_its_flag(kingest, content, flags):
    assert_is_the_sample(ingest_text(kingest, content, *flags))


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('n,text\n1,"a\nb"\n2,"c\r\nd"\n3,"\n"\n', [(1, "a\nb"), (2, "c\r\nd"), (3, "\n")]),
        ('n,text\r1,"a\rb"\r2,c\r', [(1, "a\rb"), (2, "c")]),
        ('n,text\n1,""""\n2,""""""\n3,","', [(1, '"'), (2, '""'), (3, ",")]),
        ('n,text\n1,5" nail\n2,a "b" c\n3,"d,e"\n', [(1, '5" nail'), (2, 'a "b" c'), (3, "d,e")]),
        ("n,text\n1,a\rb\n2,c\n", [(1, "a\rb"), (2, "c")]),
        ('n,text\n1,"C:\\dir\\"\n2,a\\\n', [(1, "C:\\dir\\"), (2, "a\\")]),
        ("n,text\n1, a\n2,b \n", [(1, " a"), (2, "b ")]),
        ("n,text\n1,a\0b\n2,c\n", [(1, "a\0b"), (2, "c")]),
        ("n,text\n1,a\n#2,b\n", [("1", "a"), ("#2", "b")]),
        ("n,text\n1,a\n,\n3,c\n,\n", [(1, "a"), (None, None), (3, "c")]),
        ("n,text\n1,a;b;c|d|e\n2,f;g;h|i|j\n", [(1, "a;b;c|d|e"), (2, "f;g;h|i|j")]),
        ("n;text\n1;a, b, c\n2;d, e, f\n", [(1, "a, b, c"), (2, "d, e, f")]),
        ("name\nAda Lovelace\n\nAlan Turing\n", [("Ada Lovelace",), (None,), ("Alan Turing",)]),
        ('name\n"Lovelace, Ada"\n"Turing, Alan"\n', [("Lovelace, Ada",), ("Turing, Alan",)]),
    ],
)
def test_text_arrives_as_it_was(kingest, content, rows):
    assert ingest_text(kingest, content).rows == rows


def test_quote_none_makes_quotes_text(kingest):
    assert ingest_text(kingest, 'a,b\n"x,y"\n', "--quote", "none").rows == [('"x', 'y"')]


@pytest.mark.parametrize(
    "cells",
    [['"open', "plain", "end"], ['"Encore" they called', '"whole"'], ['"open', "x", 'close"']],
    ids=["never closed", "text after the quote", "closed some rows later"],
)
def test_stray_quotes_between_tabs_are_text(kingest, cells):
    rows = [(n, cell, 9) for n, cell in enumerate(cells)]
    content = "n\ttext\tvotes\n" + "".join(f"{n}\t{cell}\t9\n" for n, cell, _ in rows)
    table = ingest_text(kingest, content, name="data.tsv")
    assert table.rows == rows
    assert "--quote" in table.notes


def test_sound_quotes_between_tabs_are_quotes(kingest):
    table = ingest_text(kingest, 'n\ttext\n1\t"a\tb"\n2\t"c\nd"\n', name="data.tsv")
    assert table.rows == [(1, "a\tb"), (2, "c\nd")]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("name,city\nAda,London\n", ["name", "city"]),
        (",0,1,2\n0,5,6,7\n1,8,9,4\n", ["column_1", "0", "1", "2"]),
        ("0,1,2\n0.5,0.25,0.75\n0.1,0.2,0.3\n", ["0", "1", "2"]),
        ("country,2019,2020\nChad,15,16\nPeru,32,33\n", ["country", "2019", "2020"]),
        (",name\n0,Ada\n1,Alan\n2,Grace\n", ["column_1", "name"]),
        ("id,7\n1,5\n2,6\n", ["id", "7"]),
    ],
)
def test_first_row_is_the_header(kingest, content, names):
    assert ingest_text(kingest, content).names == names


@pytest.mark.parametrize("content", [BODY, "5,9\n3,4\n", "Ada,1.5\nAlan,2\n", "17\n4\n"])
def test_first_row_is_plainly_data(kingest, content):
    table = ingest_text(kingest, content)
    assert table.names == [f"column_{n + 1}" for n in range(len(table.names))]
    assert len(table.rows) == content.count("\n")
    assert "--header" in table.notes


def test_flags_overrule_the_guess_at_a_header(kingest):
    assert ingest_text(kingest, "5,9\n3,4\n", "--header").names == ["5", "9"]
    assert ingest_text(kingest, "a,b\nc,d\n", "--no-header").rows == [("a", "b"), ("c", "d")]


def test_skipped_title_gets_a_note_and_can_be_kept(kingest):
    content = "Menu,\ndish,price\ntea,2\n"
    assert "--skip-lines" in ingest_text(kingest, content).notes
    assert ingest_text(kingest, content, "--skip-lines", "0").names == ["Menu", "column_2"]


def test_repeated_header_counts_as_filtered(kingest):
    assert ingest_text(kingest, SAVED_AS["repeated header"]).counts == (6, 5, 1, 0)


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16", "utf-16be", "utf-32", "macintosh"])
def test_other_encodings_are_never_guessed(kingest, encoding):
    content = SAVED_AS["CRLF"].encode(encoding)
    assert "--encoding" in refusal_of_text(kingest, content)
    assert_is_the_sample(ingest_text(kingest, content, "--encoding", encoding))


@pytest.mark.parametrize(
    "bad",
    [
        b"\xe9",
        b"\x80",
        b"\xc0\xaf",
        b"\xe0\x80\xaf",
        b"\xed\xa0\x80",
        b"\xf4\x90\x80\x80",
        b"\xe2\x82",
    ],
)
@pytest.mark.parametrize("after", [b"", b"\n3,c\n"], ids=["at the end", "inside"])
def test_invalid_utf8_names_the_file_and_the_line(kingest, bad, after):
    content = b"n,text\n" + '1,"é\n"\n'.encode() * 400 + b"2,caf" + bad + after
    message = refusal_of_text(kingest, content)
    assert all(text in message for text in ["data.csv", "802", "--encoding"])


def test_encoding_can_be_scoped_to_a_member(kingest):
    folder = write_files(kingest, {"new.csv": PLAIN, "old.csv": PLAIN.encode("cp1252")})
    (survivor,) = ingest_all(kingest, folder, code=5).values()
    assert "old.csv=" in survivor.messages
    tables = ingest_all(kingest, folder, "--encoding", "old.csv=windows-1252")
    for table in [survivor, tables["new"], tables["old"]]:
        assert_is_the_sample(table)


def wide(columns):
    return as_csv([[f"c{n}" for n in range(columns)], range(columns), range(columns)])


def test_thousands_of_columns(kingest):
    assert ingest_text(kingest, wide(5000)).rows == [tuple(range(5000))] * 2


def test_too_many_columns(kingest):
    assert "100000" in refusal_of_text(kingest, wide(100_001)).replace(",", "")


def test_a_cell_of_many_megabytes(kingest):
    rows = [(1, "a"), (2, 'a "line",\n' * 1_000_000), (3, "c")]
    assert ingest_text(kingest, as_csv([("n", "text"), *rows])).rows == rows


@pytest.mark.parametrize("start", [b"", b"n,text\n1,a\n2,"], ids=["first", "later"])
def test_too_long_a_line(kingest, start):
    assert "64 MiB" in refusal_of_text(kingest, start + b"x" * (65 << 20))


def test_one_column_of_decimal_commas_is_not_taken_for_two(kingest):
    content = "price\n12,5\n3,75\n"
    assert "--delimiter ';'" in refusal_of_text(kingest, content)
    assert ingest_text(kingest, content, "--delimiter", ";").rows == [(12.5,), (3.75,)]


def test_comma_and_space_with_no_space_before_a_quote(kingest):
    table = ingest_text(kingest, 'n, item\n1, bolt\n2,"nut, small"\n')
    assert table.rows == [(1, "bolt"), (2, "nut, small")]


@pytest.mark.parametrize(
    "content, says",
    [
        ("Details,,Values\nid,name,price\n1,a,2.5\n2,b,3\n", "--skip-lines 1"),
        ("id,price\n1,$2.50\n2,$3\n", "a currency"),
        ("id,weight\n1,2.5 kg\n2,3 kg\n", "a unit"),
    ],
)
def test_what_stays_text_has_its_cause_named(kingest, content, says):
    table = ingest_text(kingest, content)
    assert table.types[-1] == "string"
    assert says in table.notes
