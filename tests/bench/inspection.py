"""The benchmark of head, export and stats."""

import subprocess
import sys
from pathlib import Path

from bench.inspect_peer import differences
from bench.measure import Result, Runner
from bench.modes import MEMORY_BOUND_MIB, Bench
from bench.report import number

HEAD_BOUND_MS = 50

# For each shape, --by and --columns: few groups, and then as many as the shape can give.
GROUPINGS = {
    "sensors": [("flag_0", ""), ("sensor_0,sensor_1", "sensor_2,sensor_3")],
    "retail": [("sales_channel_id", ""), ("customer_id,article_id", "price")],
    "clicks": [("app", ""), ("ip,click_time", "is_attributed")],
    "credit": [("region", ""), ("customer_ID", "")],
    "comments": [("toxic", ""), ("id", "toxic,insult")],
    "sales": [("store_id", ""), ("id", "d_1,d_1000,d_1941")],
}


def split(names: str) -> list[str]:
    return names.split(",") if names else []


def stats_flags(by: str, columns: str) -> list[str]:
    return ["--by", by, *(["--columns", columns] if columns else []), "--format", "csv"]


def into_file(runner: Runner, target: Path, *arguments: str | Path) -> Result:
    script = 'target=$1; shift; exec "$@" > "$target"'
    return runner.run(["sh", "-c", script, "sh", target, runner.binary, *arguments], None)


def by_duckdb(runner: Runner, table: Path, *grouping: str) -> Result:
    command: list[str | Path] = [sys.executable, "-m", "bench.inspect_peer", table]
    return runner.run([*command, runner.out / "peer.csv", *grouping], None, prints_seconds=True)


def inspection(bench: Bench) -> None:
    """head, export and stats --by, beside DuckDB on the same Parquet"""
    runner, report = bench.runner, bench.report
    heads, peaks, speeds = {}, {}, {}
    stored, kept = runner.scratch / "stored", runner.scratch / "stats.csv"
    report.table("Reading back: kingest / DuckDB", "Case", "Seconds", "Peak (MiB)", "Over DuckDB")

    def compare(case: str, ours: Result, theirs: Result) -> None:
        speeds[case] = theirs.seconds / ours.seconds
        pairs = [(ours.seconds, theirs.seconds), (ours.peak_mib, theirs.peak_mib)]
        report.row(case, *(" / ".join(map(number, pair)) for pair in pairs), speeds[case])

    for source in bench.inputs("csv"):
        name = source.shape.name
        table, target = stored / name, runner.out / "ours.csv"
        subprocess.run([runner.binary, "ingest", source.path, "-o", stored, "-q"], check=True)
        head = into_file(runner, target, "head", table)
        heads[name] = 1000 * head.seconds
        report.row(f"{name}: head", f"{head.seconds:.3f}", head.peak_mib, "-")
        export = into_file(runner, target, "export", table)
        peaks[name] = export.peak_mib
        compare(f"{name}: export", export, by_duckdb(runner, table))
        for by, columns in GROUPINGS[name]:
            arguments: list[str | Path] = ["stats", table, *stats_flags(by, columns)]
            with kept.open("wb") as file:
                subprocess.run([runner.binary, *arguments], stdout=file, check=True)
            if wrong := differences(table, split(by), split(columns), kept):
                sys.exit(f"{name}: stats --by {by} differs from DuckDB in {', '.join(wrong)}")
            with kept.open("rb") as lines:
                case = f"{name}: stats --by {by} ({sum(1 for _ in lines) - 1:,} groups)"
            ours = into_file(runner, target, *arguments)
            compare(case, ours, by_duckdb(runner, table, by, columns))
    report.at_most("head, milliseconds", HEAD_BOUND_MS, heads)
    report.at_most("export, peak MiB", MEMORY_BOUND_MIB, peaks)
    report.at_least("export and stats --by, speed over DuckDB", 1, speeds)
