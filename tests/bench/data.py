"""Writes a shape as a CSV file or a zip of about a given size, the same at every run."""

import io
import json
import os
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

import numpy as np
import polars as pl

from bench.shapes import Shape

SEED = 2022


@dataclass(frozen=True)
class Spelling:
    separator: str = ","
    line_end: str = "\n"
    quoting: Literal["necessary", "always"] = "necessary"
    last_cell: tuple[str, str] | None = None  # a column, and its text in the last row


CLEAN = Spelling()


@dataclass(frozen=True)
class Input:
    shape: Shape
    path: Path
    rows: int


def render(shape: Shape, batch: pl.DataFrame, spelling: Spelling, header: bool) -> bytes:
    text = io.BytesIO()
    batch.write_csv(
        text,
        include_header=header,
        separator=spelling.separator,
        line_terminator=spelling.line_end,
        quote_style=spelling.quoting,
        float_precision=shape.decimals,
    )
    return text.getvalue()


def rows_in(shape: Shape, megabytes: int) -> int:
    batch = next(shape.batches(np.random.default_rng(SEED)))
    return megabytes * 10**6 * len(batch) // len(render(shape, batch, CLEAN, header=False))


def first_rows(shape: Shape, rows: int, spelling: Spelling) -> Iterator[pl.DataFrame]:
    batches = shape.batches(np.random.default_rng(SEED))
    while rows > len(batch := next(batches)):
        rows -= len(batch)
        yield batch
    last = batch.slice(rows - 1, 1)
    if spelling.last_cell:
        column, text = spelling.last_cell
        last = last.with_columns(pl.lit(text).alias(column))
    yield batch.head(rows - 1)
    yield last


def write_csv(table: Input, file: IO[bytes], spelling: Spelling = CLEAN) -> None:
    for index, batch in enumerate(first_rows(table.shape, table.rows, spelling)):
        file.write(render(table.shape, batch, spelling, header=index == 0))


def write_zip(table: Input, file: IO[bytes], level: int) -> None:
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive,
        archive.open(f"{table.shape.name}.csv", "w", force_zip64=True) as member,
    ):
        write_csv(table, member)


def cached(folder: Path, shape: Shape, megabytes: int, form: str, level: int = 6) -> Input:
    """FOLDER/SHAPE.FORM, where FORM is csv or zip; made anew unless its stamp matches."""
    table = Input(shape, folder / f"{shape.name}.{form}", rows_in(shape, megabytes))
    stamp = folder / f".{table.path.name}.json"
    wanted = json.dumps({"rows": table.rows, "level": level})
    if table.path.exists() and stamp.exists() and stamp.read_text() == wanted:
        return table
    folder.mkdir(parents=True, exist_ok=True)
    stamp.unlink(missing_ok=True)
    with table.path.open("wb") as file:
        if form == "zip":
            write_zip(table, file, level)
        else:
            write_csv(table, file)
    os.sync()  # or writing it back would be timed too
    stamp.write_text(wanted)
    return table
