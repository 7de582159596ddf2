"""Fit the weights that rank sources and say "no good match", and write them as SQL.

Only training articles are used, and only the FEVER claims that search_quality.py leaves out. Each
fifth of the training articles in turn asks the questions, and the others answer.
"""

import random
import textwrap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from search_corpus import opened

from tdb.reproductions.split import (
    TEST_SHARE,
    Query,
    Split,
    fever_queries,
    hash_fractions,
    is_for_fitting,
    training_only,
    wikipedia_queries,
)

TARGET = Path(__file__).parent.parent / "sql/search/schema/weights.sql"
MODES = ("lexical", "hybrid")
FOLDS = 5
SENTENCES_ASKED, FRAGMENTS = 1_000, 250  # in each fold
HIDDEN = 8
SIZE, LONG = (
    2,
    1.45,
)  # The feature of coverage that measures a claim's size, and where long claims begin.
# The share of covered claims that pass. Each point above it lets in a tenth of the uncovered ones.
KEPT = 0.92

FEATURES = """
SELECT identifier, features, coverage FROM tdb_wiki.source_features(
    %(corpus)s, %(claim)s, %(vector)b::real[],
    tdb_wiki.candidate_sentences(%(corpus)s, %(claim)s, %(vector)b::real[])
)
"""
SENTENCES = """
SELECT title, sentence, array_agg(identifier) FROM tdb.cited_sentences
WHERE corpus = %s AND identifier IS NOT NULL AND place = 'prose'
GROUP BY title, sentence ORDER BY md5(%s || sentence) LIMIT %s
"""


class Example(NamedTuple):
    """A query's candidates: a row of features for each, and whether it is relevant."""

    query: Query
    features: np.ndarray
    relevant: np.ndarray
    coverage: list[float]


def fragments(corpus, fold):
    """Claims about any part of a known article: its title, and some words of a cited sentence.

    FEVER asks only about leads. With it alone, the fit would prefer a lead to a closer sentence.
    """
    draw = random.Random(fold)
    rows = corpus.conn.execute(SENTENCES, [corpus.name, str(fold), FRAGMENTS])
    for title, sentence, identifiers in rows:
        words, size = sentence.split(), draw.choice([5, 8, 12, 30])
        start = draw.randrange(max(1, len(words) - size + 1))
        kept = [word for word in words[start : start + size] if draw.random() < 0.75]
        yield Query("fragment", title, " ".join([title.split(" (")[0], *kept]), identifiers)


def uncited_claims(corpus, fold):
    """FEVER claims with no relevant source: they only tell whether their article is known."""
    titles = corpus.titles()
    for n, (claim, pages) in enumerate(corpus.fever_pages().items()):
        if is_for_fitting(article := min(pages)):
            kind = "covered" if pages & titles else "uncovered"
            if kind == "uncovered" or n % FOLDS == fold:
                yield from (Query(kind, article, text, []) for text in wordings(claim, article))


def wordings(claim, article):
    """FEVER's claims start with a whole title, where people often write only a surname."""
    yield claim
    name = article.split(" (")[0]
    if len(name.split()) == 2 and claim.startswith(name):
        yield claim.split(" ", 1)[1]


def gather(corpus):
    """The examples of each mode."""
    conn, examples = corpus.conn, {mode: [] for mode in MODES}
    drawn = hash_fractions(conn, corpus.corpus_id, corpus.near_duplicates())
    folds = {a: int(n * 1e6) % FOLDS for a, n in drawn.items() if n >= TEST_SHARE}
    for fold in range(FOLDS):
        sides = ([a for a in folds if (folds[a] == fold) == asks] for asks in (False, True))
        split = Split(corpus.corpus_id, *sides)
        queries = wikipedia_queries(conn, split)
        queries = random.Random(fold).sample(queries, min(len(queries), SENTENCES_ASKED))
        queries += [q for q in fever_queries(conn, split) if is_for_fitting(q.article)]
        with training_only(conn, split):
            queries += [*fragments(corpus, fold), *uncited_claims(corpus, fold)]
            vectors = corpus.encode(query.text for query in queries)
            for query in queries:
                for mode, vector in zip(MODES, (None, vectors[query.text]), strict=True):
                    asked = {"corpus": corpus.corpus_id, "claim": query.text, "vector": vector}
                    if rows := conn.execute(FEATURES, asked, binary=True).fetchall():
                        features = np.array([row[1] for row in rows], np.float32)
                        relevant = np.array([row[0] in query.relevant for row in rows])
                        examples[mode].append(Example(query, features, relevant, rows[0][2]))
        print(f"Fold {fold + 1} of {FOLDS}: {len(queries):,} queries", flush=True)
    return examples


class Network(NamedTuple):
    """A linear score, plus one layer of rectified units that lets features interact."""

    linear: np.ndarray
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray

    def units(self, x):
        return np.maximum(x @ self.hidden + self.bias, 0)

    def __call__(self, x):
        return x @ self.linear + self.units(x) @ self.output


def standardiser(x):
    """The mean of each feature, and what scales it to a deviation of 1, or to 0 if constant."""
    deviation = x.std(axis=0, dtype=float)
    return x.mean(axis=0, dtype=float), (deviation > 1e-6) / np.maximum(deviation, 1e-6)


def fit_network(examples, epochs=20, batch=32, decay=1e-3):
    """Minimise the cross-entropy of a softmax over each query's candidates, by Adam."""
    examples = [example for example in examples if example.relevant.any()]
    centre, scale = standardiser(np.concatenate([example.features for example in examples]))
    inputs = [((example.features - centre) * scale).astype("f") for example in examples]
    targets = [(example.relevant / example.relevant.sum()).astype("f") for example in examples]
    draw, width = np.random.default_rng(0), len(centre)
    shapes = [(0, width), (0.15, (width, HIDDEN)), (0, HIDDEN), (0.3, HIDDEN)]
    net = Network(*(draw.normal(0, spread, shape).astype("f") for spread, shape in shapes))
    first, second = ([np.zeros_like(weights) for weights in net] for _ in range(2))
    steps = epochs * len(examples) // batch
    for step in range(1, steps + 1):
        chosen = draw.integers(len(examples), size=batch)
        x, y = (np.concatenate([side[n] for n in chosen]) for side in (inputs, targets))
        sizes = np.array([len(inputs[n]) for n in chosen])
        starts, scores, units = sizes.cumsum() - sizes, net(x), net.units(x)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
        error = (odds / np.add.reduceat(odds, starts).repeat(sizes) - y) / batch
        inner = error[:, None] * net.output * (units > 0)
        slopes = (error @ x, x.T @ inner, inner.sum(axis=0), error @ units)
        for weights, slope, m, v in zip(net, slopes, first, second, strict=True):
            slope += decay * weights
            m += 0.1 * (slope - m)
            v += 0.01 * (slope**2 - v)
            weights -= 0.02 * (1 - step / steps) * m / (np.sqrt(v) + 1e-8)
    hidden = net.hidden * scale[:, None]
    return Network(net.linear * scale, hidden, net.bias - centre @ hidden, net.output)


def coverage_examples(examples, net, long):
    """The features of the long or of the short claims, and whether each is covered."""
    rows = []
    for query, features, relevant, coverage in examples:
        # FEVER's claims are short. A long sentence counts as covered if the ranking answers it.
        if query.kind == "wikipedia" and long and coverage[SIZE] > LONG:
            rows.append((coverage, relevant[np.argsort(-net(features))[:10]].any()))
        elif query.kind not in ("wikipedia", "fragment") and not long:
            rows.append((coverage, query.kind != "uncovered"))
    x, covered = (np.array(column) for column in zip(*rows, strict=True))
    x[:, SIZE] = 0  # Length alone must not make a good match.
    return x, covered


def fit_coverage(x, covered):
    """Logistic regression. Its constant lets the share KEPT of the covered claims through."""
    centre, scale = standardiser(x)
    z, weights = np.c_[(x - centre) * scale, np.ones(len(x))], np.zeros(x.shape[1] + 1)
    for _ in range(3_000):
        weights -= 0.3 * (1 / (1 + np.exp(-z @ weights)) - covered) @ z / len(x)
        weights[:-1] = weights[:-1].clip(0)  # No kind of likeness counts against a match.
    weights = weights[:-1] * scale
    return weights, -np.quantile(x[covered] @ weights, 1 - KEPT)


def weighted_sum(weights, constant=None):
    terms = [f"{weight:+.4f}~*~x{n}" for n, weight in enumerate(weights, 1) if round(weight, 4)]
    return " ".join(terms if constant is None else [f"{constant:+.4f}", *terms]).removeprefix("+")


def function(name, width, *terms):
    """An SQL function of the features. A tilde is a space where no line may break."""
    columns = ", ".join(f"x[{n}]~AS~x{n}" for n in range(1, width + 1))
    spaced = (term.replace(" +", " +~").replace(" -", " -~") for term in terms)
    lines = (
        textwrap.fill(line, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
        for line in ("SELECT", *spaced, f"FROM (SELECT {columns} OFFSET~0) AS~features")
    )
    return (
        f"CREATE OR REPLACE FUNCTION tdb_wiki.{name}(x float8[]) RETURNS SETOF float8\n"
        "LANGUAGE sql IMMUTABLE PARALLEL SAFE\nAS $$\n{}\n$$;\n"
    ).format("\n".join(lines).replace("~", " "))


def write(examples):
    parts = [
        "-- Weights over the features of 30_features.sql, written by benchmarks/fit_ranking.py.\n"
        "-- A score is a source's log-odds. A claim has a good match if its coverage is above 0,\n"
        "-- as it always is when one document holds four fifths of its terms, by weight.\n"
        "-- The features become columns, which are quicker to read than an array's elements.\n"
    ]
    for mode in MODES:
        net = fit_network(examples[mode])
        units = (
            f"{'-' if output < 0 else '+'}~{abs(output):.4f}~*~greatest(0, {weighted_sum(*unit)})"
            for output, *unit in zip(net.output, net.hidden.T, net.bias, strict=True)
        )
        short, long = (
            weighted_sum(*fit_coverage(*coverage_examples(examples[mode], net, long)))
            for long in (False, True)
        )
        # FEVER's claims nearly all start with an article's title, which a good match need not do.
        cases = ("WHEN x1 > 0.8 THEN 1", f"WHEN x{SIZE + 1} > {LONG} THEN {long}", f"ELSE {short}")
        parts += [
            function(f"{mode}_score", len(net.linear), weighted_sum(net.linear), *units),
            function(f"{mode}_coverage", len(examples[mode][0].coverage), "CASE", *cases, "END"),
        ]
    TARGET.write_text("\n".join(parts))


if __name__ == "__main__":
    with opened(__doc__) as corpus:
        write(gather(corpus))
