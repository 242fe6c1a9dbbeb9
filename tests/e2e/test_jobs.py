"""The whole jobs of docs/partitions.md, each one command, against DuckDB on the same input."""

import base64
import gzip
import random

import duckdb
from readers import with_duckdb
from tables import as_csv, ingest_one, write_files


def assert_matches(table, query, key):
    """Rows are compared in order within each key."""
    with duckdb.connect() as database:
        expected = database.execute(query).arrow().read_all()
    got = with_duckdb(table.folder).select(expected.column_names)
    assert got.drop(key).schema == expected.drop(key).schema
    assert got.sort_by(key).to_pylist() == expected.sort_by(key).to_pylist()
    assert len(list(table.folder.iterdir())) == len(expected[key].unique())
    return expected


def test_sensor_shards_by_game(kingest):
    rng = random.Random(1)

    def line(n):
        x, y = (rng.choice(["", "\\N", *[f"{rng.uniform(-80, 80):.4f}"] * 8]) for _ in "xy")
        cells = [str(rng.randrange(1200)), str(n), x, y, rng.choice(["0", "1", "\\N", ""])]
        malformed = [cells[:3], [*cells, "extra"], [*cells[:2], "oops", *cells[3:]]]
        return ",".join(rng.choice(malformed) if n % 97 == 50 else cells) + "\n"

    header = "game_num,event_id,x,y,goal\n"
    files = {
        f"train_{shard}.csv": header + "".join(line(shard * 2000 + n) for n in range(2000))
        for shard in range(10)
    }
    folder = write_files(kingest, files)
    schema = kingest.folder / "dtypes.csv"
    schema.write_text(
        "column,dtype\ngame_num,int32\nevent_id,int32\nx,float32\ny,float32\ngoal,int8\n"
    )
    flags = ["--schema", schema, "--fill", "*=0", "--bad-rows=skip", "--partition-by=game_num"]
    table = ingest_one(kingest, folder, *flags)
    query = f"""
        SELECT game_num, event_id, coalesce(x, 0) x, coalesce(y, 0) y, coalesce(goal, 0) goal
        FROM read_csv('{folder}/*.csv', header = true, auto_detect = false, ignore_errors = true,
            nullstr = ['', '\\N'],
            columns = {{game_num: int, event_id: int, x: float, y: float, goal: tinyint}})"""
    expected = assert_matches(table, query, "game_num")
    assert len(expected["game_num"].unique()) > 1000
    assert table.counts == (20_000, len(expected), 0, 206)


def test_headerless_shards_by_listed_id(kingest):
    rng = random.Random(2)
    ids = [base64.b64encode(rng.randbytes(48)).decode() for _ in range(300)]
    wanted = [name for name in ids if "/" in name and "+" in name]
    files = {}
    for shard in range(1, 196):
        rows = [
            (shard * 300 + n, rng.choice(ids), *sorted(rng.uniform(0, 100) for _ in range(3)))
            for n in range(60)
        ]
        files[f"vm_cpu_readings-file-{shard}-of-195.csv.gz"] = gzip.compress(as_csv(rows).encode())
    folder = write_files(kingest, files)
    (kingest.folder / "ids.txt").write_text("\n".join(wanted))
    flags = ["--names=time,vm,min,avg,max", "--columns=vm,avg,max", "--where=vm in @ids.txt"]
    flags += ["--type=vm=category", "--float32", "--partition-by=vm"]
    table = ingest_one(kingest, folder, *flags)
    query = f"""
        SELECT vm, avg::float avg, max::float max
        FROM read_csv('{folder}/*.gz', header = false, auto_detect = false,
            columns = {{time: int, vm: text, min: text, avg: text, max: text}})
        WHERE vm IN (FROM read_csv('{kingest.folder}/ids.txt', header = false))
        ORDER BY time"""
    assert set(assert_matches(table, query, "vm")["vm"].to_pylist()) == set(wanted)
    assert [column["type"] for column in table.report["columns"]] == ["category", *["float32"] * 2]
