"""Rows that cannot be read are counted, kept with their true line, and change nothing else."""

import pytest
from tables import ingest_one, ingest_text, refusal_of_text, write_files

HEADER = "n,item,price\n"
GOOD, GOOD_ROW = "1,bolt,0.5\n", (1, "bolt", 0.5)
MIXED = (
    HEADER
    + GOOD
    + '2,"two\nlines",1.5\n'
    + "\n"
    + "3,short\n"  # line 6
    + GOOD * 3
    + "four,long,dear,extra\n"  # line 10
    + '5,"closed"early,2.5\n'  # line 11
    + GOOD
)
MIXED_ROWS = [GOOD_ROW, (2, "two\nlines", 1.5), *[GOOD_ROW] * 4]
MIXED_BAD = [(6, "3,short"), (10, "four,long,dear,extra"), (11, '5,"closed"early,2.5')]


def set_aside(table):
    assert table.counts[3] == len(table.rejected)
    assert all(bad["reason"] for bad in table.rejected)
    return [(bad["line"], bad["row"]) for bad in table.rejected]


@pytest.mark.parametrize(
    ("flags", "code"), [([], 7), (["--bad-rows", "set-aside"], 7), (["--bad-rows", "skip"], 0)]
)
def test_set_aside(kingest, flags, code):
    table = ingest_text(kingest, MIXED, *flags, code=code)
    assert table.types == ["int64", "string", "float64"]
    assert table.rows == MIXED_ROWS
    assert set_aside(table) == MIXED_BAD
    assert table.counts == (9, 6, 0, 3)
    assert all(bad["file"].endswith("data.csv") for bad in table.rejected)
    assert "rejected/data.jsonl" in table.messages


def test_a_quiet_run_still_gives_the_reason_for_its_exit_code(kingest):
    said = ingest_text(kingest, MIXED, "-q", code=7).messages
    assert said.splitlines() == ["kingest: warning: bad rows were set aside in rejected/"]
    assert not ingest_text(kingest, MIXED, "-q", "--bad-rows", "skip").messages


def test_pad_fills_short_rows_alone(kingest):
    table = ingest_text(kingest, MIXED, "--bad-rows", "pad", code=7)
    assert table.rows == [*MIXED_ROWS[:2], (3, "short", None), *MIXED_ROWS[2:]]
    assert set_aside(table) == MIXED_BAD[1:]


def test_pad_reads_a_file_of_mostly_short_rows(kingest):
    table = ingest_text(kingest, HEADER + GOOD + "2,nut\n" * 50, "--bad-rows", "pad")
    assert table.rows == [GOOD_ROW] + [(2, "nut", None)] * 50


def test_fail_stops_at_the_first(kingest):
    message = refusal_of_text(kingest, HEADER + GOOD * 775 + "2,nut\n3\n", "--bad-rows", "fail")
    assert all(text in message for text in ["data.csv", "777", "--bad-rows"])


def test_unknown_mode_is_a_usage_error(kingest):
    assert "set-aside" in refusal_of_text(kingest, MIXED, "--bad-rows", "ignore", code=2)


def test_clean_table_leaves_no_rejected_file(kingest):
    table = ingest_text(kingest, HEADER + GOOD + "\n" + GOOD + ",,\n", "--bad-rows", "fail")
    assert table.rows == [GOOD_ROW] * 2
    assert not (table.out / "rejected").exists()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=repr)
@pytest.mark.parametrize("block_size", ["1", "7", "65536"])
def test_lines_count_from_the_top_of_the_file(kingest, line_end, block_size):
    content = ("Stock list\n\n" + MIXED).replace("\n", line_end)
    table = ingest_text(kingest, content, code=7, env={"KINGEST_BLOCK_SIZE": block_size})
    assert set_aside(table) == [(line + 2, row) for line, row in MIXED_BAD]


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_lines_stay_true_across_row_groups(kingest, threads):
    body = MIXED.removeprefix(HEADER) + GOOD * 89
    flags = ["--threads", threads, "--memory", "256KiB"]
    table = ingest_text(kingest, HEADER + body * 1000, *flags, code=7)
    assert set_aside(table) == [
        (line + 100 * repeat, row) for repeat in range(1000) for line, row in MIXED_BAD
    ]
    assert table.rows == (MIXED_ROWS + [GOOD_ROW] * 89) * 1000


@pytest.mark.parametrize(
    "after", [GOOD * 4, GOOD * 3 + '1,"bolt",0.5\n'], ids=["open at the end", "closed by chance"]
)
def test_an_open_quote_swallows_no_other_row(kingest, after):
    table = ingest_text(kingest, HEADER + GOOD + '2,"open,1.5\n' + after, code=7)
    assert table.rows == [GOOD_ROW] * 5
    assert set_aside(table) == [(3, '2,"open,1.5')]


def test_a_quote_open_at_the_record_limit(kingest):
    row = f"1,{'x' * 1000},0.5\n"
    table = ingest_text(kingest, HEADER + GOOD + '2,"open,1.5\n' + row * 70_000, code=7)
    assert len(table.arrow) == 70_001
    assert set_aside(table) == [(3, '2,"open,1.5')]


@pytest.mark.parametrize("last", ["2,nu", '2,"nu', '2,nut,"'])
def test_a_file_cut_in_its_last_row(kingest, last):
    table = ingest_text(kingest, HEADER + GOOD * 3 + last, code=7)
    assert table.rows == [GOOD_ROW] * 3
    assert set_aside(table) == [(5, last)]


@pytest.mark.parametrize("bad", ['"a\nb",c', 'é\\ "q" \t\x1b[0m\0 🙂', "1,bolt,0.5,extra"])
def test_the_row_is_kept_as_it_was_even_if_it_comes_first(kingest, bad):
    table = ingest_text(kingest, f"{HEADER}{bad}\n{GOOD * 5}", code=7)
    assert (table.names, table.rows) == (["n", "item", "price"], [GOOD_ROW] * 5)
    assert set_aside(table) == [(2, bad)]


def test_a_value_after_the_trailing_separator_is_not_dropped(kingest):
    content = HEADER + "1,bolt,0.5,\n" * 150_000 + "2,nut,1.5,extra\n"
    assert set_aside(ingest_text(kingest, content, code=7)) == [(150_002, "2,nut,1.5,extra")]


def test_each_shard_has_its_own_lines(kingest):
    shards = {"t_0.csv": HEADER + GOOD * 5 + "a\n", "t_1.csv": HEADER + GOOD + "b\n" + GOOD * 5}
    table = ingest_one(kingest, write_files(kingest, shards), code=7)
    assert set_aside(table) == [(7, "a"), (3, "b")]
    assert [bad["file"].rpartition("/")[2] for bad in table.rejected] == list(shards)


@pytest.mark.parametrize("mode", ["set-aside", "skip"])
def test_mostly_bad_rows_mean_a_wrong_dialect(kingest, mode):
    content = HEADER + "".join("1," * (n % 7 + 1) + "x\n" for n in range(2000))
    assert "--delimiter" in refusal_of_text(kingest, content, "--bad-rows", mode)


def test_many_bad_rows_later_on_do_not(kingest):
    table = ingest_text(kingest, HEADER + GOOD * 1000 + "2,nut\n" * 3000, code=7)
    assert table.counts == (4000, 1000, 0, 3000)
