"""Gather the claims to search for: as given, from a file, or from the database."""

import logging
import re
from collections.abc import Iterable
from itertools import pairwise
from os import PathLike
from pathlib import Path

from tdb import sql
from tdb.db import Connection, TdbError
from tdb.loaders.tabular import Tabular, name_of, read_lines, read_records
from tdb.loaders.tabular.batches import UNSTORABLE
from tdb.truth.datasets import published

log = logging.getLogger("tdb")

MAX_CLAIM = 10_000  # tdb.find_sources has the same limit.

_TABLES = {
    ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods",
}  # fmt: skip
_HEADERS = ("claim", "claims", "statement", "sentence", "text")
_BULLET = re.compile(r"^[-*•–]\s+")
_NUMBER = re.compile(r"^(\d{1,3})[.)]\s+")
_SQL = sql.queries("search/find")


def given(claims: str | Iterable[str]) -> list[str]:
    """A claim, several, or a DataFrame's column of them."""
    if hasattr(claims, "columns"):
        return _in_table(claims)
    if isinstance(claims, str):
        return [_checked(claims, "The claim")]
    return [_checked(claim, f"Claim {n}") for n, claim in enumerate(claims, 1)]


def in_file(path: str | PathLike[str]) -> list[str]:
    """A table's column of claims, or else the lines of a text, without bullets or numbers."""
    if _TABLES.intersection(map(str.lower, Path(path).suffixes)):
        return _in_table(path)
    lines = [(n, _BULLET.sub("", line)) for n, line in read_lines(path)]
    if _is_numbered([line for _, line in lines if line]):
        lines = [(n, _NUMBER.sub("", line)) for n, line in lines]
    return _numbered(path, ((n, line) for n, line in lines if line.lower() not in _HEADERS))


def needing_citation(conn: Connection, corpus_id: int, article: str | None) -> list[str]:
    """The sentences tagged "citation needed", each after its article's title."""
    asked = {"corpus_id": corpus_id, "article": article, "longest": MAX_CLAIM}
    if not (claims := [claim for (claim,) in conn.execute(_SQL["citation_needed"], asked)]):
        where = f"No article called {article!r}" if article else "No article of this corpus"
        raise TdbError(f"{where} has a sentence that needs a citation. See tdb.citation_needed.")
    return claims


def disputed_in(conn: Connection, dataset: str) -> list[str]:
    """Both sides of each close call in a dataset's current run."""
    published(conn, dataset)
    asked = {"dataset": dataset, "longest": MAX_CLAIM}
    if not (claims := [claim for (claim,) in conn.execute(_SQL["disputed"], asked)]):
        log.info("Dataset %r has no close call: each answer wins clearly.", dataset)
    return claims


def _is_numbered(lines: list[str]) -> bool:
    """Whether all have numbers, or some count up. That of "1. FC Köln" is part of its claim."""
    numbers = [int(found[1]) for line in lines if (found := _NUMBER.match(line))]
    return len(numbers) == len(lines) or any(b == a + 1 for a, b in pairwise(numbers))


def _in_table(table: Tabular) -> list[str]:
    return _numbered(
        table, ((n, row["claim"]) for n, row in read_records(table, {"claim": _HEADERS}))
    )


def _numbered(table: Tabular, lines: Iterable[tuple[int, str]]) -> list[str]:
    name = name_of(table)
    worded = ((n, line) for n, line in lines if re.search(r"\w", line))
    if not (claims := [_checked(line, f"{name}, line {n},") for n, line in worded]):
        raise TdbError(f"{name} holds no claim. Write one on each line.")
    return claims


def _checked(claim: str, which: str) -> str:
    if not isinstance(claim, str) or not claim.strip():
        raise TdbError(f"{which} has no text. Write a statement to find sources for.")
    if len(claim) > MAX_CLAIM:
        raise TdbError(f"{which} has more than {MAX_CLAIM:,} characters. Split it into sentences.")
    return UNSTORABLE.sub(" ", claim).strip()
