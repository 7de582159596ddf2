"""Time each feature of truth discovery through each interface, on generated claims."""

import csv
import gzip
from functools import partial
from pathlib import Path

import pandas as pd
from companies import ATTRIBUTES, SIZES, wide_rows
from harness import arguments, bare_copy, seconds, settle
from interfaces import Timings, cli, compare_sizes, fetch

import tdb
from tdb.truth.methods import names

NAME = "long.csv"
MINE = f"WHERE dataset = '{NAME}'"
VOTE = "SELECT object, attribute, value, count(*) FROM bare GROUP BY 1, 2, 3"


def write_files(objects: int, folder: Path) -> pd.DataFrame:
    """The same claims in each format; one source's, twice, with 1% changed; and known answers."""
    wide = pd.DataFrame(wide_rows(objects), columns=["source", "object", *ATTRIBUTES])
    long = wide.melt(["source", "object"], var_name="attribute").dropna()
    (forms := folder / "forms").mkdir()
    long.to_csv(forms / "long.csv", index=False)
    long.to_csv(forms / "long.tsv", index=False, sep="\t")
    long.to_csv(forms / "quoted.csv", index=False, quoting=csv.QUOTE_ALL)
    long.to_parquet(forms / "long.parquet", index=False)
    long.to_json(forms / "long.jsonl", orient="records", lines=True)
    (forms / "long.csv.gz").write_bytes(gzip.compress((forms / "long.csv").read_bytes(), 1))
    wide.to_csv(forms / "wide.csv", index=False)
    wide.to_excel(forms / "wide.xlsx", index=False)
    own = long[long["source"] == long["source"].mode()[0]]
    own.drop(columns="source").to_csv(folder / "truth.csv", index=False)
    for shift in range(2):
        changed = own.copy()
        changed.iloc[shift::100, own.columns.get_loc("value")] = "changed"
        changed.to_csv(folder / f"refresh-{shift}.csv", index=False)
    return long


def loads(timings: Timings, long: pd.DataFrame, folder: Path) -> None:
    tdb.load_claims(long[:1], dataset="warm-up")  # so that no load is timed with its imports
    floor = min(bare_copy(timings.conn, folder / "forms" / NAME) for _ in range(3))
    for file in sorted((folder / "forms").iterdir()):
        wide = file.stem == "wide"
        timings.time(
            f"load {file.name}",
            floor,
            cli=cli("load", "claims", file, "--dataset", f"cli {file.name}", *["--wide"] * wide),
            api=partial(tdb.load_claims, file, dataset=file.name, wide=wide),
        )
    timings.time("load a DataFrame", floor, api=partial(tdb.load_claims, long, dataset="frame"))
    timings.time(
        "load --query",
        floor,
        cli=cli("load", "claims", "--query", "TABLE bare", "--dataset", "cli query"),
        api=partial(tdb.load_claims, query="TABLE bare", dataset="query"),
    )
    timings.time(
        "load long.csv again",
        floor,
        cli=cli("load", "claims", folder / "forms" / NAME, "--dataset", NAME),
        api=partial(tdb.load_claims, folder / "forms" / NAME, dataset=NAME),
    )
    timings.time(
        "drop dataset",
        seconds(lambda: timings.conn.execute("DELETE FROM bare")),
        cli=cli("drop", "dataset", "cli query"),
        api=partial(tdb.drop_dataset, "query"),
    )
    timings.time(
        "load truth",
        bare_copy(timings.conn, folder / "truth.csv"),
        cli=cli("load", "truth", folder / "truth.csv", "--dataset", f"cli {NAME}"),
        api=partial(tdb.load_truth, folder / "truth.csv", dataset=NAME),
    )


def one_vote(timings: Timings, folder: Path) -> float:
    """Seconds to count each value's claims, and store the counts."""
    bare_copy(timings.conn, folder / "forms" / NAME)
    settle(timings.conn)
    return seconds(lambda: timings.conn.execute(f"CREATE TABLE t AS {VOTE}; DROP TABLE t"), 3)


def runs(timings: Timings, vote: float, folder: Path) -> None:
    for method in names(timings.conn):
        job = partial(tdb.iterate, NAME, method=method)
        timings.time(f"iterate --method {method}", vote, api=job)
    timings.time(
        "iterate",
        vote,
        cli=cli("iterate", NAME, "--defaults"),
        api=partial(tdb.iterate, NAME, defaults=True),
        sql=partial(timings.conn.execute, f"CALL tdb.iterate('{NAME}')"),
    )
    timings.time("evaluate", vote, cli=cli("evaluate", NAME), api=partial(tdb.evaluate, NAME))
    first, second = sorted(folder.glob("refresh-*"))
    timings.time(
        "refresh one source",
        bare_copy(timings.conn, first),
        cli=cli("load", "claims", first, "--dataset", NAME, "--replace"),
        api=partial(tdb.load_claims, second, dataset=NAME, replace=True),
    )
    tdb.iterate(NAME)


def reads(timings: Timings, vote: float, objects: list[str], folder: Path) -> None:
    quick = partial(timings.time, rounds=3)
    for view in ["truths", "reliability"]:
        query = f"SELECT * FROM tdb.{view} {MINE}"
        quick(
            f"show {view}",
            timings.plain_read(query),
            cli=cli("show", view, NAME, "--format", "csv"),
            api=partial(tdb.show, view, NAME),
            sql=fetch(query),
        )
    votes = f"SELECT * FROM tdb.votes {MINE} AND object = '{objects[0]}'"
    quick(
        "explain",
        timings.plain_read(votes),
        cli=cli("explain", NAME, objects[0]),
        api=partial(tdb.explain, NAME, objects[0]),
        sql=fetch(votes),
    )
    scan = timings.plain_read(f"SELECT * FROM tdb.truths {MINE}")
    tdb.create_wide_view(NAME, "golden")
    jobs = {
        "cli": cli("show", "truths", NAME, "--wide", "-o", folder / "golden.xlsx"),
        "api": partial(tdb.show, "truths", NAME, wide=True),
        "sql": fetch("TABLE golden"),
    }
    quick("show truths --wide", scan, **jobs)
    timings.conn.execute("DROP VIEW golden")
    changes = fetch(f"SELECT * FROM tdb.changes {MINE}")
    quick("diff", scan, cli=cli("diff", NAME), api=partial(tdb.diff, NAME), sql=changes)
    quick("close calls", scan, sql=fetch(f"SELECT * FROM tdb.close_calls {MINE}"))
    for view in ["claims", "observations", "votes"]:
        query = f"SELECT * FROM tdb.{view} {MINE}"
        timings.time(view, timings.plain_read(query), sql=fetch(query))
    timings.time("copiers", vote, sql=fetch(f"SELECT * FROM tdb.copiers {MINE}"))
    page = folder / "report.html"
    jobs = {"cli": cli("report", NAME, "-o", page), "api": partial(tdb.report, NAME, page)}
    timings.time("report", vote, **jobs)
    timings.eight_readers("truths", f"SELECT * FROM tdb.truths {MINE} AND object = %s", objects)


def measure(timings: Timings, size: str, folder: Path) -> str:
    long = write_files(SIZES[size], folder)
    jobs = {"cli": cli("sql", "SELECT"), "api": partial(tdb.query, "SELECT")}
    timings.time("start-up", seconds(fetch("SELECT"), 5), 5, **jobs)
    loads(timings, long, folder)
    vote = one_vote(timings, folder)
    runs(timings, vote, folder)
    reads(timings, vote, list(long["object"].sample(2000, replace=True, random_state=0)), folder)
    return f"{len(long):,} claims"


if __name__ == "__main__":
    arguments(__doc__).parse_args()
    compare_sizes(measure)
