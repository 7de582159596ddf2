"""Break each long job at a seeded random moment, with real processes and a real server.

Afterwards what is published is whole, nothing is left behind, and the same command ends with the
result of an unbroken one. TDB_FAULT_ROUNDS sets the number of rounds; 30 tries every pair of job
and fault.
"""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import psutil
import psycopg
import pytest
from dumps import dump, many_pages
from processes import finish, start_tdb, wait_until
from snapshots import snapshot

import tdb
from tdb import sql
from tdb.db import migrations
from tdb.db.server import LocalServer

ANSWERS = [
    "SELECT source, object, value FROM tdb.claims",
    "SELECT object, value, confidence FROM tdb.truths",
    "SELECT source, reliability FROM tdb.reliability",
]
CORPUS = [
    "SELECT * FROM tdb.cited_sentences",
    "SELECT lexeme, documents FROM tdb_wiki.terms",
    "SELECT model, complete FROM tdb.embeddings",
]
SCHEMA = [
    "SELECT version_num FROM tdb_meta.alembic_version",
    "SELECT relname FROM pg_class WHERE relnamespace::regnamespace::text ~ '^tdb'",
    "SELECT * FROM public.mine",
]
TABLES = "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND relpersistence <> 't'"
SESSIONS = """
    SELECT pid FROM pg_stat_activity
    WHERE datname = 'round' AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""
LEFTOVERS = [
    "SELECT objid FROM pg_locks WHERE locktype = 'advisory'",
    "SELECT indexrelid FROM pg_index WHERE NOT indisvalid",
    "SELECT relname FROM pg_class WHERE relpersistence = 't'",
]
JOBS = ["load claims", "iterate", "load wikipedia", "embed", "upgrade"]
FAULTS = ["kill tdb", "kill a worker", "kill PostgreSQL", "Ctrl-C", "drop connection", "fill disk"]
DISK_BYTES = 3 * 2**30
ROUNDS = int(os.environ.get("TDB_FAULT_ROUNDS", len(FAULTS)))


@dataclass
class Job:
    """A command, the database that it starts from, and what it gives when nothing breaks it."""

    template: str
    command: list
    queries: list
    atomic: bool
    before: dict | None = None
    after: dict | None = None
    seconds: float = 0


class Lab:
    """A server of its own, on a small disk where one can be mounted."""

    def __init__(self, folder):
        self.folder, self.disk = folder, folder / "disk"
        self.disk.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "tmpfs", self.disk]
        self.mounted = subprocess.run(mount, capture_output=True).returncode == 0
        self.server = LocalServer(self.disk / "home")
        self.job = cache(self._job)

    def close(self):
        self.server.stop()
        if self.mounted:
            subprocess.run(["umount", "--lazy", self.disk], check=True)

    def admin(self, statement):
        with self.server.connect() as conn:
            cursor = conn.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def database(self, name, template="template0"):
        self.admin(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        self.admin(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.server.url().removesuffix("tdb") + name

    def start(self, job):
        """Start the job on a fresh copy, and return once it has connected."""
        url = self.database("round", job.template)
        process = start_tdb(*job.command, TDB_DATABASE_URL=url, LOKY_MAX_CPU_COUNT=2)
        with self.server.connect() as watcher:
            wait_until(lambda: watcher.execute(SESSIONS).rowcount or process.poll() is not None)
        return url, process

    def _job(self, name):
        template = name.replace(" ", "_")
        url = self.database(template)
        job = Job(template, *self._prepare(name, url))
        job.before = snapshot(url, job.queries)
        url, process = self.start(job)
        started = time.monotonic()
        finish(process)
        job.seconds = time.monotonic() - started
        job.after = snapshot(url, [*job.queries, TABLES])
        return job

    def _prepare(self, name, url):
        if name == "upgrade":
            with psycopg.connect(url) as conn:
                conn.execute(sql.queries("admin/upgrade")["prepare"])
                migrations.migrate(conn, since=None, to="0001")
                conn.execute("INSERT INTO tdb_truth.datasets (name) VALUES ('old')")
                conn.execute("CREATE VIEW mine AS SELECT name FROM tdb_truth.datasets")
            return ["sql", "SELECT 1"], SCHEMA, True
        if name in ("load wikipedia", "embed"):
            wiki = self.folder / f"{name}.xml"
            wiki.write_bytes(dump(*many_pages(200 if name == "embed" else 4000, sentences=10)))
            tdb.query("SELECT 1", db=url)
            if name == "load wikipedia":
                return ["load", "wikipedia", wiki], CORPUS, False
            tdb.load_wikipedia(wiki, db=url)
            return ["embed"], CORPUS, False
        tdb.load_claims(self._claims(seed=1), dataset="d", db=url)
        tdb.iterate("d", db=url)
        if name == "load claims":
            return ["load", "claims", self._claims(seed=2), "--dataset=d"], ANSWERS, True
        return ["iterate", "d", "--method=borda-a"], ANSWERS, True

    def _claims(self, seed):
        choose = random.Random(seed).choice
        rows = (f"s{s},o{o},{choose('aaabc')}\n" for s in range(12) for o in range(5000))
        path = self.folder / f"claims-{seed}.csv"
        path.write_text("source,object,value\n" + "".join(rows))
        return path

    def strike(self, fault, process):
        """Cause the fault, and return what the command wrote to stderr."""
        with suppress(psutil.NoSuchProcess, ProcessLookupError):  # it may just have finished
            if fault == "kill tdb":
                process.kill()
            elif fault == "kill a worker":
                self._worker(process).kill()
            elif fault == "kill PostgreSQL":
                pid = (self.server.cluster.path / "postmaster.pid").read_text().split()[0]
                postmaster = psutil.Process(int(pid))
                for member in [postmaster, *postmaster.children()]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            elif fault == "Ctrl-C":
                os.killpg(process.pid, signal.SIGINT)
            elif fault == "drop connection":
                self.admin(f"SELECT pg_terminate_backend(pid) FROM ({SESSIONS}) AS sessions")
            else:
                self._resize_disk(spare=2**16)
        _, stderr = process.communicate(timeout=120)
        if fault == "fill disk":
            self._resize_disk(spare=DISK_BYTES)
        return stderr

    def _resize_disk(self, spare):
        """The kernel refuses a size that the server has outgrown meanwhile, so this tries again."""

        def resized():
            size = shutil.disk_usage(self.disk).used + spare
            remount = ["mount", "-o", f"remount,size={size}", self.disk]
            return subprocess.run(remount, capture_output=True).returncode == 0

        wait_until(resized)

    def _worker(self, process):
        """A pool's worker, or else the server process that works for the command."""
        pool = [
            p for p in psutil.Process(process.pid).children() if "popen_loky" in str(p.cmdline())
        ]
        backends = [psutil.Process(pid) for (pid,) in self.admin(SESSIONS)]
        return [*pool, *backends, psutil.Process(process.pid)][0]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("faults"))
    yield lab
    lab.close()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "name", "fault"),
    [(n, JOBS[n % len(JOBS)], FAULTS[n % len(FAULTS)]) for n in range(ROUNDS)],
)
def test_a_broken_job_leaves_whole_results_and_can_be_run_again(lab, seed, name, fault):
    if fault == "fill disk" and not lab.mounted:
        pytest.skip("this account may not mount a small disk")
    job = lab.job(name)
    moment = random.Random(seed).uniform(0, 0.9) * job.seconds
    for delay in (moment, moment / 2, moment / 4, 0):  # earlier, if the job outran the fault
        url, process = lab.start(job)
        time.sleep(delay)
        stderr = lab.strike(fault, process)
        if process.returncode:
            break
    print(f"{name}, {fault} at {delay:.2f} s: exit {process.returncode}")
    assert process.returncode != 0
    assert "Traceback" not in stderr
    wait_until(lambda: not lab.admin(SESSIONS))

    left = snapshot(url, job.queries)
    if job.atomic:
        assert left in (job.before, {query: job.after[query] for query in job.queries})
    else:
        whole_articles = {row[1] for row in left[CORPUS[0]]}
        assert left[CORPUS[0]] == [row for row in job.after[CORPUS[0]] if row[1] in whole_articles]

    finish(start_tdb(*job.command, TDB_DATABASE_URL=url))
    assert snapshot(url, [*job.queries, TABLES]) == job.after
    wait_until(lambda: not any(snapshot(url, LEFTOVERS).values()))
