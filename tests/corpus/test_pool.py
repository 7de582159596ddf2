import os
import signal
import time

import psutil
import pytest

from tdb.db import TdbError
from tdb.loaders.pool import workers


def test_results_keep_their_order_and_few_batches_are_read_ahead():
    read = []

    def batches():
        for n in range(40):
            read.append(n)
            yield n

    def slow_at_first(n):
        time.sleep(0.1 if n == 0 else 0)
        return n, os.getpid()

    with workers() as pool:
        for expected, (n, pid) in enumerate(pool.map(slow_at_first, batches())):
            assert (n, pid == os.getpid()) == (expected, False)
            assert len(read) - n <= 2 * pool.size
    assert n == 39


def test_ctrl_c_is_left_to_the_parent_while_the_workers_start():
    def batches():
        yield from (-1, -2)
        started = [it for it in psutil.Process().children() if "popen_loky" in str(it.cmdline())]
        assert started
        for worker in started:
            worker.send_signal(signal.SIGINT)
        yield -3

    with workers() as pool:
        assert list(pool.map(abs, batches())) == [1, 2, 3]


def test_a_lone_batch_starts_no_process():
    with workers() as pool:
        assert list(pool.map(lambda _: os.getpid(), [0])) == [os.getpid()]


def test_an_address_that_is_none():
    with pytest.raises(TdbError, match="tcp://HOST:PORT"), workers("nonsense://"):
        pass
