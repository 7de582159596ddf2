"""Store how widely a quantity is disputed, and how many answers each source decides."""

from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE tdb_truth.run_objects ADD gap float8;
        ALTER TABLE tdb_truth.run_sources ADD decides integer;
        DROP VIEW IF EXISTS tdb_truth.choice_limits CASCADE;
        DROP TYPE IF EXISTS tdb_truth.choice, tdb_truth.solution CASCADE;
        DELETE FROM tdb_meta.definitions WHERE file LIKE 'truth/%';
    """)
