"""Every command through a real PgBouncer, in session and in transaction mode."""

import os
import shutil
import subprocess

import psycopg
import pytest
from dumps import cited, dump, page
from processes import wait_until
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from snapshots import snapshot

import tdb
from tdb.admin import readers
from tdb.db import binaries, cluster
from tdb.db.server import HOST, free_port

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
CLAIM = "The Gull Rock light has run on solar power"

pytestmark = pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")


@pytest.fixture
def pooler(db, tmp_path, monkeypatch):
    """Starts PgBouncer before the test's database, and sends every command through it."""
    started = []

    def start(mode, round_robin=False, suffix=""):
        """With a suffix, the owner logs in under a longer name than its role has."""
        server, port = conninfo_to_dict(db), free_port()
        user = server["user"] + suffix
        forced = "user={user} password={password}".format(**server) if suffix else ""
        (tmp_path / "users").write_text(f'"{user}" "{server["password"]}"\n')
        (tmp_path / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={server['host']} port={server['port']} {forced}\n"
            f"[pgbouncer]\nlisten_addr = {HOST}\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {tmp_path / 'users'}\npool_mode = {mode}\n"
            f"server_round_robin = {int(round_robin)}\n"
        )
        account = [f"--user={cluster.UNPRIVILEGED}"] if binaries.is_root() else []
        process = subprocess.Popen([PGBOUNCER, "--quiet", *account, tmp_path / "pgbouncer.ini"])
        started.append(process)
        url = make_conninfo(db, host=HOST, port=port, user=user)
        wait_until(lambda: psycopg.pq.PGconn.ping(url.encode()) == psycopg.pq.Ping.OK)
        with psycopg.connect(url) as one, psycopg.connect(url) as two, psycopg.connect(url) as last:
            for client in (one, two, last):
                client.execute("SELECT 1")  # the pool now has three server processes
        monkeypatch.setenv("TDB_DATABASE_URL", url)

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def wiki(tmp_path):
    (path := tmp_path / "wiki.xml").write_bytes(dump(page(9, "New", cited("It is new.", 1))))
    return path


def succeed(cli, *commands):
    for command in commands:
        result = cli(*command)
        assert result.exit_code == 0, (command, result.stderr)


def reading(tmp_path):
    (tmp_path / "claims.txt").write_text(f"{CLAIM}\n" * 8)
    return [
        *[("find", "--file", tmp_path / "claims.txt", "--corpus=tdb-demo")] * 2,
        ("show", "truths", "tdb-demo"),
        ("explain", "tdb-demo", "Gull Rock"),
        ("report", "tdb-demo", "-o", tmp_path / "report.html"),
        ("export", "csp", tmp_path / "export", "--corpus=tdb-demo"),
        ("db", "doctor"),
    ]


def one_transaction_each(tmp_path):
    (tmp_path / "claims.csv").write_text("source,object,value\na,x,1\nb,x,1\nc,x,2\n")
    return [
        *[("load", "claims", tmp_path / "claims.csv", "--dataset=d"), ("iterate", "d")] * 2,
        ("find", CLAIM, "--corpus=tdb-demo", "--save=again"),
    ]


@pytest.mark.onnx
def test_everything_works_in_session_mode(filled, pooler, cli, wiki, tmp_path):
    pooler("session")
    succeed(cli, *reading(tmp_path), *one_transaction_each(tmp_path))
    succeed(cli, ("load", "wikipedia", wiki), ("embed",), ("db", "backup", tmp_path / "backup"))
    succeed(cli, ("drop", "dataset", "d"), ("drop", "corpus", "wikipedia"))
    assert ("pooler", "ok", "session mode", None) in tdb.doctor()


@pytest.mark.parametrize("round_robin", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_in_transaction_mode_a_command_works_or_changes_nothing(
    filled, pooler, cli, wiki, tmp_path, round_robin
):
    pooler("transaction", round_robin)
    succeed(cli, *reading(tmp_path), *one_transaction_each(tmp_path))
    assert tdb.query("SELECT value FROM tdb.truths WHERE dataset = 'd'").rows == [("1",)]
    before = snapshot(filled)
    for command in [
        ("load", "wikipedia", wiki),
        ("embed", "--corpus=tdb-demo"),
        ("drop", "dataset", "d"),
        ("drop", "corpus", "tdb-demo"),
        ("db", "backup", tmp_path / "backup"),
        ("demo",),
    ]:
        assert "pooler in transaction mode" in cli(*command).stderr, command
    assert snapshot(filled) == before
    assert not (tmp_path / "backup").exists()


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_a_restore_works_and_leaves_the_pool_as_it_was(db, pooler, tmp_path, mode):
    tdb.backup(tmp_path / "backup")
    settings = "SELECT name, setting FROM pg_settings WHERE name !~ '^plpgsql'"
    pooler(mode)
    before = tdb.query(settings)
    tdb.restore(tmp_path / "backup")
    assert tdb.query(settings) == before


def test_the_bi_login_has_the_suffix_that_a_pooler_wants(databases, pooler, reader, monkeypatch):
    monkeypatch.setattr(readers, "_can_log_in", lambda *login: True)  # This pooler knows one user.
    pooler("session", suffix=".project")
    assert tdb.reader().dicts()[0]["user"] == conninfo_to_dict(reader)["user"] + ".project"
