"""What any release stored opens whole in this one, and its public names still work."""

import gzip
import json

import psycopg
import pytest
from releases import history
from releases.freeze import FOLDER, migration_hashes
from releases.names import public_names
from snapshots import VIEWS, snapshot

import tdb
from tdb.db import upgrading
from tdb.examples import CLAIM, NAME

RELEASES = sorted(FOLDER.glob("*.gz"))
HISTORIES = sorted(FOLDER.glob("histories/*.gz"))

# Close calls are now chosen otherwise, and a rejected row shows only cells that were loaded.
REDEFINED = {
    "0.1.0": {
        "tdb.close_calls": "SELECT FROM tdb.close_calls WHERE FALSE",
        "tdb.rejected_rows": "SELECT dataset, load_id, file, line, reason FROM tdb.rejected_rows",
    },
    "0.2.0": {"tdb.close_calls": "SELECT FROM tdb.close_calls WHERE FALSE"},
}


def test_released_migrations_are_frozen():
    assert RELEASES
    for backup in RELEASES:
        released = json.loads(backup.with_suffix(".json").read_text())
        assert released.items() <= migration_hashes().items(), "add a migration instead"


@pytest.mark.parametrize("released", sorted(FOLDER.glob("public/*.json")), ids=lambda f: f.stem)
def test_released_names_stay_and_sql_keeps_their_order(db, released):
    today = public_names()
    for name, parts in json.loads(released.read_text()).items():
        if name.startswith("tdb."):
            assert today[name].startswith(parts), name
        else:
            assert set(parts.split(", ")) <= {"", *today[name].split(", ")}, name


@pytest.fixture
def restore(monkeypatch, tmp_path):
    """Restore a backup as it was, and build a user's view on each public one. Gives their rows."""

    def restore(backup, url):
        (tmp_path / "backup").write_bytes(gzip.decompress(backup.read_bytes()))
        with monkeypatch.context() as patch:
            patch.setattr(upgrading, "ensure_current", lambda conn: None)
            tdb.restore(tmp_path / "backup", db=url)
        with psycopg.connect(url) as conn:
            for number, (view,) in enumerate(conn.execute(VIEWS).fetchall()):
                redefined = REDEFINED.get(backup.stem, {})
                query = redefined.get(view, f"SELECT * FROM {view}")
                conn.execute(f"CREATE VIEW public.mine_{number} AS {query}")
        return {query: rows for query, rows in snapshot(url).items() if "public." in query}

    return restore


@pytest.mark.parametrize("backup", RELEASES, ids=lambda backup: backup.stem)
@pytest.mark.onnx
def test_an_upgrade_keeps_the_data_and_the_views_built_on_it(vector_db, backup, restore):
    mine = restore(backup, vector_db)
    with psycopg.connect(vector_db) as conn:
        conn.execute(
            "CREATE VIEW public.found AS SELECT * FROM tdb.find_sources('none', 1, 'tdb-demo')"
        )
        conn.execute("UPDATE tdb_meta.definitions SET digest = 'every file has changed'")
    assert sum(map(bool, mine.values())) > 30

    assert tdb.find(CLAIM, corpus=NAME, k=1).dicts()[0]["publisher"] == "Lighthouse Trust"
    assert snapshot(vector_db, list(mine)) == mine
    assert tdb.iterate(NAME).objects == 12
    if backup.stem != "0.1.0":
        assert "With --half-life 2 days --trust height=survey" in str(tdb.iterate("peaks"))


@pytest.mark.parametrize("backup", HISTORIES, ids=lambda backup: backup.stem)
def test_an_upgraded_history_goes_on_as_if_this_release_had_loaded_it(
    databases, template, vector_db, backup, restore, tmp_path
):
    mine = restore(backup, vector_db)
    assert tdb.query("SELECT dataset FROM tdb.datasets WHERE stale").rows == [("shops",)]
    assert snapshot(vector_db, list(mine)) == mine
    [(reason, content)] = tdb.query("SELECT reason, content FROM tdb.rejected_rows")
    assert reason == "no object"
    assert "example.org" not in (content or "")

    results = [
        "SELECT source, object, attribute, value, value_number, value_time FROM tdb.claims",
        "SELECT kind, object, attribute, value, value_number, value_time FROM tdb.known_answers",
        "SELECT object, attribute, value, confidence, pinned FROM tdb.truths",
        "SELECT object, attribute, old_value, new_value FROM tdb.changes",
    ]
    with databases.new(like=template) as fresh:
        history.fill(tmp_path, db=fresh)
        for url in (vector_db, fresh):
            history.go_on(db=url)
        assert snapshot(vector_db, results) == snapshot(fresh, results)
