"""The verb `check`: what Wikipedia says about a claim."""

import logging
from collections.abc import Iterable
from dataclasses import asdict
from os import PathLike
from typing import Any

from psycopg.types.json import Jsonb

from tdb import sql
from tdb.checking import check_page, statements
from tdb.checking.verdicts import Checker, Claim, Verdict
from tdb.db import Connection, Progress, Rows, TdbError, connect, locks
from tdb.finding import claims as gather

log = logging.getLogger("tdb")

COLUMNS = (
    "claim", "verdict", "probability", "note", "article", "section", "sentence", "context",
    "revision_url", "revised_at", "source_title", "url", "warnings", "sources_from", "sources",
    "other_sentences", "read_as", "given", "claim_id", "reason",
)  # fmt: skip

_SQL = sql.queries("search/check")


def check(
    claims: str | Iterable[str] | None = None,
    *,
    file: str | PathLike[str] | None = None,
    corpus: str = "wikipedia",
    save: str | None = None,
    output: str | PathLike[str] | None = None,
    judge: str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """A row for each claim, with Wikipedia's word on it. A paragraph holds several claims.

    The claims are given, or read from a `file`. `save` keeps the rows in the view
    `tdb.checked_claims`, in place of any of that name, and `output` names an HTML page to write.
    `judge` names an NLI model, and `scheduler` a Dask cluster to run it on.
    Without the extra `models`, and in other languages than English, there are no verdicts.
    """
    if (claims is None) == (file is None):
        raise TdbError("Give either a claim or --file.")
    if save is not None and not save.strip():
        raise TdbError("--save has no name. Give one to find the results by.")
    page = None if output is None else check_page.destination(output)
    texts = gather.in_file(file) if file else gather.given(() if claims is None else claims)
    with connect(db) as conn:
        checker = Checker(conn, corpus, judge)
        asked = [(each, text) for text in dict.fromkeys(texts) for each in _split(checker, text)]
        verdicts = checker.verdicts((Claim(claim) for claim, _ in asked), scheduler)
        results = []
        for verdict, (claim, given) in zip(verdicts, asked, strict=True):
            result = _result(verdict) | {"claim": claim, "given": given}
            results.append(tuple(map(result.get, COLUMNS)))
            if progress:
                progress(len(results), len(asked))
        rows = Rows(COLUMNS, results)
        if save is not None:
            _save(conn, checker.corpus_id, save, rows)
    if page:
        check_page.write(rows, page)
    return rows


def _split(checker: Checker, text: str) -> list[str]:
    """Each claim of a paragraph. In another language its sentences would lose their subject."""
    return statements.split(text, checker.names(text)) if checker.english else [text]


def _result(verdict: Verdict) -> dict[str, Any]:
    result = {
        "read_as": verdict.read_as,
        "verdict": verdict.verdict,
        "probability": verdict.probability and round(verdict.probability, 3),
        "reason": verdict.reason,
    }
    if not verdict.quotations:
        return result | {"note": "No article matches.", "sources": [], "other_sentences": []}
    best, *others = map(asdict, verdict.quotations)
    source = best["sources"][0] if best["sources"] else {}
    return {
        **result,
        **best,
        **{name: source.get(name) for name in ("source_title", "url", "warnings")},
        "other_sentences": [
            other | {"revised_at": other["revised_at"] and other["revised_at"].isoformat()}
            for other in others
        ],
    }


def _save(conn: Connection, corpus: int, name: str, rows: Rows) -> None:
    with locks.transaction(conn, "checks", name), conn.cursor() as cursor:
        cursor.execute(_SQL["forget"], {"corpus_id": corpus, "name": name})
        with cursor.copy(_SQL["save"]) as copy:
            for position, row in enumerate(rows, 1):
                cells = (Jsonb(cell) if isinstance(cell, list) else cell for cell in row)
                copy.write_row((corpus, name, position, *cells))
    log.info("Saved in the view tdb.checked_claims, under the name %r.", name)
