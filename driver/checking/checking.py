"""The verb `check`: what Wikipedia says about claims, a draft, or the texts of a query."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from os import PathLike
from typing import NamedTuple

from tdb.checking import page
from tdb.checking.reading import Reader, Statement
from tdb.checking.results import COLUMNS, Result, result_of
from tdb.checking.saving import Saved, basis
from tdb.checking.verdicts import Checker
from tdb.db import Progress, TdbError, connect, locks
from tdb.finding import claims as gather
from tdb.finding.claims import Text
from tdb.rows import Rows

log = logging.getLogger("tdb")


class _Asked(NamedTuple):
    text: Text
    statement: Statement

    @property
    def columns(self) -> Result:
        sentence = self.statement.sentence
        given = self.text.blocks[sentence.block].text
        return {"claim": sentence.text, "given": given, "claim_id": self.text.id}


def check(
    claims: str | Iterable[str] | None = None,
    *,
    file: str | PathLike[str] | None = None,
    query: str | None = None,
    corpus: str = "wikipedia",
    save: str | None = None,
    output: str | PathLike[str] | None = None,
    judge: str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """A row for each sentence that states something, with Wikipedia's word on it.

    The claims are given, or read from a `file`, which may be a draft in Markdown, HTML, docx or
    plain prose, or are in the texts that a `query` gives with their ids. `save` keeps the rows in
    the view `tdb.checked_claims` in place of any of that name, and reuses those that still hold.
    `output` names an HTML page to write, `judge` an NLI model, and `scheduler` a Dask cluster.
    Without the extra `models`, and in other languages than English, there are no verdicts.
    """
    if sum(asked is not None for asked in (claims, file, query)) != 1:
        raise TdbError("Give either a claim or --file or --query.")
    if save is not None and not save.strip():
        raise TdbError("--save has no name. Give one to find the results by.")
    path = None if output is None else page.destination(output)
    texts = [] if query is not None else gather.texts(claims, file)
    with (
        connect(db) as conn,
        locks.exclusive(conn, "check", save) if query and save else nullcontext(),
    ):
        checker = Checker(conn, corpus, judge)
        if query is not None:
            texts = gather.queried(conn, query)
        reader = Reader(conn, checker)
        statements = [reader.statements(text) for text in texts]
        by_text = zip(texts, statements, strict=True)
        asked = [_Asked(text, each) for text, its in by_text for each in its]
        if file and not asked:
            raise TdbError(f"{file} {gather.NO_STATEMENT}.")
        saved = None if save is None else Saved(conn, checker.corpus_id, save)
        results = _earlier(asked, saved.read()) if saved else {}
        if saved and query:
            saved.replace(results)
        for position, result in _judged(checker, asked, results, scheduler, progress):
            results[position] = result
            if saved and query:
                saved.put(position, result)
        if saved and not query:
            saved.replace(results)
    if saved:
        log.info("Saved in the view tdb.checked_claims, under the name %r.", save)
    rows = [results[position] for position in sorted(results)]
    if path:
        page.write(path, texts, statements, rows)
    return Rows(COLUMNS, [tuple(row[name] for name in COLUMNS) for row in rows])


def _earlier(asked: Sequence[_Asked], saved: Iterable[Result]) -> dict[int, Result]:
    """The saved results of the sentences that are asked again, at their new positions."""
    by_sentence = {(row["claim_id"], row["claim"]): row for row in saved}
    return {
        position: row | each.columns
        for position, each in enumerate(asked, 1)
        if (row := by_sentence.get((each.text.id, each.statement.sentence.text)))
    }


def _judged(
    checker: Checker,
    asked: Sequence[_Asked],
    earlier: dict[int, Result],
    scheduler: str | None,
    progress: Progress | None,
) -> Iterator[tuple[int, Result]]:
    """A result for each position that has none, or whose articles have changed since."""
    report = progress or (lambda done, total: None)
    due: dict[int, _Asked] = {}
    for position, each in enumerate(asked, 1):
        facts = ((claim, checker.articles(claim)) for claim in each.statement.claims)
        if position in earlier and earlier[position]["basis"] == basis(checker.judge, facts):
            report(position - len(due), len(asked))
        else:
            due[position] = each
    if reused := len(asked) - len(due):
        log.info("Verdicts that still hold: %s. To judge: %s.", f"{reused:,}", f"{len(due):,}")

    claims = (claim for each in due.values() for claim in each.statement.claims)
    stream = checker.verdicts(claims, scheduler)
    for done, (position, each) in enumerate(due.items(), reused + 1):
        verdicts = list(islice(stream, len(each.statement.claims)))
        read = zip(each.statement.claims, (verdict.articles for verdict in verdicts), strict=True)
        yield position, result_of(verdicts) | each.columns | {"basis": basis(checker.judge, read)}
        report(done, len(asked))
