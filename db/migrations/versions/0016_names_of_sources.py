"""Find a source by any of its identifiers, and a rating by its publisher's name."""

from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.execute("""
        CREATE INDEX identifiers_other_idx ON tdb_wiki.identifiers (corpus_id, identifier)
        INCLUDE (article_id) WHERE rank > 1;

        ALTER TABLE tdb_wiki.ratings ADD names text[] GENERATED ALWAYS AS (regexp_split_to_array(
            lower(coalesce(publisher, '') || CASE path WHEN '' THEN ',' || domain ELSE '' END),
            '(^| *[(),] *)+(the )?'
        )) STORED;
        CREATE INDEX ratings_names_idx ON tdb_wiki.ratings USING gin (names);
    """)
