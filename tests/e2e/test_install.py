"""Installs from a copy of the checkout, removes the copy, and uses what was installed."""

import json
import re
import shutil

import pytest
from conftest import ROOT

pytest_plugins = ["standin.fixtures"]
pytestmark = pytest.mark.once

INSTALLED = [
    "bin/kingest",
    "include/kingest/kingest.h",
    "share/bash-completion/completions/kingest",
    "share/fish/vendor_completions.d/kingest.fish",
    "share/kingest/colab.ipynb",
    "share/kingest/kingest_spark.py",
    "share/doc/kingest/LICENSE",
]


def does_its_job(kingest, kaggle, prefix):
    assert [name for name in INSTALLED if not (prefix / name).is_file()] == []
    kaggle.add_competition("titanic", {"train.csv": b"id,fare\n007,7.25\n008,71\n"})
    kingest.binary = prefix / "bin/kingest"
    (table,) = json.loads(kingest("ingest", "titanic", "-o", "out", "--json").stdout)["tables"]
    assert [column["type"] for column in table["columns"]] == ["string", "float64"]
    kingest("verify", "out")


def examples_build(kingest, prefix):
    examples = prefix / "share/doc/kingest/examples"
    (library,) = prefix.glob("lib*/**/libingest.so")
    env = {"PKG_CONFIG_PATH": f"{library.parent}/pkgconfig"}
    flags = kingest.run("pkg-config", "--cflags", "--libs", "kingest", env=env).split()
    kingest.run("cc", examples / "ingest.c", "-o", "shared", *flags, f"-Wl,-rpath,{library.parent}")
    flags = kingest.run("pkg-config", "--cflags", "--libs", "--static", "kingest", env=env)
    flags = flags.replace("-lingest", "-l:libingest.a").split()
    kingest.run("cc", examples / "ingest.c", "-o", "static", *flags)
    kingest.run("cmake", "-G", "Ninja", "-S", examples, "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}")
    kingest.run("cmake", "--build", "b")
    for number, program in enumerate(["./shared", "./static", "b/ingest", "b/ingest_static"]):
        assert kingest.run(program, "titanic", f"out{number}") == "train: 2 rows, 2 columns\n"


def test_from_a_git_url(kingest, kaggle, repository):
    prefix = kingest.folder / "a prefix"
    script = shutil.copy(repository / "packaging/install.sh", kingest.folder)
    kingest.run(script, "--prefix", prefix, repository.as_uri())
    shutil.rmtree(repository)
    prefix = prefix.rename(kingest.folder / "moved")
    assert (prefix / "share/zsh/site-functions/_kingest").is_file()
    assert ".TH KINGEST 1" in (prefix / "share/man/man1/kingest.1").read_text()
    does_its_job(kingest, kaggle, prefix)
    examples_build(kingest, prefix)


def test_from_the_deb(kingest, kaggle, repository):
    kingest.run(repository / "packaging/deb.sh")
    shutil.rmtree(repository)
    (deb,) = kingest.folder.glob("kingest_*.deb")
    depends = kingest.run("dpkg-deb", "--field", deb, "Depends")
    for name in "libcurl4", "libarchive13", "libcjson1", "libisal2", "libzstd1", "zlib1g":
        assert name in depends
    kingest.run("dpkg-checkbuilddeps", "-I", "-d", depends.strip(), "/dev/null")
    kingest.run("dpkg-deb", "--extract", deb, "root")
    prefix = kingest.folder / "root/usr"
    assert (prefix / "share/zsh/vendor-completions/_kingest").is_file()
    assert (prefix / "share/man/man1/kingest.1.gz").is_file()
    does_its_job(kingest, kaggle, prefix)
    examples_build(kingest, prefix)

    (library,) = prefix.glob("lib/**/libingest.so")
    exported = kingest.run("nm", "-D", "--defined-only", "--format=just-symbols", library).split()
    headers = "".join(path.read_text() for path in (prefix / "include/kingest").iterdir())
    assert set(exported) == set(re.findall(r"^KINGEST_API [^(]*?(kingest_\w+)\(", headers, re.M))


def test_no_library_is_loaded_from_the_current_folder(kingest):
    (kingest.folder / "libz.so.1").write_text("a downloaded file")
    kingest("--version")


def test_the_bootstrap_script_is_safe_to_run_twice(kingest, kaggle):
    kaggle.add_competition("titanic", {"train.csv": b"id,fare\n1,7.25\n2\n3,8\n"})
    script, project = ROOT / "examples/bootstrap.sh", kingest.folder / "project"
    assert kingest.run(script, "titanic", project).startswith("train ")
    schema = project / "schema.json"
    schema.write_text(schema.read_text().replace('"type": "int64"', '"type": "int8"'))
    edited = schema.read_text()
    kingest.run(script, "titanic", project)
    part = project / "data/train/part-00000.parquet"
    written = part.stat().st_mtime_ns
    assert "Ready" in kingest.run(script, "titanic", project)
    assert (schema.read_text(), part.stat().st_mtime_ns) == (edited, written)
    assert '"int8"' in (project / "data/report.json").read_text()
