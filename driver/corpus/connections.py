"""Run jobs on several connections at once, each in a thread."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager

from tdb import sql
from tdb.db import Connection, TdbError
from tdb.db.connection import session


class Connections:
    """Up to `size` connections that take turns. Each is opened for its first job."""

    def __init__(self, db: str | None, size: int, stack: ExitStack) -> None:
        self.size = size
        self._db = db
        self._opened = stack.enter_context(ExitStack())
        self._threads = stack.enter_context(ThreadPoolExecutor(size))
        self._turns: deque[tuple[Connection, Future[object]]] = deque()

    def submit(self, job: Callable[[Connection], object]) -> Future[object]:
        """Start a job, once the one before it on its connection has succeeded."""
        if not (conn := self._open()):
            self._turns[0][1].result()
            conn, _ = self._turns.popleft()
        future = self._threads.submit(job, conn)
        self._turns.append((conn, future))
        return future

    def wait(self) -> None:
        """Wait for every job, and raise the error of the first that failed."""
        for _, future in self._turns:
            future.result()

    def cancel(self) -> None:
        """Stop every job. A request that arrives between two statements is lost, so it repeats."""
        while running := {future: conn for conn, future in self._turns if not future.done()}:
            for conn in running.values():
                conn.cancel_safe()
            wait(running, timeout=0.1)

    def _open(self) -> Connection | None:
        if len(self._turns) == self.size:
            return None
        try:
            conn = self._opened.enter_context(session(self._db))
        except TdbError:
            if not self._turns:
                raise
            self.size = len(self._turns)  # The server allows no more.
            return None
        conn.execute(sql.queries("corpus/write")["configure"])
        return conn


@contextmanager
def connections(db: str | None, size: int) -> Iterator[Connections]:
    """Connections whose jobs are cancelled if the block fails."""
    with ExitStack() as stack:
        opened = Connections(db, size, stack)
        stack.callback(opened.cancel)
        yield opened
