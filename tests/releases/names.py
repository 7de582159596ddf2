"""The names that users' programs rely on: commands, options, Python's verbs, views and routines."""

import inspect

import typer.main

import tdb
from tdb.cli.main import app

COLUMNS = """
    SELECT
        'tdb.' || relname,
        array_agg(attname || ' ' || format_type(atttypid, NULL) ORDER BY attnum)
    FROM pg_class AS view
    INNER JOIN pg_attribute ON attrelid = view.oid AND attnum > 0
    WHERE relnamespace = 'tdb'::regnamespace
    GROUP BY relname
"""
ARGUMENTS = """
    SELECT 'tdb.' || proname || '()', proargnames FROM pg_proc
    WHERE pronamespace = 'tdb'::regnamespace
"""


def options(command, path="tdb"):
    yield path, sorted(name for each in command.params for name in each.opts if name[0] == "-")
    for name, child in getattr(command, "commands", {}).items():
        yield from options(child, f"{path} {name}")


def parameters():
    for name in tdb.__all__:
        if inspect.isfunction(verb := getattr(tdb, name)):
            yield f"Python {name}", list(inspect.signature(verb).parameters)


def public_names():
    """Each thing's name, with those of its options, parameters or columns."""
    found = [*options(typer.main.get_command(app)), *parameters()]
    found += [*tdb.query(COLUMNS), *tdb.query(ARGUMENTS)]
    return {name: ", ".join(parts or ()) for name, parts in sorted(found)}
