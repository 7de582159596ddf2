"""tdb in someone else's database: odd settings, a Turkish collation, and change-data capture."""

import subprocess

import psycopg
import pytest
from dumps import cited, dump, page
from psycopg.conninfo import conninfo_to_dict

import tdb
from tdb.admin import readers
from tdb.db import binaries

ODD_SETTINGS = {
    "DateStyle": "SQL, DMY",
    "IntervalStyle": "sql_standard",
    "TimeZone": "America/Los_Angeles",
    "extra_float_digits": "-10",
    "search_path": "elsewhere",
    "default_text_search_config": "pg_catalog.turkish",
}
CLAIMS = """source,object,attribute,value,time
IRIS,pier,opened,2024-02-01,2024-03-01
atlas,pier,opened,1 Feb 2024,2024-03-02 01:00
Zed,pier,opened,2024-01-02,2024-03-03
IRIS,pier,town,ISTANBUL,2024-03-01
atlas,pier,town,istanbul,2024-03-01
Zed,pier,town,Izmir,2024-03-01
IRIS,Item,town,apple,2024-03-01
atlas,Item,town,Zoo,2024-03-01
IRIS,pier,length,120.123456789 MILES,2024-03-01
atlas,pier,length,193.3 km,2024-03-01
Zed,pier,length,191 km,2024-03-01
"""
TYPED = """
    SELECT source, 'x' AS object, day AS value, day + time '01:00' AS time
    FROM (VALUES ('a', date '2024-02-01'), ('B', '2024-02-01'), ('c', '2024-01-02')) t (source, day)
"""
FLOATS = "SELECT 'a' AS source, 'x' AS object, 1.23456789::float8 AS value"


@pytest.fixture
def foreign(databases):
    """Its owner is no superuser, and an administrator publishes all its tables."""
    with databases.new(options="LOCALE_PROVIDER icu ICU_LOCALE 'tr-TR'") as url:
        name = conninfo_to_dict(url)["dbname"]
        databases.as_admin("CREATE PUBLICATION everything FOR ALL TABLES", url)
        for setting, value in ODD_SETTINGS.items():
            databases.as_admin(f"ALTER DATABASE {name} SET {setting} = '{value}'")
        yield url


def main_jobs(url, folder):
    """Do them, and return what they give."""
    (claims := folder / "claims.csv").write_text(CLAIMS)
    (pins := folder / "pins.csv").write_text("object,attribute,value\npier,town,Izmir\n")
    tdb.load_claims(claims, dataset="piers", time="time", db=url)
    tdb.iterate("piers", db=url)
    claims.write_text(CLAIMS.replace("191 km", "192 km").replace("Zoo,", "Zebra,"))
    tdb.load_claims(claims, dataset="piers", time="time", replace=True, db=url)
    tdb.load_pins(pins, dataset="piers", db=url)
    tdb.iterate("piers", half_life="30 days", db=url)
    with psycopg.connect(url) as psql:  # This connection keeps the database's own settings.
        for dataset, query in {"days": TYPED, "floats": FLOATS}.items():
            psql.execute("CALL tdb.load_claims(%s, %s)", [dataset, query])
            psql.execute("CALL tdb.iterate(%s)", [dataset])
    for revision, text in enumerate(["ILLINOIS lies inland.", "ILLINOIS is inland."], 1):
        (wiki := folder / "wiki.xml").write_bytes(dump(page(1, "Iowa", cited(text, 1), revision)))
        tdb.load_wikipedia(wiki, db=url)
    tdb.find("Iowa and Illinois are inland", include_weak=True, save="found", db=url)
    tdb.report("piers", folder / "report.html", db=url)
    queries = [
        "SELECT dataset, object, attribute, value, value_number, value_date FROM tdb.truths",
        "SELECT dataset, source, round(reliability::numeric, 9) FROM tdb.reliability",
        "SELECT dataset, source, object, value, observed_at FROM tdb.claims",
        "SELECT dataset, attribute, source, rule, value FROM tdb.rules",
        "SELECT identifier, round(score::numeric, 5) FROM tdb.found_sources",
    ]
    results = [sorted(tdb.query(query, db=url).rows, key=str) for query in queries]
    tdb.drop_dataset("piers", db=url)
    tdb.drop_corpus("wikipedia", db=url)
    return results


def test_the_main_jobs_give_the_same_results(db, foreign, tmp_path):
    expected = main_jobs(db, tmp_path)
    assert all(expected) and main_jobs(foreign, tmp_path) == expected


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_released_database_is_upgraded_there(databases, foreign, restore_release, release):
    if not databases.as_admin("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
        pytest.skip("this server has no pgvector")
    databases.as_admin("CREATE EXTENSION vector SCHEMA public", foreign)
    restore_release(foreign, release)
    assert tdb.query("SELECT * FROM tdb.truths", db=foreign).rows
    assert "problem" not in {row["status"] for row in tdb.doctor(db=foreign).dicts()}


def test_a_table_without_a_key_has_no_generated_column_that_a_publication_would_miss(db):
    assert not tdb.query("""
        SELECT relname FROM pg_class INNER JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relreplident = 'f' AND attgenerated <> ''
    """).rows


def test_doctor_names_a_published_table_whose_rows_have_no_identity(databases, db):
    tdb.demo()
    databases.as_admin("CREATE PUBLICATION everything FOR ALL TABLES", db)
    assert "publications" not in {row["check"] for row in tdb.doctor().dicts()}
    tdb.query("ALTER TABLE tdb_wiki.terms REPLICA IDENTITY NOTHING")
    assert ("publications", "problem") in [row[:2] for row in tdb.doctor().rows]


def test_procedures_that_a_restore_by_hand_left_open_are_closed_again(databases, db, tmp_path):
    tdb.backup(tmp_path / "backup")
    [(version,)] = tdb.query("SHOW server_version_num")
    restore = [binaries.bin_folder(int(version) // 10_000) / "pg_restore", "--no-acl", "--no-owner"]
    may_call = "SELECT has_function_privilege('public', 'tdb.iterate'::regproc, 'EXECUTE')"
    with databases.new() as url:
        subprocess.run([*restore, "--dbname", url, tmp_path / "backup"], check=True)
        [rights] = [row for row in tdb.doctor(db=url).dicts() if row["check"] == "rights"]
        assert rights["status"] == "problem" and "tdb.iterate" in rights["finding"]
        assert tdb.query(may_call, db=url).rows == [(False,)]
        assert "rights" not in {row["check"] for row in tdb.doctor(db=url).dicts()}


def test_a_server_that_takes_only_plain_passwords_gets_a_statement(databases, db, monkeypatch):
    as_neon_does = """DO $$ BEGIN
        IF {secret} LIKE 'SCRAM-SHA-256%' THEN
            RAISE internal_error USING MESSAGE = 'Only plaintext passwords are supported';
        END IF;
        CREATE ROLE {reader} LOGIN PASSWORD {secret};
    END $$"""
    monkeypatch.setitem(readers.STEPS, "create_role", " ".join(as_neon_does.split()))
    with pytest.raises(tdb.TdbError, match="refused an encrypted password") as refusal:
        tdb.reader()
    databases.as_admin(str(refusal.value).splitlines()[-1])
    [login] = tdb.reader().dicts()
    url = "postgresql://{user}:{password}@{host}:{port}/{database}".format(**login)
    assert tdb.query("SELECT count(*) FROM tdb.truths", db=url).rows == [(0,)]
