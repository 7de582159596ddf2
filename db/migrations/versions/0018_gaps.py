"""Store how widely a quantity is disputed, and how many answers each source decides."""

from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE tdb_truth.run_objects ADD gap float8;
        ALTER TABLE tdb_truth.run_sources ADD decides integer;
        DROP VIEW IF EXISTS tdb_truth.silent_sources;
        DROP FUNCTION IF EXISTS tdb_truth.patience;
    """)
