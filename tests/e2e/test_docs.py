"""Runs the ```sh and ```python blocks of each page, in order, in a folder of the page's own.

docs/development.md says what the folder holds, and how to write a command that is meant to fail.
"""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT
from standin import KEY, USER

pytest_plugins = ["standin.fixtures"]

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^( *)```(sh|python)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def blocks(page):
    found = BLOCK.findall(page.read_text())
    return [(language, re.sub(f"(?m)^{indent}", "", code)) for indent, language, code in found]


def as_test(script):
    """Leaves out what would start these tests again, or change the machine."""
    script = re.sub(r"(?m)^(tests/|sudo ).*", "", script)
    check = r"code=0; { \1; } || code=$?; test $code = \2"
    return re.sub(r"(?m)^(.*?) +# exit code (\d+)\b.*", check, script)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "parcels.zip"
    subprocess.run([ROOT / "packaging/sample.sh", path], check=True)
    return path


@pytest.fixture
def reader(kingest, kaggle, sample):
    """A user with a token in ~/Downloads, the sample, and its tables."""
    with zipfile.ZipFile(sample) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name in "parcels", "titanic":
        kaggle.add_competition(name, files, sample)
    kaggle.add_dataset("uciml/iris", files, sample)
    (kingest.home / "Downloads").mkdir()
    (kingest.home / "Downloads/kaggle.json").write_text(json.dumps({"username": USER, "key": KEY}))
    (kingest.folder / "parcels.zip").write_bytes(sample.read_bytes())
    kingest.env["PATH"] = f"{Path(sys.executable).parent}:{kingest.env['PATH']}"
    kingest("ingest", "parcels", "-o", "data")
    return kingest


def add_checkout(reader, repository):
    shutil.copytree(repository, reader.folder, dirs_exist_ok=True)
    reader.env |= {"GIT_URL": repository.as_uri(), "PREFIX": str(reader.home / ".local")}


@pytest.mark.once
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_the_commands_of_a_page_work(request, reader, page):
    if any(re.search("packaging/|examples/", code) for _, code in blocks(page)):
        add_checkout(reader, request.getfixturevalue("repository"))
    for language, code in blocks(page):
        if language == "sh":
            reader.run("bash", "-euxo", "pipefail", "-c", as_test(code))
        else:
            reader.run(sys.executable, "-c", code)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.once
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\(docs/(.*?)\)", (ROOT / "README.md").read_text())
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))
