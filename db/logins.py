"""Give the login for BI tools its rights and its limits, and keep it from what writes."""

from typing import Any

import psycopg
from psycopg.sql import SQL, Identifier

from tdb import sql
from tdb.db import schema

STEPS = sql.queries("admin/reader")


def reader_role(conn: psycopg.Connection[Any]) -> str:
    """The name of this database's login, whether or not it exists."""
    [(role,)] = conn.execute(STEPS["role"])
    return str(role)


def stored_password(conn: psycopg.Connection[Any]) -> str | None:
    """The password that `tdb db reader` has given out, if any."""
    if not conn.execute(STEPS["has_login"]).rowcount:
        return None
    return next((password for (password,) in conn.execute(STEPS["stored_password"])), None)


def grant_views(conn: psycopg.Connection[Any]) -> None:
    """Let the login read the public views and the wide views, if `tdb db reader` has made it."""
    role = reader_role(conn)
    if not (stored_password(conn) and conn.execute(STEPS["role_exists"], {"role": role}).rowcount):
        return
    names = {"name": Identifier(conn.info.dbname), "reader": Identifier(role)}
    conn.execute(SQL(STEPS["grant"]).format(**names))
    own = {"views": schema.views_in(sql.definitions())}
    for view in [*conn.execute(STEPS["public_views"], own), *conn.execute(STEPS["wide_views"])]:
        conn.execute(SQL(STEPS["grant_view"]).format(relation=Identifier(*view), **names))


def limit(conn: psycopg.Connection[Any]) -> None:
    """Set the limits that the login lacks, if `tdb db reader` has made it."""
    if stored_password(conn):
        conn.execute(STEPS["limit"], {"role": reader_role(conn)})


def open_routines(conn: psycopg.Connection[Any]) -> list[tuple[str, bool]]:
    """The routines that any role may call by mistake, and whether this one can close each."""
    return conn.execute(STEPS["open_routines"], {"names": schema.closed_routines()}).fetchall()


def close_routines(conn: psycopg.Connection[Any]) -> None:
    """Take away the right that PostgreSQL gives every role on a routine without grants."""
    for routine, _ in open_routines(conn):  # The name comes quoted from the server.
        conn.execute(SQL(STEPS["close_routine"]).format(routine=SQL(routine)))
