"""Keep a checked claim's id, and why it is not settled."""

from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.execute("ALTER TABLE tdb_wiki.saved_checks ADD claim_id text, ADD reason text")
