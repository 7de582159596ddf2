import numpy as np
import psycopg
import pytest

import tdb
from tdb.db import connect
from tdb.embedding import encoders

ROWS, DIMENSIONS = 3000, 16
POINTS = np.random.default_rng(0).normal(size=(ROWS, DIMENSIONS)).astype(np.float32)
POINTS /= np.linalg.norm(POINTS, axis=1, keepdims=True)


class Points:
    """Sentence "7" lies at POINTS[7]."""

    def encode(self, texts, claims=False):
        return POINTS[[int(text) if text.isdigit() else 0 for text in texts]]


@pytest.fixture
def points(corpus, vector_db, monkeypatch):
    monkeypatch.setattr(encoders, "load", lambda model: Points())
    corpus.write("Few", *map(str, range(600)))
    corpus.write("Many", *map(str, range(600, ROWS)))
    tdb.embed(model="test/points", context="sentence")
    return corpus


def found(corpus, vector, n, among=None):
    return [int(text) for text, _ in corpus.nearest(vector, n, among)]


def exact(vector, n, rows=range(ROWS)):
    return sorted(rows, key=lambda row: -POINTS[row] @ vector)[:n]


def test_the_index_returns_as_many_as_asked_and_nearly_all_of_the_nearest(points):
    scans = "SELECT pg_stat_get_xact_numscans('tdb_wiki.vectors_1_hnsw'::regclass)"
    with points.conn.transaction():
        for n in (1, 100, 500, 1500):
            rows = points.nearest(3 * POINTS[n], n)
            assert len(rows) == n and rows[0] == (str(n), pytest.approx(1, abs=1e-3))
            assert [row[1] for row in rows] == sorted((row[1] for row in rows), reverse=True)
            assert len({int(text) for text, _ in rows} & {*exact(POINTS[n], n)}) >= 0.95 * n
        assert points.conn.execute(scans).fetchone() == (4,)
    assert sorted(found(points, POINTS[0], ROWS + 1)) == list(range(ROWS))


@pytest.mark.parametrize("chosen", [None, "77"])
def test_a_search_leaves_the_settings_of_its_transaction_alone(points, chosen):
    with connect() as points.conn, points.conn.transaction():
        if chosen:
            points.conn.execute(f"SET hnsw.ef_search = {chosen}")
        assert found(points, POINTS[5], 1) == [5]
        settings = (
            "SELECT current_setting('hnsw.ef_search'), current_setting('hnsw.iterative_scan')"
        )
        assert points.conn.execute(settings).fetchone() == (chosen or "40", "off")


def test_a_filter_still_returns_as_many_as_asked(points):
    rows = range(0, ROWS, 5)
    for padding in (0, 30_000):  # a long list goes through the index
        among = [row + 1 for row in rows] + list(range(ROWS + 1, ROWS + padding))
        result = found(points, POINTS[1], 500, among)
        assert len(result) == 500 and set(result) <= set(rows)
        assert result[:5] == exact(POINTS[1], 5, rows)
    assert found(points, POINTS[1], 500, []) == []


def test_deleted_sentences_are_skipped_even_when_the_index_gives_up(points):
    points.conn.execute("DELETE FROM tdb_wiki.articles WHERE title = 'Many'")
    points.conn.execute("SET hnsw.max_scan_tuples = 1")
    result = found(points, POINTS[700], 500)
    assert len(result) == 500 and max(result) < 600


def test_similarities_of_given_sentences(points):
    rows = points.conn.execute(
        "SELECT * FROM tdb_wiki.context_similarities(1, %s::real[], '{5, 9, 99999}') ORDER BY 1",
        [POINTS[0].tolist()],
    )
    assert dict(rows.fetchall()) == pytest.approx(
        {5: POINTS[4] @ POINTS[0], 9: POINTS[8] @ POINTS[0]}, abs=1e-3
    )


def test_a_vector_of_another_model_is_refused(points):
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=r"3 dimensions.*have 16"):
        points.nearest([1, 2, 3], 10)


def test_without_pgvector_there_are_no_neighbours(corpus):
    corpus.write("Albedo", "Snow is white.")
    assert corpus.nearest([1, 2, 3], 10) == []
