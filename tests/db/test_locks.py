"""Writers take turns, and no reader can keep one waiting."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from processes import wait_until

from tdb.db import connect, locks


def test_a_second_transaction_says_that_it_waits_and_then_runs(conn):
    notices = []

    def second():
        with connect() as other:
            other.add_notice_handler(lambda notice: notices.append(notice.message_primary))
            with locks.transaction(other, "dataset", "other"):
                assert not notices
            with locks.transaction(other, "dataset", "d"):
                return other.execute("SHOW lock_timeout").fetchone()

    with ThreadPoolExecutor(1) as thread:
        with locks.transaction(conn, "dataset", "d"):
            waiter = thread.submit(second)
            wait_until(lambda: notices)
            assert not waiter.done()
        assert waiter.result() == ("0",)
    assert notices == ["Waiting for another command that is changing dataset d."]


def test_the_reader_cannot_take_a_writers_lock(reader):
    with psycopg.connect(reader) as bi, pytest.raises(psycopg.errors.InsufficientPrivilege):
        bi.execute("SELECT tdb_meta.lock('dataset', 'd')")


def test_a_sessions_lock_keeps_out_other_writers_until_it_ends(conn):
    def is_free(name, **options):
        with connect() as other, locks.attempt(other, "corpus", name, **options) as held:
            return held

    with locks.exclusive(conn, "corpus", "c"), locks.exclusive(conn, "corpus", "c"):
        assert (is_free("c"), is_free("c", shared=True), is_free("d")) == (False, False, True)
    with locks.shared(conn, "corpus", "c"):
        assert (is_free("c"), is_free("c", shared=True)) == (False, True)
    assert is_free("c")


def test_a_readers_advisory_lock_counts_for_nothing(reader, conn):
    with (
        psycopg.connect(reader) as bi,
        locks.attempt(bi, "corpus", "c"),
        locks.attempt(conn, "corpus", "c") as held,
    ):
        assert held
