"""Whose files are whose in an output folder, and that nothing leads outside it."""

import os
import re
import shutil
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from downloads import files_in
from tables import write_files
from test_archives import as_zip

ROWS = "k,n\na,1\nb,2\nshort\n"
PART = "t/k=a/part-00000.parquet"


@pytest.fixture
def out(kingest):
    return kingest.folder / "out"


@pytest.fixture
def ingest(kingest, out):
    source = write_files(kingest, {"t.csv": ROWS, "p.parquet": "copied"})

    def run(*flags, into=out, code=7, **options):
        flags = ["-o", into, "--partition-by", "k", *flags]
        return kingest("ingest", source, *flags, code=code, **options).stderr

    return run


def data_in(folder):
    return {path: data for path, data in files_in(folder).items() if "/" in path}


def flip_unseen(path):
    before, data = path.stat(), bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


DAMAGE = {
    "cut": lambda path: os.truncate(path, 20),
    "emptied": lambda path: os.truncate(path, 0),
    "deleted": os.unlink,
    "folder deleted": lambda path: shutil.rmtree(path.parent),
    "flipped with its time restored": flip_unseen,
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("file", [PART, "rejected/t.jsonl"])
def test_a_damaged_table_is_made_again(ingest, out, damage, file):
    ingest()
    whole = data_in(out)
    DAMAGE[damage](out / file)
    ingest()
    assert data_in(out) == whole


INTRUDERS = {
    "t/k=a/deep/notes.txt": lambda path: path.write_text("mine"),
    "t/k=a/part-00001.parquet": lambda path: shutil.copy(
        path.with_name("part-00000.parquet"), path
    ),
    "t/k=a/link": lambda path: path.symlink_to("part-00000.parquet"),
    PART: lambda path: pq.write_table(pa.table({"mine": [1]}), path),
    "files/p.parquet": lambda path: path.write_text("edited"),
}


@pytest.mark.parametrize("file", INTRUDERS)
@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_a_users_file_among_ours_stays(ingest, out, file, flags):
    ingest()
    (out / file).parent.mkdir(exist_ok=True)
    INTRUDERS[file](out / file)
    before = data_in(out)
    message = ingest(*flags, code=2)
    assert file in message and "Move it" in message and "--force" not in message
    assert data_in(out) == before


def test_a_copied_folder_is_still_ours(kingest, ingest, out):
    ingest()
    copy = shutil.copytree(out, kingest.folder / "copy", copy_function=shutil.copyfile)
    for flags in [], ["--force"]:
        ingest(*flags, into=copy)
        assert data_in(copy) == data_in(out)


def test_the_state_does_not_grow_over_reruns(ingest, out):
    sizes = []
    for n in range(16):
        ingest("--force", "--fill", "k=none", "--source-column", f"c{n:02}")
        sizes.append(sum(map(len, files_in(out / ".kingest", hidden=True).values())))
    assert 0 < max(sizes[8:]) <= max(sizes[:8]) + 64


@pytest.mark.parametrize(
    ("link", "code"),
    [(name, 2) for name in [".kingest", ".kingest/files", "rejected", "files", "t"]]
    + [(".kingest/staging", 7)],
)
def test_a_linked_folder_leads_nowhere(kingest, ingest, out, link, code):
    theirs = dict.fromkeys(["t.jsonl", "lock", "staging/x", "part-00000.parquet"], b"mine")
    elsewhere = write_files(kingest, theirs)
    (out / link).parent.mkdir(parents=True)
    (out / link).symlink_to(elsewhere)
    message = ingest("--force", code=code)
    assert files_in(elsewhere, hidden=True) == theirs
    assert code == 7 or (f"{link} is in the way" in message and (out / link).is_symlink())


@pytest.mark.parametrize("name", ["report.json", "report.html", "schema.json", ".kingest/lock"])
def test_a_dangling_link_is_not_written_through(kingest, ingest, out, name):
    (out / name).parent.mkdir(parents=True)
    (out / name).symlink_to(kingest.folder / "outside")
    assert name in ingest(code=6 if "lock" in name else 2)
    assert (out / name).is_symlink() and not (kingest.folder / "outside").exists()


@pytest.mark.parametrize("name", ["report.json", "schema.json"])
def test_a_later_format_is_refused_by_name_and_left(ingest, out, name):
    ingest()
    (out / name).write_text(
        re.sub(r'(version": *)1', r"\g<1>27", (out / name).read_text(), count=1)
    )
    before = files_in(out)
    message = ingest("--force", code=2)
    assert name in message and "format_version 27" in message
    assert files_in(out) == before


@pytest.mark.parametrize("flags", [[], ["--partition-by", "k"], ["--extract", "*"]])
def test_no_name_or_key_leads_outside(kingest, flags):
    names = [
        "../../up",
        f"{kingest.folder}/absolute",
        "a/../../../b",
        "..",
        ".",
        ".kingest",
        "x" * 300,
    ]
    rows = "k,n\n" + "".join(f"{name},1\n" for name in names)
    source = as_zip({f"{name}.csv": rows.encode() for name in names})
    before = set(kingest.folder.rglob("*"))
    out = kingest.folder / "a/b/out"
    done = kingest("ingest", "-", "-o", out, *flags, stdin=source, code=None)
    assert done.returncode in (0, 5)
    assert all(
        path.is_relative_to(out) or path in out.parents
        for path in set(kingest.folder.rglob("*")) - before
    )


@pytest.mark.parametrize("table", ["../up", "/absolute", "..", ".kingest", "a/b"])
def test_no_table_flag_leads_outside(ingest, out, table):
    ingest("--table", table)
    (made,) = out.glob("*/k=a")
    assert not made.parent.name.startswith(".")


@pytest.mark.once
def test_all_is_synced_before_it_is_published_and_its_folder_after(kingest, ingest, out):
    trace = kingest.folder / "trace"
    if not shutil.which("strace") or subprocess.run(["strace", "-o", trace, "true"]).returncode:
        pytest.skip("strace cannot run here")
    ingest(prefix=["strace", "-fy", "-o", trace, "-e", "fsync,rename,renameat,renameat2"])
    synced, unsynced_folders, published = set(), set(), set()
    for line in trace.read_text().splitlines():
        if match := re.search(r"fsync\(\d+<(.*)>", line):
            synced.add(match[1])
            unsynced_folders.discard(match[1])
        elif match := re.search(r'"(.*/staging/.*?)", .*"(.*?)"', line):
            staged, place = match.groups()
            if "/staging/" in place or re.search(r"\.kingest/(?!ledger)", place):
                continue
            inside = [path for path, _, _ in os.walk(place)] + [
                f"{place}/{f}" for f in files_in(out / place)
            ]
            assert {path.replace(place, staged, 1) for path in [place, *inside]} <= synced
            assert str(out / ".kingest") not in unsynced_folders
            unsynced_folders.add(os.path.dirname(place))
            published.add(os.path.relpath(place, out))
    assert {"t", "rejected/t.jsonl", "report.json", ".kingest/ledger"} <= published
    assert not unsynced_folders and str(out / "files/p.parquet") in synced
