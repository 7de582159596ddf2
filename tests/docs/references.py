"""Render the CLI and SQL references from the code. `make docs` writes them; a test compares."""

import re
import textwrap
from collections import Counter
from pathlib import Path

import typer.main

import tdb
from tdb.cli.main import app

DOCS = Path(__file__).parents[2] / "docs"

CLI_INTRODUCTION = """\
# CLI reference

This page is written by `make docs` from the commands' help. A mistake gives a line or two on stderr
and a non-zero exit. Every command that uses the database takes `--db URL`, and many take these:"""

SQL_INTRODUCTION = """\
# SQL reference

The schema `tdb` is the public interface, and [Architecture](architecture.md#tables) shows the
tables behind it. This page is written by `make docs` from the comments in the database."""

JOBS = {
    "Answers": "truths facts votes members changes truth_history typed_truths create_wide_view",
    "Review": "close_calls pin unpin decisions load_pins load_truth",
    "Rules": "rules set_rule load_rules",
    "Whom to trust": "reliability reliability_history copiers confusions corrections agreement "
    "alerts",
    "Runs": "iterate datasets runs choices iterations convergence",
    "What was loaded": "load_claims claims attributes known_answers aliases load_aliases loads "
    "observations matches suggest_aliases contradictions rejected_rows",
    "Searching": "find_sources find_sentences found_sources checked_claims ratings embeddings",
    "The corpus": "corpora articles citations references sources identifiers cited_sentences "
    "citation_needed infobox_fields categories redirects unresolved rejected_pages",
    "The papers": "reproductions fever_claims",
}

VIEWS = """
    SELECT
        relname,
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
ROUTINES = """
    SELECT
        proname, pg_get_function_arguments(oid), pg_get_function_result(oid), obj_description(oid)
    FROM pg_proc WHERE pronamespace = 'tdb'::regnamespace
"""


def table(header, rows):
    lines = [header, ["---"] * len(header), *([c.replace("|", r"\|") for c in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def as_code(names):
    return ", ".join(f"`{name}`" for name in names)


def link(text, heading):
    return f"[{text}](#{re.sub(r'[^a-z_ ]', '', heading).replace(' ', '-')})"


def one_line(text):
    return " ".join(text.split())


def commands(command, context):
    """Each command that does something, in the order of the help."""
    if not hasattr(command, "commands"):
        yield command, context
        return
    for names in command.sections().values():
        for name in names:
            child = command.commands[name]
            yield from commands(
                child, child.make_context(name, [], context, resilient_parsing=True)
            )


def arguments(command, context):
    """Each argument's spelling and meaning."""
    return [
        (name, one_line(text))
        for records in command.sections(context).values()
        for name, text in records
        if name not in ("--db URL", "-h, --help")
    ]


def cli_reference():
    """An option is explained once: at the top if many commands take it, or else under the first."""
    root = typer.main.get_command(app)
    found = list(commands(root, root.make_context("tdb", [], resilient_parsing=True)))
    uses = Counter(argument for each in found for argument in arguments(*each))
    common = [argument for argument, count in uses.items() if count > 5 and argument[0][0] == "-"]
    explained_under = dict.fromkeys(common)
    parts = [CLI_INTRODUCTION, table(["Option", "Meaning"], [(f"`{n}`", t) for n, t in common])]
    for command, context in found:
        path, rows, borrowed = context.command_path, [], {}
        for name, text in arguments(command, context):
            if name[0] == "-" and explained_under.setdefault((name, text), path) != path:
                flag = re.search(r"--[\w-]+", name)[0]
                borrowed.setdefault(explained_under[name, text], []).append(flag)
            else:
                rows.append((f"`{name}`", text))
        taken = [
            as_code(flags) + (f" as in {link(other, other)}" if other else "")
            for other, flags in borrowed.items()
        ]
        about = one_line(command.help) + (f" Shared options: {'; '.join(taken)}." if taken else "")
        parts += [f"## {path}", about, *([table(["Argument", "Meaning"], rows)] if rows else [])]
    return "\n\n".join(parts) + "\n"


def short_types(text):
    return text.replace("timestamp with time zone", "timestamptz").replace(
        "double precision", "float8"
    )


def routine(name, parameters, result, comment):
    parameters = re.sub(r"\bIN |::[\w\[\]]+", "", short_types(parameters))
    call = f"tdb.{name}({parameters})"
    signature = [call, f"RETURNS {short_types(result)}"] if result else [f"CALL {call}"]
    # Lines break only after commas.
    unbroken = (re.sub(r"(?<!,) ", "\0", part) for part in signature)
    lines = "\n".join(textwrap.fill(part, 100, subsequent_indent="    ") for part in unbroken)
    return [f"### tdb.{name}", one_line(comment), f"```text\n{lines.replace(chr(0), ' ')}\n```"]


def column_list(columns):
    return "\n".join(
        f"- `{name}` ({short_types(kind)}): {one_line(text)}" for name, kind, text in columns
    )


def view(name, comment, columns, common):
    shared = [column[0] for column in columns if column in common]
    own = [column for column in columns if column not in common]
    about = one_line(comment) + (f" Common columns: {as_code(shared)}." if shared else "")
    return [f"### tdb.{name}", about, *([column_list(own)] if own else [])]


def common_columns(views):
    """Of each name, the meaning that most views give it, if three or more do."""
    uses = Counter(tuple(column) for *_, columns in views for column in columns)
    commonest = {}
    for column, count in uses.most_common():
        if count >= 3:
            commonest.setdefault(column[0], list(column))
    return sorted(commonest.values())


def sql_reference():
    views = tdb.query(VIEWS)
    common = common_columns(views)
    entries = {row[0]: routine(*row) for row in tdb.query(ROUTINES)}
    entries |= {name: view(*about, common) for name, *about in views}
    jobs = {job: [n for n in names.split() if n in entries] for job, names in JOBS.items()}
    if others := entries.keys() - set(" ".join(JOBS.values()).split()):
        jobs["Others"] = sorted(others)
    index = [(job, ", ".join(link(n, f"tdb{n}") for n in names)) for job, names in jobs.items()]
    parts = [SQL_INTRODUCTION, table(["Job", "Views and routines"], index)]
    parts += ["## Common columns", column_list(common)]
    for job, names in jobs.items():
        parts += [f"## {job}", *(part for name in names for part in entries[name])]
    return "\n\n".join(parts) + "\n"


PAGES = {"cli.md": cli_reference, "sql.md": sql_reference}

if __name__ == "__main__":
    for page, render in PAGES.items():
        (DOCS / page).write_text(render())
