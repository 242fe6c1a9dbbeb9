"""Runs `kingest ingest` on test data, and reads back what it wrote."""

import csv
import io
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

TYPE_NAMES = {
    pa.bool_(): "bool",
    pa.float32(): "float32",
    pa.float64(): "float64",
    pa.date32(): "date",
    pa.timestamp("us"): "timestamp",
    pa.timestamp("us", "UTC"): "timestamp UTC",
}


@dataclass
class Table:
    """The table `name` in the output folder `out`, as pyarrow and the report see it."""

    out: Path
    name: str
    messages: str = ""

    @property
    def folder(self):
        return self.out / self.name

    @property
    def parts(self):
        return sorted(path for path in self.folder.rglob("*") if path.is_file())

    @cached_property
    def arrow(self):
        """Checks the page checksums, that the parts agree, and that the report counts right."""
        files = [pq.ParquetFile(part, page_checksum_verification=True) for part in self.parts]
        table = pa.concat_tables(file.read() for file in files)
        table.validate(full=True)
        read, written, filtered, rejected = self.counts
        assert (read, written) == (written + filtered + rejected, table.num_rows)
        assert [(column["name"], column["nulls"]) for column in self.report["columns"]] == [
            (name, table[name].null_count) for name in table.column_names
        ]
        return table

    @property
    def names(self):
        return self.arrow.column_names

    @property
    def types(self):
        return [TYPE_NAMES.get(field.type, str(field.type)) for field in self.arrow.schema]

    @property
    def rows(self):
        return list(zip(*self.arrow.to_pydict().values(), strict=True))

    def row(self, index):
        return tuple(column[index].as_py() for column in self.arrow.columns)

    def column(self, name):
        return self.arrow[name].to_pylist()

    @property
    def row_groups(self):
        files = map(pq.read_metadata, self.parts)
        return [file.row_group(index) for file in files for index in range(file.num_row_groups)]

    @cached_property
    def report(self):
        (table,) = (table for table in read_report(self.out) if table["name"] == self.name)
        return table

    @property
    def counts(self):
        kinds = ["read", "written", "filtered", "rejected"]
        return tuple(self.report[f"rows_{kind}"] for kind in kinds)

    @property
    def notes(self):
        return "\n".join(self.report["notes"])

    @property
    def rejected(self):
        path = self.out / "rejected" / f"{self.name}.jsonl"
        return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []


def read_report(out):
    return json.loads((out / "report.json").read_bytes())["tables"]


def tables_in(out, messages=""):
    """Every table that has a folder in `out`, by name."""
    names = {part.relative_to(out).parts[0] for part in out.glob("[!.]*/**/part-*.parquet")}
    return {name: Table(out, name, messages) for name in sorted(names)}


def fresh_path(kingest, stem):
    return kingest.folder / f"{stem}{len(list(kingest.folder.iterdir()))}"


def write_files(kingest, files):
    """Writes {relative path: text or bytes} into a new folder, and returns the folder."""
    folder = fresh_path(kingest, "in")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def ingest_all(kingest, *args, **options):
    """Ingests into a new folder, and returns its tables by name."""
    out = fresh_path(kingest, "out")
    done = kingest("ingest", *args, "-o", out, **options)
    return tables_in(out, done.stdout + done.stderr)


def ingest_one(kingest, *args, **options):
    (table,) = ingest_all(kingest, *args, **options).values()
    return table


def ingest_text(kingest, content, *flags, name="data.csv", **options):
    return ingest_one(kingest, write_files(kingest, {name: content}) / name, *flags, **options)


def refusal(kingest, *args, code=5, **options):
    """The message of an ingest that must fail and leave no table."""
    out = fresh_path(kingest, "out")
    done = kingest("ingest", *args, "-o", out, code=code, **options)
    assert not tables_in(out)
    return done.stderr


def refusal_of_text(kingest, content, *flags, name="data.csv", **options):
    return refusal(kingest, write_files(kingest, {name: content}) / name, *flags, **options)


def as_csv(rows, **dialect):
    """Python's spelling of `rows`. Lines end in LF unless `lineterminator` says otherwise."""
    line_end = dialect.pop("lineterminator", "\n")
    lines = []
    for row in rows:
        # Written with CRLF, so that a cell with either character is quoted.
        line = io.StringIO()
        csv.writer(line, lineterminator="\r\n", **dialect).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + line_end)
    return "".join(lines)


def exactly(rows):
    """Makes == tell 1 from 1.0 from True, and 0.0 from -0.0, and lets equal instants agree."""
    return [
        tuple(cell.isoformat() if hasattr(cell, "isoformat") else repr(cell) for cell in row)
        for row in rows
    ]
