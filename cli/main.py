"""Assemble the commands, and turn errors into a line and an exit status."""

import gc
import io
import logging
import os
import signal
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from tdb.cli import (
    check,
    claims,
    corpus,
    database,
    dropping,
    embed,
    fever,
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


class _Tdb(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        log = logging.getLogger("tdb")
        log.handlers, log.propagate = [_Notices()], False
        log.setLevel(logging.INFO)
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()  # so that Typer sees a closed pipe, and exits quietly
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
    # Plain help prints several times faster than Rich's.
    return typer.Typer(help=help, no_args_is_help=True, rich_markup_mode=None, **options)


app = _group(
    "Find what is true when sources disagree, and which sources could check a claim.",
    cls=_Tdb,
    add_completion=False,
    pretty_exceptions_enable=False,  # their tracebacks show variables, and so passwords
    context_settings={"help_option_names": ["-h", "--help"]},
)
load = _group("Load claims, known answers, Wikipedia and related files.")
db = _group("Look after the database.")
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
    if db:
        os.environ["TDB_DATABASE_URL"] = db


for module in (claims, corpus, fever, ratings):
    load.add_typer(module.loads)
for module in (
    tour,
    truth,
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
    app.add_typer(module.commands)
db.add_typer(database.db_commands)


def main() -> None:
    """The `tdb` executable."""
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale
    gc.set_threshold(50_000)  # loads make millions of small objects, and few cycles
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # This cleans up as Ctrl-C does.
    app(prog_name="tdb")
