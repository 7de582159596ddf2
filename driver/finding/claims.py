"""Gather the claims to search for: as given, from a file, or from the database."""

import logging
import re
from collections.abc import Iterable
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import psycopg
from psycopg import errors

from tdb import sql
from tdb.db import Connection, TdbError
from tdb.db.errors import first_line
from tdb.finding import drafts
from tdb.loaders import documents
from tdb.loaders.documents import Block
from tdb.loaders.tabular import Tabular, name_of, naming, read_records
from tdb.loaders.tabular.batches import UNSTORABLE, UnreadableError
from tdb.rows import Rows
from tdb.truth.datasets import published

log = logging.getLogger("tdb")

MAX_CLAIM = 10_000  # tdb.find_sources has the same limit.
NO_STATEMENT = "states nothing outside headings, code, quotations, questions and opinions"

_TABLES = {
    ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods",
}  # fmt: skip
_HEADERS = ("claim", "claims", "statement", "sentence", "text")
_BULLET = re.compile(r"^[-*•–]\s+")
_NUMBER = re.compile(r"^(\d{1,3})[.)]\s+")
_SQL = sql.queries("search/find")


class Text(NamedTuple):
    """What the user gave as one piece: a claim or a post, or else a document."""

    blocks: tuple[Block, ...]
    id: str | None = None
    is_document: bool = False


def texts(claims: str | Iterable[str] | None, file: str | PathLike[str] | None) -> list[Text]:
    """The distinct texts of a file, or those given: one, several, or a DataFrame's column."""
    if file:
        found = _in_file(file)
    elif hasattr(claims, "columns"):
        found = _in_table(claims)
    elif isinstance(claims, str):
        found = [_claim(claims, "The claim")]
    else:
        found = [_claim(claim, f"Claim {n}") for n, claim in enumerate(claims or (), 1)]
    return list(dict.fromkeys(found))


def queried(conn: Connection, query: str) -> list[Text]:
    """The documents in a query's last column, as Markdown, with the ids in the column before."""
    try:
        with conn.transaction():
            conn.execute(sql.queries("search/drafts")["read_only"])
            rows = Rows.fetch(conn, query.encode())
    except (psycopg.ProgrammingError, psycopg.DataError, errors.ReadOnlySqlTransaction) as error:
        raise TdbError(f"The query failed: {first_line(error)}.") from error
    if len(rows.columns) not in (1, 2) or not all(isinstance(r[-1], str | None) for r in rows):
        raise TdbError(
            f"The query gives these columns: {', '.join(rows.columns) or 'none'}. "
            "It needs an id and then a text, as in SELECT id, answer FROM replies."
        )
    found = []
    for *key, text in rows:
        id = str(key[0]) if key and key[0] is not None else None
        try:
            found.append(Text(documents.from_markdown(text or ""), id, is_document=True))
        except UnreadableError as error:
            raise TdbError(f"Cannot read the text with id {id}: {error}.") from error
    return list(dict.fromkeys(found))


def searches(conn: Connection, corpus_id: int, texts: Iterable[Text]) -> dict[str, str]:
    """The words to search by, for each claim. A document's sentences follow its subject's name."""
    found = {}
    for text in texts:
        if not text.is_document:
            found[text.blocks[0].text] = text.blocks[0].text
            continue
        language = drafts.language_of(conn, corpus_id)
        sentences = [each.text for each in drafts.sentences_of(text.blocks, language)]
        subject = drafts.subject_of(conn, corpus_id, drafts.title_of(text.blocks), sentences)
        for sentence in sentences:
            if drafts.states_something(sentence, language):
                is_unsaid = subject and subject not in sentence
                words = f"{subject}: {sentence}" if is_unsaid else sentence
                found[sentence] = checked(words, f"The sentence {sentence[:40]!r}…")
        if not found:
            raise TdbError(f"The document {NO_STATEMENT}.")
    return found


def needing_citation(conn: Connection, corpus_id: int, article: str | None) -> dict[str, list[int]]:
    """The sentences tagged "citation needed", each after its article's title.

    One that has a citation too comes with its id as a cited sentence.
    """
    asked = {"corpus_id": corpus_id, "article": article, "longest": MAX_CLAIM}
    claims: dict[str, list[int]] = {}
    for claim, sentence_ids in conn.execute(_SQL["citation_needed"], asked):
        claims.setdefault(claim, []).extend(sentence_ids)
    if not claims:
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


def checked(claim: str, which: str) -> str:
    """The claim, unless it is empty or too long. `which` names it in an error."""
    if not isinstance(claim, str) or not claim.strip():
        raise TdbError(f"{which} has no text. Write a statement to find sources for.")
    if len(claim) > MAX_CLAIM:
        raise TdbError(f"{which} has more than {MAX_CLAIM:,} characters. Split it into sentences.")
    return UNSTORABLE.sub(" ", claim).strip()


def _in_file(path: str | PathLike[str]) -> list[Text]:
    """A document, a table's column of claims, or a list's lines without bullets or numbers."""
    if _TABLES.intersection(map(str.lower, Path(path).suffixes)):
        return _in_table(path)
    with naming(path):
        content = documents.read(path)
    if isinstance(content, tuple):
        return [Text(content, is_document=True)]
    lines = [_BULLET.sub("", line) for line in content]
    if _is_numbered([line for line in lines if line]):
        lines = [_NUMBER.sub("", line) for line in lines]
    rows = ((n, line, "") for n, line in enumerate(lines, 1) if line.lower() not in _HEADERS)
    return _numbered(path, rows)


def _is_numbered(lines: list[str]) -> bool:
    """Whether all have numbers, or some count up. That of "1. FC Köln" is part of its claim."""
    numbers = [int(found[1]) for line in lines if (found := _NUMBER.match(line))]
    return len(numbers) == len(lines) or any(b == a + 1 for a, b in pairwise(numbers))


def _in_table(table: Tabular) -> list[Text]:
    rows = read_records(table, {"claim": _HEADERS}, {"id": ("claim_id", "id")})
    return _numbered(table, ((n, row["claim"], row["id"]) for n, row in rows))


def _numbered(table: Tabular, rows: Iterable[tuple[int, str, str]]) -> list[Text]:
    name = name_of(table)
    worded = (row for row in rows if re.search(r"\w", row[1]))
    if not (claims := [_claim(line, f"{name}, line {n},", id) for n, line, id in worded]):
        raise TdbError(f"{name} holds no claim. Write one on each line.")
    return claims


def _claim(claim: str, which: str, id: str = "") -> Text:
    return Text((Block("paragraph", checked(claim, which)),), id or None)
