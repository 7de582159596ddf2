"""Train the ranker on loaded and embedded corpora.

Only training articles are used, and only the FEVER claims that no benchmark reports on. Each fifth
of those articles in turn asks the questions, and the others answer.
"""

import logging
import random
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tdb import sql
from tdb.db import Connection, TdbError
from tdb.embedding.vectors import encode_claims
from tdb.reproductions import split
from tdb.reproductions.split import Query, Split
from tdb.search import ranker
from tdb.search.ranker import Example, Weights

log = logging.getLogger("tdb")

# The hidden units of each sign in the network "source". Each costs time, of which a hybrid search
# has more to spare.
UNITS = {"lexical": 5, "hybrid": 8}
MODES = tuple(UNITS)
FOLDS = 5

_ANSWER_UNITS = 3
# A claim about a known article does not tell which of its sources is best. FEVER's claims count
# twice, since they are few, and the only ones that people wrote.
_RANKED = {"known": 0.0, "supports": 2.0, "refutes": 2.0}
# A small corpus is also cut down to so many articles, which is how people first try tdb.
_SMALL, _TINY = 1000, (30, 3)
_SQL = sql.queries("search/training")


class Asked(NamedTuple):
    """A claim that was put to a corpus, and its candidates."""

    query: Query
    example: Example


class _Cited(NamedTuple):
    """A cited sentence, and the text around it from which claims are made up."""

    title: str  # Of its article.
    sentence: str
    identifiers: list[str]
    headline: str | None  # The title of one of its sources.
    passage: str  # From elsewhere in its article.
    unrelated: list[str]  # The words of some other sentence.


def train(
    conn: Connection,
    *corpus_ids: int,
    together: Iterable[tuple[str, str]] = (),
    subjects: Mapping[str, str] | None = None,
    sentences: int = 2000,
) -> str:
    """The text of a new weights.sql. Executing it makes this database's searches use it.

    `together` pairs the titles of near-duplicates. `subjects` gives more claims, each with the
    title of its article, loaded or not. Each fold asks about at most so many held-out `sentences`.
    """
    asked: dict[str, list[Asked]] = {mode: [] for mode in MODES}
    pairs = list(together)
    for corpus_id in corpus_ids:
        for queries in questions(conn, corpus_id, pairs, subjects or {}, sentences):
            asked["lexical"] += ask_by_words(conn, corpus_id, queries)
            asked["hybrid"] += ask_with_vectors(conn, corpus_id, queries)
    return ranker.as_sql({mode: fit(asked[mode], UNITS[mode]) for mode in MODES})


def fit(asked: list[Asked], units: int) -> dict[str, Weights]:
    """The two networks of one mode."""
    ranked = [example._replace(weight=_RANKED.get(query.kind, 1.0)) for query, example in asked]
    ranking = ranker.fit_ranking(ranked, units)
    judged = [example._replace(weight=_frequency(query)) for query, example in asked]
    answer = ranker.fit_answer(ranking, judged, _ANSWER_UNITS)
    return {"source": ranking, "answer": answer}


def _frequency(query: Query) -> float:
    """How much a claim counts toward the chance of an answer, which depends on the mix of claims.

    People mostly type a few words, and a corpus lacks most of the subjects that they think of.
    """
    if query.kind == "unknown" and len(query.text.split()) <= 6:
        return 6.0
    return 0.5 if query.kind in ("known", "held out") else 1.0


def questions(
    conn: Connection,
    corpus_id: int,
    together: Iterable[tuple[str, str]],
    subjects: Mapping[str, str],
    sentences: int,
) -> Iterator[list[Query]]:
    """Lists of claims. Until the next list, the corpus holds only the articles that may answer."""
    fractions = split.hash_fractions(conn, corpus_id, together)
    folds = {a: int(n * 1e6) % FOLDS for a, n in fractions.items() if n >= split.TEST_SHARE}
    for fold in range(FOLDS):
        draw = random.Random(fold)
        held_out = [article for article in folds if folds[article] == fold]
        sides = Split(corpus_id, sorted(folds.keys() - set(held_out)), held_out)
        queries = split.wikipedia_queries(conn, sides)
        queries = draw.sample(queries, min(len(queries), sentences))
        n = max(len(queries), sentences // 4) // 8
        queries += [q for q in split.fever_queries(conn, sides) if split.is_for_fitting(q.article)]
        absent = list(_about_held_out(conn, sides, n, draw))
        with split.training_only(conn, sides):
            yield [
                *queries,
                *absent,
                *_about_known(conn, sides, n, draw),
                *_about_subjects(conn, corpus_id, subjects, fold),
            ]
            for size in _TINY if _TINY[0] < len(sides.training) < _SMALL else ():
                tiny = sides._replace(training=draw.sample(sides.training, size))
                with split.training_only(conn, tiny):
                    yield [*absent[: 2 * n], *_about_known(conn, tiny, n // 2, draw)]
        log.info("Asked fold %s of %s.", fold + 1, FOLDS)


def ask_by_words(conn: Connection, corpus_id: int, queries: list[Query]) -> Iterator[Asked]:
    for query in queries:
        yield from _ask(conn, corpus_id, query, None)


def ask_with_vectors(conn: Connection, corpus_id: int, queries: list[Query]) -> Iterator[Asked]:
    """Two claims in five, since such a search takes far longer."""
    draw = random.Random(0)
    queries = draw.sample(queries, len(queries) * 2 // 5)
    vectors = encode_claims(conn, corpus_id, [query.text for query in queries])
    if vectors is None:
        raise TdbError("Training needs the corpus's vectors. Run `tdb embed` first.")
    for query, vector in zip(queries, vectors.tolist(), strict=True):
        if query.kind in ("fragment", "quote") and draw.random() < 0.3:
            query = query._replace(text=_in_another_language(query.text))
        yield from _ask(conn, corpus_id, query, vector)


def _ask(conn: Connection, corpus_id: int, query: Query, vector: list[float] | None) -> list[Asked]:
    """The claim's example, if it has candidates."""
    arguments = {"corpus_id": corpus_id, "claim": query.text, "vector": vector}
    cursor = conn.execute(_SQL["features"], arguments, binary=True)
    if not (rows := cursor.fetchall()):
        return []
    columns = zip(cursor.description or (), zip(*rows, strict=True), strict=True)
    by_name = {column.name: values for column, values in columns}
    wanted = set(query.relevant)
    relevant = np.array([identifier in wanted for identifier in by_name.pop("identifier")])
    for name in ("identifier_key", "articles", "sentence_id"):
        del by_name[name]
    features = {name: np.array(values, np.float32) for name, values in by_name.items()}
    return [Asked(query, Example(features, relevant))]


def _sample(
    conn: Connection, corpus_id: int, articles: list[int], n: int, draw: random.Random
) -> Iterator[_Cited]:
    sample = {"corpus_id": corpus_id, "articles": articles, "n": n, "seed": draw.random()}
    rows = conn.execute(_SQL["sentences"], sample).fetchall()
    for row in rows:
        unrelated = [word for word in draw.choice(rows)[1].split() if word.islower()]
        yield _Cited._make([*row, unrelated])


def _about_known(conn: Connection, sides: Split, n: int, draw: random.Random) -> Iterator[Query]:
    """Claims about any part of an article, cited or not.

    FEVER asks only about leads. With it alone, the fit would prefer a lead to a closer sentence.
    """
    sample = _sample(conn, sides.corpus_id, sides.training, n, draw)
    for title, sentence, identifiers, headline, passage, unrelated in sample:
        quoted = draw.choice([sentence, sentence, headline or sentence])
        yield Query("fragment", title, _worded(title, sentence, [], draw), identifiers)
        yield Query("post", title, _worded(title, sentence, unrelated, draw), identifiers)
        yield Query("quote", title, " ".join(_piece(quoted, draw)), identifiers)
        yield _about(conn, sides.corpus_id, title, _worded(title, passage, unrelated, draw))


def _about_held_out(conn: Connection, sides: Split, n: int, draw: random.Random) -> Iterator[Query]:
    """Claims about articles that the corpus lacks. It seldom has their sources."""
    sample = _sample(conn, sides.corpus_id, sides.test, 2 * n, draw)
    for title, sentence, identifiers, _, passage, unrelated in sample:
        yield Query("held out", title, f"{title}. {sentence}", identifiers)
        yield Query(
            "unknown", title, _worded(title, draw.choice([sentence, passage]), unrelated, draw), []
        )


def _about_subjects(
    conn: Connection, corpus_id: int, subjects: Mapping[str, str], fold: int
) -> Iterator[Query]:
    """Claims that people wrote, under the title and the surname. A known one is asked once."""
    titles = {title for (title,) in conn.execute(_SQL["titles"], {"corpus_id": corpus_id})}
    for n, (claim, title) in enumerate(subjects.items()):
        if n % FOLDS == fold or (title not in titles and len(titles) >= _SMALL):
            whole, *_ = names = _names(title)
            for text in dict.fromkeys(claim.replace(whole, name) for name in names):
                yield _about(conn, corpus_id, title, text)


def _about(conn: Connection, corpus_id: int, title: str, claim: str) -> Query:
    """A claim for which any source of its article counts as relevant."""
    cited = conn.execute(_SQL["identifiers"], {"corpus_id": corpus_id, "title": title})
    identifiers = [identifier for (identifier,) in cited]
    return Query("known" if identifiers else "unknown", title, claim, identifiers)


def _piece(text: str, draw: random.Random) -> list[str]:
    words, size = text.split(), draw.choice([2, 3, 4, 6, 8, 12, 30])
    start = draw.randrange(max(1, len(words) - size + 1))
    return words[start : start + size]


def _worded(title: str, text: str, unrelated: list[str], draw: random.Random) -> str:
    """The title or its surname, and some words of the text. People add words of their own."""
    kept = [word for word in _piece(text, draw) if draw.random() < 0.75]
    own = draw.sample(unrelated, min(len(unrelated), draw.choice([1, 1, 2, 3, 6])))
    before = draw.choice([0, 0, 2])
    opening = " ".join(own[:before])
    if draw.random() < 0.5:  # A post may open with a word that looks like a name.
        opening = opening.capitalize()
    claim = " ".join([opening, draw.choice(_names(title)), *kept, *own[before:]]).strip()
    return claim.lower() if draw.random() < 0.1 else claim


def _names(title: str) -> list[str]:
    """A title without its qualifier, and the surname if it looks like a person's."""
    name = title.partition(" (")[0]
    return [name, name.split()[1]] if re.fullmatch(r"\w+ [A-Z]\w+", name) else [name]


def _in_another_language(claim: str) -> str:
    """Only names and numbers still match, while the claim's vector stays as it was."""
    return re.sub(r"\b[a-z]{4,}", lambda word: word[0][::-1], claim)
