"""The docs say what the code does, and their examples run."""

import os
import re
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
from docs.references import DOCS, PAGES

import tdb
from tdb.db.tables import metadata

README = DOCS.parent / "README.md"


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    assert found
    return found


def lines_not_printed(page, folder):
    """Run a page's shell commands. Some of the lines that it shows leave out a last column."""
    printed = subprocess.check_output(
        ["sh", "-ec", "".join(blocks(page, "sh"))],
        cwd=folder,
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"},
        stderr=subprocess.STDOUT,
        text=True,
    )
    shown = "".join(blocks(page, "text")).splitlines()
    return [line for line in shown if f"\n{line}" not in f"\n{printed}"]


@pytest.mark.parametrize("page", PAGES)
def test_the_references_are_current(db, page):
    assert (DOCS / page).read_text() == PAGES[page](), "run `make docs`"


def test_the_diagram_shows_every_table_and_no_other():
    diagrams = "".join(blocks(DOCS / "architecture.md", "mermaid"))
    shown = set(re.findall(r"\w+", re.sub(r"flowchart LR|\w+\[.*\]", "", diagrams)))
    assert shown == {table.name for table in metadata.tables.values()}


def test_the_analysts_queries_give_rows_to_a_reader(reader):
    tdb.demo()
    with psycopg.connect(reader) as conn:
        for query in blocks(DOCS / "queries.md", "sql"):
            assert conn.execute(query).fetchall(), query


def test_the_python_example_runs(db):
    [example] = blocks(DOCS / "bi.md", "python")
    exec(example, {})
    assert tdb.query("SELECT lower(value) FROM tdb.truths").rows == [("blue",)]


def test_the_readme_shows_what_the_demo_prints(cli, vector_db):
    printed = cli("demo").stdout.splitlines()
    shown = blocks(README, "text")[0].splitlines()
    assert [line for line in shown if line not in printed] == []


def test_every_link_leads_somewhere_and_the_index_lists_every_page():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [README, *DOCS.glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(target), (page.name, anchor)
        assert page.name == "README.md" or f"({page.name})" in (DOCS / "README.md").read_text()


def test_the_page_on_rules_prints_what_it_shows(db, tmp_path):
    assert lines_not_printed(DOCS / "rules.md", tmp_path) == []


@pytest.mark.slow
def test_the_tutorial_prints_what_it_shows(db, data, tmp_path):
    for folder in ("clean_flight", "flight_truth"):
        (tmp_path / folder).symlink_to(data / "raw/flight" / folder)
    assert lines_not_printed(DOCS / "tutorial.md", tmp_path) == []
