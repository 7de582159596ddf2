"""Break each long job at a seeded random moment, with real processes and a real server.

Afterwards what is published is whole, nothing is left behind, and the same command ends with the
result of an unbroken one. TDB_FAULT_ROUNDS sets the number of rounds; 96 tries every pair of job
and fault.
"""

import bz2
import os
import random
import shutil
import time
from dataclasses import dataclass
from functools import cache

import psycopg
import pytest
from dumps import dump, many_pages
from mirror import publish, serving
from operations.faults import FAULTS, SESSIONS, Machine
from processes import finish, start_tdb, wait_until
from snapshots import snapshot

import tdb

ANSWERS = [
    "SELECT source, object, value FROM tdb.claims",
    "SELECT object, value, round(confidence::numeric, 9) FROM tdb.truths",
    "SELECT source, reliability FROM tdb.reliability",
]
MATCHES = "SELECT object, source, record FROM tdb.matches"
RULES = "SELECT rule, value FROM tdb.rules"
PINS = "SELECT object, value FROM tdb.decisions"
CHECKS = "SELECT position, claim_id, claim, sentence FROM tdb.checked_claims"
SENTENCES = "SELECT title, sentence, identifier FROM tdb.cited_sentences"
CORPUS = [
    SENTENCES,
    "SELECT lexeme, documents FROM tdb_wiki.terms",
    "SELECT model, complete FROM tdb.embeddings",
]
SCHEMA = [
    "SELECT version_num FROM tdb_meta.alembic_version",
    "SELECT relname FROM pg_class WHERE relnamespace::regnamespace::text ~ '^tdb'",
    "SELECT * FROM public.mine",
]
# A partition's name ends in its dataset's id, and a broken first load uses one up.
STORAGE = [
    "SELECT rtrim(relname, '0123456789') FROM pg_class"
    " WHERE relkind IN ('r', 'p') AND relpersistence <> 't'",
    "SELECT relation FROM tdb_meta.dropped_tables",
]
LEFTOVERS = [
    "SELECT objid FROM pg_locks WHERE locktype = 'advisory'",
    "SELECT indexrelid FROM pg_index WHERE NOT indisvalid",
    "SELECT relname FROM pg_class WHERE relpersistence = 't'",
]


@dataclass
class Job:
    """A command, the database that it starts from, and what it gives when nothing breaks it."""

    command: list
    queries: list
    atomic: bool = True
    repeatable: bool = True  # whether it may be run again after it has finished
    template: str = ""
    before: dict | None = None
    after: dict | None = None
    seconds: float = 0


class Lab:
    """Prepares each job once, and starts it on a fresh copy of its database."""

    def __init__(self, folder, machine, mirror, restore_release):
        self.folder, self.machine, self.mirror = folder, machine, mirror
        self.restore_release = restore_release
        self.written = machine.disk / "written"  # downloads and backups
        self.job = cache(self._job)

    def run(self, job, url):
        where = {"TDB_HOME": self.written, "TDB_DUMPS_URL": self.mirror.url}
        return start_tdb(*job.command, TDB_DATABASE_URL=url, LOKY_MAX_CPU_COUNT=2, **where)

    def start(self, job):
        """Start the job, and return once it has connected or begun to download."""
        shutil.rmtree(self.written, ignore_errors=True)
        self.written.mkdir()
        url, self.mirror.sent = self.machine.database("round", job.template), 0
        process = self.run(job, url)
        with self.machine.server.connect() as watcher:
            wait_until(
                lambda: (
                    self.mirror.sent
                    or watcher.execute(SESSIONS).rowcount
                    or process.poll() is not None
                )
            )
        return url, process

    def result(self, job, url):
        """All that a finished job leaves. A backup counts by what it restores."""
        files = sorted(path.name for path in self.written.rglob("[!.]*"))
        if "backup" in files:
            url = self.machine.database("restored")
            tdb.restore(self.written / "backup", db=url)
        return snapshot(url, job.queries + STORAGE) | {"files": files}

    def _job(self, name):
        url = self.machine.database(name)
        job = getattr(self, name)(url)
        job.template, job.before = name, snapshot(url, job.queries)
        url, process = self.start(job)
        started = time.monotonic()
        finish(process)
        job.seconds = time.monotonic() - started
        job.after = self.result(job, url)
        return job

    def load_claims(self, url):
        self._dataset(url)
        return Job(["load", "claims", self._claims(seed=2), "--dataset=d"], ANSWERS)

    def load_matched(self, url):
        shops = []
        for shop in "abc":
            rows = (f"{shop}{n},Item {n},{n % (ord(shop) - 90)}\n" for n in range(4000))
            (path := self.folder / f"{shop}.csv").write_text("id,title,price\n" + "".join(rows))
            shops.append(path)
        tdb.query("SELECT 1", db=url)
        return Job(["load", "claims", *shops, "--dataset=d", "--match=title"], [*ANSWERS, MATCHES])

    def set_rule(self, url):
        self._dataset(url)
        return Job(["set", "d", "missing", "c"], [*ANSWERS, RULES])

    def pin(self, url):
        self._dataset(url)
        pins = " ".join(f"CALL tdb.pin('d', 'o{n}', 'b');" for n in range(50))
        return Job(["sql", pins], [*ANSWERS, PINS], repeatable=False)

    def check_query(self, url):
        """A German corpus gets sentences and no verdicts, so this needs no model."""
        (wiki := self.folder / "wiki.xml").write_bytes(dump(*many_pages(100), language="de"))
        tdb.load_wikipedia(wiki, db=url)
        texts = "SELECT n, format('Page %s hat Fact 1.', n) FROM generate_series(1, 100) AS n"
        return Job(["check", "--query", texts, "--save=nightly"], [CHECKS], atomic=False)

    def iterate(self, url):
        self._dataset(url)
        return Job(["iterate", "d", "--method=borda-a"], ANSWERS)

    def call_iterate(self, url):
        self._dataset(url)
        return Job(["sql", "CALL tdb.iterate('d', method => 'borda-a')"], ANSWERS)

    def load_parts(self, url):
        tdb.query("SELECT 1", db=url)
        folder = self._export("partswiki", pages=2400)
        return Job(["load", "wikipedia", folder], CORPUS, atomic=False)

    def download(self, url):
        tdb.query("SELECT 1", db=url)
        self._export("slowwiki", pages=40, padding=2**18)
        self.mirror.delay = 0.03
        return Job(["load", "wikipedia", "slowwiki"], CORPUS, atomic=False)

    def embed(self, url):
        tdb.load_wikipedia(self._export("smallwiki", pages=120), db=url)
        return Job(["embed"], CORPUS, atomic=False)

    def drop_dataset(self, url):
        self._dataset(url)
        return Job(["drop", "dataset", "d"], ANSWERS, repeatable=False)

    def drop_corpus(self, url):
        tdb.demo(db=url)
        tdb.load_wikipedia(self._export("droppedwiki", pages=800), corpus="tdb-demo", db=url)
        return Job(["drop", "corpus", "tdb-demo"], CORPUS, repeatable=False)

    def backup(self, url):
        self._dataset(url)
        return Job(["db", "backup", self.written / "backup"], ANSWERS, repeatable=False)

    def restore(self, url):
        self._dataset(source := self.machine.database("source"))
        tdb.backup(file := self.folder / "backup", db=source)
        tdb.query("SELECT 1", db=url)
        return Job(["db", "restore", file], ANSWERS, repeatable=False)

    def upgrade_first(self, url):
        return self._upgrade(url, "0.1.0")

    def upgrade_second(self, url):
        return self._upgrade(url, "0.2.0")

    def _upgrade(self, url, release):
        self.restore_release(url, release)
        with psycopg.connect(url) as conn:
            conn.execute("CREATE VIEW mine AS SELECT object, value FROM tdb.truths")
        return Job(["sql", "SELECT 1"], SCHEMA)

    def _dataset(self, url):
        tdb.load_claims(self._claims(seed=1), dataset="d", db=url)
        tdb.iterate("d", db=url)

    def _claims(self, seed):
        choose = random.Random(seed).choice
        rows = (f"s{s},o{o},{choose('aaabc')}\n" for s in range(12) for o in range(2500))
        path = self.folder / f"claims-{seed}.csv"
        path.write_text("source,object,value\n" + "".join(rows))
        return path

    def _export(self, wiki, pages, padding=0):
        """Four parts. Padding makes a download long and leaves its load short."""
        articles, size = many_pages(pages, sentences=10), pages // 4
        comment = f"<!-- {random.Random(0).randbytes(padding).hex()} -->"
        parts = {
            f"p{n + 1}p{n + size}": bz2.compress(dump(*articles[n : n + size], comment))
            for n in range(0, pages, size)
        }
        return publish(self.mirror.root, "2026-05-01", parts, wiki)


JOBS = [
    "load_claims", "iterate", "call_iterate", "load_parts", "download", "embed", "drop_dataset",
    "drop_corpus", "backup", "restore", "upgrade_first", "upgrade_second", "load_matched",
    "set_rule", "pin", "check_query",
]  # fmt: skip
ROUNDS = int(os.environ.get("TDB_FAULT_ROUNDS", len(JOBS)))


@pytest.fixture(scope="module")
def lab(tmp_path_factory, restore_release):
    folder = tmp_path_factory.mktemp("faults")
    machine = Machine(folder / "disk")
    with serving(folder / "mirror") as mirror:
        yield Lab(folder, machine, mirror, restore_release)
    machine.close()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "name", "fault"),
    [(n, JOBS[n % len(JOBS)], FAULTS[(n + n // len(JOBS)) % len(FAULTS)]) for n in range(ROUNDS)],
)
def test_a_broken_job_leaves_whole_results_and_can_be_run_again(lab, seed, name, fault):
    if fault == "fill disk" and not lab.machine.mounted:
        pytest.skip("this account may not mount a small disk")
    job = lab.job(name)
    moment = random.Random(seed).uniform(0, 0.9) * job.seconds
    for delay in (moment, moment / 2, moment / 4, 0):  # earlier, if the job outran the fault
        url, process = lab.start(job)
        time.sleep(delay)
        stderr = lab.machine.strike(fault, process)
        if process.returncode:
            break
    print(f"{name}, {fault} at {delay:.2f} s: exit {process.returncode}")
    assert process.returncode != 0 or (fault == "fill disk" and name.startswith("drop"))
    assert "Traceback" not in stderr
    wait_until(lambda: not lab.machine.admin(SESSIONS))

    left = snapshot(url, job.queries)
    if job.atomic:
        assert left in (job.before, {query: job.after[query] for query in job.queries})
    else:
        rows, final = left[job.queries[0]], job.after[job.queries[0]]
        begun = {row[0] for row in rows}  # An article or a checked sentence is there whole.
        assert rows == [row for row in final if row[0] in begun]

    if job.repeatable or lab.result(job, url) != job.after:
        finish(lab.run(job, url))
    assert lab.result(job, url) == job.after
    wait_until(lambda: not any(snapshot(url, LEFTOVERS).values()))
