"""From a claim's text to Wikipedia's verdict on it, with the sentences that it rests on."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from tdb.checking import (
    arithmetic,
    conversion,
    cross_encoders,
    deciding,
    features,
    judging,
    statements,
    subjects,
)
from tdb.checking.evidence import Article, Candidate, Dossier, Library
from tdb.db import Connection
from tdb.db.corpora import corpus_id
from tdb.finding.sources import mention_unfinished_load
from tdb.loaders.pool import workers

log = logging.getLogger("tdb")

_SHOWN = 3


class Claim(NamedTuple):
    """One statement, or a yes-or-no question."""

    text: str
    subject: str | None = None  # What its document is about. That article is always read.
    context: str | None = None  # The sentence before it, which tells whom a "he" stands for.


@dataclass(frozen=True)
class Quotation:
    article: str
    section: str | None
    sentence: str
    context: str | None  # The sentences that its "he" or "it" refers to.
    revision_url: str | None
    revised_at: datetime | None
    note: str | None  # A figure that differs, or why the sentence does not count.
    sources: list[dict[str, Any]]
    sources_from: str | None


@dataclass(frozen=True)
class Verdict:
    read_as: str  # The statement that was judged: tidied, spelt right and no longer a question.
    verdict: deciding.Word | None  # None if no model could judge it.
    probability: float | None  # That the verdict is right. None if the claim is not settled.
    reason: deciding.Reason | None  # Why it is not settled.
    quotations: list[Quotation]  # At most three. The one that decided comes first.
    articles: list[Article]  # Those that were read, each with its title and revision_id.


class Checker:
    """A corpus and a judge. Without the extra `models`, or English, there are no verdicts."""

    def __init__(self, conn: Connection, corpus: str, judge: str | None = None) -> None:
        self.corpus_id = corpus_id(conn, corpus)
        mention_unfinished_load(conn, self.corpus_id)
        self._library = Library(conn, self.corpus_id)
        [(language,)] = self._library.ask("language")
        self.english: bool = language == "en"
        self.judge: str | None = conversion.JUDGE if judge is None else judge
        if not self.english:
            self.judge = None
            log.info("No verdicts: the models read only English, and this corpus is %r.", language)
        elif not all(map(conversion.is_available, (self.judge, conversion.RERANKER))):
            self.judge = None
            log.info(
                "Verdicts need tdb's extra `models`. Install tdb again with it, "
                "as in: pip install 'PATH-TO-TDB[models]'"
            )

    def verdicts(self, claims: Iterable[Claim], scheduler: str | None = None) -> Iterator[Verdict]:
        """A verdict for each claim, in order, as soon as it is reached.

        The connection is free between verdicts. With a Dask `scheduler`, its workers run the
        models, and a few claims are read ahead.
        """
        with ExitStack() as stack:
            each = stack.enter_context(workers(scheduler)).map if scheduler else map
            yield from each(partial(verdict, self.judge), map(self.dossier, claims))

    def articles(self, claim: Claim) -> list[Article]:
        """The articles that its verdict would read now. This needs no model."""
        return self._library.articles(_search(claim, self._statement(claim.text)))

    def names(self, text: str) -> list[str]:
        """The titles and aliases that stand in a text, as it writes them."""
        return [name for (name,) in self._library.ask("names", claim=text)]

    def dossier(self, claim: Claim) -> Dossier:
        statement = self._statement(claim.text)
        if not self.judge:
            return self._library.by_words(statement, _search(claim, statement), _SHOWN)
        dossier = self._library.dossier(statement, _search(claim, statement))
        dossier.subject = claim.subject
        dossier.referents = subjects.referents(statement, claim.context, claim.subject)
        return dossier

    def _statement(self, text: str) -> str:
        [(words,)] = self._library.ask("corrected", claim=text)
        return statements.asserted(words, self.names(words)) if self.english else str(words)


def verdict(judge: str | None, dossier: Dossier) -> Verdict:
    """This needs no database, so it runs alike here and on a cluster."""
    if not judge:
        quotations = [_quotation(each, None) for each in dossier.candidates]
        return Verdict(dossier.statement, None, None, None, quotations, dossier.articles)
    hearing = judging.Hearing([])
    if dossier.candidates:
        hearing = judging.hear(dossier, cross_encoders.load(judge))
    decision = deciding.decide(dossier, hearing)
    by_relevance = sorted(dossier.candidates, key=lambda each: -each.relevance)
    shown = dict.fromkeys(
        [*hearing.passage[hearing.deciding :][:1], *hearing.passage, *by_relevance]
    )
    quotations = [
        _quotation(each, _note(dossier, hearing, each), n == 0 and not decision.reason)
        for n, each in enumerate(list(shown)[:_SHOWN])
    ]
    return Verdict(dossier.statement, *decision, quotations, dossier.articles)


def _search(claim: Claim, statement: str) -> str:
    """The statement, after the names that it leaves unsaid."""
    unsaid = [claim.subject, *subjects.referents(statement, claim.context, claim.subject)]
    return ": ".join([*dict.fromkeys(filter(None, unsaid)), statement])


def _note(dossier: Dossier, hearing: judging.Hearing, candidate: Candidate) -> str | None:
    decides = hearing.alone and candidate is hearing.passage[hearing.deciding]
    if decides and (note := dossier.conclusion or features.objection(dossier, hearing)):
        return note
    if not decides and not candidate.is_related:
        return "The sentence seems unrelated to the claim."
    if difference := arithmetic.difference(dossier.figures, candidate.figures):
        return str(difference)
    if decides and len(hearing.passage) > 1 and max(hearing.alone[hearing.deciding]) <= 0.5:
        return "The judge read this together with other sentences. Alone it is not enough."
    return None


def _quotation(candidate: Candidate, note: str | None, decides: bool = False) -> Quotation:
    """One that is unrelated to the claim brings no sources."""
    row, related = candidate.row, decides or candidate.is_related
    return Quotation(
        article=candidate.article.title,
        context=" ".join(candidate.antecedents) or None,
        note=note,
        sources=row["sources"] if related else [],
        sources_from=row["sources_from"] if related else None,
        **{name: row[name] for name in ("section", "sentence", "revision_url", "revised_at")},
    )
