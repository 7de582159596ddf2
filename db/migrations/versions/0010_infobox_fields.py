"""Keep the fields of infoboxes. A corpus gains them at its next load."""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE tdb_wiki.infobox_fields (
            corpus_id integer, article_id integer, position integer, citation_id integer,
            in_lead boolean NOT NULL, infobox text NOT NULL, field text NOT NULL,
            value text NOT NULL,
            PRIMARY KEY (corpus_id, article_id, position)
        );
        ALTER TABLE tdb_wiki.infobox_fields ALTER value SET STATISTICS 0;
    """)
