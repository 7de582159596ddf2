"""Index the words of articles' names."""

from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.execute("""
        CREATE INDEX article_names_words_idx ON tdb_wiki.article_names
        USING gin (to_tsvector('english', name_key))
    """)
