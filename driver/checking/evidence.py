"""Gather from a corpus all that is needed to judge a claim, so that judging needs no database."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from psycopg.types.json import Jsonb

from tdb import sql
from tdb.checking import arithmetic, comparisons, figures, meaning, subjects
from tdb.checking.figures import Figure
from tdb.db import Connection
from tdb.rows import Rows

_SQL = sql.queries("search/evidence")
_BY_WORDS, _BY_MEANING, _FOR_THE_REST, _FIELDS = 2, 7, 2, 3
_LABEL_MATCH = 0.2  # The share of a claim that a field's label has to account for.
_BIRTH = "Birth date|Born"


class Article(NamedTuple):
    article_id: int
    title: str
    revision_id: int | None
    named_as: str | None  # What the claim calls it, if it names it.
    aliases: list[str]

    @property
    def names(self) -> set[str]:
        """The words of all its names."""
        return subjects.words(self.title, self.named_as, *self.aliases)


class Line(NamedTuple):
    """A sentence of an article, a field of its infobox, or a row of a table."""

    article_id: int
    start_offset: int
    text: str
    place: str
    tokens: meaning.Tokens


@dataclass(eq=False)
class Candidate:
    """A row of `tdb.find_sentences`, and what is known of it without a model."""

    article: Article
    row: Mapping[str, Any]
    words: str  # For the judge: the sentence, with the results of any arithmetic.
    figures: list[Figure] = field(default_factory=list)
    match: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    relevance: float = 0.0  # The reranker's score, from about -10 to 10.

    @property
    def is_related(self) -> bool:
        return self.relevance >= -3

    @property
    def is_close(self) -> bool:
        return self.relevance >= 5

    @property
    def antecedents(self) -> list[str]:
        return subjects.antecedents(self.row["sentence"], self.row["context"])


@dataclass
class Dossier:
    """A claim with its evidence."""

    statement: str
    articles: list[Article]
    candidates: list[Candidate]
    figures: list[Figure] = field(default_factory=list)
    compared: list[Candidate] = field(default_factory=list)  # The fields behind the conclusion.
    conclusion: str | None = None  # Such as "Jay is older than Kim."
    subject: str | None = None  # What its document is about.
    referents: Sequence[str] = ()  # Whom else its "he" or "it" may stand for.


class Library:
    """A corpus, with the articles that were read last at hand."""

    def __init__(self, conn: Connection, corpus_id: int) -> None:
        self._conn, self._corpus_id = conn, corpus_id
        self._lines = lru_cache(64)(self._read_lines)

    def ask(self, query: str, **values: Any) -> Rows:
        return Rows.fetch(self._conn, _SQL[query], {"corpus_id": self._corpus_id, **values})

    def articles(self, search: str) -> list[Article]:
        return [Article(*row) for row in self.ask("articles", claim=search)]

    def by_words(self, statement: str, search: str, k: int) -> Dossier:
        """The k sentences that share most of the words of `search`. This needs no model."""
        articles = self.articles(search)
        return Dossier(statement, articles, self._candidates(search, articles, k, []))

    def dossier(self, statement: str, search: str) -> Dossier:
        """The sentences that are nearest by words or by meaning, with their arithmetic done."""
        articles = self.articles(search)
        named = [article for article in articles if article.named_as]
        # The likeliest article is read even if the claim has another form of its name.
        read = [each for each in articles if each.named_as or each is articles[0] or not named]
        lines = [line for article in read[:3] for line in self._of(article)]
        if not lines:
            return Dossier(statement, articles, [])
        vocabulary = meaning.load()
        names = " ".join(article.named_as or "" for article in named[:1])
        wanted = _nearest(statement, names, lines)
        # An article's first sentence says what its subject is, and when it lived.
        wanted += filter(None, map(self._opening, named[:2]))
        scale, fields = self._compared(statement, named[:2])
        candidates = self._candidates(search, read, _BY_WORDS, [*wanted, *fields])

        texts = [each.row["sentence"] for each in candidates]
        tokens = [line.tokens for line in lines] + list(map(vocabulary.tokens, texts))
        matches = vocabulary.matches(statement, names, tokens)[len(lines) :]
        claimed, *stated = figures.read(self._conn, [statement, *texts])
        born = self._born(named[0]) if named and arithmetic.is_about_age(statement) else None
        for each, match, found in zip(candidates, matches, stated, strict=True):
            own_birth = born if each.article in named[:1] else None
            implied = arithmetic.implied(each.words, claimed, found, own_birth)
            each.words = arithmetic.explained(each.words, claimed, found, implied)
            each.match, each.figures = match, found + implied

        dossier = Dossier(statement, articles, candidates, claimed)
        if scale:
            places = {(line.article_id, line.start_offset) for line in fields}
            compared = [
                each
                for each in candidates
                if (each.article.article_id, each.row["start_offset"]) in places
            ]
            by_subject = {each.article.named_as or "": each.figures for each in compared}
            dossier.conclusion = comparisons.conclusion(scale, by_subject)
            dossier.compared = compared if dossier.conclusion else []
        return dossier

    def _candidates(
        self, search: str, articles: Iterable[Article], k: int, wanted: Iterable[Line]
    ) -> list[Candidate]:
        places = Jsonb([(line.article_id, line.start_offset) for line in wanted])
        by_id = {article.article_id: article for article in articles}
        return [
            Candidate(by_id[row["article_id"]], row, row["sentence"])
            for row in self.ask("sentences", claim=search, k=k, wanted=places).dicts()
            if row["article_id"] in by_id
        ]

    def _compared(
        self, statement: str, two: Sequence[Article]
    ) -> tuple[comparisons.Scale | None, list[Line]]:
        """What a claim compares its two subjects by, and the field of each that gives it."""
        for scale in comparisons.scales(statement):
            fields = [line for article in two if (line := self._field(article, scale.field))]
            if len(fields) == 2:
                return scale, fields
        return None, []

    def _born(self, article: Article) -> Figure | None:
        """From its infobox, or else from the brackets in its first sentence."""
        line, opening = self._field(article, _BIRTH), self._opening(article)
        text = line.text if line else opening.text.partition("(")[2] if opening else ""
        [found] = figures.read(self._conn, [text])
        return next((each for each in found if each.kind == "date"), None)

    def _field(self, article: Article, label: str) -> Line | None:
        fields = (line for line in self._of(article) if line.place == "infobox")
        return next((line for line in fields if re.match(f"(?:{label}): ", line.text)), None)

    def _opening(self, article: Article) -> Line | None:
        return next((line for line in self._of(article) if line.place == "prose"), None)

    def _of(self, article: Article) -> list[Line]:
        return self._lines(article.article_id, article.revision_id)

    def _read_lines(self, article_id: int, revision_id: int | None) -> list[Line]:
        """The revision is an argument so that the cache tells revisions apart."""
        tokens = meaning.load().tokens
        rows = self.ask("lines", article_id=article_id)
        return [Line(article_id, start, text, place, tokens(text)) for start, text, place in rows]


def _nearest(statement: str, subject: str, lines: Sequence[Line]) -> list[Line]:
    """The lines that are nearest in meaning to the claim, or to a part of it."""
    vocabulary, tokens = meaning.load(), [line.tokens for line in lines]
    matches = vocabulary.matches(statement, subject, tokens)
    best = _best(matches, _BY_MEANING)
    # A claim's second fact may stand in a sentence that has none of its other words.
    best += _best((matches - matches[best[0]]).clip(0), _FOR_THE_REST)
    # A wrong name leads away from the field that has the right one, so fields are sought without.
    if fields := [n for n, line in enumerate(lines) if line.place == "infobox"]:
        names = " ".join([subject, *(name[0] for name in subjects.names(statement))])
        labels = [vocabulary.tokens(lines[n].text.partition(": ")[0]) for n in fields]
        matches = vocabulary.matches(statement, names, labels)
        best += (fields[n] for n in _best(matches, _FIELDS) if matches[n].sum() > _LABEL_MATCH)
    return [lines[n] for n in best]


def _best(matches: NDArray[np.float64], count: int) -> list[int]:
    return list(np.argsort(-matches.sum(axis=1), kind="stable")[:count])
