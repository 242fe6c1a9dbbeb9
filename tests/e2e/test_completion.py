"""Tab, typed into real shells on a pseudo-terminal, and the names that it knows."""

import os
import pty
import select
import subprocess
import time

import pytest
from standin import kaggle_zip
from tables import ingest_all

pytest_plugins = ["standin.fixtures"]

SHELLS = {
    "bash": (["--norc"], "source <(kingest completion bash)"),
    "zsh": (
        ["-f"],
        "bindkey -e; autoload compinit; compinit -u -D; source <(kingest completion zsh)",
    ),
    "fish": (["--no-config"], "kingest completion fish | source"),
}
HOSTILE = ["a b", "it's", 'q"uote', "$(touch owned)", "x`touch owned`;&!*", "y:z\\", "zé"]
FILES = {
    "train.csv": b"id,country,weight\n1,DE,2.5\n",
    "my test.csv": b"id,other\n1,2\n",
    "odd.tsv": ("\t".join(HOSTILE) + "\n" + "\t".join("1" * len(HOSTILE)) + "\n").encode(),
}
# What is typed after "kingest ", and the last word that the shell then reads.
TYPED = {
    "ing\t": "ingest",
    "help ver\ti\t": "verify",
    "completion z\t": "zsh",
    "ingest --partition-\t": "--partition-by",
    "ingest --bad-rows set\t": "set-aside",
    "ingest --bad-rows=pa\t": "--bad-rows=pad",
    "ingest loc\t": "local.zip",
    "ingest two\t": "two words.csv",
    "ingest --schema=loc\t": "--schema=local.zip",
    "ingest ~/mi\t": "HOME/mine.zip",
    "ingest tit\t": "titanic",
    "fetch -d uc\t": "uciml/iris",
    "ingest titanic -f tr\t": "train.csv",
    "ingest -c titanic --partition-by cou\t": "country",
    "ingest local.zip -f my\t": "my test.csv",
    "ingest ~/mine.zip --columns id,cou\t": "id,country",
    "ingest 'two words.csv' --columns=id,we\t": "--columns=id,weight",
    "ingest local.zip --type wei\tfloat3\t": "weight=float32",
    "report ou\t": "out/",
    "report out tr\t": "train",
    "stats out/tr\t": "out/train/",
    "stats out/train --by cou\t": "country",
    "ingest local.zip --sample-by a\t": "a b",
    "ingest local.zip --sample-by it\t": "it's",
    "ingest local.zip --sample-by 'it\t": "it's",
    "ingest local.zip --sample-by q\t": 'q"uote',
    'ingest local.zip --sample-by "q\t': 'q"uote',
    "ingest local.zip --sample-by \\$\t": "$(touch owned)",
    "ingest local.zip --sample-by x\t": "x`touch owned`;&!*",
    "ingest local.zip --sample-by y:\t": "y:z\\",
    "ingest local.zip --sample-by z\t": "zé",
}


@pytest.fixture
def seen(kingest, kaggle):
    """Local sources and an output, and Kaggle names that earlier commands have seen."""
    kaggle.add_competition("titanic", FILES)
    kaggle.add_dataset("uciml/iris", FILES)
    for path in kingest.folder / "local.zip", kingest.home / "mine.zip":
        path.write_bytes(kaggle_zip(FILES))
    (kingest.folder / "two words.csv").write_bytes(FILES["train.csv"])
    kingest("ingest", "titanic", "-o", "out")
    kingest("search", "--datasets", "iris")
    asked = len(kaggle.requests)
    yield
    assert len(kaggle.requests) == asked, "Tab used the network"


class Shell:
    """Runs each typed line through `record`, which writes down its last word."""

    def __init__(self, kingest, name, screen, terminal):
        self.screen, self.record = screen, kingest.home / "recorded"
        programs = kingest.home / "bin"
        programs.mkdir()
        (programs / "kingest").symlink_to(kingest.binary)
        (programs / "record").write_text(
            '#!/bin/sh\nfor last; do :; done\nprintf %s "$last" >~/new && mv ~/new ~/recorded\n'
        )
        (programs / "record").chmod(0o755)
        path = f"{programs}:{kingest.env['PATH']}"
        self.process = subprocess.Popen(
            ["setsid", "--ctty", name, *SHELLS[name][0], "-i"],
            cwd=kingest.folder,
            env=kingest.env | {"PATH": path, "TERM": "xterm", "LANG": "C.UTF-8"},
            **dict.fromkeys(["stdin", "stdout", "stderr"], terminal),
        )
        self.last_word(f"{SHELLS[name][1]}; record ready\n")

    def last_word(self, keys):
        os.write(self.screen, keys.encode())
        shown, deadline = b"", time.monotonic() + 30
        while not self.record.exists():
            assert time.monotonic() < deadline, shown
            if select.select([self.screen], [], [], 0.005)[0]:
                shown += os.read(self.screen, 65536)
        word = self.record.read_text()
        self.record.unlink()
        return word


@pytest.mark.once
@pytest.mark.parametrize("name", SHELLS)
def test_tab_in_a_real_shell(kingest, seen, name):
    screen, terminal = pty.openpty()
    shell = Shell(kingest, name, screen, terminal)
    try:
        got = {keys: shell.last_word(f"kingest {keys}\x01record \n") for keys in TYPED}
    finally:
        shell.process.kill()
        shell.process.wait()
        os.close(screen)
        os.close(terminal)
    # Shells differ on whether a folder keeps its slash.
    got = {keys: word.replace(str(kingest.home), "HOME").rstrip("/") for keys, word in got.items()}
    assert got == {keys: word.rstrip("/") for keys, word in TYPED.items()}
    assert not (kingest.folder / "owned").exists()


def offered(kingest, line):
    paths, *answers = kingest("__complete", "--", f"kingest {line}").stdout.splitlines()
    return paths, {answer.partition("\t")[0] for answer in answers}


@pytest.mark.parametrize(
    "line, paths, names",
    [
        ("ingest ", "files", {"titanic", "uciml/iris"}),
        ("ingest -c ", "none", {"titanic"}),
        ("ingest titanic -o ", "folders", set()),
        ("ingest titanic --skip ", "none", set(FILES)),
        ("ingest titanic --fill cou", "none", {"country="}),
        ("ingest titanic --threads ", "none", set()),
        ("ingest unseen --columns ", "none", set()),
        ("export out/train --columns ", "none", {"id", "country", "weight"}),
        ("report out ", "none", {"train", "my test", "odd"}),
        ("verify out ", "none", set()),
        ("ls --un", "none", set()),
        ("fetch --un", "none", {"--unzip"}),
        ("fetch --no-such-flag  \\\n --un", "none", {"--unzip"}),
    ],
)
def test_only_what_fits_is_offered(kingest, seen, line, paths, names):
    assert offered(kingest, line) == (paths, names)


def test_the_cache_keeps_earlier_members_and_no_url(kingest, kaggle):
    bundle = kaggle.add_competition("titanic", FILES)
    kingest("ingest", "titanic", "-f", "train.csv")
    kingest("schema", "titanic", "-f", "odd.tsv")
    kingest("ls", kaggle.storage.sign(bundle.archive_path))
    kingest("ls", "missing", code=3)
    assert offered(kingest, "ls titanic -f ")[1] == {"train.csv", "odd.tsv"}
    assert os.listdir(kingest.home / ".cache/kingest") == ["titanic"]


def test_a_name_that_would_steer_the_terminal_is_not_offered(kingest, kaggle):
    kaggle.add_competition("titanic", {"t.csv": b'plain,"two\nlines",\x1b[2J\n1,2,3\n'})
    kingest("schema", "titanic")
    assert offered(kingest, "ingest titanic --drop ")[1] == {"plain"}


def test_a_name_with_a_comma_is_offered_as_the_flag_reads_it(kingest):
    (kingest.folder / "t.csv").write_text('"a,b",c\n1,2\n')
    (word,) = offered(kingest, "ingest t.csv --columns 'c,a\\,")[1]
    assert ingest_all(kingest, "t.csv", "--columns", word)["t"].rows == [(2, 1)]


def test_a_pipe_is_left_unread(kingest):
    os.mkfifo(kingest.folder / "pipe.csv")
    assert offered(kingest, "ingest pipe.csv - --drop ")[1] == set()
