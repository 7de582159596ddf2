"""The jobs that docs/nightly.md shows."""

import json
import os
import shutil
import subprocess
from decimal import Decimal

import pytest
from docs.references import DOCS
from docs.test_docs import blocks
from psycopg.conninfo import conninfo_to_dict

import tdb

PAGE = DOCS / "nightly.md"
OFFERS = """
    SELECT *, current_date AS seen_at
    FROM (VALUES ('a', 'pen', 1.25), ('b', 'pen', 1.250), ('c', 'pen', {price}))
        AS t (shop, sku, price)
"""


def test_the_sql_job_runs(conn):
    conn.execute(f"CREATE TABLE offers AS {OFFERS.format(price=1250)}")
    [(name, price, _)] = tdb.query(blocks(PAGE, "sql")[0])
    assert (name, price) == ("pen", Decimal("1.25"))
    assert tdb.query(blocks(PAGE, "sql")[1]).rows == [("pen", "1.25", "1.3")]


def test_a_correction_beats_a_source_that_is_trusted_on_its_attribute(db):
    tdb.load_claims([("erp", "c1", "city", "Oslo"), ("crm", "c1", "city", "Rome")], dataset="d")
    answers = tdb.query("""
        CALL tdb.load_pins('d', $$ SELECT 'c1' AS object, 'city' AS attribute, 'Bern' AS value $$);
        CALL tdb.iterate('d', trust => '{city=erp}');
        SELECT value FROM tdb.truths
    """)
    assert answers.rows == [("Bern",)]


def test_tables_with_no_shared_key_become_one(conn):
    conn.execute("""
        CREATE TABLE crm AS SELECT 1 AS id, 'Ann' AS name, 'ann@x.org' AS email, 90210 AS zip;
        CREATE TABLE erp AS SELECT 7 AS id, 'Ann Lee' AS name, 'ANN@x.org' AS email, NULL AS zip
    """)
    assert sorted(tdb.query(blocks(PAGE, "sql")[2])) == [
        ("ann@x.org", "crm", "1"),
        ("ann@x.org", "erp", "7"),
    ]
    assert tdb.query("SELECT value FROM tdb.truths WHERE attribute = 'name'").rows == [("Ann Lee",)]


@pytest.mark.slow
def test_a_dbt_project_loads_iterates_and_builds_on_the_answers(db, tmp_path):
    if not (dbt := shutil.which(os.environ.get("TDB_TEST_DBT", "dbt"))):
        pytest.skip("dbt is not installed, and TDB_TEST_DBT does not name it")
    login = conninfo_to_dict(db)
    target = login | {"type": "postgres", "port": int(login["port"]), "schema": "public"}
    files = {
        "profiles.yml": json.dumps({"shop": {"target": "test", "outputs": {"test": target}}}),
        "dbt_project.yml": json.dumps({"name": "shop", "profile": "shop"}),
        "models/golden_prices.sql": blocks(PAGE, "jinja")[0],
    }
    (tmp_path / "models").mkdir()
    for price in (1250, 125):
        for name, text in (files | {"models/offers.sql": OFFERS.format(price=price)}).items():
            (tmp_path / name).write_text(text)
        run = [dbt, "run", "--no-send-anonymous-usage-stats", "--no-version-check"]
        subprocess.run(run, cwd=tmp_path, check=True)
    assert tdb.query("SELECT sku, price FROM golden_prices").rows == [("pen", Decimal("1.25"))]
    assert tdb.query("SELECT added, changed FROM tdb.loads ORDER BY load_id").rows == [
        (3, 0),
        (0, 1),
    ]
