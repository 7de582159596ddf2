"""Remember the pages that an export lacks, and let a moved article wait for its new title."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE tdb_wiki.absences (
            corpus_id integer REFERENCES tdb_wiki.corpora ON DELETE CASCADE,
            page_id bigint,
            since date NOT NULL,
            PRIMARY KEY (corpus_id, page_id)
        );
        ALTER TABLE tdb_wiki.articles
            DROP CONSTRAINT articles_identified,
            ADD CONSTRAINT articles_identified CHECK (num_nonnulls(title, page_id, digest) > 0);
    """)
