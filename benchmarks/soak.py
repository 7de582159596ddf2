"""Run the commands that write and eight dashboards side by side, and count what goes wrong.

Every load gives all claims of a dataset one new value, and every article has the same number of
cited sentences. So a read that mixes two states, or sees part of one, shows in its counts.
"""

import argparse
import itertools
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psycopg
from harness import heading, row, scratch_server

import tdb
from tdb.db.server import LocalServer

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from dumps import dump, many_pages

DATASETS = ["kept", "brief", "briefer"]
SOURCES, OBJECTS, ARTICLES, SENTENCES = 5, 200, 50, 3

CLAIMS = "SELECT value FROM tdb.claims WHERE dataset = %s"
TRUTHS = "SELECT value FROM tdb.truths WHERE dataset = %s"
RELIABILITY = "SELECT source FROM tdb.reliability WHERE dataset = %s"
DATASET = "SELECT dataset FROM tdb.datasets WHERE dataset = %s"
CITED = "SELECT count(*) FROM tdb.cited_sentences WHERE corpus = %s GROUP BY title"
MATCHES = "SELECT source FROM tdb.matches WHERE dataset = %s"
SEARCH = "SELECT identifier FROM tdb.find_sources('Fact 1 of 7', 3, %s)"
DEADLOCKS = "SELECT sum(deadlocks)::int FROM pg_stat_database"

generations = itertools.count()


class TornReadError(Exception):
    """A reader saw a state that never was."""


def expect(condition: bool, what: object) -> None:
    if not condition:
        raise TornReadError(what)


def load_and_run(name: str) -> None:
    value = f"value {next(generations)}"
    claims = [(f"s{s}", f"o{o}", value) for s in range(SOURCES) for o in range(OBJECTS)]
    tdb.load_claims(claims, dataset=name, replace=True)
    tdb.iterate(name)


def load_run_and_drop(name: str) -> None:
    load_and_run(name)
    time.sleep(random.uniform(0, 2))
    tdb.drop_dataset(name)


def set_and_pin() -> None:
    """The rule names a text that no claim has, so the dashboards' counts stay."""
    tdb.set_rule("kept", "missing", f"unknown {next(generations)}")
    tdb.query("CALL tdb.pin('matched', 'Item 1', %s::text, 'price')", [random.randrange(9)])


def load_matched(folder: Path) -> None:
    for shop in "ab":
        rows = (f"{shop}{n},Item {n},{random.randrange(3)}\n" for n in range(OBJECTS))
        (folder / f"{shop}.csv").write_text("id,title,price\n" + "".join(rows))
    files = [folder / "a.csv", folder / "b.csv"]
    tdb.load_claims(files, dataset="matched", match="title", replace=True)
    tdb.iterate("matched")


def check_texts() -> None:
    start = random.randrange(ARTICLES)
    texts = f"SELECT n, 'Page ' || n || ' hat Fact 1.' FROM generate_series({start}, {start + 9}) n"
    tdb.check(query=texts, corpus="german", save="nightly")


def load_and_drop_corpus(wiki: Path) -> None:
    tdb.load_wikipedia(wiki, corpus="brief")
    time.sleep(random.uniform(0, 4))
    tdb.drop_corpus("brief")


def back_up(server: LocalServer) -> None:
    (file := server.home / "backup").unlink(missing_ok=True)
    tdb.backup(file)
    if random.random() < 0.1:
        tdb.query("DROP DATABASE IF EXISTS restored WITH (FORCE)")
        tdb.query("CREATE DATABASE restored")
        tdb.restore(file, db=(url := server.url().removesuffix("tdb") + "restored"))
        for name in DATASETS:
            read(url, name, cursors=False, repeatable=True)


def read(url: str, name: str | None = None, *, cursors: bool, repeatable: bool) -> None:
    """One page of a dashboard: several queries in one transaction."""
    name = name or random.choice(DATASETS)
    with psycopg.connect(url) as conn:
        if repeatable:
            conn.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ

        def column(query: str, key: str = name) -> Counter[object]:
            with conn.cursor("page" if cursors else "") as cursor:
                cursor.execute(query, [key])
                time.sleep(random.uniform(0, 0.1))
                return Counter(value for (value,) in cursor)

        exists, reliability, truths, claims = map(column, (DATASET, RELIABILITY, TRUTHS, CLAIMS))
        expect(list(claims.values()) in ([], [SOURCES * OBJECTS]), claims)
        expect(list(truths.values()) in ([], [OBJECTS]), truths)
        expect(len(reliability) in (0, SOURCES), reliability)
        expect(set(column(CITED, "brief")) <= {SENTENCES}, "part of an article")
        expect(list(column(MATCHES, "matched").values()) == [OBJECTS] * 2, "part of the matches")
        expect(bool(column(SEARCH, "kept")), "no sources")
        if repeatable:
            expect(bool(exists) == bool(claims), (exists, claims))
            expect(bool(reliability) == bool(truths), (reliability, truths))
            expect((column(TRUTHS), column(CLAIMS)) == (truths, claims), "the snapshot changed")


def repeat(job: Callable[[], None], pause: float, until: float) -> Counter[str]:
    outcomes = Counter[str]()
    while time.monotonic() < until:
        try:
            job()
            outcomes["done"] += 1
        except (tdb.TdbError, psycopg.Error, TornReadError) as error:
            print(repr(error), file=sys.stderr)
            outcomes["failed"] += 1
        time.sleep(random.uniform(0, 2 * pause))
    return outcomes


def main(minutes: float) -> int:
    with scratch_server() as server:
        (wiki := server.home / "wiki.xml").write_bytes(dump(*many_pages(ARTICLES, SENTENCES)))
        tdb.load_wikipedia(wiki, corpus="kept")
        (german := server.home / "de.xml").write_bytes(dump(*many_pages(ARTICLES), language="de"))
        tdb.load_wikipedia(german, corpus="german")  # It gets no verdicts, so no model runs.
        load_and_run("kept")
        load_matched(server.home)
        [login] = tdb.reader().dicts()
        url = "postgresql://{user}:{password}@{host}:{port}/{database}".format(**login)
        jobs = [
            ("Load and run", partial(load_and_run, "kept"), 2),
            *[("Load, run and drop", partial(load_run_and_drop, it), 1) for it in DATASETS[1:]],
            ("Load and drop a corpus", partial(load_and_drop_corpus, wiki), 5),
            ("Load with --match, and run", partial(load_matched, server.home), 3),
            ("Set a rule, and pin", set_and_pin, 2),
            ("Check a query's texts", check_texts, 3),
            ("Backup", partial(back_up, server), 3),
        ]
        for cursors, repeatable in [*itertools.product([False, True], repeat=2)] * 2:
            name = f"Dashboard page{', cursors' * cursors}{', REPEATABLE READ' * repeatable}"
            jobs.append((name, partial(read, url, cursors=cursors, repeatable=repeatable), 1))
        until = time.monotonic() + 60 * minutes
        totals = {name: Counter[str]() for name, _, _ in jobs}
        with ThreadPoolExecutor(len(jobs)) as threads:
            running = [(name, threads.submit(repeat, *job, until)) for name, *job in jobs]
        for name, outcomes in running:
            totals[name] += outcomes.result()
        [(deadlocks,)] = tdb.query(DEADLOCKS)
    heading("Job", "Done", "Failed or torn")
    for name, outcomes in totals.items():
        row(name, outcomes["done"], outcomes["failed"])
    print(f"\nDeadlocks: {deadlocks}")
    return int(bool(deadlocks) or any(it["failed"] or not it["done"] for it in totals.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    sys.exit(main(parser.parse_known_args()[0].minutes))
