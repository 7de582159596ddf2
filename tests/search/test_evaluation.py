"""The split, the measures and the paper's two methods."""

import random
from math import log

import ir_measures
import pytest
from ir_measures import AP, P, nDCG

import tdb
from tdb.embedding.vectors import encode_claims
from tdb.reproductions import baselines, metrics
from tdb.reproductions.split import Query, Split, fever_queries, split_articles, wikipedia_queries


def cited(sentence, *paths):
    return sentence + "".join(f"<ref>http://a.org/{path}</ref>" for path in paths) + "\n\n"


def urls(*paths):
    return [f"URL:http://a.org/{path}" for path in paths]


@pytest.mark.parametrize("k", [5, 10])
def test_measures_agree_with_ir_measures(k):
    draw, pool = random.Random(k), [f"s{n}" for n in range(25)]
    for _ in range(100):
        ranking, relevant = draw.sample(pool, 15), draw.sample(pool, draw.randint(1, 14))
        theirs = ir_measures.calc_aggregate(
            [nDCG @ k, AP @ k, P @ k],
            {"q": dict.fromkeys(relevant, 1)},
            {"q": {source: -float(rank) for rank, source in enumerate(ranking)}},
        )
        assert metrics.ndcg(ranking, relevant, k) == pytest.approx(theirs[nDCG @ k])
        # The same sum of precisions, which the paper divides by the hits.
        total = metrics.average_precision(ranking, relevant, k) * theirs[P @ k] * k
        assert total == pytest.approx(theirs[AP @ k] * len(relevant))


def test_the_split_is_seeded_and_keeps_near_duplicates_together(conn, load):
    load({f"T{n}": cited("A fact.", n) for n in range(1, 501)})
    split = split_articles(conn, 1)
    assert sorted(split.training + split.test) == list(range(1, 501))
    assert 80 <= len(split.test) <= 120
    assert split == split_articles(conn, 1) != split_articles(conn, 1, seed="other")
    chain = [*split.test[:2], *split.training[:2]]
    pairs = [(f"T{chain[a]}", f"T{chain[b]}") for a, b in ((0, 2), (1, 3), (3, 2))]
    assert len(set(chain) & set(split_articles(conn, 1, together=pairs).test)) in (0, 4)
    half = split_articles(conn, 1, sample=0.5)
    assert set(half.test) < set(split.test) and set(half.training) < set(split.training)
    assert 170 <= len(half.training) <= 230


def test_only_sources_that_training_cites_are_relevant(conn, load, tmp_path):
    asks = cited("Both.", "old", "new") + cited("Unknown.", "new") + cited("* Listed.", "old")
    load({"Known": cited("A fact.", "old"), "Asks": asks})
    split = Split(1, training=[1], test=[2])
    assert wikipedia_queries(conn, split) == [
        Query("wikipedia", "Asks", "Asks. Both.", urls("old"))
    ]
    fever = tmp_path / "REFUTES.csv"
    fever.write_text(
        "One.\tURL:http://a.org/old\tURL:http://a.org/new\t\nTwo.\tURL:http://a.org/new\t"
    )
    tdb.load_fever(fever)
    assert fever_queries(conn, split) == [Query("refutes", "One.", "One.", urls("old"))]


def test_bm25_ranks_a_source_by_all_of_its_contexts(conn, load):
    load({"X": cited("Red fox.", "both") + cited("Blue owl.", "both") + cited("Red red.", "red")})
    with baselines.pseudo_documents(conn, 1, "sentence"):
        assert baselines.rank_by_bm25(conn, 1, "red") == urls("red", "both")
        assert baselines.rank_by_bm25(conn, 1, "red owls") == urls("both", "red")
        [(scores,)] = conn.execute("SELECT scores FROM pseudo_postings WHERE term = 'owl'")
        assert scores == pytest.approx([log(2) * 2.2 / (1 + 1.2 * (0.25 + 0.75 * 4 / 3))])
    with baselines.pseudo_documents(conn, 1, bags=[(1, ["red fox"]), (3, ["red"])]):
        assert baselines.rank_by_bm25(conn, 1, ["red fox"]) == urls("both")


@pytest.mark.onnx
def test_nearest_contexts_give_their_sources_in_order_and_once(vector_db, conn, load):
    cats = cited("Cats purr.", "cat", "pet") + cited("Dogs bark.", "dog", "pet")
    load({"X": cats + cited("Interest rates rose.", "bank")})
    tdb.embed()
    [vector] = encode_claims(conn, 1, ["A kitten is purring"]).tolist()
    assert baselines.rank_by_nearest(conn, 1, vector) == urls("cat", "pet", "dog", "bank")
    assert baselines.rank_by_nearest(conn, 1, vector, neighbours=1) == urls("cat", "pet")
