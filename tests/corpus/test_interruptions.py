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
from tdb.loaders.corpus import pipeline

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
    monkeypatch.setattr(pipeline, "TASK_SIZE", 2_000)
    monkeypatch.setattr(pipeline, "COMMIT_SIZE", 20_000)
    return save(dump(*many_pages(200)))


@contextmanager
def stalled_load(db, rows, path):
    """A load that has committed its first batch, and waits in the middle of its second."""
    with psycopg.connect(db) as blocker:
        blocker.execute("INSERT INTO tdb_wiki.citations VALUES (1, 20, 0, 0, 0, 0, 'in the way')")
        loader = start_tdb("load", "wikipedia", path, "--format", "csv")
        try:
            wait_until(lambda: rows(BLOCKED))
            yield loader
        except BaseException:
            loader.kill()
            raise
        blocker.rollback()


def midway(action):
    """A progress callback that acts when the 130th page has been read."""
    pages = itertools.count(1)
    return lambda *_: next(pages) == 130 and action()


def assert_as_if_unbroken(rows, path):
    tdb.load_wikipedia(path, corpus="unbroken")
    assert contents() == contents("unbroken")
    assert rows("SELECT * FROM tdb_wiki.checkpoints") == []
    terms = "SELECT lexeme, documents FROM tdb_wiki.terms WHERE corpus_id {} 1 ORDER BY 1"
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
        wait_until(lambda: len(rows(BLOCKED)) == 2)
        assert tdb.load_wikipedia(large, corpus="other").rows[0][2] == 30
    assert "0.xml,30,30,0,0" in finish(first)
    assert "0.xml,30,0,30,0" in finish(second)
    assert contents() == contents("other")


def test_a_killed_worker(rows, in_small_batches):
    def kill_a_worker():
        children = psutil.Process().children()
        next(child for child in children if "popen_loky" in " ".join(child.cmdline())).kill()

    with pytest.raises(tdb.TdbError, match="A worker process was killed"):
        tdb.load_wikipedia(in_small_batches, progress=midway(kill_a_worker))
    assert 0 < rows("SELECT count(*) FROM tdb.articles")[0][0] < 200
    tdb.load_wikipedia(in_small_batches)
    assert_as_if_unbroken(rows, in_small_batches)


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
