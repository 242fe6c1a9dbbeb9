"""Archives cut and flipped all through: exit code 5, or just the right tables."""

import shutil
from random import Random

import pytest
from downloads import files_in
from test_archives import ARCHIVES, COMPRESSORS, seven_zip  # noqa: F401

FILES = {"one.csv": b"id,name\n" + b"".join(b"%d,n%d\n" % (n, n) for n in range(12))}
FILES["two.csv"] = b"a,b\n1,2\n"
PACKERS = ARCHIVES | {
    f"one.csv.{extension}": lambda files, compress=compress: compress(files["one.csv"])
    for extension, compress in COMPRESSORS.items()
}
# pyarrow writes zstd without a checksum.
UNCHECKED = {"x.tar", "x.tar.zst", "one.csv.zst"}
TAR_BLOCK = 512


@pytest.fixture(params=[*PACKERS, "x.7z"])
def archive(request, seven_zip):  # noqa: F811
    name = request.param
    content = seven_zip(FILES, "-t7z") if name == "x.7z" else PACKERS[name](FILES)
    return name, content[: 6 * TAR_BLOCK]  # the rest of a tar is padding


def damaged(name, content, random):
    """Every cut, and a flipped bit in every byte that a checksum covers."""
    for size in range(len(content)):
        yield f"cut to {size}", content[:size]
    for at in range(0 if name in UNCHECKED else len(content)):
        if not any(member.encode() in content[max(at - 6, 0) : at + 7] for member in FILES):
            byte = content[at] ^ 1 << random.randrange(8)
            yield f"{byte:#x} at {at}", content[:at] + bytes([byte]) + content[at + 1 :]


def tables_from(kingest, name, content, piped):
    out = kingest.folder / "out"
    shutil.rmtree(out, ignore_errors=True)
    (kingest.folder / name).write_bytes(content)
    done = kingest("ingest", "-" if piped else name, "-o", out, stdin=content, code=None)
    return done, {path: data for path, data in files_in(out).items() if "/" in path}


def sweep(kingest, name, content, piped, sample=None):
    random = Random(1)
    done, right = tables_from(kingest, name, content, piped)
    assert done.returncode == 0 and right
    cases = list(damaged(name, content, random))
    wrong = []
    for what, broken in random.sample(cases, sample or len(cases)):
        done, tables = tables_from(kingest, name, broken, piped)
        # A pipe has no name to say that it is an archive, so its first bytes must.
        signature = slice(257, 262) if name == "x.tar" else slice(10 if "bz2" in name else 6)
        if piped and broken[signature] != content[signature]:
            assert done.returncode in (0, 5, 7)
        elif done.returncode == 5:
            assert tables.items() <= right.items(), what
        elif (done.returncode, tables) != (0, right):
            wrong.append((what, done.returncode, done.stderr))
    assert not wrong


@pytest.mark.parametrize("piped", [False, True])
def test_some_offsets(kingest, archive, piped):
    sweep(kingest, *archive, piped, sample=4)


@pytest.mark.long
@pytest.mark.parametrize("piped", [False, True])
def test_every_offset(kingest, archive, piped):
    sweep(kingest, *archive, piped)
