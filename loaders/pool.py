"""Map a pure batch function over this machine's cores, or over a Dask cluster."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from tdb.db import TdbError

log = logging.getLogger("tdb")

Batch = TypeVar("Batch")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Pool:
    """Workers that run one batch each at a time."""

    executor: Executor
    size: int
    local: bool

    def map(
        self, function: Callable[[Batch], Result], batches: Iterable[Batch], ahead: int = 0
    ) -> Iterator[Result]:
        """The results in order. At most `ahead` batches are in flight, or else two a worker."""
        batches = iter(batches)
        first = list(islice(batches, 2))
        if self.local and len(first) < 2:  # starting the workers would take longer
            yield from map(function, first)
            return
        running: deque[Future[Result]] = deque()
        for batch in chain(first, batches):
            running.append(self.submit(function, batch))
            while running and (running[0].done() or len(running) >= (ahead or 2 * self.size)):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def submit(self, function: Callable[[Batch], Result], batch: Batch) -> Future[Result]:
        """An empty batch needs no worker. Most of a dump's are empty when it is loaded again."""
        if batch != []:
            with _holding_back_ctrl_c():
                return self.executor.submit(function, batch)
        future = Future[Result]()
        future.set_result(function(batch))
        return future


def workers(scheduler: str | None = None) -> AbstractContextManager[Pool]:
    """A process for each core, or the workers of the Dask scheduler at this address."""
    return _cluster(scheduler) if scheduler else _processes()


@contextmanager
def streamed(generate: Callable[[], Iterator[Result]]) -> Iterator[Iterator[Result]]:
    """A generator's items, none of them None, from a process that keeps a few of them ready."""
    with _processes(1) as pool:
        started = pool.submit(_start_stream, generate)
        ready = deque(pool.executor.submit(_next_in_stream) for _ in range(4))

        def take() -> Any:
            started.result()
            ready.append(pool.executor.submit(_next_in_stream))
            return ready.popleft().result()

        yield iter(take, None)


_stream: Iterator[Any] = iter(())  # What this process generates, if `streamed` started it.


def _start_stream(generate: Callable[[], Iterator[Any]]) -> None:
    global _stream
    _stream = generate()


def _next_in_stream() -> Any:
    return next(_stream, None)


@contextmanager
def _processes(size: int | None = None) -> Iterator[Pool]:
    # Unlike multiprocessing, loky neither forks the open connection nor reruns the user's script.
    import loky

    size = size or loky.cpu_count()
    executor = loky.ProcessPoolExecutor(size, initializer=_prepare, initargs=(os.getpid(),))
    finished = False
    try:
        yield Pool(executor, size, local=True)
        finished = True
    except BrokenExecutor as error:
        raise TdbError(
            "A worker process was killed, perhaps for lack of memory. "
            "Run the command again to resume."
        ) from error
    finally:
        executor.shutdown(kill_workers=not finished)


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, so Ctrl-C cannot break into its imports."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would let the signal through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    gc.set_threshold(50_000)  # a batch makes many small objects, and few cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(scheduler: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker, comm
    except ImportError as error:
        raise TdbError("--scheduler needs Dask. Install tdb with its extra `cluster`.") from error
    try:
        comm.resolve_address(scheduler)  # a Client that fails on its address hangs at exit
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TdbError(
            f"No Dask scheduler answers at {scheduler}. Give its address as tcp://HOST:PORT."
        ) from error
    with client:
        if not client.nthreads():
            log.info("Waiting for a worker to join the Dask cluster.")
            client.wait_for_workers(1)
        try:
            size = sum(client.nthreads().values())
            yield Pool(client.get_executor(pure=False), size, local=False)
        except (KilledWorker, CancelledError) as error:
            raise TdbError(
                "The Dask cluster gave up on a batch. See its log, and run the command again."
            ) from error
