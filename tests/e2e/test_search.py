"""kingest search."""

import json

from downloads import TITANIC
from standin import Reply
from standin.api import json_reply

pytest_plugins = ["standin.fixtures"]


def test_competitions_are_named_as_kingest_takes_them(kingest, kaggle):
    for slug in ["titanic", "spaceship-titanic", "digits"]:
        kaggle.add_competition(slug, TITANIC)
    header, *rows = kingest("search", "titanic").stdout.splitlines()
    assert header.split() == ["name", "deadline", "teams", "reward", "title"]
    assert rows[0].split() == ["titanic", "2030-01-31", "12,345", "Knowledge", "Titanic"]
    assert [row.split()[0] for row in rows] == ["titanic", "spaceship-titanic"]
    assert kingest("search", "ship", "titanic").stdout.count("\n") == 2


def test_datasets_as_json(kingest, kaggle):
    bundle = kaggle.add_dataset("uciml/iris", TITANIC)
    done = kingest("search", "--datasets", "iris", "--sort-by", "votes", "--json")
    iris = {
        "name": "uciml/iris",
        "title": "Iris",
        "license": "CC0: Public Domain",
        "updated": "2030-01-31T23:59:00.000Z",
        "bytes": len(kaggle.storage.objects[bundle.archive_path].data),
        "downloads": 6789,
        "votes": 42,
    }
    assert json.loads(done.stdout) == {"datasets": [iris], "next_page": None}
    assert kaggle.requests[0].json["sortBy"] == "DATASET_SORT_BY_VOTES"


def test_pages(kingest, kaggle):
    slugs = [f"game-{number}" for number in range(45)]
    for slug in slugs:
        kaggle.add_competition(slug, {})
    found, page = [], 1
    while page:
        result = json.loads(kingest("search", "--page", page, "--json").stdout)
        found += [competition["name"] for competition in result["competitions"]]
        page = result["next_page"]
    assert found == slugs
    assert "--page 2" in kingest("search", "game").stderr


def test_orders(kingest, kaggle):
    done = kingest("search", "--sort-by", "latest-deadline")
    assert kaggle.requests[0].json["sortBy"] == "COMPETITION_SORT_BY_LATEST_DEADLINE"
    assert not done.stdout and "no competition was found" in done.stderr
    assert "prize, earliest-deadline" in kingest("search", "--sort-by", "votes", code=2).stderr


def test_a_redirect_is_no_empty_result(kingest, kaggle):
    kaggle.fail(Reply(302, b"", [("Location", "/login")]))
    assert "302" in kingest("search", code=4).stderr and len(kaggle.requests) == 1


def test_odd_answers_and_odd_words_stay_text(kingest, kaggle):
    odd = {"ref": "a/b", "title": "\x1b[2J" + "é" * 300, "totalBytes": "5000000000", "new": []}
    kaggle.fail(json_reply({"datasets": [odd, {}]}), times=2)
    shown = kingest("search", "--datasets", '"},\\').stdout
    assert "\\x1b[2J" in shown and "5.0 GB" in shown
    assert kaggle.requests[0].json["search"] == '"},\\'
    first, _ = json.loads(kingest("search", "--datasets", "--json").stdout)["datasets"]
    assert odd["title"].startswith(first["title"])
