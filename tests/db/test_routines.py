"""Every routine makes sense against the permanent tables, as plpgsql_check sees it."""

import pytest

FINDINGS = """
    SELECT routine.oid::regproc::text, lineno, message
    FROM pg_proc AS routine
    INNER JOIN pg_language ON pg_language.oid = prolang
    CROSS JOIN public.plpgsql_check_function_tb(routine.oid, fatal_errors => FALSE)
    WHERE
        pronamespace::regnamespace::text ~ '^tdb(_|$)' AND lanname = 'plpgsql'
        AND prorettype <> 'trigger'::regtype AND level = 'error'
"""


@pytest.fixture
def findings(databases, db):
    if not databases.as_admin("SELECT 1 FROM pg_available_extensions WHERE name = 'plpgsql_check'"):
        pytest.skip("this server has no plpgsql_check")
    databases.as_admin("CREATE EXTENSION plpgsql_check SCHEMA public", db)
    return lambda: databases.as_admin(FINDINGS, db)


def test_only_a_broken_routine_is_found(conn, findings):
    conn.execute("""
        CREATE PROCEDURE tdb_truth.broken() LANGUAGE plpgsql AS 'BEGIN PERFORM FROM absent; END'
    """)
    assert findings() == [("tdb_truth.broken", 1, 'relation "absent" does not exist')]
