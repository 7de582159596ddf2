"""An embedding's table of vectors and its HNSW index."""

import logging
from collections.abc import Iterable
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL, Composed, Identifier

from tdb import sql
from tdb.db import Connection, TdbError
from tdb.embedding.vectors import Embedding

log = logging.getLogger("tdb")

MAX_DIMENSIONS = 4000  # of a halfvec under HNSW
_SLOW_BUILD = 10_000  # rows
_OLDEST = [0, 8]  # the first with iterative scans
_PARALLEL_BUILDS = [0, 8, 2]  # earlier ones can overflow a buffer


def require_pgvector(conn: Connection) -> tuple[str, list[int]]:
    """pgvector's schema and version. Creates the extension if this role may."""
    queries = sql.queries("search/vector_table")
    if not conn.execute(queries["extension"]).fetchone():
        if not conn.execute(queries["available"]).fetchone():
            raise TdbError(
                "This server has no pgvector, which `tdb embed` needs. Install pgvector 0.8 or "
                "later on it. `tdb find` searches by words without it."
            )
        try:
            conn.execute(queries["create_extension"])
        except psycopg.errors.InsufficientPrivilege as error:
            raise TdbError(
                "`tdb embed` needs pgvector, which this role may not enable. Have an administrator "
                f"run this in the database {conn.info.dbname}: CREATE EXTENSION vector;"
            ) from error
    [(schema, version)] = conn.execute(queries["extension"]).fetchall()
    if version < _OLDEST:
        raise TdbError(
            "`tdb embed` needs pgvector 0.8 or later. Have an administrator install it and run: "
            "ALTER EXTENSION vector UPDATE;"
        )
    return schema, version


class VectorTable:
    """Runs the statements of `search/vector_table.sql` on one embedding's table."""

    def __init__(self, conn: Connection, embedding: Embedding) -> None:
        self.conn, self.embedding = conn, embedding
        self._schema, self._version = require_pgvector(conn)

    def run(self, name: str, **params: Any) -> psycopg.Cursor[tuple[Any, ...]]:
        """Run a statement, planned afresh since the table grows from nothing."""
        corpus = {"corpus_id": self.embedding.corpus_id, "context": self.embedding.context}
        return self.conn.execute(self._statement(name), corpus | params, prepare=False)

    def append(self, rows: Iterable[tuple[int, bytes, bytes]]) -> None:
        """Store sentence ids, digests and vectors in halfvec's binary form: all of them or none."""
        with self.conn.cursor().copy(self._statement("copy")) as copy:
            copy.set_types(["integer", "bytea", "bytea"])
            for row in rows:
                copy.write_row(row)

    def drop_index(self) -> None:
        """Drop the index, if there is one."""
        if self._index_is_valid() is not None:
            alone = self.conn.info.transaction_status == TransactionStatus.IDLE
            self.run("drop_index" if alone else "drop_index_in_transaction")

    def ensure_index(self) -> None:
        """Build the index if there is none.

        Rows are deleted only here, while no index exists: before pgvector 0.8.4, a vacuum that
        repairs one can corrupt it.
        """
        if self._index_is_valid():
            return
        self.drop_index()
        self.run("delete_unused")
        if self.run("count").fetchall()[0][0] > _SLOW_BUILD:
            log.info("Building the index.")
        with self.conn.transaction():
            if self._version < _PARALLEL_BUILDS:
                self.run("build_serially")
            self.conn.add_notice_handler(_warn_of_slow_build)
            self.run("create_index")
            self.conn.remove_notice_handler(_warn_of_slow_build)
            self.run("analyze")

    def _index_is_valid(self) -> bool | None:
        row = self.run("index_is_valid", index=self._name("_hnsw")).fetchone()
        return None if row is None else bool(row[0])

    def _name(self, suffix: str = "") -> str:
        return f"vectors_{self.embedding.embedding_id}{suffix}"

    def _statement(self, name: str) -> Composed:
        pgvector = Identifier(self._schema)
        return SQL(sql.queries("search/vector_table")[name]).format(
            vectors=Identifier(self._name()),
            hnsw=Identifier(self._name("_hnsw")),
            pgvector=pgvector,
            halfvec=SQL("{}.halfvec({})").format(pgvector, len(self.embedding.probe)),
        )


def _warn_of_slow_build(notice: psycopg.errors.Diagnostic) -> None:
    log.info("PostgreSQL: %s. %s", notice.message_primary, notice.message_hint or "")
