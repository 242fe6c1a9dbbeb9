"""A stream too long for any 32-bit count."""

import subprocess
from pathlib import Path

import duckdb
import pytest
from tables import read_report

ROWS = 1 << 16
BLOCK = b"".join(b"%d,abcdefghi\n" % (n % 8) for n in range(ROWS))
BLOCKS = (1 << 32) // ROWS + 100


def peak_mebibytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) >> 10


@pytest.mark.long
def test_fifty_gigabytes_from_a_pipe(kingest):
    assert len(BLOCK) * BLOCKS > 50e9
    out = kingest.folder / "out"
    command = [kingest.binary, "ingest", "-", "-o", out, "--table", "t", "--threads", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=kingest.env) as running:
        running.stdin.write(b"n,text\n")
        for block in range(BLOCKS):
            running.stdin.write(BLOCK)
            if block == BLOCKS // 10:
                early = peak_mebibytes(running)
        running.stdin.write(b"short\n9,last\n")
        late = peak_mebibytes(running)
    print(f"peak memory: {early} MiB after a tenth, and {late} MiB at the end")
    assert running.returncode == 7 and late < min(256, early + 16)

    rows = ROWS * BLOCKS + 1
    (table,) = read_report(out)
    assert [table[f"rows_{kind}"] for kind in ("read", "written", "rejected")] == [
        rows + 1,
        rows,
        1,
    ]
    assert str(rows + 1) in (out / "rejected/t.jsonl").read_text()  # its line
    found = duckdb.sql(f"select count(*), sum(n) from '{out}/t/*.parquet'").fetchone()
    assert found == (rows, (rows - 1) // 8 * 28 + 9)
