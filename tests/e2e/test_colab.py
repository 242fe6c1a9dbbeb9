"""Runs the notebook from top to bottom, with a stand-in for the google.colab module too."""

import shutil

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient
from standin import KEY, TOKEN, USER

pytest_plugins = ["standin.fixtures"]
pytestmark = pytest.mark.once

COLAB = """
import json, os, pathlib, sys, types

class Missing(Exception):
    pass

def get(name):
    if name not in SECRETS:
        raise Missing(name)
    return SECRETS[name]

def upload(folder):
    path = pathlib.Path(folder, "kaggle.json")
    path.write_text(json.dumps(UPLOAD))
    return {str(path): path.read_bytes()}

sys.modules["google.colab"] = types.SimpleNamespace(
    userdata=types.SimpleNamespace(
        get=get, SecretNotFoundError=Missing, NotebookAccessError=Missing
    ),
    files=types.SimpleNamespace(upload=upload),
    drive=types.SimpleNamespace(mount=lambda at: os.makedirs(f"{at}/MyDrive", exist_ok=True)),
)
"""


def run_notebook(kingest, without=(), **settings):
    """Returns each cell's output, by its id."""
    notebook = nbformat.read(ROOT / "packaging/colab.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.id not in without]
    cells[0].source += "".join(f"\n{name} = {value!r}" for name, value in settings.items()) + COLAB
    notebook.cells = cells
    NotebookClient(notebook, timeout=600).execute(cwd=kingest.folder, env=kingest.env)
    return {cell.id: str(cell.outputs) for cell in cells}


def test_the_notebook_before_and_after_a_reset(kingest, kaggle, repository):
    kaggle.add_competition("titanic", {"train.csv": b"id,name\n007,Allen\n008,Braund\n"})
    del kingest.env["KAGGLE_USERNAME"], kingest.env["KAGGLE_KEY"]
    prefix = kingest.folder / "it's a {prefix}"
    settings = {"GIT_URL": repository.as_uri(), "KEEP_ON_DRIVE": True, "PREFIX": str(prefix)}

    shown = run_notebook(kingest, SECRETS={"KAGGLE_API_TOKEN": TOKEN}, **settings)
    assert "Done: 1 table, 2 rows" in shown["ingest"]
    assert "<iframe" in shown["report"] and "Braund" in shown["report"]
    assert all("007" in shown[reader] for reader in ["pandas", "polars", "spark"])
    assert TOKEN not in str(shown)

    part = kingest.folder / "drive/MyDrive/kingest/titanic-parquet/train/part-00000.parquet"
    written = part.stat().st_mtime_ns
    shutil.rmtree(repository)
    shutil.rmtree(prefix)
    upload = {"username": USER, "key": KEY}
    shown = run_notebook(kingest, ["polars", "spark"], SECRETS={}, UPLOAD=upload, **settings)
    assert "007" in shown["pandas"] and KEY not in str(shown)
    assert part.stat().st_mtime_ns == written
    assert f"{prefix}/bin/../lib/kingest/libcjson" in kingest.run("ldd", prefix / "bin/kingest")
