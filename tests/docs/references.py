"""Render the CLI and SQL references from the code. `make docs` writes them; a test compares."""

from pathlib import Path

import typer.main

import tdb
from tdb.cli.main import app

DOCS = Path(__file__).parents[2] / "docs"

VIEWS = """
    SELECT
        quote_ident(relname),
        obj_description(c.oid),
        array_agg(
            ARRAY[attname::text, format_type(atttypid, NULL), col_description(c.oid, attnum)]
            ORDER BY attnum
        )
    FROM pg_class AS c
    INNER JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
    WHERE relnamespace = 'tdb'::regnamespace
    GROUP BY c.oid
    ORDER BY relname
"""
FUNCTIONS = """
    SELECT
        proname, pg_get_function_arguments(oid), pg_get_function_result(oid), obj_description(oid)
    FROM pg_proc WHERE pronamespace = 'tdb'::regnamespace ORDER BY proname
"""


def table(header, rows):
    lines = [header, ["---"] * len(header), *([c.replace("|", r"\|") for c in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def commands(command, context):
    """Each command that does something, in the order of the help."""
    if not hasattr(command, "commands"):
        yield command, context
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, child.make_context(name, [], context, resilient_parsing=True))


def cli_reference():
    root = typer.main.get_command(app)
    parts = [
        "# CLI reference",
        "Every command that uses the database takes `--db URL`. A mistake gives a line or two on\n"
        "stderr and a non-zero exit. This page is written by `make docs` from the commands' help.",
    ]
    for command, context in commands(root, root.make_context("tdb", [], resilient_parsing=True)):
        records = (p.get_help_record(context) for p in command.params if p.name != "db")
        rows = [(f"`{name}`", " ".join(text.split())) for name, text in filter(None, records)]
        parts += [f"## {context.command_path}", command.help]
        parts += [table(["Argument", "Meaning"], rows)] if rows else []
    return "\n\n".join(parts) + "\n"


def sql_reference():
    views = tdb.query(VIEWS)
    parts = [
        "# SQL reference",
        "The schema `tdb` is the public interface. [Architecture](architecture.md#tables) has a\n"
        "diagram of the tables behind it. This page is written by `make docs` from the comments.",
        ", ".join(f"[{name}](#tdb{name.strip(chr(34))})" for name, _, _ in views),
    ]
    for name, arguments, result, comment in tdb.query(FUNCTIONS):
        call = f"tdb.{name}(\n{arguments.replace('IN ', '')}\n)"
        signature = (f"{call} RETURNS {result}" if result else f"CALL {call}").replace(", ", ",\n")
        signature = signature.replace("TABLE(", "TABLE (\n").replace("\n", "\n    ")
        parts += [f"## tdb.{name}", comment, f"```text\n{signature.replace('    )', ')')}\n```"]
    for name, comment, columns in views:
        rows = [(f"`{column}`", kind, meaning) for column, kind, meaning in columns]
        parts += [f"## tdb.{name}", comment, table(["Column", "Type", "Meaning"], rows)]
    return "\n\n".join(parts) + "\n"


PAGES = {"cli.md": cli_reference, "sql.md": sql_reference}

if __name__ == "__main__":
    for page, render in PAGES.items():
        (DOCS / page).write_text(render())
