"""Create the runs tables."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "run_facts",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("object_id", sa.Integer(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("pinned", sa.Boolean(), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("sources", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.PrimaryKeyConstraint("run_id", "object_id", "place", name=op.f("run_facts_pkey")),
        schema="tdb_truth",
    )
    op.create_table(
        "runs",
        sa.Column("run_id", sa.Integer(), sa.Identity(always=True), nullable=False),
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("chosen_method", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("settings", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("distances", postgresql.ARRAY(sa.Double()), nullable=False),
        sa.Column("converged", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["tdb_truth.datasets.dataset_id"],
            name=op.f("runs_dataset_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("runs_pkey")),
        schema="tdb_truth",
    )
    op.create_index(
        op.f("runs_dataset_id_idx"), "runs", ["dataset_id"], unique=False, schema="tdb_truth"
    )
    op.create_table(
        "current_runs",
        sa.Column("dataset_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("previous_run_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["tdb_truth.datasets.dataset_id"],
            name=op.f("current_runs_dataset_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["previous_run_id"],
            ["tdb_truth.runs.run_id"],
            name=op.f("current_runs_previous_run_id_fkey"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["tdb_truth.runs.run_id"],
            name=op.f("current_runs_run_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("dataset_id", name=op.f("current_runs_pkey")),
        schema="tdb_truth",
    )
    op.create_table(
        "run_sources",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("attribute_id", sa.Integer(), nullable=False),
        sa.Column("reliability", sa.Double(), nullable=True),
        sa.Column("history", postgresql.ARRAY(sa.Double()), nullable=False),
        sa.Column("claims", sa.Integer(), nullable=False),
        sa.Column("overlapping_claims", sa.Integer(), nullable=False),
        sa.Column("contested_claims", sa.Integer(), nullable=False),
        sa.Column("coverage", sa.Double(), nullable=False),
        sa.Column("prior", sa.Double(), nullable=True),
        sa.CheckConstraint(
            "reliability BETWEEN 0 AND 1", name="run_sources_reliability_is_a_share"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["tdb_truth.runs.run_id"],
            name=op.f("run_sources_run_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "run_id", "source_id", "attribute_id", name=op.f("run_sources_pkey")
        ),
        schema="tdb_truth",
    )
