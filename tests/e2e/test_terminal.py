"""Help, mistakes in arguments, and what reaches the screen."""

import json
import os
import pty
import re
import subprocess
import time

import pytest
from conftest import ROOT
from tables import write_files

COMMANDS = ["auth", "search", "ls", "fetch", "schema", "ingest"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_in_the_help_is_in_the_manual(kingest, command):
    assert f"kingest {command}" in kingest("--help").stdout
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    flags = set(re.findall(r"--[a-z-]+", kingest(command, "--help").stdout))
    assert "--json" in flags
    assert {flag for flag in flags if flag not in manual} == set()


@pytest.mark.parametrize(
    "arguments, says",
    [
        ("ingets x", "no command"),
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
