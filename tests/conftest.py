"""A real PostgreSQL server for the session, and a fresh database for each test.

TDB_TEST_SERVER names a superuser's URL on another server to test against.
"""

import logging
import os
import secrets
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict
from typer.testing import CliRunner

import tdb
from tdb.cli.main import app
from tdb.db import connect
from tdb.db.server import LocalServer


def pytest_runtest_setup(item):
    if item.get_closest_marker("onnx") and not find_spec("onnxruntime"):
        pytest.skip("onnxruntime has no build for this Python")


class Databases:
    """Makes databases for an ordinary role that owns them and has no other right."""

    def __init__(self, admin_url):
        self.admin_url = admin_url
        self.role = f"analyst_{secrets.token_hex(4)}"
        self.password = secrets.token_hex(8)
        self.as_admin(f"CREATE ROLE {self.role} LOGIN PASSWORD '{self.password}'")

    def as_admin(self, statement, url=None):
        """Run a statement as the superuser, in the database of `url` if given."""
        where = {"dbname": conninfo_to_dict(url)["dbname"]} if url else {}
        with psycopg.connect(self.admin_url, autocommit=True, **where) as admin:
            cursor = admin.execute(statement)
            return cursor.fetchall() if cursor.description else None

    @contextmanager
    def new(self, like=None, options=""):
        """The URL of an empty database, or of a copy of the one at `like`."""
        name = f"test_{secrets.token_hex(6)}"
        template = conninfo_to_dict(like)["dbname"] if like else "template0"
        self.as_admin(f"CREATE DATABASE {name} OWNER {self.role} TEMPLATE {template} {options}")
        server = conninfo_to_dict(self.admin_url)
        yield f"postgresql://{self.role}:{self.password}@{server['host']}:{server['port']}/{name}"
        self.as_admin(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def databases(tmp_path_factory):
    server = LocalServer(tmp_path_factory.mktemp("home"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TDB_HOME", str(server.home))
        patch.setenv("TDB_DUMPS_URL", "unset://")  # No test may reach Wikimedia.
        patch.delenv("TDB_DATABASE_URL", raising=False)
        if not (url := os.environ.get("TDB_TEST_SERVER")):
            with server.connect() as admin:
                # Dropping a database forces a checkpoint, which these make cheap.
                admin.execute("ALTER SYSTEM SET fsync = off")
                admin.execute("ALTER SYSTEM SET shared_buffers = '256MB'")
            server.stop()
            server.connect().close()
            url = server.url()
        try:
            yield Databases(url)
        finally:
            server.stop()


@pytest.fixture(autouse=True)
def own_logger(monkeypatch):
    """A command takes over tdb's logger, which must not outlast its test."""
    log = logging.getLogger("tdb")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)
    log.setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def template(databases):
    """A database with tdb's schema and no data."""
    with databases.new() as url:
        with connect(url):
            pass
        yield url


@pytest.fixture
def db(databases, template, monkeypatch):
    with databases.new(like=template) as url:
        monkeypatch.setenv("TDB_DATABASE_URL", url)
        yield url


@pytest.fixture
def vector_db(databases, db):
    if not databases.as_admin("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
        pytest.skip("this server has no pgvector")
    databases.as_admin("CREATE EXTENSION vector", db)
    return db


@pytest.fixture
def reader(databases, db):
    """The URL of `tdb db reader`'s login. Only an administrator may make the role."""
    with pytest.raises(tdb.TdbError, match="Have an administrator run this") as refusal:
        tdb.reader()
    databases.as_admin(str(refusal.value).splitlines()[-1])
    [login] = tdb.reader().dicts()
    assert login["password"] not in str(refusal.value)
    return "postgresql://{user}:{password}@{host}:{port}/{database}".format(**login)


@pytest.fixture
def conn(db):
    with connect(db) as connection:
        yield connection


@pytest.fixture
def cli(db):
    def run(*args, input=None):
        return CliRunner().invoke(app, [str(arg) for arg in args], input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def data():
    if not (folder := os.environ.get("TDB_TEST_DATA")):
        pytest.skip("TDB_TEST_DATA does not name the folder of real data")
    return Path(folder)
