"""A corpus written straight into its tables, and a model small enough to read."""

import pytest

ADD_ARTICLE = """
WITH counted AS (
    UPDATE tdb_wiki.corpora
    SET last_article_id = last_article_id + 1,
        last_sentence_id = last_sentence_id + cardinality(%(sentences)s::text[])
    WHERE corpus_id = %(id)s
    RETURNING *, last_sentence_id - cardinality(%(sentences)s::text[]) AS before
), article AS (
    INSERT INTO tdb_wiki.articles (
        corpus_id, article_id, title, names, short_footnotes, text, sentence_starts,
        sentence_places, extraction_version
    )
    SELECT corpus_id, last_article_id, %(title)s, 0, 0, '', '{}', '', 2 FROM counted
)
INSERT INTO tdb_wiki.sentences
    (corpus_id, sentence_id, article_id, start_offset, previous_text, place, text)
SELECT corpus_id, before + n, last_article_id, 0, '', 'prose', text
FROM counted, unnest(%(sentences)s::text[]) WITH ORDINALITY AS s (text, n)
"""


class Corpus:
    def __init__(self, conn, name):
        self.conn = conn
        [(self.id,)] = conn.execute(
            "INSERT INTO tdb_wiki.corpora (name, language, search_config)"
            " VALUES (%s, 'en', 'english') RETURNING corpus_id",
            [name],
        )

    def write(self, title, *sentences):
        """Add an article, in place of any of that title."""
        key = {"id": self.id, "title": title, "sentences": list(sentences)}
        self.conn.execute(
            "DELETE FROM tdb_wiki.articles WHERE corpus_id = %(id)s AND title = %(title)s", key
        )
        self.conn.execute(ADD_ARTICLE, key)

    def nearest(self, vector, n, among=None):
        """The text and the similarity of each of the nearest sentences."""
        return self.conn.execute(
            "SELECT s.text, near.similarity FROM tdb_wiki.nearest_contexts("
            " tdb_wiki.current_embedding(%(id)s), %(vector)s::real[], %(n)s, %(among)s::integer[]"
            ") WITH ORDINALITY AS near"
            " LEFT JOIN tdb_wiki.sentences AS s"
            " ON (s.corpus_id, s.sentence_id) = (%(id)s, near.sentence_id) ORDER BY ordinality",
            {"id": self.id, "vector": [float(x) for x in vector], "n": n, "among": among},
        ).fetchall()


@pytest.fixture
def corpus(conn):
    return Corpus(conn, "wikipedia")


@pytest.fixture
def word_vectors(tmp_path):
    pytest.importorskip("sentence_transformers")
    path = tmp_path / "words.txt"
    path.write_text("snow 1 0 0\nlight 0 1 0\nguitar 0 0 1\nmap 1 1 1\n")
    return path
