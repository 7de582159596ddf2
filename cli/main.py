"""Assemble the commands, and turn errors into a line and an exit status."""

import gc
import io
import logging
import os
import signal
import sys
from typing import Annotated, Any, ClassVar

import typer

from tdb.cli import (
    check,
    claims,
    corpus,
    database,
    dropping,
    embed,
    fever,
    helping,
    ratings,
    reproduce,
    review,
    scoring,
    search,
    tour,
    truth,
)
from tdb.cli.options import Db
from tdb.cli.output import notice
from tdb.sql import VERSION


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


class _Load(helping.Group):
    jobs: ClassVar = {
        "Truth discovery": ["claims", "truth", "pins", "aliases", "rules"],
        "Finding sources": ["wikipedia", "ratings"],
        "The papers' data": ["wccc", "csp", "fever"],
    }


class _Tdb(helping.Group):
    jobs: ClassVar = {
        "Start here": ["demo", "load"],
        "Truth discovery": ["iterate", "show", "set", "explain", "diff", "report", "evaluate"],
        "Finding sources": ["find", "check", "embed"],
        "The database": ["sql", "db", "drop"],
        "The papers": ["reproduce", "generate", "export"],
    }

    def invoke(self, ctx: Any) -> Any:
        log = logging.getLogger("tdb")
        log.handlers, log.propagate = [_Notices()], False
        log.setLevel(logging.INFO)
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()  # Typer then sees a closed pipe, and exits quietly.
        except (typer.Exit, BrokenPipeError):
            raise
        except UnicodeEncodeError as error:
            notice(f"Error: {error.object[:80]!a} is not valid text. Give it in UTF-8.")
            raise typer.Exit(1) from error
        except OSError as error:
            notice(
                f"Error: {error.filename}: {error.strerror}."
                if error.filename
                else f"Error: {error}."
            )
            raise typer.Exit(1) from error
        except Exception as error:
            from tdb.db import TdbError

            if not isinstance(error, TdbError):
                raise
            notice(f"Error: {error}")
            raise typer.Exit(1) from error
        return result


def _group(help: str, **options: Any) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True, rich_markup_mode=None, **options)


app = _group(
    "Find what is true when sources disagree, and which sources could check a claim.",
    cls=_Tdb,
    add_completion=False,
    pretty_exceptions_enable=False,  # They show variables, which may hold passwords.
    context_settings={"help_option_names": ["-h", "--help"]},
)
load = _group("Load claims, known answers, Wikipedia and related files.", cls=_Load)
db = _group("Start or stop the server, back up, and make a login for BI tools.", cls=helping.Group)
app.add_typer(load, name="load")
app.add_typer(db, name="db")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tdb {VERSION}")
        raise typer.Exit


@app.callback()
def _global_options(
    db: Db = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    if db is not None:
        from tdb.db.connection import chosen_url

        os.environ["TDB_DATABASE_URL"] = str(chosen_url(db))


def _add(group: typer.Typer, commands: typer.Typer) -> None:
    for command in commands.registered_commands:
        command.cls = helping.Command
    group.add_typer(commands)


for module in (claims, corpus, fever, ratings):
    _add(load, module.loads)
for module in (
    tour,
    truth,
    claims,
    scoring,
    review,
    corpus,
    embed,
    search,
    check,
    reproduce,
    dropping,
    database,
):
    _add(app, module.commands)
_add(db, database.db_commands)


def main() -> None:
    """The `tdb` executable."""
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale
    gc.set_threshold(50_000)  # Loads make millions of small objects, and few cycles.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # This cleans up as Ctrl-C does.
    try:
        app(prog_name="tdb")
    finally:
        gc.freeze()  # Collecting garbage on the way out would add an eighth to a short command.
