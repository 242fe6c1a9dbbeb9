"""Real kills at random moments, and runs that meet in one folder."""

import shutil
import subprocess
import time
from random import Random

import pytest
from downloads import files_in
from tables import read_report
from test_archives import as_zip


def edition(seed):
    """Shards that are mended and read again, a table of many parts, bad rows, and a copy."""
    random = Random(seed)

    def rows(count):
        lines = (f"{n % 5},{n},{random.random():.3f}\n" for n in range(count))
        return "k,n,x\n" + "".join(lines)

    files = {f"s_{n}.csv": rows(8000) for n in range(3)} | {"p.parquet": f"copied {seed}"}
    files |= {"s_3.csv": rows(10) + "1,0.5,word\n", "t.csv": rows(20_000) + "short\n" * seed}
    return as_zip({name: text.encode() for name, text in files.items()})


def units_in(out):
    """What is replaced as a whole: each table's folder, and each other file."""
    units = {}
    for path, data in files_in(out).items():
        top = path.split("/")[0]
        if not top.startswith("report."):
            units.setdefault(path if top in ("rejected", "files") else top, {})[path] = data
    return units


class Job:
    def __init__(self, kingest, flags):
        self.kingest, self.flags, self.out = kingest, flags, kingest.folder / "out"
        self.clean, self.reports = {}, {}
        for seed in (1, 2):
            (kingest.folder / f"{seed}.zip").write_bytes(edition(seed))
            started = time.monotonic()
            self.finish(seed)
            self.seconds = time.monotonic() - started
            self.clean[seed], self.reports[seed] = units_in(self.out), read_report(self.out)
            shutil.rmtree(self.out)

    def arguments(self, seed):
        return ["ingest", f"{seed}.zip", "-o", self.out, "-q", *self.flags]

    def finish(self, seed):
        self.kingest(*self.arguments(seed), code=7)

    def start(self, seed):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = [self.kingest.binary, *self.arguments(seed)]
        return subprocess.Popen(command, cwd=self.kingest.folder, env=self.kingest.env, **quiet)

    def assert_clean(self, seed):
        assert units_in(self.out) == self.clean[seed]
        assert read_report(self.out) == self.reports[seed]
        assert not (self.out / ".kingest/staging").exists()


@pytest.fixture(params=[["--part-size", "50kB"], ["--partition-by", "k"]], ids=["parts", "keys"])
def job(request, kingest):
    return Job(kingest, request.param)


@pytest.mark.parametrize("kills", [6, pytest.param(100, marks=pytest.mark.long)])
def test_a_kill_leaves_old_or_new_and_the_rerun_ends_as_a_clean_one(job, kills):
    random = Random(kills)
    while kills:
        shutil.rmtree(job.out, ignore_errors=True)
        replaces = kills % 2
        if replaces:
            job.finish(1)
        with job.start(2) as running:
            time.sleep(random.uniform(0, job.seconds))
            running.kill()
        kills -= running.returncode == -9
        left = units_in(job.out) if job.out.exists() else {}
        for name in left.keys() | job.clean[2].keys():
            assert left.get(name) in (job.clean[2][name], job.clean[1][name] if replaces else None)
        seed = random.choice([1, 2, 2])
        job.finish(seed)
        job.assert_clean(seed)


def test_runs_that_meet_in_one_folder_harm_neither(job):
    for _ in range(3):
        shutil.rmtree(job.out, ignore_errors=True)
        runs = [(seed, job.start(seed)) for seed in (1, 2, 1, 2)]
        codes = [(seed, run.wait()) for seed, run in runs]
        assert {code for _, code in codes} <= {6, 7}
        assert units_in(job.out) in [job.clean[seed] for seed, code in codes if code == 7]
