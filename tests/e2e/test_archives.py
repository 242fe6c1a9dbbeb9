"""Every kind of archive, made by other programs, through `kingest ingest`."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import signal
import subprocess
import tarfile
import zipfile
from functools import partial

import pyarrow as pa
import pytest
from tables import as_csv, ingest_all, ingest_one, refusal, write_files

ROWS = [(n, f"name {n * 7919 % 10007}", n / 8) for n in range(8_000)]
TRAIN = as_csv([("id", "name", "score"), *ROWS]).encode()
FILES = {"data/train.csv": TRAIN, "data/año 1.csv": b"a,b\n1,2\n"}


class Unseekable(io.BytesIO):
    """Makes zipfile write data descriptors."""

    def seek(self, *_):
        raise OSError


def as_zip(files, method=zipfile.ZIP_DEFLATED, sink=io.BytesIO, zip64=False):
    out = sink()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(content)
    return out.getvalue()


def as_tar(files, compress=bytes):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return compress(out.getvalue())


def zstd(content):
    return pa.compress(content, "zstd", asbytes=True)


@pytest.fixture
def seven_zip(kingest):
    program = shutil.which("7z") or shutil.which("7zz")
    if not program:
        pytest.skip("7-Zip is not installed")

    def pack(files, *flags):
        folder = write_files(kingest, files)
        command = [program, "a", "-bso0", *flags, "packed.bin", *files]
        subprocess.run(command, cwd=folder, env=kingest.env | {"LC_ALL": "C.UTF-8"}, check=True)
        return (folder / "packed.bin").read_bytes()

    return pack


@pytest.fixture(params=["path", "pipe"])
def give(request, kingest):
    """Calls one of the helpers in `tables` on bytes, given as a file or through a pipe."""

    def call(helper, name, content, *flags):
        if request.param == "pipe":
            return helper(kingest, "-", *flags, stdin=content)
        return helper(kingest, write_files(kingest, {name: content}) / name, *flags)

    return call


ARCHIVES = {
    "deflate.zip": as_zip,
    "stored.zip": partial(as_zip, method=zipfile.ZIP_STORED),
    "zip64.zip": partial(as_zip, zip64=True),
    "descriptor.zip": partial(as_zip, sink=Unseekable),
    "descriptor64.zip": partial(as_zip, sink=Unseekable, zip64=True),
    "stored-descriptor.zip": partial(as_zip, method=zipfile.ZIP_STORED, sink=Unseekable),
    "bzip2.zip": partial(as_zip, method=zipfile.ZIP_BZIP2),
    "lzma.zip": partial(as_zip, method=zipfile.ZIP_LZMA),
    "x.tar": as_tar,
    "x.tgz": partial(as_tar, compress=gzip.compress),
    "x.tar.bz2": partial(as_tar, compress=bz2.compress),
    "x.tar.xz": partial(as_tar, compress=partial(lzma.compress, preset=0)),
    "x.tar.zst": partial(as_tar, compress=zstd),
}
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zst": zstd,
}


def assert_holds_files(tables):
    assert tables.pop("train").rows == ROWS
    ((name, other),) = tables.items()
    assert name.startswith("año")
    assert other.rows == [(1, 2)]


def flipped(content, at):
    changed = bytearray(content)
    changed[at] ^= 0x10
    return bytes(changed)


@pytest.mark.parametrize("name", ARCHIVES)
def test_archive(give, name):
    assert_holds_files(give(ingest_all, name, ARCHIVES[name](FILES)))


@pytest.mark.parametrize(
    "flags", ["-t7z", "-t7z -ms=off", "-tzip -mm=lzma", "-tzip -mm=ppmd", "-tzip -mm=xz"]
)
def test_archive_from_7zip(give, seven_zip, flags):
    assert_holds_files(give(ingest_all, "download", seven_zip(FILES, *flags.split())))


@pytest.mark.parametrize("extension", COMPRESSORS)
def test_joined_streams(give, extension):
    content = b"".join(map(COMPRESSORS[extension], [TRAIN[:1001], TRAIN[1001:]]))
    assert give(ingest_one, f"train.csv.{extension}", content).rows == ROWS


def test_packed_tables_inside_a_zip(give, seven_zip):
    bundle = {
        "first.csv.zip": as_zip({"first.csv": TRAIN, "__MACOSX/._first.csv": b"\0\5"}),
        "second.csv.gz": gzip.compress(TRAIN),
        "third.csv.7z": seven_zip({"third.csv": TRAIN}, "-t7z"),
        "book.xlsx": as_zip({"inner.csv": TRAIN}),
    }
    tables = give(ingest_all, "bundle.zip", as_zip(bundle))
    assert {name: table.rows for name, table in tables.items()} == dict.fromkeys(
        ["first", "second", "third"], ROWS
    )
    assert "third.csv.7z is a 7z" in tables["third"].messages


def test_a_late_word_reads_a_nested_member_again(kingest):
    inner = as_zip({"train.csv": TRAIN + b"1,x,word\n"})
    folder = write_files(kingest, {"x.tgz": as_tar({"train.csv.zip": inner}, gzip.compress)})
    scores = ingest_one(kingest, folder).column("score")
    assert scores == [str(score) for *_, score in ROWS] + ["word"]


def test_a_repeated_name_makes_two_tables(give):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive, pytest.warns(UserWarning):
        archive.writestr("t.csv", "a,b\n1,2\n")
        archive.writestr("t.csv", "a,b\n3,4\n")
    tables = give(ingest_all, "x.zip", out.getvalue())
    assert sorted(table.rows for table in tables.values()) == [[(1, 2)], [(3, 4)]]


def test_a_table_among_70000_members(give):
    files = {f"images/{n}.jpg": b"" for n in range(70_000)} | {"train.csv": TRAIN}
    assert give(ingest_one, "x.zip", as_zip(files, zipfile.ZIP_STORED)).rows == ROWS


@pytest.mark.parametrize("name", ["deflate.zip", "descriptor.zip", "x.tar", "x.tgz", "x.tar.zst"])
def test_cut_archive(give, name):
    content = ARCHIVES[name](FILES)
    assert "again" in give(refusal, name, content[: len(content) // 2])


def test_zip_cut_in_its_directory(give):
    assert "cut short" in give(refusal, "x.zip", as_zip(FILES)[:-30])


def test_tar_cut_between_members(give):
    content = as_tar(FILES)
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        second = archive.getmembers()[1].offset
    assert "cut short" in give(refusal, "x.tar", content[:second])


@pytest.mark.parametrize("name", ["deflate.zip", "stored.zip", "descriptor.zip", "bzip2.zip"])
def test_damaged_zip(give, name):
    content = ARCHIVES[name]({"train.csv": TRAIN})
    assert "train.csv is damaged" in give(refusal, name, flipped(content, len(content) // 2))


def test_wrong_checksum_after_a_tar(give):
    assert "checksum" in give(refusal, "x.tgz", flipped(ARCHIVES["x.tgz"](FILES), -6))


@pytest.mark.parametrize("extension", ["gz", "bz2", "xz"])
def test_cut_or_damaged_stream(give, extension):
    content = COMPRESSORS[extension](TRAIN)
    for broken in [content[:-3], flipped(content, -7)]:
        assert "again" in give(refusal, f"train.csv.{extension}", broken)


def test_cut_or_damaged_7z(give, seven_zip):
    content = seven_zip({"train.csv": TRAIN}, "-t7z", "-mx=0")
    for broken in [content[:-3], flipped(content, content.index(b"name 7919"))]:
        assert "again" in give(refusal, "x.7z", broken)


def test_a_damaged_member_leaves_the_other_tables(kingest):
    content = as_zip({"bad.csv": TRAIN, "good.csv": TRAIN})
    folder = write_files(kingest, {"x.zip": flipped(content, len(content) // 4)})
    table = ingest_one(kingest, folder / "x.zip", code=5)
    assert (table.name, table.rows) == ("good", ROWS)
    assert "bad.csv is damaged" in table.messages


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-tzip -psecret", "encrypted"),
        ("-tzip -psecret -mem=aes256", "encrypted"),
        ("-t7z -psecret", "encrypted"),
        ("-t7z -psecret -mhe=on", "encrypted"),
        ("-tzip -mm=deflate64", "Deflate64"),
    ],
)
def test_unreadable_member(give, seven_zip, flags, cause):
    assert cause in give(refusal, "download", seven_zip({"train.csv": TRAIN}, *flags.split()))


def test_nesting_limit(give):
    content = as_zip({"train.csv": TRAIN})
    for _ in range(3):
        content = as_zip({"inner.zip": content})
    assert give(ingest_one, "x.zip", content).rows == ROWS
    assert "4 archives deep" in give(refusal, "x.zip", as_zip({"inner.zip": content}))


def test_a_folder_leaves_out_earlier_output(kingest):
    folder = write_files(kingest, FILES | {".ipynb_checkpoints/old.csv": TRAIN})
    kingest("ingest", folder, "-o", folder / "out")
    tables = ingest_all(kingest, folder)
    assert not (tables["train"].out / "files").exists()
    assert_holds_files(tables)


def test_waiting_on_a_pipe_can_be_interrupted(kingest):
    pipe = kingest.folder / "train.csv"
    os.mkfifo(pipe)
    command = [kingest.binary, "ingest", pipe, "-o", "out"]
    with subprocess.Popen(command, cwd=kingest.folder, env=kingest.env) as run, pipe.open("wb"):
        run.send_signal(signal.SIGINT)
        assert run.wait(timeout=30) == 130
