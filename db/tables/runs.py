"""Runs of truth discovery, and the results that they keep."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from tdb.db.tables.base import metadata

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("run_id", sa.Integer, sa.Identity(always=True), primary_key=True),
    sa.Column(
        "dataset_id",
        sa.Integer,
        sa.ForeignKey("tdb_truth.datasets.dataset_id", ondelete="CASCADE"),
        nullable=False,
        index=True,
    ),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("method", sa.Text, nullable=False),
    sa.Column("chosen_method", sa.Text, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("settings", JSONB, nullable=False),
    # How far the reliabilities moved in each iteration.
    sa.Column("distances", ARRAY(sa.Double), nullable=False),
    sa.Column("converged", sa.Boolean, nullable=False),
    sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
    sa.Column("finished_at", sa.DateTime(timezone=True), nullable=False),
    schema="tdb_truth",
)

current_runs = sa.Table(
    "current_runs",
    metadata,
    sa.Column(
        "dataset_id",
        sa.Integer,
        sa.ForeignKey("tdb_truth.datasets.dataset_id", ondelete="CASCADE"),
        primary_key=True,
        autoincrement=False,
    ),
    sa.Column(
        "run_id", sa.Integer, sa.ForeignKey(runs.c.run_id, ondelete="CASCADE"), nullable=False
    ),
    sa.Column("previous_run_id", sa.Integer, sa.ForeignKey(runs.c.run_id, ondelete="SET NULL")),
    schema="tdb_truth",
)

run_sources = sa.Table(
    "run_sources",
    metadata,
    sa.Column(
        "run_id", sa.Integer, sa.ForeignKey(runs.c.run_id, ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("source_id", sa.Integer, primary_key=True),
    # 0 where the reliability covers all attributes.
    sa.Column("attribute_id", sa.Integer, primary_key=True),
    sa.Column("reliability", sa.Double),
    sa.Column("history", ARRAY(sa.Double), nullable=False),
    sa.Column("claims", sa.Integer, nullable=False),
    sa.Column("overlapping_claims", sa.Integer, nullable=False),
    sa.Column("contested_claims", sa.Integer, nullable=False),
    sa.Column("coverage", sa.Double, nullable=False),
    sa.Column("prior", sa.Double),
    sa.CheckConstraint("reliability BETWEEN 0 AND 1", name="run_sources_reliability_is_a_share"),
    schema="tdb_truth",
)

# A foreign key would double the time of a run, so a trigger deletes these rows with their run.
run_facts = sa.Table(
    "run_facts",
    metadata,
    sa.Column("run_id", sa.Integer, primary_key=True),
    sa.Column("object_id", sa.Integer, primary_key=True),
    # The rank, with ties broken by the value's bytes.
    sa.Column("place", sa.Integer, primary_key=True),
    sa.Column("rank", sa.Integer, nullable=False),
    sa.Column("confidence", sa.Double, nullable=False),
    sa.Column("pinned", sa.Boolean, nullable=False),
    sa.Column("key", sa.Text(collation="C"), nullable=False),
    sa.Column("value", sa.Text, nullable=False),
    sa.Column("sources", ARRAY(sa.Integer), nullable=False),
    schema="tdb_truth",
)
