"""Index each corpus again, with what the new ranker reads and with Chinese in one script."""

from alembic import op

revision = "0022"
down_revision = "0021"

_DROP = """
DROP VIEW IF EXISTS tdb_wiki.ranking_weights, tdb_wiki.match_weights;
DROP FUNCTION IF EXISTS
    tdb_wiki.citing_sentences, tdb_wiki.with_title, tdb_wiki.understood,
    tdb_wiki.candidate_sentences, tdb_wiki.candidate_features, tdb_wiki.tests_answer,
    tdb_wiki.lexical_scores, tdb_wiki.hybrid_scores, tdb_wiki.scored_sources,
    tdb_wiki.best_sources, tdb_wiki.find_sources, tdb_wiki.names_another, tdb_wiki.names_by_part;
"""

_DOCUMENTS = """
TRUNCATE tdb_wiki.documents;
ALTER TABLE tdb_wiki.documents
    ADD article_size integer NOT NULL, ADD sentence_length smallint NOT NULL,
    ADD source_length smallint NOT NULL, ADD title_terms_in_source smallint NOT NULL,
    ADD year smallint;
"""

# A corpus that has documents was indexed by an earlier step of the same upgrade.
_FINISH = """
CREATE PROCEDURE tdb_retired.finish_0022() LANGUAGE plpgsql AS $$
DECLARE
    corpus record;
BEGIN
    FOR corpus IN
        SELECT corpus_id, name FROM tdb_wiki.corpora AS c
        WHERE NOT EXISTS (SELECT FROM tdb_wiki.documents AS d WHERE d.corpus_id = c.corpus_id)
        ORDER BY corpus_id
    LOOP
        RAISE NOTICE 'Indexing corpus %.', corpus.name;
        PERFORM tdb_wiki.rebuild_index(corpus.corpus_id);
    END LOOP;
END
$$;
"""


def upgrade() -> None:
    for statements in (_DROP, _DOCUMENTS, _FINISH):
        op.execute(statements)
