"""kingest fetch: what it saves, where, and what it leaves alone."""

import gzip
import json
import os
import resource
import signal
import subprocess
import time

import pytest
from downloads import MB, TITANIC, files_in, noise, secrets_in
from standin import Reply, kaggle_zip
from standin.api import json_reply

pytest_plugins = ["standin.fixtures"]


@pytest.fixture
def out(kingest, kaggle):
    kaggle.add_competition("titanic", TITANIC)
    return kingest.folder / "out"


def fetch(kingest, *args, **options):
    done = kingest("fetch", *args, "-p", "out", **options)
    state = files_in(kingest.folder / "out", hidden=True)
    assert not secrets_in(done.stdout, done.stderr, *state, *state.values())
    return done


def test_a_small_archive_costs_one_call_and_two_requests(kingest, kaggle, out):
    archive = kaggle_zip({"a.bin": noise(50_000)})
    kaggle.add_competition("titanic", {}, archive)
    assert fetch(kingest, "-c", "titanic").stdout == "titanic.zip in out: saved 50.1 kB\n"
    assert files_in(out) == {"titanic.zip": archive}
    assert (len(kaggle.requests), len(kaggle.storage.requests)) == (1, 2)
    assert len({request.client_port for request in kaggle.storage.requests}) == 1
    assert all(
        r.method == "GET" and "Content-Type" not in r.headers for r in kaggle.storage.requests
    )


def test_the_default_folder_is_the_current_one(kingest, out):
    done = kingest("fetch", "titanic", "-q")
    assert (kingest.folder / "titanic.zip").is_file() and not done.stdout + done.stderr


@pytest.mark.parametrize(
    ("source", "version"),
    [
        (["-d", "ada/iris"], b"2"),
        (["-d", "iris"], b"2"),
        (["ada/iris/1"], b"1"),
        (["https://www.kaggle.com/datasets/ada/iris/versions/1?select=v"], b"1"),
    ],
)
def test_dataset_versions(kingest, kaggle, out, source, version):
    kaggle.add_dataset("ada/iris", {"v": b"1"})
    kaggle.add_dataset("ada/iris", {"v": b"2"})
    fetch(kingest, *source, "--unzip")
    assert files_in(out) == {"v": version}


def test_an_existing_path_wins_unless_kaggle_is_forced(kingest, kaggle, out):
    (kingest.folder / "titanic").mkdir()
    (kingest.folder / "titanic/mine.csv").write_text("a\n")
    fetch(kingest, "titanic")
    for missing in ["titanic/train", "train.csv", "./digits"]:
        assert missing in fetch(kingest, missing, code=2).stderr
    assert list(files_in(out)) == ["mine.csv"] and not kaggle.requests
    fetch(kingest, "-c", "titanic")
    assert "titanic.zip" in files_in(out)


@pytest.mark.parametrize("ranges", [True, False])
def test_unzip_gives_the_members_as_they_are(kingest, kaggle, out, ranges):
    members = TITANIC | {
        "old.csv.gz": gzip.compress(b"a\n"),
        "in.zip": kaggle_zip(TITANIC),
        "0": b"",
    }
    kaggle.add_competition("titanic", members)
    kaggle.storage.ranges = ranges
    result = json.loads(fetch(kingest, "titanic", "--unzip", "--json").stdout)
    assert files_in(out) == members
    assert {file["path"]: file["bytes"] for file in result["files"]} == {
        name: len(data) for name, data in members.items()
    }
    assert [path.name for path in (out / ".kingest/fetch").iterdir()] == ["ledger"]


def test_unzip_of_a_url(kingest, kaggle, out):
    url = kaggle.storage.put("/my table.csv.gz", gzip.compress(b"a\n1\n"))
    fetch(kingest, url, "--unzip")
    assert files_in(out) == {"my table.csv": b"a\n1\n"}


@pytest.mark.parametrize("flags", [[], ["--unzip"]])
@pytest.mark.parametrize("size", [10, 300_000], ids=["raw", "wrapped"])
@pytest.mark.parametrize("source", ["titanic", "ada/set"])
def test_one_file(kingest, kaggle, out, source, size, flags):
    wanted = {"a dir/é+1.csv": noise(size)}
    kaggle.add_competition("titanic", TITANIC | wanted)
    kaggle.add_dataset("ada/set", TITANIC | wanted)
    fetch(kingest, source, "-f", *wanted, *flags)
    assert files_in(out) == wanted
    assert [request.json["fileName"] for request in kaggle.requests] == [*wanted]


@pytest.mark.parametrize("size", [10, 300_000], ids=["raw", "wrapped"])
def test_one_file_that_is_a_zip_stays_whole(kingest, kaggle, out, size):
    wanted = {"images.zip": kaggle_zip({"1.png": noise(size)})}
    kaggle.add_competition("titanic", wanted)
    fetch(kingest, "titanic", "-f", "images.zip")
    assert files_in(out) == wanted


def test_a_file_that_kaggle_does_not_give_alone_comes_from_the_archive(kingest, kaggle, out):
    kaggle.competitions["titanic"].not_alone.add("test.csv")
    fetch(kingest, "titanic", "-f", "test.csv")
    assert files_in(out) == {"test.csv": TITANIC["test.csv"]}


def test_globs_transfer_only_what_they_pick(kingest, kaggle, out):
    kaggle.add_competition("titanic", {"big.png": noise(3 * MB)} | TITANIC)
    fetch(kingest, "titanic", "-f", "*.csv", "--skip", "test.csv")
    assert list(files_in(out)) == ["train.csv"] and kaggle.storage.bytes_sent < MB / 4


def test_an_unknown_file_lists_near_names(kingest, out):
    message = fetch(kingest, "titanic", "-f", "Trian.csv", code=2).stderr
    assert "-f Trian.csv. The nearest names are train.csv, test.csv" in message
    assert not out.exists()


@pytest.mark.parametrize("flags", [[], ["--unzip"], ["-f", "big.bin"]])
def test_only_what_is_out_of_date_is_fetched_again(kingest, kaggle, out, flags):
    kaggle.add_competition("titanic", {"big.bin": noise(MB)})
    fetch(kingest, "titanic", *flags)
    first = files_in(out)
    kaggle.storage.forget()
    assert "up to date" in fetch(kingest, "titanic", *flags).stdout
    assert kaggle.storage.bytes_sent < MB / 10
    assert "saved" in fetch(kingest, "titanic", *flags, "--force").stdout
    kaggle.add_competition("titanic", {"big.bin": noise(MB, seed=1)})
    fetch(kingest, "titanic", *flags)
    assert files_in(out).keys() == first.keys() and files_in(out) != first


@pytest.mark.parametrize(("flags", "name"), [([], "titanic.zip"), (["--unzip"], "train.csv")])
def test_the_users_files_are_never_overwritten(kingest, out, flags, name):
    out.mkdir()
    kept = {f"{name}.bak": b"a file of their own", f"{name}.bak2": b"ours, which they edited"}
    for backup, content in kept.items():
        (out / name).write_bytes(content)
        message = fetch(kingest, "titanic", *flags, code=2).stderr
        assert name in message and "--force" in message and (out / name).read_bytes() == content
        assert ("test.csv" in files_in(out)) == bool(flags)
        assert backup in fetch(kingest, "titanic", *flags, "--force").stderr
        assert (out / name).read_bytes() != content
    fetch(kingest, "titanic", *flags, "--force")
    assert {path: data for path, data in files_in(out).items() if ".bak" in path} == kept


def test_files_are_known_by_their_contents_when_their_times_change(kingest, out):
    fetch(kingest, "titanic", "--unzip")
    for _ in range(12):
        for name in TITANIC:
            os.utime(out / name)
        assert "saved" not in fetch(kingest, "titanic", "--unzip").stdout
    assert (out / ".kingest/fetch/ledger").stat().st_size < 400 * len(TITANIC)
    (out / "train.csv").write_bytes(TITANIC["train.csv"][::-1])
    assert "train.csv" in fetch(kingest, "titanic", "--unzip", code=2).stderr


def test_no_member_lands_outside_the_folder(kingest, kaggle, out):
    names = [
        "../up",
        "a/../../up",
        f"{kingest.folder}/absolute",
        ".kingest/fetch/ledger",
        "x" * 300,
    ]
    kaggle.add_competition("titanic", dict.fromkeys(names, b"escaped") | {"fine": b"1"})
    assert "../up" in fetch(kingest, "titanic", "--unzip", "--force", code=5).stderr
    assert files_in(kingest.folder) == {"out/fine": b"1"}
    assert b"escaped" not in files_in(out, hidden=True).values()


def test_no_member_is_written_through_a_link(kingest, out):
    elsewhere = kingest.folder / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "precious").write_text("mine")
    out.mkdir()
    (out / "docs").symlink_to(elsewhere)
    (out / "train.csv").symlink_to(elsewhere / "precious")
    assert "link" in fetch(kingest, "titanic", "--unzip", "--force", code=2).stderr
    assert files_in(elsewhere) == {"precious": b"mine"} and not (out / "train.csv").is_symlink()


def test_a_damaged_member_is_absent_and_the_others_are_whole(kingest, kaggle, out):
    archive = bytearray(kaggle_zip({"bad.bin": noise(5000)} | TITANIC))
    archive[2000] ^= 1
    kaggle.add_competition("titanic", {}, bytes(archive))
    assert "bad.bin" in fetch(kingest, "titanic", "--unzip", code=5).stderr
    assert files_in(out) == TITANIC


@pytest.mark.parametrize("flags", [[], ["--unzip"]])
def test_a_full_disk(kingest, kaggle, out, flags):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (MB // 2, MB // 2))

    kaggle.add_competition("titanic", {"big.bin": noise(MB)})
    message = fetch(kingest, "titanic", *flags, preexec_fn=small_disk, code=6).stderr
    assert "Free some space" in message and not files_in(out)
    fetch(kingest, "titanic", *flags)
    assert len(files_in(out)) == 1


@pytest.fixture
def halfway(kingest, kaggle, out):
    """A fetch that hangs with over 3 MB of its 4 on disk."""
    kaggle.add_competition("titanic", {}, noise(4 * MB))
    kaggle.storage.stall_after = 2 * MB
    command = [kingest.binary, "fetch", "titanic", "-p", out, "-q"]
    with subprocess.Popen(command, env=kingest.env, cwd=kingest.folder) as process:
        while sum(path.stat().st_size for path in out.rglob("*.part")) < 3 * MB:
            assert process.poll() is None
            time.sleep(0.01)
        kaggle.storage.stall_after = None
        kaggle.storage.forget()
        yield process
        process.kill()


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_fetch_resumes_in_the_next_run(kingest, kaggle, out, halfway, stop, code):
    assert "another kingest is writing" in fetch(kingest, "titanic", code=6).stderr
    halfway.send_signal(stop)
    assert halfway.wait(20) == code and not files_in(out)
    assert "resuming" in fetch(kingest, "titanic").stderr
    assert files_in(out) == {"titanic.zip": noise(4 * MB)} and kaggle.storage.bytes_sent < 1.1 * MB


def test_a_new_version_is_not_joined_to_an_earlier_runs_part(kingest, kaggle, out, halfway):
    halfway.kill()
    kaggle.add_competition("titanic", {}, noise(4 * MB, seed=1))
    fetch(kingest, "titanic")
    assert files_in(out) == {"titanic.zip": noise(4 * MB, seed=1)} and not any(out.rglob("*.part"))


def test_damage_to_an_earlier_runs_part_is_found_and_dropped(kingest, out, halfway):
    halfway.kill()
    halfway.wait()
    with next(out.rglob("*.part")).open("r+b") as part:
        part.write(b"damage")
    assert "checksum" in fetch(kingest, "titanic", code=5).stderr
    fetch(kingest, "titanic")
    assert files_in(out) == {"titanic.zip": noise(4 * MB)}


def test_refusals_say_what_to_do(kingest, kaggle, out):
    kaggle.competitions["titanic"].rules_accepted = False
    message = fetch(kingest, "titanic", code=3).stderr
    assert "https://www.kaggle.com/competitions/titanic/rules" in message
    assert "kingest search --datasets irsi" in fetch(kingest, "ada/irsi", code=3).stderr
    kaggle.add_dataset("ada/iris", TITANIC)
    assert "ada/iris/versions/7" in fetch(kingest, "ada/iris/7", code=2).stderr
    assert not out.exists()


@pytest.mark.parametrize(
    ("reply", "code", "says"),
    [
        (json_reply({"code": 403, "message": "You must accept"}), 3, "/rules"),
        (json_reply({"errorMessage": "Out of order"}), 4, "Out of order"),
        (json_reply({}), 4, "did not say where"),
        (Reply(200, b"<html>Sign in to the hotel's network"), 4, "not from Kaggle"),
        (Reply(302, b"", [("Location", "file:///nowhere")]), 4, "refused a redirect"),
    ],
)
def test_failures_that_come_with_another_status(kingest, kaggle, out, reply, code, says):
    kaggle.fail(reply)
    assert says in fetch(kingest, "titanic", code=code).stderr
