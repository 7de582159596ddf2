"""The verb `check`: what Wikipedia says about a claim."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any

from psycopg.types.json import Jsonb

from tdb import sql
from tdb.checking import check_page, cross_encoders, judging, statements
from tdb.checking.judging import Evidence, Judgement
from tdb.db import Connection, Progress, Rows, TdbError, connect, locks
from tdb.db.corpora import corpus_id
from tdb.finding import claims as gather
from tdb.finding.sources import mention_unfinished_load

log = logging.getLogger("tdb")

COLUMNS = (
    "claim", "verdict", "probability", "note", "article", "section", "sentence", "context",
    "revision_url", "revised_at", "source_title", "url", "warnings", "sources_from", "sources",
    "other_sentences", "read_as", "given",
)  # fmt: skip

_SQL = sql.queries("search/check")


def check(
    claims: str | Iterable[str] | None = None,
    *,
    file: str | PathLike[str] | None = None,
    corpus: str = "wikipedia",
    save: str | None = None,
    output: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """A row for each claim, with Wikipedia's word on it. A paragraph holds several claims.

    The claims are given, or read from a `file`. `save` keeps the rows in the view
    `tdb.checked_claims`, in place of any of that name, and `output` names an HTML page to write.
    Without the extra `models`, and in other languages than English, there are no verdicts.
    """
    if (claims is None) == (file is None):
        raise TdbError("Give either a claim or --file.")
    if save is not None and not save.strip():
        raise TdbError("--save has no name. Give one to find the results by.")
    page = None if output is None else check_page.destination(output)
    texts = gather.in_file(file) if file else gather.given(() if claims is None else claims)
    with connect(db) as conn:
        checker = Checker.of(conn, corpus)
        asked = [(claim, text) for text in dict.fromkeys(texts) for claim in checker.claims(text)]
        results = []
        for claim, given in asked:
            statement = checker.statement(claim)
            result = _result(checker.judge(statement))
            result |= {"claim": claim, "read_as": statement, "given": given}
            results.append(tuple(map(result.get, COLUMNS)))
            if progress:
                progress(len(results), len(asked))
        rows = Rows(COLUMNS, results)
        if save is not None:
            _save(conn, checker.corpus_id, save, rows)
    if page:
        check_page.write(rows, page)
    return rows


@dataclass(frozen=True)
class Checker:
    """A corpus, and the models if they can judge it."""

    conn: Connection
    corpus: str
    corpus_id: int
    english: bool
    models: cross_encoders.CrossEncoders | None

    @classmethod
    def of(cls, conn: Connection, corpus: str) -> "Checker":
        wiki = corpus_id(conn, corpus)
        mention_unfinished_load(conn, wiki)
        [(language,)] = conn.execute(_SQL["language"], {"corpus_id": wiki})
        english, models = language == "en", None
        if not english:
            log.info("No verdicts: the models read only English, and this corpus is %r.", language)
        else:
            try:
                models = cross_encoders.load()
            except ImportError:
                log.info(
                    "Verdicts need tdb's extra `models`. Install tdb again with it, "
                    "as in: pip install 'PATH-TO-TDB[models]'"
                )
        return cls(conn, corpus, wiki, english, models)

    def claims(self, text: str) -> list[str]:
        """Each claim of a paragraph. In another language its sentences would lose their subject."""
        return statements.split(text, self._ask("names", text)) if self.english else [text]

    def statement(self, claim: str) -> str:
        """The claim tidied, spelt right, and no longer a question."""
        [words] = self._ask("corrected", claim)
        return statements.asserted(words, self._ask("names", words)) if self.english else words

    def candidates(self, statement: str, k: int = judging.CANDIDATES) -> list[dict[str, Any]]:
        asked = {"corpus": self.corpus, "corpus_id": self.corpus_id, "claim": statement, "k": k}
        return Rows.fetch(self.conn, _SQL["candidates"], asked).dicts()

    def judge(self, statement: str) -> Judgement:
        if self.models:
            return judging.decide(judging.weigh(statement, self.candidates(statement), self.models))
        rows = self.candidates(statement, judging.SHOWN)
        found = [judging.read(statement, row) if self.english else Evidence(row) for row in rows]
        return Judgement(None, None, found)

    def _ask(self, query: str, claim: str) -> list[str]:
        asked = {"corpus_id": self.corpus_id, "claim": claim}
        return [text for (text,) in self.conn.execute(_SQL[query], asked)]


def _result(judgement: Judgement) -> dict[str, Any]:
    probability = judgement.probability and round(judgement.probability, 3)
    result = {"verdict": judgement.verdict, "probability": probability}
    if not judgement.evidence:
        return result | {"note": "No article matches.", "sources": [], "other_sentences": []}
    best, *others = map(_quotation, judgement.evidence)
    source = best["sources"][0] if best["sources"] else {}
    return {
        **result,
        **best,
        **{name: source.get(name) for name in ("source_title", "url", "warnings")},
        "revised_at": judgement.evidence[0].row["revised_at"],
        "other_sentences": others,
    }


def _quotation(evidence: Evidence) -> dict[str, Any]:
    """A sentence, ready for JSON. One that is unrelated to the claim brings no sources."""
    row = evidence.row
    return {
        **{name: row[name] for name in ("article", "section", "sentence", "revision_url")},
        "context": " ".join(evidence.antecedents) or None,
        "revised_at": row["revised_at"] and row["revised_at"].isoformat(),
        "note": evidence.note,
        "sources": row["sources"] if evidence.related else [],
        "sources_from": row["sources_from"] if evidence.related else None,
    }


def _save(conn: Connection, corpus: int, name: str, rows: Rows) -> None:
    with locks.transaction(conn, "checks", name), conn.cursor() as cursor:
        cursor.execute(_SQL["forget"], {"corpus_id": corpus, "name": name})
        with cursor.copy(_SQL["save"]) as copy:
            for position, row in enumerate(rows, 1):
                cells = (Jsonb(cell) if isinstance(cell, list) else cell for cell in row)
                copy.write_row((corpus, name, position, *cells))
    log.info("Saved in the view tdb.checked_claims, under the name %r.", name)
