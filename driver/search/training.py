"""Train the ranker on a loaded and embedded corpus.

Only training articles are used, and only the FEVER claims that no benchmark reports on. Each fifth
of those articles in turn asks the questions, and the others answer.
"""

import logging
import random
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tdb import sql
from tdb.db import Connection, TdbError
from tdb.embedding.vectors import encode_claims
from tdb.reproductions import split
from tdb.reproductions.split import Query, Split
from tdb.search import ranker
from tdb.search.ranker import Example, Ranker

log = logging.getLogger("tdb")

# The hidden units of each sign. Each costs time, of which a hybrid search has more to spare.
UNITS = {"lexical": 4, "hybrid": 8}
MODES = tuple(UNITS)
FOLDS = 5

# The features of a claim that the tests of a good match may use. Its size alone is no sign.
_TITLES = ("best_title", "best_share_with_title", "best_weight_with_title", "best_with_whole_title")
_RESEMBLANCE = ("best_bm25", "best_cosine", "best_share", "best_subject", *_TITLES)
_KEPT = {"subject known": 0.95, "answered": 0.9}
_SQL = sql.queries("search/training")


class Asked(NamedTuple):
    """A claim that was put to the corpus, and its candidates."""

    kind: str
    example: Example
    is_long: bool  # Whether ranking.sql gives it the test "answered".


def train(
    conn: Connection,
    corpus_id: int,
    *,
    together: Iterable[tuple[str, str]] = (),
    subjects: Mapping[str, str] | None = None,
    sentences: int = 1700,
) -> str:
    """The text of a new weights.sql. Executing it makes this database's searches use it.

    `together` pairs the titles of near-duplicates. `subjects` gives more claims, each with the
    title of its article, loaded or not. Each fold asks about this many held-out `sentences`.
    """
    asked = gather(conn, corpus_id, together, subjects or {}, sentences)
    return ranker.as_sql({mode: fit(asked[mode], UNITS[mode]) for mode in MODES})


def gather(
    conn: Connection,
    corpus_id: int,
    together: Iterable[tuple[str, str]],
    subjects: Mapping[str, str],
    sentences: int,
) -> dict[str, list[Asked]]:
    """The examples of each mode."""
    fractions = split.hash_fractions(conn, corpus_id, together)
    folds = {a: int(n * 1e6) % FOLDS for a, n in fractions.items() if n >= split.TEST_SHARE}
    asked: dict[str, list[Asked]] = {mode: [] for mode in MODES}
    for fold in range(FOLDS):
        draw = random.Random(fold)
        held_out = [article for article in folds if folds[article] == fold]
        sides = Split(corpus_id, sorted(folds.keys() - set(held_out)), held_out)
        queries = split.wikipedia_queries(conn, sides)
        queries = draw.sample(queries, min(len(queries), sentences))
        queries += [q for q in split.fever_queries(conn, sides) if split.is_for_fitting(q.article)]
        queries += _in_other_words(conn, sides, sentences // 8, draw)
        with split.training_only(conn, sides):
            queries += _about_subjects(conn, corpus_id, subjects, fold)
            for query in queries:
                asked["lexical"] += _ask(conn, corpus_id, query, None)
            queries = draw.sample(queries, len(queries) // 2)  # A hybrid search takes far longer.
            vectors = encode_claims(conn, corpus_id, [query.text for query in queries])
            if vectors is None:
                raise TdbError("Training needs the corpus's vectors. Run `tdb embed` first.")
            for query, vector in zip(queries, vectors.tolist(), strict=True):
                if query.kind == "fragment" and draw.random() < 0.3:
                    query = query._replace(text=_in_another_language(query.text))
                asked["hybrid"] += _ask(conn, corpus_id, query, vector)
        log.info("Asked fold %s of %s.", fold + 1, FOLDS)
    return asked


def fit(asked: list[Asked], units: int) -> Ranker:
    """The ranking, and the two tests of a good match."""
    # Those of titles add nothing to the ranking, where each feature costs time.
    names = [name for name in asked[0].example.features if name not in _TITLES]
    # FEVER's claims count twice, since they are few, and the only ones that people wrote.
    written = [claim for claim in asked if claim.kind in ("supports", "refutes")]
    ranking = ranker.fit_ranking([claim.example for claim in asked + written], names, units)
    long = [claim.example for claim in asked if claim.kind == "wikipedia" and claim.is_long]
    answered = [bool(e.relevant[np.argsort(-ranker.scores(ranking, e))[:10]].any()) for e in long]
    # Pieces of cited sentences nearly always pass, and would make the threshold too strict.
    about = [(e, k != "unknown") for k, e, _ in asked if k not in ("wikipedia", "fragment", "post")]
    outcomes = {
        "subject known": ([example for example, _ in about], [known for _, known in about]),
        "answered": (long, answered),
    }
    return Ranker(
        ranking,
        {test: ranker.fit_test(*outcomes[test], _RESEMBLANCE, _KEPT[test]) for test in outcomes},
    )


def _ask(conn: Connection, corpus_id: int, query: Query, vector: list[float] | None) -> list[Asked]:
    """The claim's example, if it has candidates."""
    arguments = {"corpus_id": corpus_id, "claim": query.text, "vector": vector}
    cursor = conn.execute(_SQL["features"], arguments, binary=True)
    if not (rows := cursor.fetchall()):
        return []
    columns = zip(cursor.description or (), zip(*rows, strict=True), strict=True)
    by_name = {column.name: values for column, values in columns}
    relevant = np.array([identifier in query.relevant for identifier in by_name.pop("identifier")])
    is_long = by_name.pop("is_long")[0]
    for name in ("identifier_key", "articles", "sentence_id"):
        del by_name[name]
    features = {name: np.array(values, np.float32) for name, values in by_name.items()}
    return [Asked(query.kind, Example(features, relevant), is_long)]


def _in_other_words(conn: Connection, sides: Split, n: int, draw: random.Random) -> Iterator[Query]:
    """Claims about any part of an article, cited or not, and about articles that are held out.

    FEVER asks only about leads. With it alone, the fit would prefer a lead to a closer sentence.
    """
    for articles, known in ((sides.training, True), (sides.test, False)):
        sample = {"corpus_id": sides.corpus_id, "articles": articles, "n": n, "seed": draw.random()}
        rows = conn.execute(_SQL["sentences"], sample).fetchall()
        for title, sentence, identifiers, passage in rows:
            unrelated = [word for word in draw.choice(rows)[1].split() if word.islower()]
            if known:
                yield Query("fragment", title, _worded(title, sentence, [], draw), identifiers)
                yield Query("post", title, _worded(title, sentence, unrelated, draw), identifiers)
            text = _worded(title, passage, unrelated, draw)
            yield Query("known" if known else "unknown", title, text, [])
            if not known:
                yield Query("unknown", title, _worded(title, sentence, [], draw), [])


def _worded(title: str, text: str, unrelated: list[str], draw: random.Random) -> str:
    """The title or its surname, and some words of the text. People add words of their own."""
    words, size = text.split(), draw.choice([3, 4, 6, 8, 12, 30])
    start = draw.randrange(max(1, len(words) - size + 1))
    kept = [word for word in words[start : start + size] if draw.random() < 0.75]
    own = draw.sample(unrelated, min(len(unrelated), draw.choice([1, 1, 2, 3, 6])))
    before = draw.choice([0, 0, 2])
    name = draw.choice(_names(title))
    claim = " ".join([*own[:before], name, *kept, *own[before:]])
    return claim.lower() if draw.random() < 0.1 else claim


def _names(title: str) -> list[str]:
    """A title without its qualifier, and the surname if it looks like a person's."""
    name = title.partition(" (")[0]
    return [name, name.split()[1]] if re.fullmatch(r"\w+ [A-Z]\w+", name) else [name]


def _in_another_language(claim: str) -> str:
    """Only names and numbers still match, while the claim's vector stays as it was."""
    return re.sub(r"\b[a-z]{4,}", lambda word: word[0][::-1], claim)


def _about_subjects(
    conn: Connection, corpus_id: int, subjects: Mapping[str, str], fold: int
) -> Iterator[Query]:
    """Claims with no relevant source, which only tell whether their article is known."""
    titles: Collection[str] = {t for (t,) in conn.execute(_SQL["titles"], {"corpus_id": corpus_id})}
    for n, (claim, title) in enumerate(subjects.items()):
        if title not in titles or n % FOLDS == fold:
            whole, *_ = names = _names(title)
            for text in dict.fromkeys(claim.replace(whole, name) for name in names):
                yield Query("known" if title in titles else "unknown", title, text, [])
