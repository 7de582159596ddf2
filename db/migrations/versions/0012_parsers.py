"""Drop the parsers of values whose arguments have changed. Their definitions make them again."""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.execute("""
        DROP FUNCTION IF EXISTS
            tdb_truth.readings, tdb_truth.full_readings, tdb_truth.read_number,
            tdb_truth.read_date, tdb_truth.read_day, tdb_truth.calendar_day,
            tdb_truth.read_measure, tdb_truth.plain_measure, tdb_truth.unit_spelling,
            tdb_truth.code_digits;
        DROP VIEW IF EXISTS tdb_truth.units;
    """)
