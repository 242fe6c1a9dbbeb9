"""Runs the real binary in a scratch folder, with a home of its own and no way to Kaggle."""

import math
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("KINGEST_BINARY", ROOT / "build" / "kingest")).resolve()
CASES = Path(os.environ.get("KINGEST_CASES", ROOT.parent / "shared" / "cases"))
# Spark lives for seconds here, so compiling and checking it well would take longer than its work.
os.environ["JAVA_TOOL_OPTIONS"] = (
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData "
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
)


def pytest_addoption(parser):
    parser.addoption("--most-cases", type=int, help="of each test, evenly spread (default: all)")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    most = config.getoption("--most-cases") or len(items)
    cases_of = {}
    for item in items:
        cases_of.setdefault((item.path, item.originalname), []).append(item)
    kept = {item for cases in cases_of.values() for item in cases[:: math.ceil(len(cases) / most)]}
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]


class Kingest:
    def __init__(self, folder):
        self.binary = BINARY
        self.folder = folder
        self.home = folder / "home"
        self.home.mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "JAVA_TOOL_OPTIONS": os.environ["JAVA_TOOL_OPTIONS"],
            # Not a URL, so a test that starts no server cannot reach one.
            "KINGEST_API_URL": "none",
            "ASAN_OPTIONS": "exitcode=99",
            "TSAN_OPTIONS": f"exitcode=99:suppressions={ROOT}/tests/tsan.supp",
            "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
        }

    def __call__(self, *args, code=0, stdin=b"", env=None, prefix=(), **options):
        """Checks the exit code, unless `code` is None. Output comes back as text."""
        done = subprocess.run(
            [*map(str, prefix), self.binary, *map(str, args)],
            cwd=self.folder,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            timeout=120,
            **options,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert code is None or done.returncode == code, done.stderr
        return done

    def run(self, *command, env=None):
        """Another program, with kingest on its PATH. It must succeed. Returns its output."""
        path = os.pathsep.join([str(self.binary.parent), self.env["PATH"]])
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.env | {"PATH": path} | (env or {}),
            input="",
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture
def kingest(tmp_path):
    return Kingest(tmp_path)


@pytest.fixture
def cases():
    if not CASES.is_dir():
        pytest.skip("KINGEST_CASES names no folder of outside test data")
    return CASES


@pytest.fixture
def repository(kingest):
    """A git repository with a copy of what is needed to install. Its builds share a ccache."""
    copy = kingest.folder / "repository"
    leave = shutil.ignore_patterns(".*", "__pycache__")
    for folder in "cmd", "completions", "docs", "examples", "include", "libingest", "packaging":
        shutil.copytree(ROOT / folder, copy / folder, ignore=leave)
    for name in "CHANGELOG.md", "CMakeLists.txt", "LICENSE", "README.md":
        shutil.copy(ROOT / name, copy)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email="]
    for step in ["init"], ["add", "."], ["commit", "-m", "Copy"]:
        kingest.run(*git, *step)
    kingest.env |= {
        "CMAKE_C_COMPILER_LAUNCHER": "ccache",
        "CCACHE_DIR": str(ROOT / ".tools/ccache"),
        "CCACHE_BASEDIR": str(kingest.folder),
        "CCACHE_SLOPPINESS": "locale",
        "CFLAGS": "-Werror",
        "TMPDIR": str(kingest.folder),
    }
    return copy
