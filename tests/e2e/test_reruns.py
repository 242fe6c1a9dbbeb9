"""What is made again and what is not, resuming a killed run, and `kingest stage`."""

import concurrent.futures
import gzip
import io
import json
import os
import random
import subprocess
import tarfile
import time

import pytest
from downloads import files_in, secrets_in
from standin import kaggle_zip
from tables import ingest_all, tables_in, write_files

pytest_plugins = ["standin.fixtures"]

FILES = {
    "train_0.csv": "id,x,y\n1,0.5,a\n",
    "train_1.csv": "id,x,y\n2,1.5,b\nbad\n3,,c\n",
    "test.csv": "id,x\n4,2.5\n",
    "stores.txt": "store,city\n1,Oslo\n2,Rome\n",
    "notes.txt": "Predict y.\n",
    "empty.csv": "",
    "extra.parquet": "PAR1",
}


def noisy(rows, seed):
    rng = random.Random(seed)
    return ("n,x\n" + "".join(f"{n},{rng.randbytes(20).hex()}\n" for n in range(rows))).encode()


def inodes(out):
    return {name: [part.stat().st_ino for part in t.parts] for name, t in tables_in(out).items()}


def remade(kingest, *args, code=7):
    """The tables that an ingest into `data` writes anew."""
    out = kingest.folder / "data"
    before = inodes(out)
    kingest("ingest", *args, "-o", out, code=code)
    return {name for name, parts in inodes(out).items() if parts != before.get(name)}


def contents(out):
    """All that two runs on the same data must agree on."""
    keys = ["rows_read", "rows_rejected", "rows_filtered", "columns", "notes", "shards"]
    return {
        name: (table.arrow, table.rejected, [table.report[key] for key in keys])
        for name, table in tables_in(out).items()
    }


def test_an_unchanged_run_ends_as_before_and_writes_nothing(kingest):
    folder = write_files(kingest, FILES)
    first = kingest("ingest", folder, "-o", "data", code=7)
    paths = [path for path in (kingest.folder / "data").rglob("*") if path.is_file()]
    stamps = [(path.stat().st_ino, path.stat().st_mtime_ns) for path in paths]
    again = kingest("ingest", folder, "-o", "data", code=7)
    assert again.stderr == first.stderr and again.stdout.count("up to date") == 3
    assert "1 copied file" in again.stdout
    assert stamps == [(path.stat().st_ino, path.stat().st_mtime_ns) for path in paths]


@pytest.mark.parametrize(
    ("flags", "tables"),
    [
        (["--threads", "1", "--memory", "1GB", "--skip", "notes.txt"], set()),
        (["-f", "train*"], set()),
        (["--force"], {"train", "test", "stores"}),
        (["--level", "5"], {"train", "test", "stores"}),
        (["--encoding", "stores.txt=latin1"], {"stores"}),
        (["--type", "y=category"], {"train"}),
        (["--drop", "city"], {"stores"}),
        (["--where", "x > 1"], {"train", "test"}),
        (["--fill", "city=none"], {"stores"}),
        (["--rename", "y=target"], {"train"}),
        (["--partition-by", "city"], {"stores"}),
        (["--sample", "99.99", "--sample-by", "store"], {"stores"}),
        (["--skip", "train_0.csv"], {"train"}),
    ],
)
def test_a_flag_redoes_only_the_tables_that_it_concerns(kingest, flags, tables):
    folder = write_files(kingest, FILES)
    assert remade(kingest, folder) == {"train", "test", "stores"}
    assert remade(kingest, folder, *flags) == tables
    assert remade(kingest, folder, *flags) == (tables if flags == ["--force"] else set())
    remade(kingest, folder)
    kingest("ingest", folder, "-o", "clean", code=7)
    assert contents(kingest.folder / "data") == contents(kingest.folder / "clean")


def test_a_changed_source_schema_or_list_redoes_its_table(kingest):
    folder = write_files(kingest, FILES)
    schema, ids = kingest.folder / "schema.json", kingest.folder / "ids.txt"
    ids.write_text("a\nb\n")
    kingest("schema", folder, "-o", schema)
    args = [folder, "--schema", schema, "--where", "y in @ids.txt"]
    remade(kingest, *args)
    os.utime(folder / "train_1.csv", (1, 1))
    assert remade(kingest, *args) == {"train"}
    (folder / "train_2.csv").write_text("id,x,y\n5,1,a\n")
    assert remade(kingest, *args) == {"train"}
    ids.write_text("a\nc\n")
    assert remade(kingest, *args) == {"train"}
    schema.write_text(
        schema.read_text().replace('"city", "type": "string"', '"city", "type": "category"')
    )
    assert remade(kingest, *args) == {"stores"}
    assert tables_in(kingest.folder / "data")["train"].column("id") == [1, 3, 5]


def test_compact_tables_that_share_a_column_are_remade_together(kingest):
    folder = write_files(kingest, FILES)
    remade(kingest, folder, "--compact")
    assert remade(kingest, folder, "--compact") == set()
    (folder / "test.csv").write_text("id,x\n4000,2.5\n")
    assert remade(kingest, folder, "--compact") == {"train", "test"}
    assert tables_in(kingest.folder / "data")["train"].types[0] == "int16"


@pytest.mark.parametrize(
    ("victim", "tables"),
    [
        ("test/part-00000.parquet", {"test"}),
        ("rejected/train.jsonl", {"train"}),
        ("files/extra.parquet", set()),
        ("report.json", {"train", "test", "stores"}),
        ("schema.json", set()),
        (".kingest/memo", set()),
    ],
)
def test_what_was_deleted_comes_back(kingest, victim, tables):
    folder = write_files(kingest, FILES)
    remade(kingest, folder)
    before = contents(kingest.folder / "data")
    kept = kingest.folder / "kept"
    (kingest.folder / "data" / victim).rename(kept)
    assert remade(kingest, folder) == tables
    assert (kingest.folder / "data" / victim).exists()
    assert contents(kingest.folder / "data") == before


@pytest.mark.parametrize(
    "flags", [[], ["--part-size", "40kB"], ["--part-rows", "900"], ["--partition-by", "odd"]]
)
def test_parts_with_new_times_are_known_by_their_checksums(kingest, flags):
    """Parts come about in every way: moved from staging, copied, mended and cut anew."""
    rows = "".join(f"{n},{n % 2},{n * 7919:040x}\n" for n in range(30_000))
    files = {f"t_{n}.csv": f"n,odd,x\n{rows}" for n in range(2)} | {"t_2.csv": "n,odd,x\n.5,1,a\n"}
    folder = write_files(kingest, files | {"alone.csv": f"n,odd,x\n{rows}"})
    assert remade(kingest, folder, *flags, code=0) == {"t", "alone"}
    for part in (kingest.folder / "data").rglob("*.parquet"):
        os.utime(part, (1, 1))
    assert remade(kingest, folder, *flags, code=0) == set()


def test_a_pipe_is_always_read(kingest):
    for number in (1, 2):
        kingest("ingest", "-", "-o", "data", stdin=f"a,b\n{number},x\n".encode())
        assert tables_in(kingest.folder / "data")["stdin"].rows == [(number, "x")]


def as_tar(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return gzip.compress(packed.getvalue(), 1)


@pytest.mark.parametrize("pack", [kaggle_zip, as_tar])
def test_an_unchanged_download_transfers_no_member(kingest, kaggle, pack):
    files = {"a.csv": noisy(20_000, 1), "b.csv.zip": kaggle_zip({"b.csv": noisy(20_000, 2)})}
    files |= {"c.parquet": noisy(20_000, 3), "read me.txt": b"Hello.\n"}
    kaggle.add_competition("shop", {}, pack(files))
    assert remade(kingest, "shop", code=0) == {"a", "b"}
    kaggle.storage.forget()
    assert remade(kingest, "shop", code=0) == set()
    assert kaggle.storage.bytes_sent < 2000
    kaggle.add_competition("shop", {}, pack(files | {"a.csv": noisy(5, 4)}))
    assert remade(kingest, "shop", code=0) == {"a", "b"}


def journals(out):
    return list(out.glob(".kingest/shards/*/journal"))


@pytest.mark.parametrize("damage", [False, True])
def test_a_killed_run_keeps_its_finished_shards(kingest, kaggle, damage):
    files = {f"t_{n}.csv": noisy(40_000, n) for n in range(3)} | {"u.csv": noisy(40_000, 3)}
    archive = kaggle_zip(files)
    kaggle.add_competition("shop", {}, archive)
    kaggle.storage.rate = len(archive)
    out = kingest.folder / "data"
    command = [kingest.binary, "ingest", "shop", "-o", out]

    def finished():
        return sum(path.read_bytes().count(b"n,x") for path in journals(out))

    with subprocess.Popen(command, env=kingest.env, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and finished() < 2:
            time.sleep(0.002)
        run.kill()
    kept = finished() - damage
    assert kept and not tables_in(out)
    for piece in out.glob(".kingest/shards/*/0.0") if damage else []:
        piece.write_bytes(bytes(piece.stat().st_size))
    kaggle.storage.rate = None
    kaggle.storage.forget()
    done = kingest("ingest", "shop", "-o", out)
    assert f"note: {kept} member" in done.stderr
    assert kaggle.storage.bytes_sent < len(archive) * (1.1 - kept / 4)
    assert not (out / ".kingest/shards").exists()
    kingest("ingest", "shop", "-o", "clean")
    assert contents(out) == contents(kingest.folder / "clean")


def test_small_shards_share_row_groups_and_a_damaged_one_is_read_again(kingest):
    folder = write_files(kingest, {f"t_{n}.csv": f"a,b\n{n},text {n}\n" for n in range(5)})
    kingest("stage", folder, "-o", "data", *(f"--member=t_{n}.csv" for n in range(5)))
    (journal,) = journals(kingest.folder / "data")
    journal.write_bytes(journal.read_bytes().replace(b"text 3", b"text 9"))
    assert "4 members were staged" in kingest("ingest", folder, "-o", "data").stderr
    table = tables_in(kingest.folder / "data")["t"]
    assert table.rows == [(n, f"text {n}") for n in range(5)] and len(table.row_groups) == 1


def shards_with_late_values():
    files = {f"t_{n}.csv": f"i,f,s\n{n},{n},1.50\n{n},1,2\nbad\n" for n in range(6)}
    return files | {"t_6.csv": "i,f,s\n6,0.5,word\n", "u.csv": "k\n1\n"}


def stage_all(kingest, source, *flags):
    members = json.loads(kingest("ls", source, "--json").stdout)["members"]
    names = [member["name"] for member in members if member["table"]]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        tasks = names + names[:2]
        stage = lambda name: kingest("stage", source, "-o", "data", "--member", name, *flags)  # noqa: E731
        return list(pool.map(stage, tasks))


@pytest.mark.parametrize(
    "flags",
    [[], ["--compact", "--source-column", "file"], ["--partition-by", "i"], ["--limit", "5"]],
)
def test_staged_tasks_add_up_to_one_run(kingest, flags):
    folder = write_files(kingest, shards_with_late_values())
    stage_all(kingest, folder, *flags)
    assert not tables_in(kingest.folder / "data")
    assert "8 members were staged" in kingest("ingest", folder, "-o", "data", *flags, code=7).stderr
    kingest("ingest", folder, "-o", "clean", *flags, code=7)
    data, clean = (files_in(kingest.folder / name / "t") for name in ("data", "clean"))
    assert data.keys() == clean.keys()
    if "--partition-by" in flags:
        assert data == clean
    else:
        assert contents(kingest.folder / "data") == contents(kingest.folder / "clean")


def test_what_was_staged_from_other_flags_or_bytes_is_not_used(kingest):
    folder = write_files(kingest, {"a.csv": "x,y\n1,2\n", "b.csv": "x,z\n3,4\n"})
    stage_all(kingest, folder, "--drop", "y")
    (folder / "b.csv").write_text("x,z\n5,66\n")
    assert "staged" not in kingest("ingest", folder, "-o", "data").stderr
    assert [table.rows for table in tables_in(kingest.folder / "data").values()] == [
        [(1, 2)],
        [(5, 66)],
    ]


def test_tasks_share_one_signed_url_that_only_their_owner_can_read(kingest, kaggle):
    kaggle.add_competition("shop", {f"t_{n}.csv": noisy(10, n) for n in range(6)})
    kingest("stage", "shop", "-o", "data")
    (link,) = (kingest.folder / "data/.kingest/shards").iterdir()
    assert link.stat().st_mode & 0o777 == 0o600
    runs = stage_all(kingest, "shop")
    assert len(kaggle.requests) == 2  # the first stage, and ls
    runs.append(kingest("ingest", "shop", "-o", "data"))
    written = files_in(kingest.folder / "data", hidden=True)
    assert not secrets_in(*written.values(), *(run.stdout + run.stderr for run in runs))


def test_stage_refusals(kingest):
    folder = write_files(kingest, FILES)
    assert "needs -o" in kingest("stage", folder, code=2).stderr
    assert (
        "no member of a table"
        in kingest("stage", folder, "-o", "d", "--member", "x", code=2).stderr
    )
    piped = kingest("stage", "-", "-o", "d", "--member", "stdin", stdin=b"a,b\n", code=2)
    assert "cannot be staged" in piped.stderr


@pytest.mark.parametrize("kind", ["folder", "zip", "arguments"])
def test_members_read_side_by_side_give_what_one_thread_gives(kingest, kind):
    files = {
        f"t_{n}.csv.gz": gzip.compress(noisy(30_000 if n % 7 == 0 else 50, n), 1) for n in range(30)
    }
    files |= {
        f"in/{n}.csv.zip": kaggle_zip({"same.csv": noisy(5, n), "x.jpg": b""}) for n in range(12)
    }
    files |= {f"{n}.csv": b"" for n in range(12)} | {
        "bad1.csv": b"a,b\n\xff,1\n",
        "bad2.csv": b"a\n\xff\n",
    }
    folder = write_files(kingest, {"all.zip": kaggle_zip(files)} if kind == "zip" else files)
    sources = {"folder": [folder], "zip": [folder / "all.zip"]}.get(
        kind, [folder / name for name in files]
    )
    runs = [ingest_all(kingest, *sources, "--threads", threads, code=5) for threads in (1, 2, 11)]
    reports = [json.loads((run["t"].out / "report.json").read_bytes()) for run in runs]
    for run, report in zip(runs, reports, strict=True):
        assert len(run) == 13 and contents(run["t"].out) == contents(runs[0]["t"].out)
        for key in ("notes", "failures", "tables"):
            assert report[key] == reports[0][key]


def test_more_sources_than_open_files(kingest):
    folder = write_files(kingest, {f"t_{n}.csv": f"a,b\n{n},x\n" for n in range(300)})
    tables = ingest_all(kingest, *folder.iterdir(), prefix=["prlimit", "--nofile=64"])
    assert tables["t"].column("a") == list(range(300))


def test_a_mistyped_column_costs_a_glance_at_each_header(kingest, kaggle):
    archive = kaggle_zip({name: noisy(150_000, 5) for name in ("a.csv", "b.csv")})
    kaggle.add_competition("shop", {}, archive)
    assert "nearest names are" in kingest("ingest", "shop", "--columns", "n,y", code=2).stderr
    assert kaggle.storage.bytes_sent < len(archive) / 2


def test_namesakes_of_one_size_and_time_are_told_apart(kingest):
    root = write_files(kingest, {"a/t.csv": "n,x\n1,a\n", "b/t.csv": "n,x\n2,b\n"})
    a, b, out = root / "a", root / "b", kingest.folder / "data"
    for folder in a, b:
        os.utime(folder / "t.csv", (1, 1))
    for source in ".", "t.csv", "*.csv":
        for n, folder in enumerate([a, b], 1):
            kingest("ingest", source, "-o", out, prefix=["env", "-C", folder])
            assert tables_in(out)["t"].column("n") == [n]
    assert remade(kingest, a / ".." / "b", code=0) == set()
    kingest("stage", a, b, "--table=t", "-o", out, "--member=t.csv")
    kingest("ingest", a, b, "--table=t", "-o", out)
    assert tables_in(out)["t"].column("n") == [1, 2]


def test_a_table_that_a_flag_passes_over_is_named_by_each_run_with_that_flag(kingest):
    folder = write_files(kingest, FILES)
    note = "stores, test: no column matches --where y, so that keeps all rows"
    for flags in [], ["--where", "y = a"], ["--where", "y = a"], []:
        said = kingest("ingest", folder, "-o", "data", *flags, code=7).stderr
        stored = (kingest.folder / "data" / "report.json").read_text()
        assert (note in said, "no column" in stored) == (bool(flags), bool(flags))


@pytest.mark.parametrize("rows", [1, 50])
def test_a_source_given_twice_shares_no_staged_piece(kingest, rows):
    folder = write_files(kingest, {"t.csv": noisy(rows, 0)})
    args = [folder, folder, "-o", "data", "--table=t", "--part-size=1"]
    kingest("stage", *args, "--member=t.csv")
    kingest("ingest", *args)
    assert tables_in(kingest.folder / "data")["t"].column("n") == [*range(rows)] * 2
