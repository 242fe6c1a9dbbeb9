"""What a scheduler needs of ls, and a finish that comes while a duplicate task still runs."""

import json
import subprocess
import threading

from tables import tables_in, write_files

pytest_plugins = ["standin.fixtures"]

FILES = {"t_0.csv": "a,b\n1,2\n", "t_1.csv": "a,b\n3,4\n", "u.csv": "c,d\n5,6\n", "x.jpg": "?"}


def to_read(kingest, *args):
    members = json.loads(kingest("ls", *args, "--json").stdout)["members"]
    return [(member["source"], member["name"]) for member in members if member.get("to_read")]


def test_ls_marks_the_members_of_tables_that_are_not_up_to_date(kingest):
    folder, other = write_files(kingest, FILES), write_files(kingest, {"v.csv": "e,f\n7,8\n"})
    args = [folder, other, "-o", "data"]
    everything = [(0, "t_0.csv"), (0, "t_1.csv"), (0, "u.csv"), (1, "v.csv")]
    assert to_read(kingest, *args) == everything and not (kingest.folder / "data").exists()
    kingest("ingest", *args)
    assert to_read(kingest, *args) == []
    assert to_read(kingest, *args, "--force") == to_read(kingest, folder, other) == everything
    assert to_read(kingest, *args, "--drop", "d") == [(0, "u.csv")]
    (folder / "t_1.csv").write_text("a,b\n3,44\n")
    assert to_read(kingest, *args) == everything[:2]
    assert "nearest names" in kingest("ls", *args, "--drop", "e2", code=2).stderr


def test_a_task_accepts_a_column_that_only_other_members_have(kingest):
    table = write_files(kingest, FILES) / "u.csv"
    ((_, member),) = to_read(kingest, table)
    kingest("stage", table, "-o", "data", "--member", member, "--drop", "a")


def test_the_finish_waits_for_a_task_that_still_runs(kingest, kaggle):
    url = kaggle.storage.put("/t.csv", b"a,b\n1,2\n")
    ((_, member),) = to_read(kingest, url)
    share = [url, "-o", "data", "--member", member]
    kingest("stage", *share)
    asked, released = threading.Event(), threading.Event()

    def hold_the_first(request):
        if not asked.is_set():
            asked.set()
            released.wait(60)

    kaggle.storage.intercept = hold_the_first

    def start(*args):
        options = {"cwd": kingest.folder, "env": kingest.env, "stderr": subprocess.PIPE}
        return subprocess.Popen([kingest.binary, *args], text=True, **options)

    with start("stage", *share) as duplicate:
        assert asked.wait(60)
        with start("ingest", url, "-o", "data") as finish:
            first_line = finish.stderr.readline()
            released.set()
            assert "waiting for the stage tasks" in first_line
            assert "1 member was staged" in finish.stderr.read()
    assert finish.returncode == duplicate.returncode == 0
    assert tables_in(kingest.folder / "data")["t"].rows == [(1, 2)]
