"""What the tests of backups, upgrades, replicas and faults share."""

import gzip
from pathlib import Path

import pytest

import tdb
from tdb.db import upgrading


@pytest.fixture
def filled(vector_db):
    """A database with a dataset, a corpus, vectors, and an analyst's own table and view."""
    tdb.demo()
    tdb.find("The keepers left Skerry Point", corpus="tdb-demo", save="checked")
    tdb.query("CREATE TABLE notes AS SELECT 'Gull Rock' AS object, 'call them' AS note")
    tdb.query("CREATE VIEW noted AS SELECT * FROM tdb.truths JOIN notes USING (object)")
    return vector_db


@pytest.fixture
def empty(databases, vector_db):
    """A second database, with pgvector and without tdb's schema."""
    with databases.new() as url:
        databases.as_admin("CREATE EXTENSION vector", url)
        yield url


@pytest.fixture(scope="session")
def restore_release(tmp_path_factory):
    """Fills the database at a URL as a release left it, with no upgrade."""

    def restore(url, release="0.1.0"):
        frozen = Path(__file__).parents[1] / f"releases/{release}.gz"
        backup = tmp_path_factory.mktemp("release") / "backup"
        backup.write_bytes(gzip.decompress(frozen.read_bytes()))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(upgrading, "ensure_current", lambda conn: None)
            tdb.restore(backup, db=url)

    return restore
