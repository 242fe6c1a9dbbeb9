"""Random tables in random dialects come back exactly, however kingest is run. Seeded."""

import csv
import io
import math
import platform
import random
import struct
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from tables import as_csv, exactly, ingest_one, ingest_text

KERNELS = ["scalar"]
KERNELS += ["avx2"] * ("avx2" in Path("/proc/cpuinfo").read_text())
KERNELS += ["avx512"] * ("avx512_vbmi2" in Path("/proc/cpuinfo").read_text())
KERNELS += ["neon"] * (platform.machine() == "aarch64")
PIECES = [*"abcXYZ ,;|'\"\\#é青🙂", '""', "NA", "007", "word " * 15]


def integer(rng):
    return str(rng.choice([-1, 1]) * rng.getrandbits(rng.randrange(1, 64)))


def decimal(rng):
    any_double = struct.unpack("d", rng.randbytes(8))[0]
    digits = str(rng.getrandbits(rng.randrange(1, 130)))
    point = rng.randrange(len(digits))
    return rng.choice(
        [
            f"{any_double if math.isfinite(any_double) else 0:.17e}",
            repr(rng.gauss(0, 1)),
            f"{rng.uniform(-1000, 1000):.{rng.choice([1, 2, 4, 7, 16])}f}",
            f"{digits[:point] or 0}.{digits[point:]}",
            f"{digits[0]}.{digits}e{rng.randrange(-300, 300)}",
        ]
    )


def moment(rng):
    return datetime.min + timedelta(rng.randrange(3_652_059), rng.randrange(86_400))


# How to make a cell of each type, and how Python reads it.
TYPED = [
    (integer, int),
    (lambda rng: str(rng.randrange(5)), int),
    (decimal, float),
    (lambda rng: rng.choice(["true", "False", "TRUE"]), lambda cell: cell.lower() == "true"),
    (lambda rng: str(moment(rng).date()), date.fromisoformat),
    (lambda rng: f"{moment(rng)}.{rng.randrange(10**6):06}", datetime.fromisoformat),
]


def text_column(delimiter, line_end):
    # Between tabs, a cell with a tab and a line break shows that quotes are text. A file that ends
    # its lines with CR has no LF.
    breaks = ["\r"] if line_end == "\r" else ["\n", "\r\n", "\r"]
    pieces = PIECES + breaks + ["\t"] * (delimiter != "\t")

    def text(rng):
        chosen = [*rng.choices(pieces, k=rng.randrange(8)), "z"]
        rng.shuffle(chosen)
        return "".join(chosen)

    return text, str


def random_table(seed, count):
    """The bytes of a file, and its rows as Python's csv module and parsers read them."""
    rng = random.Random(seed)
    delimiter, line_end = rng.choice(",;\t|"), rng.choice(["\n", "\r\n", "\r"])
    kinds = rng.choices([*TYPED, *[text_column(delimiter, line_end)] * 3], k=rng.randrange(1, 12))
    gaps = [rng.choice([0, 0, 0.1, 0.99]) for _ in kinds]
    columns = [
        ["" if rng.random() < gap else make(rng) for _ in range(count)]
        for (make, _), gap in zip(kinds, gaps, strict=True)
    ]
    text = as_csv(
        [["n", *(f"c{n}" for n in range(len(kinds)))], *zip(range(count), *columns, strict=True)],
        delimiter=delimiter,
        lineterminator=line_end,
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    text = text.removesuffix(rng.choice([line_end, ""]))
    _, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    parsers = [int, *(parse for _, parse in kinds)]
    return text.encode(rng.choice(["utf-8", "utf-8-sig"])), exactly(
        (parse(cell) if cell else None for parse, cell in zip(parsers, row, strict=True))
        for row in rows
    )


def random_settings(rng):
    flags = ["--threads", rng.choice([1, 2, 3, 8])]
    flags += ["--memory", rng.choice(["64KiB", "300KiB", "256MiB"])]
    flags += ["--part-size", rng.choice(["20kB", "128MB"])]
    block_size = rng.choice([1, 2, 63, 64, 65, 1000, 1 << 18])
    return flags, {"KINGEST_KERNEL": rng.choice(KERNELS), "KINGEST_BLOCK_SIZE": str(block_size)}


@pytest.mark.parametrize("seed", range(60))
def test_random_table_comes_back(kingest, seed):
    content, rows = random_table(seed, count=[1, 3, 40, 300][seed % 4])
    assert exactly(ingest_text(kingest, content).rows) == rows


@pytest.mark.parametrize("seed", range(100, 112))
def test_settings_do_not_matter(kingest, seed):
    content, rows = random_table(seed, count=1000)
    rng = random.Random(seed)
    for _ in range(4):
        flags, env = random_settings(rng)
        assert exactly(ingest_text(kingest, content, *flags, env=env).rows) == rows, (flags, env)
    assert exactly(ingest_one(kingest, "-", stdin=content).rows) == rows


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_table_longer_than_the_sniffed_start(kingest, kernel):
    content, rows = random_table(7, count=35_000)
    assert len(content) > 2 << 20
    assert exactly(ingest_text(kingest, content, env={"KINGEST_KERNEL": kernel}).rows) == rows


@pytest.mark.parametrize("seed", range(30))
def test_the_place_of_an_odd_value_does_not_matter(kingest, seed):
    rng = random.Random(seed)
    make, _ = TYPED[seed % len(TYPED)]
    usual = [(n, rng.choice([make(rng)] * 8 + ["", "NA"])) for n in range(3000)]
    odd = (-1, rng.choice(["word", "0.50", "007", "2024-01-31 10:00", str(2**53 + 1)]))
    results = []
    for place in [0, rng.randrange(len(usual)), len(usual)]:
        content = as_csv([("n", "value"), *usual[:place], odd, *usual[place:]])
        flags, env = random_settings(rng)
        table = ingest_text(kingest, content, *flags, env=env)
        rows = table.rows
        rows.insert(0, rows.pop(place))
        results.append((table.types, exactly(rows)))
    assert results[0] == results[1] == results[2]
    if table.types[1] == "string":
        assert rows == [(n, cell or None) for n, cell in [odd, *usual]]


@pytest.mark.parametrize("seed", range(30))
def test_damaged_text_gives_one_result_and_every_row_is_counted(kingest, seed):
    rng = random.Random(seed)
    text = list(as_csv([(n, rng.choice(["a", "b,c", 'd"e', "f\ng"]), n / 4) for n in range(2000)]))
    for _ in range(40):
        text[rng.randrange(len(text))] = rng.choice(["", '"', ",", "\n", "\r", "\r\n", '","'])
    results = []
    for _ in range(3):
        flags, env = random_settings(rng)
        table = ingest_text(kingest, "n,text,x\n" + "".join(text), *flags, env=env, code=7)
        set_aside = [(bad["line"], bad["row"]) for bad in table.rejected]
        assert len(set_aside) == table.counts[3]
        results.append((table.types, table.rows, set_aside))
    assert results[0] == results[1] == results[2]
