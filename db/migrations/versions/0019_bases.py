"""Keep what each saved verdict rests on, so that a later check can reuse it."""

from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.execute("ALTER TABLE tdb_wiki.saved_checks ADD basis text")
