"""What a user reads of the server's errors and notices."""

import logging

import pytest

import tdb
from tdb.db import connect, messages


def failure(statement):
    with pytest.raises(tdb.TdbError) as error, connect() as conn:
        conn.execute(statement)
    return str(error.value)


@pytest.mark.parametrize(
    ("raised", "shown"),
    [
        ("EXCEPTION 'No such thing.'", "No such thing."),
        ("data_exception USING MESSAGE = 'Too big', HINT = 'Halve it.'", "Too big. Halve it."),
    ],
)
def test_an_error_raised_for_the_user_is_its_message_and_hint(db, raised, shown):
    assert failure(f"DO $$ BEGIN RAISE {raised}; END $$") == shown


def test_any_other_error_has_a_cause_and_a_fix(db):
    assert '"lost" does not exist. Run `tdb db doctor`' in failure("SELECT FROM lost")
    assert "refused a value: division by zero" in failure("SELECT 1 / 0")


def test_notices_are_logged_and_progress_is_passed_on(conn, caplog):
    caplog.set_level(logging.INFO, "tdb")
    steps = []
    with messages.watching(conn, steps.append):
        conn.execute("""DO $$ BEGIN
            DROP TABLE IF EXISTS lost;
            RAISE DEBUG '1';
            RAISE NOTICE '100%% done.';
            RAISE INFO '2';
        END $$""")
    assert (caplog.messages, steps) == (["100% done."], ["1"])
    assert conn.execute("SHOW client_min_messages").fetchone() == ("notice",)


@pytest.mark.parametrize("name", [None, "", " \n", "x" * 201])
def test_a_bad_name_is_refused(db, name):
    with pytest.raises(tdb.TdbError, match="Give the corpus a name"), connect() as conn:
        conn.execute("SELECT tdb_meta.check_name('corpus', %s)", [name])
    tdb.query("SELECT tdb_meta.check_name('corpus', %s)", ["Łódź's\t100% wiki"])
