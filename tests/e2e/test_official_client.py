"""Checks the stand-in itself, by letting Kaggle's own client use it."""

import importlib.util
import subprocess
import sys

import pytest
from downloads import TITANIC, files_in, noise
from standin import TOKEN, kaggle_zip

pytest_plugins = ["standin.fixtures"]
pytestmark = pytest.mark.skipif(not importlib.util.find_spec("kaggle"), reason="needs kaggle")

# The client's own switch for other hosts still calls production, so every entry is replaced.
CLIENT = """
import os, shlex, sys
from kagglesdk.kaggle_env import _env_to_endpoint as endpoints
endpoints.update(dict.fromkeys(endpoints, os.environ["KINGEST_API_URL"]))
from kaggle.cli import main
for command in sys.argv[1:]:
    sys.argv = ["kaggle", *shlex.split(command)]
    main()
"""


def official(kingest, *commands, code=0):
    done = subprocess.run(
        [sys.executable, "-c", CLIENT, *commands],
        cwd=kingest.folder,
        env=kingest.env,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_competitions_with_a_key(kingest, kaggle):
    kaggle.add_competition("titanic", TITANIC)
    listed = official(
        kingest,
        "competitions list -s tit",
        "competitions files titanic",
        "competitions download -c titanic -p theirs",
        "competitions download -c titanic -f train.csv -p theirs",
    )
    assert "https://www.kaggle.com/competitions/titanic" in listed and "docs/read me.txt" in listed
    kingest("fetch", "-c", "titanic", "-p", "ours")
    kingest("fetch", "-c", "titanic", "-f", "train.csv", "-p", "ours")
    expected = {"titanic.zip": kaggle_zip(TITANIC), "train.csv": TITANIC["train.csv"]}
    assert files_in(kingest.folder / "theirs") == files_in(kingest.folder / "ours") == expected


def test_datasets_with_a_token(kingest, kaggle):
    files = TITANIC | {"big.bin": noise(200_000)}
    kaggle.add_dataset("uciml/iris", files)
    kingest.env["KAGGLE_API_TOKEN"] = TOKEN
    listed = official(
        kingest,
        "datasets list -s iris",
        "datasets files uciml/iris",
        "datasets download -d uciml/iris --unzip -p theirs",
    )
    assert "6789" in listed and "big.bin" in listed
    kingest("fetch", "-d", "uciml/iris", "--unzip", "-p", "ours")
    assert files_in(kingest.folder / "theirs") == files_in(kingest.folder / "ours") == files


def test_rules_not_accepted(kingest, kaggle):
    kaggle.add_competition("titanic", TITANIC).rules_accepted = False
    assert "403" in official(kingest, "competitions download -c titanic", code=1)
