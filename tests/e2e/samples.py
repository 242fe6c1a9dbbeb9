"""Small tables that hold every type and every encoding, for the commands that read tables back."""

import datetime
import random

from tables import as_csv, ingest_text

SET_TYPES = ["--type=tiny=int8", "--type=small=int16", "--type=medium=int32"]
SET_TYPES += ["--type=single=float32", "--type=kind=category"]
WORDS = [
    "a,b",
    'say "hi"',
    "two\nlines",
    "cr\rlf\r\n",
    " pad ",
    "\ufeffmark",
    "word",
    "北京",
    "=1+1",
]


def every_type(count, seed=0):
    """A CSV in which each column but the first has nulls."""
    rng = random.Random(seed)

    def moment():
        return datetime.datetime(1900, 1, 1) + datetime.timedelta(microseconds=rng.getrandbits(52))

    makers = {
        "key": lambda: rng.randrange(-3, 4),
        "big": lambda: rng.randrange(-(2**63), 2**63),
        "tiny": lambda: rng.randrange(-128, 128),
        "small": lambda: rng.randrange(-9000, 9000),
        "medium": lambda: rng.randrange(-(2**31), 2**31),
        "real": lambda: rng.random() * 10.0 ** rng.randrange(-8, 20),
        "whole": lambda: float(rng.randrange(5)),
        "single": lambda: round(rng.uniform(-9, 9), 3),
        "flag": lambda: rng.random() < 0.5,
        "day": lambda: moment().date(),
        "local": moment,
        "instant": lambda: f"{moment().replace(microsecond=0)}+02:00",
        "word": lambda: rng.choice(WORDS),
        "prose": lambda: f"{rng.choice(WORDS)} {rng.randbytes(rng.randrange(40)).hex()}",
        "kind": lambda: rng.choice(["x", "y", "z"]),
        "void": lambda: None,
    }
    rows = (
        [None if name != "key" and rng.random() < 0.1 else make() for name, make in makers.items()]
        for _ in range(count)
    )
    return as_csv([makers, *rows])


def ingest_every_type(kingest, count, *flags):
    return ingest_text(kingest, every_type(count), *SET_TYPES, *flags)
