"""Which members are tables, what they are called, and which are shards of one."""

import zipfile

import pytest
from tables import ingest_all, ingest_one, refusal, write_files


def numbered(names):
    """Each file has one row, which holds the file's place in `names`."""
    return {name: f"n,word\n{index},x\n" for index, name in enumerate(names)}


def places(kingest, names, *flags):
    tables = ingest_all(kingest, write_files(kingest, numbered(names)), *flags)
    return {name: table.column("n") for name, table in tables.items()}


@pytest.mark.parametrize(
    "pattern",
    ["train_{}.csv", "train-{}.csv", "train.{}.csv", "train_{:03}.csv", "deep/er/train_{}.csv"],
)
@pytest.mark.parametrize("first", [0, 1])
def test_shards_merge_in_natural_order(kingest, pattern, first):
    names = [pattern.format(first + index) for index in range(12)]
    assert places(kingest, names) == {"train": list(range(12))}


@pytest.mark.parametrize("pattern", ["part{}.csv", "log_shard{}.csv", "vm-file-{}-of-3.csv"])
def test_other_counters(kingest, pattern):
    assert list(places(kingest, [pattern.format(n) for n in (1, 2, 3)]).values()) == [[0, 1, 2]]


@pytest.mark.parametrize(
    "stems",
    [
        ["2015", "2016"],
        ["sales_2015", "sales_2016"],
        ["data_v1", "data_v2"],
        ["set1", "set2"],
        ["t_0", "t_2"],
        ["t_2", "t_3"],
        ["train_0", "test_1"],
        ["train_0"],
    ],
    ids=" ".join,
)
def test_other_names_stay_apart(kingest, stems):
    tables = places(kingest, [f"{stem}.csv" for stem in stems])
    assert tables == {stem: [index] for index, stem in enumerate(stems)}


def test_other_folders_stay_apart(kingest):
    assert places(kingest, ["a/t_0.csv", "b/t_1.csv"]) == {"t_0": [0], "t_1": [1]}


def test_other_columns_stay_apart(kingest):
    files = {"t_0.csv": "a,b\n1,2\n", "t_1.csv": "a,c\n3,4\n"}
    tables = ingest_all(kingest, write_files(kingest, files))
    assert {name: table.names for name, table in tables.items()} == {
        "t_0": ["a", "b"],
        "t_1": ["a", "c"],
    }


def test_order_in_the_archive_does_not_matter(kingest):
    files = numbered(f"train_{index}.csv" for index in range(11))
    with zipfile.ZipFile(kingest.folder / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files, reverse=True):
            archive.writestr(name, files[name])
    for table in [
        ingest_one(kingest, "in.zip"),
        ingest_one(kingest, "-", stdin=(kingest.folder / "in.zip").read_bytes()),
    ]:
        assert (table.name, table.column("n")) == ("train", list(range(11)))
        assert "train_0" in table.notes


def test_shards_may_be_empty_or_spelled_differently(kingest):
    files = {"t_0.csv": "a,b\n1,x\n", "t_1.csv": "a,b\n", "t_2.csv": '\ufeff"a";"b"\r\n2.5;y\r\n'}
    assert ingest_one(kingest, write_files(kingest, files)).rows == [(1.0, "x"), (2.5, "y")]


def test_shards_with_no_header(kingest):
    files = {"t_0.csv": "5,x\n7,y\n", "t_1.csv": "9,z\n4,w\n"}
    assert ingest_one(kingest, write_files(kingest, files)).column("column_1") == [5, 7, 9, 4]


def test_one_broken_shard_leaves_no_partial_table(kingest):
    files = numbered(["t_0.csv", "t_1.csv", "other.csv"]) | {"t_2.csv": b"n,word\n1,caf\xe9\n"}
    assert list(ingest_all(kingest, write_files(kingest, files), code=5)) == ["other"]


@pytest.mark.parametrize(
    ("flags", "tables"),
    [
        (["--no-merge"], {"t_0": [0], "t_1": [1], "t_2": [2]}),
        (["--skip", "t_1.csv"], {"t": [0, 2]}),
        (["-f", "t_2.csv"], {"t": [2]}),
        (["--table", "all"], {"all": [0, 1, 2]}),
    ],
)
def test_flags_choose_among_shards(kingest, flags, tables):
    assert places(kingest, ["t_0.csv", "t_1.csv", "t_2.csv"], *flags) == tables


def test_table_flag_unites_by_column_name(kingest):
    files = {"2015.csv": "a,b\n1,x\n", "2016.csv": "c,a\ntrue,2.5\n"}
    table = ingest_one(kingest, write_files(kingest, files), "--table", "years")
    assert table.arrow.to_pydict() == {"a": [1.0, 2.5], "b": ["x", None], "c": [None, True]}


def test_source_column(kingest):
    names = ["t_0.csv", "t_1.csv"]
    table = ingest_one(kingest, write_files(kingest, numbered(names)), "--source-column", "origin")
    assert table.column("origin") == names


@pytest.mark.parametrize("flags", [[], ["--part-size=1"], ["--part-size=1", "--partition-by=from"]])
def test_source_column_tells_namesakes_in_several_sources_apart(kingest, flags):
    text = "n,x\n1,a\n2,b\n"
    jan = write_files(kingest, {"t.csv": text, "u.csv": text}).name
    with zipfile.ZipFile(kingest.folder / "feb.zip", "w") as archive:
        archive.writestr("t.csv", text)
    table = ingest_one(kingest, jan, "feb.zip", "--table=t", "--source-column=from", *flags)
    labels = [f"{jan}/t.csv", "u.csv", "feb.zip/t.csv"]
    rows = kingest("export", table.folder, "--columns=from").stdout.split()[1:]
    assert sorted(rows) == sorted(labels * 2)
    assert [shard["file"] for shard in table.report["shards"]] == labels
    assert [table.report["columns"][-1][key] for key in ("distinct", "min")] == [3, labels[2]]


def test_several_sources_and_globs(kingest):
    folder = write_files(kingest, numbered(["a.csv", "b_0.csv", "b_1.csv", "c.csv"]))
    tables = ingest_all(kingest, folder / "a.csv", folder / "b_*.csv")
    assert {name: table.column("n") for name, table in tables.items()} == {"a": [0], "b": [1, 2]}


@pytest.mark.parametrize(
    "names",
    [
        ["a/train.csv", "b/train.csv"],
        ["train.csv", "train.tsv"],
        ["t.csv", "t_0.csv", "t_1.csv", "t/t.csv"],
        ["rejected.csv", "files.csv", "report.json.csv", "schema.json.csv"],
    ],
    ids=" ".join,
)
def test_clashing_names_lose_no_rows(kingest, names):
    tables = places(kingest, names)
    assert sorted(n for rows in tables.values() for n in rows) == list(range(len(names)))
    assert len(tables) == len(names) - ("t_1.csv" in names)
    assert not tables.keys() & {"rejected", "files", "report.json", "schema.json"}


def test_which_members_are_tables(kingest):
    files = numbered(["a.csv", "b.TSV", "c.psv", "d.txt", "e.dat", "f.data", "g", "photo.jpg"])
    files |= {"README.txt": "About this data\n\nIt was gathered, slowly, by hand.\n", "nil.csv": ""}
    tables = ingest_all(kingest, write_files(kingest, files))
    assert list(tables) == list("abcdefg")
    assert all(text in tables["a"].messages for text in ["README.txt", "-f", "nil.csv"])


def test_a_named_file_is_a_table(kingest):
    folder = write_files(kingest, {"words.txt": "word\nfig\n", "other.csv": "a,b\n1,2\n"})
    assert ingest_one(kingest, folder, "-f", "words.txt").rows == [("fig",)]
    assert ingest_one(kingest, folder / "words.txt").rows == [("fig",)]


@pytest.mark.parametrize("files", [{"photo.jpg": b"\xff\xd8\xff"}, {"nil.csv": ""}], ids=str)
def test_no_table_at_all(kingest, files):
    assert "no table" in refusal(kingest, write_files(kingest, files)).lower()


def test_a_large_inner_archive_is_announced(kingest):
    folder = write_files(kingest, numbered(["t.csv"]))
    with (folder / "images.tar").open("wb") as hollow:
        hollow.truncate(100 << 20)
    assert "images.tar is searched" in kingest("ls", folder, code=None).stderr
    assert "searched" not in kingest("ls", folder, "--skip", "images.tar").stderr
