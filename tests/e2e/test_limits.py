"""The stated limits, under a cap on memory and time: refused above them, and linear below."""

import json
import resource
import zipfile

import pytest
from standin import Reply
from tables import ingest_one, read_report, refusal
from test_archives import as_zip

pytest_plugins = ["standin.fixtures"]
# The sanitizers reserve terabytes of addresses.
pytestmark = pytest.mark.once


def capped(seconds=20, mebibytes=1024):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (mebibytes << 20, mebibytes << 20))

    return {"preexec_fn": cap}


def fed_by(command):
    return ["bash", "-c", f'{{ {command}; }} | "$@"', "bash"]


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("tr '\\0' x </dev/zero", "64 MiB"),
        ("printf 'a,b\\n1,2\\n3,'; tr '\\0' x </dev/zero", "64 MiB"),
        ("printf 'a,b\\n1,2\\n3,\"'; tr '\\0' x </dev/zero", "64 MiB"),
        ("printf 'a,b\\n1,2\\n'; tr '\\0' , </dev/zero", "64 MiB"),
        ("tr '\\0' , </dev/zero", "64 MiB"),
        ("yes a, | head -n 20000000 | tr -d '\\n'; echo; yes", "100,000"),
    ],
)
def test_endless_lines_and_columns(kingest, command, says):
    message = refusal(kingest, "-", "--threads", 2, prefix=fed_by(command), **capped())
    assert says.replace(",", "") in message.replace(",", "")


def test_archives_nested_a_thousand_deep(kingest):
    content = b"a,b\n1,2\n"
    for depth in range(1000):
        content = as_zip({"inner.zip" if depth else "t.csv": content}, zipfile.ZIP_STORED)
    assert "4 archives deep" in refusal(kingest, "-", "--threads", 2, stdin=content, **capped())


def test_a_schema_nested_without_end(kingest):
    (kingest.folder / "deep.json").write_text("[" * 1_000_000)
    message = refusal(kingest, "-", "--schema", "deep.json", code=2, **capped())
    assert "deep.json" in message


def test_an_endless_api_reply(kingest, kaggle):
    kaggle.framing = "chunked"
    kaggle.intercept = lambda request: Reply(body=b"[" + b"1," * 20_000_000)
    assert "4 MiB" in kingest("search", "x", code=4, **capped()).stderr
    assert kaggle.bytes_sent < 30_000_000


def test_an_endless_sequence_of_pages(kingest, kaggle):
    page = Reply(body=json.dumps({"files": [], "nextPageToken": "more"}).encode())
    kaggle.add_competition("titanic", {"train.csv": b"a\n1\n"})
    kaggle.storage.ranges = False
    kaggle.intercept = lambda request: page if request.path.endswith("ListDataFiles") else None
    table = ingest_one(kingest, "titanic", "-f", "tr*.csv", "--threads", 2, **capped())
    assert table.rows == [(1,)]
    assert len(kaggle.calls("ListDataFiles")) == 10


def columns(count, name):
    return {"t.csv": "\n".join(",".join(map(cell, range(count))) for cell in [name, str, str])}


SHAPES = {
    "columns": (100_000, lambda count: columns(count, "c{}".format)),
    "columns of one name": (100_000, lambda count: columns(count, lambda _: "same")),
    "short lines below many columns": (
        100_000,
        lambda count: {"t.csv": "a," * (count - 1) + "a" + "\n" * 5 * count},
    ),
    "images": (200_000, lambda count: {f"i/{n}.jpg": "" for n in range(count)} | {"t.csv": "a\n1"}),
    "shards": (200_000, lambda count: {f"t_{n}.csv": f"a,b\n{n},x" for n in range(count)}),
    "copies": (200_000, lambda count: {f"{n % 99}/{n}.parquet": "x" for n in range(count)}),
    "tables": (10_000, lambda count: {f"t{n}x.csv": "a,b\n1,2" for n in range(count)}),
    "tables of one name": (10_000, lambda count: {f"{n}/t.csv": "a,b\n1,2" for n in range(count)}),
}


def seconds_for(kingest, files):
    """User time of a first run and of a rerun. The kernel's time depends on the disk's state."""
    source = kingest.folder / f"{len(files)}-{len(next(iter(files.values())))}.zip"
    source.write_bytes(as_zip({k: v.encode() for k, v in files.items()}, zipfile.ZIP_STORED))
    out = source.with_suffix("")
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    for _ in range(2):
        kingest("ingest", source, "-o", out, "--threads", 2, "-q", **capped(110, 2048))
    assert read_report(out) or (out / "files").is_dir()
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


@pytest.mark.long
@pytest.mark.parametrize("shape", SHAPES)
def test_time_is_linear_up_to_the_limits(kingest, shape):
    """Ten times the input would take a quadratic step a hundred times as long."""
    most, make = SHAPES[shape]
    small, large = (seconds_for(kingest, make(count)) for count in (most // 10, most))
    print(f"{shape}: {small:.2f} s, and {large:.2f} s")
    assert large < 25 * max(small, 0.05)
