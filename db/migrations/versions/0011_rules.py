"""Keep each dataset's rules in one table."""

from alembic import op

revision = "0011"
down_revision = "0010"

RULES = """
CREATE TABLE tdb_truth.rules (
    dataset_id integer NOT NULL REFERENCES tdb_truth.datasets ON DELETE CASCADE,
    rule text NOT NULL,
    attribute text NOT NULL,
    source text NOT NULL,
    value text NOT NULL,
    reason text NOT NULL,
    is_inferred boolean NOT NULL,
    PRIMARY KEY (dataset_id, rule, attribute, source, value)
);
"""


def upgrade() -> None:
    op.get_context().impl.static_output(RULES)
