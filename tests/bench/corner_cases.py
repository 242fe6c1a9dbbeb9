"""Tables, spellings, flags and packings that the six shapes do not have."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl
from numpy.random import Generator

from bench.peers import Job
from bench.shapes import hex_ids, skewed, spelled, vocabulary, with_gaps

# So many rows. Text is written as it is, so a column brings its own quotes.
Rows = Callable[[Generator, int], list[pl.Series]]
Column = Callable[[Generator, int], pl.Series]


def each(column: Column, width: int = 4) -> Rows:
    return lambda rng, count: [column(rng, count) for _ in range(width)]


def spelled_as(pattern: str, column: Column) -> Column:
    return lambda rng, count: pl.select(pl.format(pattern, column(rng, count))).to_series()


def printed(pattern: str, column: Column) -> Column:
    return lambda rng, count: pl.Series(map(pattern.format, column(rng, count)))


def quoted(column: Column) -> Column:
    return spelled_as('"{}"', column)


def integers(low: int, high: int) -> Column:
    return lambda rng, count: pl.Series(rng.integers(low, high, count))


def decimals(places: int, spread: float = 100) -> Column:
    return lambda rng, count: pl.Series(rng.normal(0, spread, count).round(places))


def between(low: float, high: float) -> Column:
    return lambda rng, count: pl.Series(rng.uniform(low, high, count))


def any_magnitude(rng: Generator, count: int) -> pl.Series:
    return pl.Series(rng.normal(0, 1, count) * 10.0 ** rng.integers(-12, 12, count))


def moments(spelling: str) -> Column:
    return lambda rng, count: spelled(rng.integers(0, 10**8, count), "2019-01-01", spelling)


def fractional_moments(rng: Generator, count: int) -> pl.Series:
    fraction = integers(0, 10**6)(rng, count).cast(str).str.zfill(6)
    return moments("%FT%T.")(rng, count) + fraction


def phrases(choices: Callable[[Generator], pl.Series], length: int) -> Column:
    def column(rng: Generator, count: int) -> pl.Series:
        words = choices(rng)
        chosen = words.gather(skewed(rng, len(words), count * length))
        return chosen.reshape((count, length)).arr.join("").str.strip_chars()

    return column


def words(rng: Generator) -> pl.Series:
    return vocabulary(rng, 3000).str.replace(r"\W+$", " ")


def hanzi(rng: Generator) -> pl.Series:
    return pl.Series(chr(0x4E00 + code) for code in rng.permutation(5000))


def labels(rng: Generator, count: int) -> pl.Series:
    return phrases(words, 2)(rng, 200).gather(skewed(rng, 200, count))


def true_or_false(rng: Generator, count: int) -> pl.Series:
    return pl.Series(["False", "True"]).gather(rng.integers(0, 2, count))


def objects(quote: str) -> Column:
    def column(rng: Generator, count: int) -> pl.Series:
        pattern = "[{{'id': {}, 'name': '{}'}}, {{'id': {}, 'name': '{}'}}]".replace("'", quote)
        parts = [part(rng, count) for part in (integers(0, 9999), labels) * 2]
        return pl.select(pl.format(pattern, *parts)).to_series()

    return quoted(column)


def with_commas(column: Column) -> Column:
    return lambda rng, count: column(rng, count).cast(str).str.replace(".", ",", literal=True)


def orders(*more: Column, through: Callable[[Column], Column] = lambda column: column) -> Rows:
    """An everyday table."""
    usual = [integers(0, 10**7), moments("%F"), labels, decimals(2), integers(0, 50)]
    return lambda rng, count: [through(column)(rng, count) for column in [*usual, *more]]


def gappy(column: Column, share: float) -> Column:
    return lambda rng, count: with_gaps(rng, column(rng, count), share)


@dataclass(frozen=True)
class Corner:
    rows: Rows
    flags: str = ""
    job: Job = Job()
    packing: str = "csv"
    separator: str | None = None  # if it is not just the delimiter


def dated(spelling: str, flags: str = "") -> Corner:
    """The peers are told the format, even where kingest finds it for itself."""
    return Corner(each(moments(spelling)), flags, Job(date_format=spelling.replace("%-", "%")))


def asked(flags: str, query: str, rows: Rows | None = None) -> Corner:
    return Corner(rows or orders(), flags, Job(query=query))


def cast(types: list[str]) -> str:
    casts = (f"CAST(c{index} AS {type}) AS c{index}" for index, type in enumerate(types))
    return f"SELECT {', '.join(casts)} FROM t"


PACKINGS = ["gz", "zst", "bz2", "xz", "7z", "tar", "pipe"]
CORNERS = {
    "everyday": Corner(orders()),
    "all quoted": Corner(orders(through=quoted)),
    "Chinese text": Corner(orders(phrases(hanzi, 60))),
    "very long cells": Corner(each(quoted(phrases(words, 40_000)), 2)),
    "20,000 columns": Corner(each(decimals(2), 20_000)),
    "one column": Corner(each(integers(0, 1000), 1)),
    "mostly nulls": Corner(each(gappy(decimals(2), 0.95), 50)),
    "mostly null text": Corner(each(gappy(labels, 0.9), 20)),
    "booleans": Corner(each(true_or_false, 10)),
    "unique strings": Corner(each(lambda rng, count: hex_ids(rng, 32, count))),
    "10-digit ids": Corner(each(integers(10**9, 10**10))),
    "19-digit ids": Corner(each(integers(10**18, 9 * 10**18))),
    "exponents": Corner(each(printed("{:.6e}", any_magnitude))),
    "numpy.savetxt": Corner(each(printed("{:.18e}", decimals(15)))),
    "floats in full": Corner(each(any_magnitude)),
    "padded numbers": Corner(each(printed("{:10.3f}", decimals(3)))),
    "decimal commas": Corner(each(with_commas(decimals(2))), job=Job(delimiter=";", decimal=",")),
    "thousands": Corner(each(printed('"{:,.2f}"', decimals(2, 10**5))), job=Job(thousands=",")),
    "m/d/y": dated("%-m/%-d/%Y"),
    "d.m.y and time": dated("%d.%m.%Y %H:%M"),
    "AM and PM": dated("%m/%d/%Y %I:%M:%S %p"),
    "month names": dated("%d %b %Y"),
    "--date-format": dated("%Y%m%d-%H:%M:%S", "--date-format %Y%m%d-%H:%M:%S"),
    "fractions of a second": Corner(each(fractional_moments)),
    "zones": Corner(each(moments("%FT%T+02:00"))),
    "comma and space": Corner(orders(), separator=", "),
    "tabs and quotes": Corner(orders(quoted(labels)), job=Job(delimiter="\t")),
    "stray quotes": Corner(orders(spelled_as("5'{}\" tall", integers(0, 12)))),
    "JSON in cells": Corner(orders(objects('""'))),
    "--escape": Corner(orders(objects('\\"')), "--escape '\\'", Job(escape="\\")),
    "--delimiter ::": Corner(orders(), "--delimiter ::", Job(delimiter="::")),
    "--encoding latin1": Corner(orders(), "--encoding latin1", Job(encoding="latin-1")),
    "--encoding utf-16": Corner(orders(), "--encoding utf-16", Job(encoding="utf-16")),
    "--float32": asked("--float32", cast(["REAL"] * 4), each(printed("{:.3f}", between(1, 999)))),
    "--type": asked("--type *=int16", cast(["SMALLINT"] * 4), each(integers(0, 9999))),
    "--compact": asked("--compact", cast(["INTEGER", "DATE", "VARCHAR", "REAL", "TINYINT"])),
    "--where": asked("--where 'c3 > 50'", "SELECT * FROM t WHERE c3 > 50"),
    "--sample": asked("--sample 10", "SELECT * FROM t USING SAMPLE 10% (bernoulli)"),
    "--fill": asked(
        "--fill *=0",
        f"SELECT {', '.join(f'coalesce(c{index}, 0) AS c{index}' for index in range(4))} FROM t",
        each(gappy(decimals(2), 0.3)),
    ),
    "--null": Corner(orders(), "--null=-999"),
    "2,000 files": Corner(orders(), packing="shards"),
    "2,000 members": Corner(orders(), packing="zip"),
} | {packing: Corner(orders(), packing=packing) for packing in PACKINGS}
