"""Six endless tables, modelled on well-known Kaggle competitions."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray

Batches = Iterator[pl.DataFrame]
Integers = NDArray[np.int64]


def skewed(rng: Generator, choices: int, count: int, skew: float = 1) -> Integers:
    """Numbers below `choices`, by Zipf's law. A greater `skew` favours the first ones more."""
    return ((choices + 1) ** (rng.random(count) ** skew)).astype(np.int64) - 1


def runs(rng: Generator, mean_length: float, count: int) -> Integers:
    """0, 0, 1, 1, 1, 2 ...: each row's run."""
    return np.cumsum(rng.random(count) < 1 / mean_length, dtype=np.int64)


def hex_ids(rng: Generator, digits: int, count: int) -> pl.Series:
    text = rng.bytes(count * digits // 2).hex()
    return pl.Series([text[at : at + digits] for at in range(0, len(text), digits)])


def with_gaps(rng: Generator, values: pl.Series, share: float) -> pl.Series:
    return values.set(pl.Series(rng.random(len(values)) < share), None)


def flags(rng: Generator, share: float, count: int) -> Integers:
    return (rng.random(count) < share).astype(np.int64)


def spelled(seconds: Integers, since: str, spelling: str) -> pl.Series:
    moments = np.datetime64(since, "ms") + seconds.astype("timedelta64[s]")
    return pl.Series(moments).dt.to_string(spelling)


def sensors(rng: Generator) -> Batches:
    """Tabular Playground, October 2022: positions and speeds that drift between walls."""
    count = 20_000
    reach = rng.choice([20, 45, 80, 100], 55)
    for start in itertools.count(0, count):
        row = np.arange(start, start + count)
        columns = {"game_num": pl.Series(row // 3000 + 1), "event_id": pl.Series(row // 700 + 1000)}
        for index, wall in enumerate(reach):
            drift = wall * np.sin(rng.uniform(0, 7) + np.cumsum(rng.normal(0, 0.02, count)))
            columns[f"sensor_{index}"] = with_gaps(rng, pl.Series(drift.round(4)), 0.01)
        for index in range(4):
            columns[f"flag_{index}"] = pl.Series(flags(rng, 0.06, count)[runs(rng, 100, count)])
        yield pl.DataFrame(columns)


def retail(rng: Generator) -> Batches:
    """H&M transactions: each customer buys a few articles at once."""
    count = 80_000
    customers = hex_ids(rng, 64, 400_000)
    articles = pl.Series(rng.integers(108_000_000, 960_000_000, 60_000)).cast(str).str.zfill(10)
    prices = (rng.permutation(600) + 0.99) / 590
    price_of_article = prices[skewed(rng, len(prices), len(articles))]
    for start in itertools.count(0, count):
        basket, article = runs(rng, 3.2, count), skewed(rng, len(articles), count, 0.6)
        day = np.arange(start, start + count) // 43_000
        yield pl.DataFrame(
            {
                "t_dat": spelled(day * 86_400, "2018-09-20", "%F"),
                "customer_id": customers.gather(rng.integers(0, len(customers), count)[basket]),
                "article_id": articles.gather(article),
                "price": price_of_article[article],
                "sales_channel_id": 1 + flags(rng, 0.7, count)[basket],
            }
        )


def clicks(rng: Generator) -> Batches:
    """TalkingData: advertisement clicks, of which very few lead to a download."""
    count = 200_000
    kinds = {"ip": (360_000, 0.5), "app": (700, 2), "device": (3000, 40), "os": (800, 2.5)}
    kinds["channel"] = (200, 1.2)
    ips = rng.permutation(kinds["ip"][0])
    for start in itertools.count(0, count):
        codes = {name: skewed(rng, most, count, skew) for name, (most, skew) in kinds.items()}
        second = np.arange(start, start + count) // 600
        clicked = spelled(second, "2017-11-06T14:32", "%F %T")
        later = spelled(second + rng.integers(0, 9000, count), "2017-11-06T14:32", "%F %T")
        downloaded = with_gaps(rng, later, 0.9975)
        yield pl.DataFrame(codes | {"ip": ips[codes["ip"]]}).with_columns(
            click_time=clicked,
            attributed_time=downloaded,
            is_attributed=downloaded.is_not_null().cast(int),
        )


def credit(rng: Generator) -> Batches:
    """American Express: 13 statements for each customer, with noise added to every feature."""
    count = 13 * 200
    row = np.arange(count)
    while True:
        month = row % 13 * 30 + rng.integers(0, 28, count)
        columns = {
            "customer_ID": hex_ids(rng, 64, count // 13).gather(row // 13),
            "S_2": spelled(month * 86_400, "2017-03-01", "%F"),
        }
        for index in range(186):
            level = rng.random(count) ** 2 if index % 3 == 0 else flags(rng, 0.1, count)
            noisy = pl.Series(level + rng.random(count) / 100)
            columns[f"D_{index}"] = with_gaps(rng, noisy, 0.9 if index % 6 == 5 else 0)
        for name, codes in {"region": ["CO", "CR", "CL", "XZ"], "plan": ["O", "U", "R"]}.items():
            columns[name] = pl.Series(codes).gather(skewed(rng, len(codes), count)[row // 13])
        yield pl.DataFrame(columns)


def vocabulary(rng: Generator, count: int) -> pl.Series:
    """Made-up words, the short ones first, each with the space or punctuation after it."""
    letters = "etaoinshrdlcumwfgypbvkjxqzé"
    endings = [" "] * 85 + [", "] * 6 + [". "] * 6 + [".\n", "\n\n", '" ']
    words = []
    for rank in range(count):
        length = 1 + int(np.log10(rank + 2) + rng.integers(0, 5))
        word = "".join(letters[index] for index in skewed(rng, len(letters), length, 0.7))
        words.append(word + endings[rng.integers(len(endings))])
    return pl.Series(words)


def comments(rng: Generator) -> Batches:
    """Jigsaw toxic comments: prose of very uneven length."""
    count = 20_000
    words = vocabulary(rng, 30_000)
    labels = {"toxic": 0.1, "severe": 0.01, "obscene": 0.05, "threat": 0.003, "insult": 0.05}
    labels["hate"] = 0.01
    while True:
        row = np.repeat(np.arange(count), 1 + rng.lognormal(3.6, 1, count).astype(np.int64))
        prose = pl.DataFrame({"row": row, "word": words.gather(skewed(rng, len(words), len(row)))})
        text = prose.set_sorted("row").group_by("row", maintain_order=True).agg("word")["word"]
        yield pl.DataFrame(
            {"id": hex_ids(rng, 16, count), "comment_text": text.list.join("").str.strip_chars()}
            | {name: flags(rng, share, count) for name, share in labels.items()}
        )


def sales(rng: Generator) -> Batches:
    """M5: how many of an item one store sold on each of 1,941 days."""
    count, days = 2000, 1941
    departments = ["HOBBIES_1", "HOBBIES_2", "HOUSEHOLD_1", "HOUSEHOLD_2", "FOODS_1", "FOODS_2"]

    def ids(row: int) -> tuple[str, ...]:
        shop, article = divmod(row, 3000)
        department, state = departments[article // 500], ["CA", "TX", "WI"][shop % 3]
        item, store = f"{department}_{article % 500 + 1:03}", f"{state}_{shop // 3 + 1}"
        return f"{item}_{store}_evaluation", item, department, department[:-2], store, state

    names = ["id", "item_id", "dept_id", "cat_id", "store_id", "state_id"]
    for start in itertools.count(0, count):
        sold = rng.poisson(rng.lognormal(-0.75, 1.2, count), (days, count))
        first_day = rng.integers(-days, days // 2, count)
        sold[np.arange(days)[:, None] < first_day] = 0
        labels = pl.DataFrame([ids(start + row) for row in range(count)], names, orient="row")
        yield labels.hstack(pl.DataFrame({f"d_{day + 1}": sold[day] for day in range(days)}))


@dataclass(frozen=True)
class Shape:
    batches: Callable[[Generator], Batches]
    integer_column: str | None  # where a late decimal goes
    number_column: str  # where a late word goes: decimals if there are any, as they cost most
    decimals: int | None = None  # by default, the fewest digits that give the value back
    has_line_breaks: bool = False

    @property
    def name(self) -> str:
        return self.batches.__name__


SHAPES = {
    shape.name: shape
    for shape in [
        Shape(sensors, "event_id", "sensor_0"),
        Shape(retail, "sales_channel_id", "price"),
        Shape(clicks, "ip", "ip"),
        Shape(credit, None, "D_0", decimals=16),
        Shape(comments, "toxic", "toxic", has_line_breaks=True),
        Shape(sales, "d_1000", "d_1000"),
    ]
}
