"""Help, mistakes in arguments, and what reaches the screen."""

import json
import os
import pty
import re
import signal
import socket
import subprocess
import time

import pytest
from conftest import ROOT
from tables import write_files

pytest_plugins = ["standin.fixtures"]

MANUAL = (ROOT / "docs/commands.md").read_text()
COMMANDS = re.findall(r"^### ([a-z]+)", MANUAL, re.MULTILINE)


def test_the_manual_is_not_stale(kingest):
    remedy = "run: kingest __manual markdown > docs/commands.md"
    assert kingest("__manual", "markdown").stdout == MANUAL, remedy


@pytest.mark.once
def test_the_man_page_is_well_formed(kingest):
    source = kingest("__manual", "man").stdout
    groff = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n"]
    done = subprocess.run(groff, input=source, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    assert "such as ';', '\\t' or '::'" in done.stdout
    assert set(re.findall(r"--[a-z-]+", MANUAL)) - {"---"} <= set(
        re.findall(r"--[a-z-]+", done.stdout)
    )


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_examples(kingest, command):
    assert f"\n  {command} " in kingest("--help").stdout
    text = kingest(command, "--help").stdout
    assert text == kingest("help", command).stdout
    options, examples = text.split("Examples:")
    assert "--json" in options and command in examples


def test_the_version_names_the_libraries_and_the_kernel(kingest):
    lines = kingest("--version", env={"KINGEST_KERNEL": "scalar"}).stdout.splitlines()
    versions = dict(line.split() for line in lines)
    assert versions.pop("kernel") == "scalar"
    assert set(versions) - {"ISA-L"} == {
        "kingest",
        "libcurl",
        "libarchive",
        "cJSON",
        "zlib",
        "zstd",
    }
    assert all(re.match(r"\d+\.\d+", version) for version in versions.values())
    assert json.loads(kingest("--version", "--json").stdout).items() > versions.items()


@pytest.mark.parametrize(
    "arguments, says",
    [
        ("ingets x", "Did you mean ingest?"),
        ("help shema", "Did you mean schema?"),
        ("frobnicate", "See kingest --help"),
        ("ingest - --partiton-by k", "Did you mean --partition-by?"),
        ("ingest - --colunms=a", "no option --colunms. Did you mean --columns?"),
        ("ls - --colums a", "Did you mean --columns?"),
        ("ingest - --partition k", "Did you mean --partition-by?"),
        ("ingest - -z", "no option -z. See"),
        ("completion csh", "bash, zsh or fish"),
        ("ingest", "usage: kingest ingest SRC"),
        ("ingest - --frob", "--frob"),
        ("ingest - --unzip", "--unzip"),
        ("ingest - -o", "needs a value"),
        ("ingest - --threads 0", "whole number"),
        ("ingest - --part-size 12parsecs", "64MB"),
        ("ingest - --bad-rows drop", "set-aside"),
        ("ingest - --header --no-header", "together"),
        ("ingest - --decimal x", "--decimal"),
        ("ingest - --encoding klingon", "klingon"),
        ("schema - --format cobol", "polars"),
    ],
)
def test_a_mistake_is_named(kingest, arguments, says):
    assert says in kingest(*arguments.split(), stdin=b"a,b\n1,2\n", code=2).stderr


def test_sources_can_come_from_a_file_or_a_pipe(kingest):
    folder = write_files(kingest, {"a b.csv": "x,y\n1,2\n", "c.csv": "z\n1\n"})
    lines = f"{folder}/a b.csv\r\n\n{folder}/c.csv".encode()
    (kingest.folder / "list").write_bytes(lines)
    for path in "list", "-":
        done = kingest("ls", "--sources", path, "-o", "out", "--compact", "--json", stdin=lines)
        assert [member["table"] for member in json.loads(done.stdout)["members"]] == ["a b", "c"]
    assert not (kingest.folder / "out").exists()
    assert "cannot read missing" in kingest("ls", "--sources", "missing", code=2).stderr
    assert "usage" in kingest("ls", "--sources", "-", code=2).stderr


def test_results_and_notes_go_their_own_ways(kingest):
    content = b"a;b\n1;2\n"
    done = kingest("ingest", "-", stdin=content)
    assert done.stdout.splitlines()[-1].startswith("Done: 1 table, 1 row in stdin-parquet")
    assert "semicolons" in done.stderr
    quiet = kingest("ingest", "-", "-q", stdin=content)
    assert quiet.stdout + quiet.stderr == ""
    (table,) = json.loads(kingest("ingest", "-", "--json", stdin=content).stdout)["tables"]
    assert table["rows_written"] == 1


@pytest.mark.parametrize(
    "command", ["ingest", "ls", "schema", "schema --format sql", "schema --json"]
)
def test_data_cannot_steer_the_terminal(kingest, command):
    content = "n\x1b[2J,b\x9b\n" + "1,x\n" * 9 + "\x1b]0;title\x07,\x1b[31m\n"
    done = kingest(*command.split(), write_files(kingest, {"\x1b[1mt.csv": content}))
    assert "1mt" in done.stdout
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", done.stdout + done.stderr)


def feed_slowly(kingest, screen):
    command = [kingest.binary, "ingest", "-", "-o", kingest.folder / "out"]
    pipes = {"stdin": subprocess.PIPE, "stdout": screen, "stderr": screen}
    with subprocess.Popen(command, env=kingest.env, **pipes) as running:
        for _ in range(4):
            running.stdin.write(b"12345,67890\n" * 100_000)
            running.stdin.flush()
            time.sleep(0.3)
    assert running.returncode == 0


def test_progress_on_a_terminal_without_a_size_as_in_colab(kingest):
    ours, theirs = pty.openpty()
    feed_slowly(kingest, theirs)
    shown = os.read(ours, 100_000).decode()
    os.close(ours)
    os.close(theirs)
    assert re.search(r"\r[\d.]+ MB, [\d,]+ rows, [\d.]+ [kM]B/s +stdin", shown)
    assert "\x1b" not in shown
    assert shown.splitlines()[-1].startswith("Done: 1 table, 400,000 rows")


def test_a_log_gets_no_redrawn_lines(kingest):
    with open(kingest.folder / "log", "wb") as log:
        feed_slowly(kingest, log)
    shown = (kingest.folder / "log").read_bytes()
    assert b"\r" not in shown and b"Done" in shown


@pytest.mark.parametrize(
    "env, coloured",
    [
        ({"TERM": "xterm"}, True),
        ({"TERM": "xterm", "NO_COLOR": "1"}, False),
        ({"TERM": "dumb"}, False),
    ],
)
def test_colour_is_for_terminals_that_want_it(kingest, env, coloured):
    assert "\x1b" not in kingest("--help", env=env).stdout
    ours, theirs = pty.openpty()
    subprocess.run([kingest.binary, "ingets"], env=kingest.env | env, stderr=theirs)
    assert (b"\x1b[" in os.read(ours, 1000)) == coloured
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_mistake_is_json_too(kingest, command):
    done = kingest(command, "--frob", "--json", code=2)
    message = done.stderr.removeprefix("kingest: error: ").rstrip()
    assert json.loads(done.stdout) == {
        "error": {"kind": "usage", "exit_code": 2, "message": message}
    }


@pytest.mark.parametrize("command", ["ls", "schema", "ingest", "fetch"])
def test_a_failure_is_one_json_document(kingest, kaggle, command):
    assert (
        json.loads(kingest(command, "missing", "--json", code=3).stdout)["error"]["exit_code"] == 3
    )
    not_utf8 = os.fsdecode(b"./\xff.csv")
    assert "error" in json.loads(kingest(command, not_utf8, "--json", code=2).stdout)


def test_a_failure_in_part_is_in_the_result(kingest):
    folder = write_files(kingest, {"good.csv": "a,b\n1,2\n", "bad.csv": b"a,b\n1,\xff\n"})
    result = json.loads(kingest("ingest", folder, "--json", code=5).stdout)
    assert [table["name"] for table in result["tables"]] == ["good"]
    assert "--encoding" in result["failures"][0]


def start(kingest, *arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [kingest.binary, *arguments]
    return subprocess.Popen(command, cwd=kingest.folder, env=kingest.env, text=True, **pipes)


def stop(running, signal_number):
    """Twice, as timeout(1) does. Returns the last line."""
    running.send_signal(signal_number)
    running.send_signal(signal_number)
    assert running.wait(timeout=20) == 130
    return running.stderr.read().splitlines()[-1]


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("command", ["ingest", "schema", "ls", "fetch", "head"])
def test_a_signal_stops_a_stalled_download(kingest, command, signal_number):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(20)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/t.csv"
        with start(kingest, command, url) as running, server.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 9999999\r\n\r\na,b\n")
            assert stop(running, signal_number).startswith("kingest: error: interrupted")


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_silent_pipe(kingest, signal_number):
    with start(kingest, "ingest", "-", "-o", "out") as running:
        running.stdin.write("1,2\n" * 500_000)  # more than a pipe holds, so the run has begun
        running.stdin.flush()
        assert stop(running, signal_number).startswith("kingest: error: interrupted")
    assert not (kingest.folder / "out/stdin").exists()


@pytest.mark.parametrize("command", ["auth", "ls --sources"])
def test_a_signal_stops_the_wait_for_a_file(kingest, command):
    os.mkfifo(kingest.folder / "slow")
    with start(kingest, *command.split(), "slow") as running, open(kingest.folder / "slow", "w"):
        assert stop(running, signal.SIGINT).startswith("kingest: error: interrupted")


def test_a_signal_stops_a_run_whose_reader_is_stuck(kingest):
    names = ",".join(f"column_with_a_long_name_{i}" for i in range(5000))
    with start(kingest, "schema", write_files(kingest, {"t.csv": f"{names}\n"})) as running:
        running.stdout.read(1)
        assert stop(running, signal.SIGTERM).startswith("kingest: error: interrupted")
