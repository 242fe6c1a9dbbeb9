"""The benchmarks: each prints a table and judges its targets."""

import dataclasses
import os
import subprocess
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from standin import Storage

from bench.chart import bar_chart
from bench.corner_cases import Corner
from bench.data import Input, Spelling, cached, write_csv
from bench.measure import Runner, side_by_side
from bench.report import Report
from bench.shapes import Shape

ROOT = Path(__file__).resolve().parents[2]
MEMORY_BOUND_MIB = 256
NETWORK_MB_PER_SECOND = 50
# Over the fastest peer: as a geometric mean, and on every shape.
SPEED_TARGETS = {"zip": (4, 2), "csv": (2.5, 1.5)}


@dataclass(frozen=True)
class Bench:
    runner: Runner
    report: Report
    folder: Path
    megabytes: int
    shapes: list[Shape]
    peers: list[str]
    forms: list[str]
    corners: dict[str, Corner]
    chart: Path | None

    def inputs(self, form: str) -> list[Input]:
        return [cached(self.folder, shape, self.megabytes, form) for shape in self.shapes]


def size_mb(table: Input) -> float:
    return table.path.stat().st_size / 1e6


def mean_of(ratios: dict[str, float]) -> dict[str, float]:
    return {"geometric mean": geometric_mean(ratios.values())}


def peers_on(bench: Bench, form: str) -> dict[str, float]:
    """Returns each shape's speed over the fastest peer."""
    report = bench.report
    speeds, sizes, peaks = {}, {}, {}
    tables = bench.inputs(form)
    title = f"From {form}: {' / '.join(['kingest', *bench.peers])}"
    ratios = ["Speed over the fastest peer", "Size over the peers' median"] if bench.peers else []
    report.table(title, "Shape", "Input (MB)", "Seconds", "Peak (MiB)", "Output (MB)", *ratios)
    for table in tables:
        name = table.shape.name
        ours = bench.runner.kingest(table)
        theirs = [bench.runner.peer(peer, table) for peer in bench.peers]
        cells: list[str | float] = [*side_by_side([ours, *theirs])]
        peaks[name] = ours.peak_mib
        if theirs:
            speeds[name] = min(peer.seconds for peer in theirs) / ours.seconds
            sizes[name] = ours.output_mb / median(peer.output_mb for peer in theirs)
            cells += [speeds[name], sizes[name]]
        report.row(name, size_mb(table), *cells)
    report.at_most(f"From {form}, peak MiB", MEMORY_BOUND_MIB, peaks)
    if not bench.peers:
        return speeds
    report.row("geometric mean", *[""] * 4, *mean_of(speeds).values(), *mean_of(sizes).values())
    on_average, on_each = SPEED_TARGETS[form]
    report.at_least(f"From {form}, speed over the fastest peer", on_average, mean_of(speeds))
    report.at_least(f"From {form}, speed on each shape", on_each, speeds)
    report.at_most(f"From {form}, size over the peers' median", 1.05, mean_of(sizes))
    report.at_most(f"From {form}, size on each shape", 1.2, sizes)
    return speeds


def peers(bench: Bench) -> None:
    """beside DuckDB, Polars and pyarrow"""
    speeds = {f"From {form}": peers_on(bench, form) for form in bench.forms}
    if bench.chart and bench.peers:
        bench.chart.write_text(bar_chart("Times as fast as the fastest peer", speeds))


def memory(bench: Bench) -> None:
    """peak memory and time on a zip ten times as long"""
    growth, peaks, times = {}, {}, {}
    sizes = [bench.megabytes, bench.megabytes * 10]
    title = f"From zip: {sizes[0]} MB / {sizes[1]} MB"
    bench.report.table(title, "Shape", "Seconds", "Peak (MiB)", "Output (MB)", "Time", "Memory")
    for shape in bench.shapes:
        # Level 1 is far quicker to write. It changes the time to inflate, so both have it.
        short, long = (
            bench.runner.kingest(cached(bench.folder / f"{size}MB-level-1", shape, size, "zip", 1))
            for size in sizes
        )
        name = shape.name
        times[name], peaks[name] = long.seconds / short.seconds, long.peak_mib
        growth[name] = long.peak_mib / short.peak_mib
        bench.report.row(name, *side_by_side([short, long]), times[name], growth[name])
    bench.report.at_most(f"At {sizes[1]} MB, peak MiB", MEMORY_BOUND_MIB, peaks)
    bench.report.at_most(f"At {sizes[1]} MB, peak over that at {sizes[0]} MB", 1.1, growth)
    bench.report.at_most(f"At {sizes[1]} MB, time over that at {sizes[0]} MB", 11, times)


def spellings(shape: Shape) -> dict[str, Spelling | None]:
    column = shape.integer_column
    return {
        "Late decimal": Spelling(last_cell=(column, "1.5")) if column else None,
        "Late word": Spelling(last_cell=(shape.number_column, "unknown")),
        "Semicolons": Spelling(separator=";"),
        "CRLF": Spelling(line_end="\r\n"),
        "All quoted": Spelling(quoting="always"),
    }


def cost_per_byte(bench: Bench, clean: Input, spelling: Spelling) -> float:
    table = dataclasses.replace(clean, path=bench.runner.scratch / "respelled.csv")
    with table.path.open("wb") as file:
        write_csv(table, file, spelling)
    os.sync()  # or writing it back would be timed too
    commands = [bench.runner.ingest_command(each.path) for each in (table, clean)]
    ratio = bench.runner.ratio(commands[0], commands[1], clean)
    return ratio * size_mb(clean) / size_mb(table)


def irregular(bench: Bench) -> None:
    """late values and other dialects, against the clean CSV"""
    bounds = dict.fromkeys(spellings(bench.shapes[0]), 1.25)
    bounds |= {"Late decimal": 1.3, "Late word": 2.3}
    costs: dict[str, dict[str, float]] = {kind: {} for kind in bounds}
    bench.report.table("Time per byte, over the clean CSV's", "Shape", "Clean (s)", *bounds)
    for clean in bench.inputs("csv"):
        name, seconds = clean.shape.name, bench.runner.kingest(clean).seconds
        for kind, spelling in spellings(clean.shape).items():
            if spelling:
                costs[kind][name] = cost_per_byte(bench, clean, spelling)
        bench.report.row(name, seconds, *(cost.get(name, "-") for cost in costs.values()))
    for kind, bound in bounds.items():
        bench.report.at_most(f"{kind}, time per byte over clean", bound, costs[kind])


def network(bench: Bench) -> None:
    """ingesting from a slow server, against curl's download alone"""
    ratios = {}
    title = f"Seconds from a server at {NETWORK_MB_PER_SECOND} MB/s"
    bench.report.table(title, "Shape", "curl", "kingest", "Ratio")
    for table in bench.inputs("zip"):
        with closing(Storage()) as server:
            server.rate = NETWORK_MB_PER_SECOND * 10**6
            url = server.put(f"/{table.path.name}", table.path)
            download = ["curl", "-fsS", "-o", str(bench.runner.out / "download"), url]
            curl = bench.runner.run(download, None).seconds
            ours = bench.runner.kingest(table, url).seconds
        ratios[table.shape.name] = ours / curl
        bench.report.row(table.shape.name, curl, ours, ours / curl)
    bench.report.at_most("From a server, time over curl's", 1.1, ratios)


def api(bench: Bench) -> None:
    """a C program on the shared library, against the command"""
    program, libraries = bench.runner.scratch / "api", bench.runner.binary.parent
    flags = [f"-I{ROOT}/include", f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lingest"]
    subprocess.run(["cc", "-O2", ROOT / "tests/bench/api.c", "-o", program, *flags], check=True)
    bench.report.table("Seconds from zip", "Shape", "Command", "C API", "Ratio")
    for table in bench.inputs("zip"):
        command = bench.runner.kingest(table).seconds
        library = bench.runner.run([program, table.path, bench.runner.out], table).seconds
        bench.report.row(table.shape.name, command, library, library / command)
