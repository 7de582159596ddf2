"""Whatever stops a load, the same command ends with the corpus of an unbroken one."""

import itertools
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import psycopg
import pytest
from dumps import cited, contents, dump, many_pages, page
from processes import finish, start_tdb, wait_until

import tdb
from tdb.corpus import parts, pipeline, writer

BLOCKED = """
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


@pytest.fixture(autouse=True)
def two_workers(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")


@pytest.fixture
def large(save):
    """Enough for two commits. Comments make it large at little cost."""
    filler = f"<!-- {'x' * 50_000} -->"
    return save(dump(*(page(n, f"P{n}", cited(f"Fact {n}.", n) + filler) for n in range(1, 31))))


@pytest.fixture
def in_small_batches(save, monkeypatch):
    """Three uneven files, which take some fifty chunks and several updates of the index."""
    for module in (parts, pipeline):
        monkeypatch.setattr(module, "CHUNK_SIZE", 2_000)
    monkeypatch.setattr(pipeline, "COMMIT_SIZE", 12_000)
    monkeypatch.setattr(writer, "INDEX_AFTER", (50, 200))
    monkeypatch.setattr(writer, "SHARDED_FROM", 0)
    pages = many_pages(200)
    return [save(dump(*pages[:90])), save(dump(*pages[90:100])), save(dump(*pages[100:]))]


@contextmanager
def stalled_load(db, rows, path):
    """A load that has committed its first batch, and waits in the middle of its second."""
    with psycopg.connect(db) as blocker:
        blocker.execute("INSERT INTO tdb_wiki.citations VALUES (1, 20, 0, 0, 0, 0, 'in the way')")
        loader = start_tdb("load", "wikipedia", path, "--format", "csv")
        try:
            wait_until(lambda: rows(BLOCKED) and rows("SELECT FROM tdb.articles"))
            yield loader
        except BaseException:
            loader.kill()
            raise
        blocker.rollback()


def midway(action):
    """A progress callback that acts when the 35th chunk has been read."""
    chunks = itertools.count(1)
    return lambda *_: next(chunks) == 35 and action()


def assert_as_if_unbroken(rows, path):
    tdb.load_wikipedia(path, corpus="unbroken")
    assert contents() == contents("unbroken")
    assert rows("SELECT * FROM tdb_wiki.checkpoints") == []
    terms = """
        SELECT lexeme, postings FROM tdb_wiki.posting_lists
        WHERE corpus_id {} 1 AND NOT shared ORDER BY 1, 2
    """
    assert rows(terms.format("=")) == rows(terms.format(">")) != []


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    "fault", ["SIGKILL", "Ctrl-C", pytest.param("dropped connection", marks=pytest.mark.slow)]
)
def test_a_stopped_load_resumes_from_its_checkpoint(db, rows, large, cli, fault):
    with stalled_load(db, rows, large) as loader:
        workers = psutil.Process(loader.pid).children()
        if fault == "SIGKILL":
            loader.kill()
        elif fault == "Ctrl-C":
            os.killpg(loader.pid, signal.SIGINT)
        else:
            rows(f"SELECT pg_terminate_backend(pid) FROM ({BLOCKED}) AS blocked")
        _, stderr = loader.communicate(timeout=60)
    assert loader.returncode != 0
    assert "Traceback" not in stderr
    assert len(workers) >= 2
    wait_until(lambda: all(map(is_gone, workers)))
    assert rows("SELECT count(*) FROM tdb.articles") == [(11,)]

    result = cli("load", "wikipedia", large, "--format", "csv")
    assert "11 read before an interruption" in result.stderr
    assert "0.xml,30,19,11,0" in result.stdout
    assert_as_if_unbroken(rows, large)


def test_files_that_an_interrupted_load_finished_are_not_read_again(cli, save):
    first, second = (dump(one) for one in many_pages(2))
    assert cli("load", "wikipedia", save(first), save(second[:-30])).exit_code == 1
    result = cli("load", "wikipedia", save(first), save(second))
    assert "Skipped pages: 1 read before an interruption." in result.stderr


def test_a_second_load_waits_and_another_corpus_does_not(db, rows, large):
    with stalled_load(db, rows, large) as first:
        second = start_tdb("load", "wikipedia", large, "--format", "csv")
        assert "Waiting for another command" in second.stderr.readline()
        assert tdb.load_wikipedia(large, corpus="other").rows[0][2] == 30
    assert "0.xml,30,30,0,0" in finish(first)
    assert "0.xml,30,0,30,0" in finish(second)
    assert contents() == contents("other")


def test_a_killed_worker(rows, in_small_batches):
    def kill_a_worker():
        children = psutil.Process().children()
        alive = (child for child in children if not is_gone(child))
        next(child for child in alive if "popen_loky" in " ".join(child.cmdline())).kill()

    with pytest.raises(tdb.TdbError, match="A worker process was killed"):
        tdb.load_wikipedia(in_small_batches, progress=midway(kill_a_worker))
    assert 0 < rows("SELECT count(*) FROM tdb.articles")[0][0] < 200
    tdb.load_wikipedia(in_small_batches)
    assert_as_if_unbroken(rows, in_small_batches)


def test_a_resumed_load_has_the_same_ids_on_any_number_of_processes(
    rows, in_small_batches, monkeypatch
):
    def stop():
        wait_until(lambda: rows("SELECT FROM tdb.articles"))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tdb.load_wikipedia(in_small_batches, progress=midway(stop))
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "WORKERS_FED_BY_ONE", 0)
        patch.setattr(parts, "OWN_PROCESS_FROM", 0)
        assert 0 < sum(row[2] for row in tdb.load_wikipedia(in_small_batches)) < 200
    assert_as_if_unbroken(rows, in_small_batches)


def test_the_files_before_a_damaged_one_are_loaded_and_indexed(rows, in_small_batches):
    damaged = in_small_batches[1]
    damaged.write_bytes(damaged.read_bytes()[:-30])
    with pytest.raises(tdb.TdbError, match="xml past page 9"):
        tdb.load_wikipedia(in_small_batches)
    assert rows("SELECT count(*) FROM tdb.articles WHERE page_id <= 100") == [(99,)]
    indexed = rows("SELECT documents FROM tdb_wiki.index_totals")
    assert indexed == rows("SELECT cited_sentences FROM tdb.corpora")


def test_a_role_that_may_open_only_two_connections(databases, db, in_small_batches):
    databases.as_admin(f"ALTER ROLE {databases.role} CONNECTION LIMIT 2")
    try:
        assert sum(row[2] for row in tdb.load_wikipedia(in_small_batches)) == 200
    finally:
        databases.as_admin(f"ALTER ROLE {databases.role} CONNECTION LIMIT -1")


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address on loopback, and the processes of its two workers."""
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:
        local = stack.enter_context(
            distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        )
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
        command += ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        command += [f"--local-directory={tmp_path}"]
        workers = [stack.enter_context(subprocess.Popen(command)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        local.wait_for_workers(2, timeout=60)
        yield local.scheduler_address, workers


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker(rows, in_small_batches, cluster):
    address, workers = cluster
    tdb.load_wikipedia(in_small_batches, scheduler=address, progress=midway(workers[0].kill))
    assert workers[0].wait(timeout=10) == -signal.SIGKILL
    assert_as_if_unbroken(rows, in_small_batches)
