"""The commands of docs/golden-table.md and docs/matching.md, and six tables that share names."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from docs.references import DOCS
from docs.test_docs import blocks

import tdb

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("db")]


def run(page, folder):
    return subprocess.check_output(
        ["sh", "-ec", "".join(blocks(DOCS / page, "sh"))],
        cwd=folder,
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"},
        stderr=subprocess.STDOUT,
        text=True,
    )


def golden(dataset):
    return {row["object"]: row for row in tdb.show("truths", dataset, wide=True).dicts()}


def test_the_golden_table_prints_what_its_page_shows(tmp_path):
    printed = run("golden-table.md", tmp_path)
    [(role,)] = tdb.query("SELECT current_user")
    shown = "".join(blocks(DOCS / "golden-table.md", "text")).replace("tdb_owner", role)
    assert [line for line in shown.splitlines() if line not in printed] == []


def test_five_tables_of_airports_become_one(data, tmp_path):
    (tmp_path / "airports").symlink_to(data / "golden/airports")
    run("matching.md", tmp_path)
    airports = golden("airports")
    assert [airports[code]["country"] for code in ("FRA", "JFK", "WDH")] == ["DE", "US", "NA"]
    assert round(airports["JFK"]["latitude"], 1) * 10 == 406
    records = Counter(row["object"] for row in tdb.show("matches", "airports").dicts())
    assert records["JFK"] == 5
    assert sum(count >= 3 for count in records.values()) > 7_500
    names = [row["country"] for row in airports.values() if len(row["country"] or "") > 2]
    assert len(names) < 0.01 * len(airports)


def test_six_tables_of_countries_become_one(data):
    sets = dict.fromkeys(["currency", "calling", "tld", "borders", "languages"], "set")
    files = sorted((data / "countries").glob("*.csv"))
    tdb.load_claims(files, dataset="countries", missing="-1", compare=sets)
    for _ in range(2):  # One table lists the Vatican twice, so its last name is suggested later.
        suggested = tdb.suggest_aliases("countries")
        kept = [(*row[:3], row[4]) for row in suggested if "Netherlands Antilles" not in row[1:3]]
        tdb.load_aliases(kept, dataset="countries")
    tdb.iterate("countries", trust=["population=worldbank"])
    countries = golden("countries")
    codes = Counter(row["iso3"] for row in countries.values() if row["iso3"])
    # Some tables list the countries of the United Kingdom under its code.
    assert [code for code, count in codes.items() if count > 1] == ["GBR"]
    korea = countries["South Korea"]
    assert (korea["capital"], korea["borders"]) == ("Seoul", ["PRK"])
    assert korea["population"] == 51_751_065
