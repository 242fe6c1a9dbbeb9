"""What `kingest export` and `kingest stats --format csv` do, done by DuckDB.

Usage: python -m bench.inspect_peer TABLE TARGET [BY [COLUMNS]]

Prints the seconds that it took, less start-up. The groups are left unsorted, which spares DuckDB
work that kingest does.
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

import duckdb


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def connect(table: Path) -> duckdb.DuckDBPyConnection:
    """A database in which the table is `rows`."""
    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
    database.read_parquet(f"{table}/**/*.parquet", hive_partitioning=True).create_view("rows")
    return database


def figures(name: str, kind: str) -> dict[str, str]:
    column = quoted(name)
    found = {"count": f"count({column})", "nulls": f"count(*) - count({column})"}
    if kind != "VARCHAR" and not kind.startswith(("DATE", "TIMESTAMP")):
        number = f"{column}::INT" if kind == "BOOLEAN" else column
        found |= {"sum": f"sum({number})", "mean": f"avg({number})"}
    if kind != "VARCHAR":
        found |= {"min": f"min({column})", "max": f"max({column})"}
    return {f"{name}_{figure}": sql for figure, sql in found.items()}


def stats(
    database: duckdb.DuckDBPyConnection, by: Sequence[str], columns: Sequence[str]
) -> duckdb.DuckDBPyRelation:
    rows = database.view("rows")
    kinds = dict(zip(rows.columns, map(str, rows.types), strict=True))
    selected = {key: quoted(key) for key in by} | {"rows": "count(*)"}
    for name in columns or [name for name in kinds if name not in by]:
        selected |= figures(name, kinds[name])
    listed = ", ".join(f"{sql} AS {quoted(name)}" for name, sql in selected.items())
    return database.sql(f"SELECT {listed} FROM rows GROUP BY ALL")


def differences(table: Path, by: Sequence[str], columns: Sequence[str], ours: Path) -> list[str]:
    """The columns of kingest's CSV that differ from DuckDB's, in its order of the keys. Sums and
    means of floats may differ by 1e-9."""
    with connect(table) as database:
        query = stats(database, by, columns)
        kinds = dict(zip(query.columns, map(str, query.types), strict=True))
        theirs = (query.order(", ".join(map(quoted, by))) if by else query).pl()
        mine = database.read_csv(str(ours), header=True, sep=",", quotechar='"', dtype=kinds).pl()
    if mine.columns != theirs.columns or len(mine) != len(theirs):
        return [f"the shape: {mine.shape}, not {theirs.shape}"]

    def agrees(name: str) -> bool:
        same = mine[name].eq_missing(theirs[name])
        if kinds[name] == "DOUBLE" and name.endswith(("_sum", "_mean")):
            bound = 1e-9 * theirs[name].abs().clip(lower_bound=1e-3)
            same |= ((mine[name] - theirs[name]).abs() <= bound).fill_null(False)
        return same.all()

    return [name for name in kinds if not agrees(name)]


def main(table: str, target: str, by: str = "", columns: str = "") -> None:
    database = connect(Path(table))
    start = time.perf_counter()
    names = columns.split(",") if columns else []
    (stats(database, by.split(","), names) if by else database.view("rows")).write_csv(target)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
