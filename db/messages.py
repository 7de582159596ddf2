"""Turn what the server says into errors, notices and progress for the user."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors

from tdb import sql
from tdb.db.errors import TdbError, first_line

log = logging.getLogger("tdb")

_LOG_LEVELS = {"NOTICE": logging.INFO, "WARNING": logging.WARNING}

# The settings that stop a long command, each with the value that lifts it.
_LIMITS = {
    "statement_timeout": 0,
    "lock_timeout": 0,
    "idle_in_transaction_session_timeout": 0,
    "idle_session_timeout": 0,
    "transaction_timeout": 0,
    "temp_file_limit": -1,
}

_AGAIN = "What was committed is whole: run the command again."


def explained(error: psycopg.Error) -> TdbError:
    """The cause of a database error, and its fix."""
    if is_raised(error.diag):
        return TdbError(_with_hint(error.diag))
    cause = error.diag.message_primary or first_line(error)
    match error:
        case errors.DiskFull():
            text = "The database's disk is full. Free some space and run the command again."
        case errors.InsufficientPrivilege():
            text = f"The database refused: {cause}. Connect as the role that owns it."
        case errors.ReadOnlySqlTransaction():
            text = "This database is read-only. Run the command on the primary, as its owner."
        case errors.OutOfMemory() if "max_locks" in (error.diag.message_hint or ""):
            text = "The server ran out of locks. Have max_locks_per_transaction raised to 1024."
        case _ if limit := limit_reached(error):
            text = (
                f"The server's {limit} stopped the command. What was committed is whole. "
                f"Raise the limit, as with ALTER ROLE CURRENT_USER SET {limit} = {_LIMITS[limit]}"
            )
        case psycopg.OperationalError():
            text = f"The database stopped the command: {cause}. {_AGAIN}"
        case psycopg.DataError():
            text = f"The database refused a value: {_with_hint(error.diag) or cause}"
        case _:
            text = (
                f"The database reported an error: {cause}. "
                "Run `tdb db doctor`, and report this as a bug if it finds nothing."
            )
    return TdbError(text)


def log_notice(notice: errors.Diagnostic) -> None:
    """Log what RAISE NOTICE and RAISE WARNING say, and none of PostgreSQL's own remarks."""
    if is_raised(notice) and (level := _LOG_LEVELS.get(notice.severity_nonlocalized or "")):
        log.log(level, "%s", _with_hint(notice))


@contextmanager
def watching(conn: psycopg.Connection[Any], handler: Callable[[str], None]) -> Iterator[None]:
    """A transaction in which `handler` gets the text of each RAISE DEBUG."""

    def pass_on(notice: errors.Diagnostic) -> None:
        if is_raised(notice) and notice.severity_nonlocalized == "DEBUG":
            handler(notice.message_primary or "")

    conn.add_notice_handler(pass_on)
    try:
        with conn.transaction():
            conn.execute(sql.queries("admin/session")["send_progress"])
            yield
    finally:
        conn.remove_notice_handler(pass_on)


def limit_reached(error: psycopg.Error) -> str | None:
    """The setting that stopped a command. Its message spells it with spaces and hyphens."""
    if not (isinstance(error, psycopg.OperationalError) or (error.sqlstate or "")[:2] == "25"):
        return None
    words = re.sub(r"[ -]", "_", first_line(error))
    words = words.replace("in_transaction_timeout", "in_transaction_session_timeout")
    return next((limit for limit in _LIMITS if limit in words), None)


def is_raised(message: errors.Diagnostic) -> bool:
    """Whether a RAISE statement sent it. Remarks such as "skipping" share its SQLSTATE."""
    return message.source_function == "exec_stmt_raise"


def _with_hint(message: errors.Diagnostic) -> str:
    parts = filter(None, [message.message_primary, message.message_hint])
    return " ".join(part if part.endswith((".", "?")) else f"{part}." for part in parts)
