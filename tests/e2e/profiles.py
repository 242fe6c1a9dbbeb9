"""Checks a table's profile against DuckDB's reading of its Parquet."""

import math
from datetime import date, datetime

import duckdb
import numpy as np
import pytest

LONGEST_LABEL = 64


def label(text):
    data = text.encode()
    if len(data) > LONGEST_LABEL:
        text = data[:LONGEST_LABEL].decode(errors="ignore") + "…"
    return text.replace("\0", "␀")


def from_report(column, value):
    """As DuckDB gives it."""
    kind = column["type"]
    if value is None or not kind.startswith(("float", "date", "time")):
        return value
    if kind == "timestamp":
        return datetime.fromisoformat(value.removesuffix("Z"))
    return date.fromisoformat(value) if kind == "date" else float(np.dtype(kind).type(value))


class Judge:
    def __init__(self, database, column):
        self.database, self.column = database, column
        self.text = column["type"] in ("string", "category")
        (self.count,) = self.ask("count(x)")
        self.estimated = "estimated" in column
        # The error that docs/report.md states, in values.
        self.error = 2 / math.sqrt(column["sample"]) * self.count if self.estimated else 0

    def ask(self, expressions, *values):
        return self.database.execute(f"SELECT {expressions} FROM t", values).fetchone()

    def given(self, values):
        return [from_report(self.column, value) for value in values]

    def shown(self, values):
        return [label(value) if self.text and value else value for value in values]

    def figures(self):
        column = self.column
        rows, distinct, *bounds = self.ask("count(*), count(DISTINCT x), min(x), max(x)")
        assert column["nulls"] == rows - self.count
        assert abs(column["distinct"] - distinct) <= 0.02 * distinct * self.estimated
        assert distinct > 128 or not self.estimated
        assert self.given([column.get("min"), column.get("max")]) == self.shown(bounds)
        first = [row[0] for row in self.database.execute("FROM t LIMIT 5").fetchall()]
        assert self.given(column.get("first", [])) == self.shown(first)

    def moments(self):
        if self.text:
            keys = ["min_length", "max_length", "mean_length"]
            expected = self.ask("min(length(x)), max(length(x)), avg(length(x))")
        elif self.column["type"] in ("date", "timestamp"):
            keys, expected = ["mean", "stddev"], (None, None)
        else:
            keys = ["mean", "stddev"]
            expected = self.ask("favg(x::DOUBLE), stddev_samp(x::DOUBLE)")
        assert tuple(map(self.column.get, keys)) == pytest.approx(expected, rel=1e-9, abs=0)

    def quartiles(self):
        quartiles = self.given(self.column.get("quartiles", []))
        if self.text or self.column["type"] == "bool" or not self.count:
            assert quartiles == []
        elif not self.estimated:
            assert [quartiles] == list(self.ask("quantile_disc(x, [0.25, 0.5, 0.75])"))
        else:
            for quarter, value in zip((1, 2, 3), quartiles, strict=True):
                below, up_to = self.ask("count_if(x < $1), count_if(x <= $1)", value)
                assert below - self.error <= quarter * self.count / 4 <= up_to + self.error

    def histogram(self):
        bins = self.column.get("histogram", {"values": [], "counts": []})
        assert bool(bins["counts"]) == ("quartiles" in self.column and self.column["distinct"] > 1)
        if bins["counts"]:
            starts = self.given(bins["values"])
            above = self.ask(", ".join(["count_if(x >= ?)"] * len(starts)), *starts)
            assert above[0] == self.count
            inside = [a - b for a, b in zip(above, [*above[1:], 0], strict=True)]
            assert bins["counts"] == pytest.approx(inside, rel=0, abs=self.error)

    def top(self):
        top = self.column.get("top", {"values": [], "counts": []})
        query = "SELECT x, count(*) n FROM t WHERE x NOT NULL GROUP BY x ORDER BY n DESC, x LIMIT ?"
        ranked = self.database.execute(query, [10**5 if self.estimated else 10]).fetchall()
        if self.estimated:
            counts = dict(zip(self.given(top["values"]), top["counts"], strict=True))
            for place, (value, count) in enumerate(ranked):
                value = self.shown([value])[0]
                if value in counts or place < 5:
                    assert abs(counts.get(value, 0) - count) <= self.error
            return
        ranked = [pair for pair in ranked if pair[1] > 1 or self.column["distinct"] <= 10]
        assert self.given(top["values"]) == self.shown([value for value, _ in ranked])
        assert top["counts"] == [count for _, count in ranked]


def check_profile(table, every=1):
    database = duckdb.connect(config={"threads": 1})
    database.execute("SET TimeZone = 'UTC'")
    for index in range(0, len(table.names), every):
        column = table.report["columns"][index]
        database.register("arrow", table.arrow.select([index]).rename_columns(["x"]))
        cast = {"timestamp": "::TIMESTAMP", "category": "::VARCHAR"}.get(column["type"], "")
        database.execute(f"CREATE OR REPLACE TABLE t AS SELECT x{cast} AS x FROM arrow")
        judge = Judge(database, column)
        for check in (judge.figures, judge.moments, judge.quartiles, judge.histogram, judge.top):
            try:
                check()
            except AssertionError as error:
                raise AssertionError(f"{check.__name__} of {column}") from error
