"""The trainer, and the arithmetic that the database writes from its weights."""

import random

import numpy as np
import pytest
from dumps import cited

import tdb
from tdb.search import ranker, training
from tdb.search.ranker import Example

SCORED = """
SELECT f.*, scored.score, scored.answered
FROM tdb_wiki.search_terms(1, %s) AS t,
    tdb_wiki.matching_sentences(1, words, idfs, 80) AS ids,
    tdb_wiki.candidate_features(1, words, idfs, NULL, NULL, ids) AS f
    JOIN tdb_wiki.scored_sources(1, words, idfs, NULL, NULL, ids) AS scored USING (identifier_key)
"""


def test_the_database_scores_as_the_trainer_does(wiki, conn):
    draw = np.random.default_rng(0)

    def network(*names):
        return {name: draw.normal(size=7).round(3).tolist() for name in ("constant", *names)}

    source = network("share", "citing_articles", "in_lead", "votes")
    answer = network("claim_size", "best_share", "top_score", "rivals")
    conn.execute(ranker.as_sql({"lexical": {"source": source, "answer": answer}}))
    cursor = conn.execute(SCORED, ["Snow reflects light, glaciers darken and trams are blue"])
    names = [column.name for column in cursor.description]
    columns = dict(zip(names, np.array(cursor.fetchall()).T, strict=True))
    example = Example(columns, np.zeros(4, bool))
    odds = np.exp(ranker.scores(source, example))
    assert columns["score"] == pytest.approx(odds / odds.sum(), rel=1e-4)
    [log_odds] = ranker.scores(answer, ranker.answer_of(source, example))
    assert columns["answered"] == pytest.approx([1 / (1 + np.exp(-log_odds))] * 4, rel=1e-4)


@pytest.mark.slow
def test_the_chance_of_an_answer_is_calibrated():
    pytest.importorskip("torch")
    draw, ranking = np.random.default_rng(0), {"constant": [0.0], "share": [1.0]}

    def example(chance, relevant):
        features = {"share": np.float32([0]), "best_share": np.float32([chance])}
        return Example(features, np.array([relevant]))

    chances = [0.05, 0.3, 0.9]
    examples = [example(chance, draw.random() < chance) for chance in chances * 600]
    answer = ranker.fit_answer(ranking, examples, units=2)
    for chance in chances:
        [log_odds] = ranker.scores(answer, ranker.answer_of(ranking, example(chance, False)))
        assert 1 / (1 + np.exp(-log_odds)) == pytest.approx(chance, abs=0.04)


@pytest.mark.slow
def test_training_gives_weights_that_find_a_sentence_s_source(vector_db, conn, load, monkeypatch):
    pytest.importorskip("torch")
    draw = random.Random(0)
    words = ["".join(draw.choices("bdfgklmnprtvaou", k=7)) for _ in range(1500)]
    topics = [draw.sample(words, 12) for _ in range(60)]

    def sentence():
        n = draw.randrange(len(topics))
        said = draw.sample(topics[n], draw.choice([0, 8])) + draw.sample(words, 8)
        return cited(" ".join(said).capitalize() + ".", n)

    load({f"Name{n}": "\n\n".join(sentence() for _ in range(4)) for n in range(100)})
    tdb.embed()
    monkeypatch.setattr(training, "FOLDS", 2)
    conn.execute(training.train(conn, 1, sentences=200))
    for mode in training.MODES:
        found = tdb.find(
            [" ".join(topic) for topic in topics[:10]], k=1, mode=mode, include_weak=True
        )
        right = [row["url"] == f"http://example.org/{n}" for n, row in enumerate(found.dicts())]
        assert sum(right) >= 8
