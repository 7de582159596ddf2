"""Runs of truth discovery, and the results that they keep."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from tdb.db.tables.base import metadata


def _key(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Integer, primary_key=True) for name in names]


def _fact() -> list[sa.Column[Any]]:
    return [
        sa.Column("key", sa.Text(collation="C")),
        sa.Column("value", sa.Text),
        sa.Column("value_number", sa.Numeric),
        sa.Column("value_time", sa.DateTime(timezone=True)),
    ]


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
    # What the user asked for, which the next run repeats. `settings` has what was in force.
    sa.Column("options", JSONB, nullable=False),
    # Counts of answers. They are NULL where an earlier release did not keep them.
    *(sa.Column(name, sa.Integer) for name in ("objects", "contested", "ties", "overturned")),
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
    # It stays where it is when a run has nothing new.
    sa.Column("previous_run_id", sa.Integer, sa.ForeignKey(runs.c.run_id, ondelete="SET NULL")),
    # The history of answers starts here.
    sa.Column("first_run_id", sa.Integer, nullable=False),
    schema="tdb_truth",
)

run_sources = sa.Table(
    "run_sources",
    metadata,
    sa.Column(
        "run_id", sa.Integer, sa.ForeignKey(runs.c.run_id, ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("source_id", sa.Integer, primary_key=True),
    # 0 where the reliability covers all attributes, and otherwise the first one that it covers.
    sa.Column("graph", sa.Integer, primary_key=True),
    sa.Column("reliability", sa.Double),
    sa.Column("history", ARRAY(sa.Double), nullable=False),
    sa.Column("claims", sa.Integer, nullable=False),
    sa.Column("overlapping_claims", sa.Integer, nullable=False),
    sa.Column("contested_claims", sa.Integer, nullable=False),
    sa.Column("coverage", sa.Double, nullable=False),
    sa.Column("prior", sa.Double),
    # The number of claims or objects of which the reliability is a share, if it is one.
    sa.Column("evidence", sa.Integer),
    sa.Column("decides", sa.Integer),  # The answers that would change without its vote.
    sa.CheckConstraint("reliability BETWEEN 0 AND 1", name="run_sources_reliability_is_a_share"),
    schema="tdb_truth",
)

# At `run_id` the object stopped having this answer. The value is NULL if it had none.
former_answers = sa.Table(
    "former_answers",
    metadata,
    *_key("dataset_id", "object_id", "run_id"),
    *_fact(),
    schema="tdb_truth",
)

# What looks broken now. Each run compares its own with these, to tell which are new.
alerts = sa.Table(
    "alerts",
    metadata,
    sa.Column(
        "dataset_id",
        sa.Integer,
        sa.ForeignKey("tdb_truth.datasets.dataset_id", ondelete="CASCADE"),
        nullable=False,
        index=True,
    ),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("source_id", sa.Integer),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("since_run_id", sa.Integer, nullable=False),
    sa.Column("baseline_run_id", sa.Integer),
    sa.Column("alert_id", sa.BigInteger, sa.Identity(always=True), primary_key=True),
    schema="tdb_truth",
)


def _result(name: str, *columns: sa.Column[Any]) -> sa.Table:
    """Only the current run has rows in such a table.

    A foreign key would double the time of a run, so a trigger deletes them with their run.
    """
    return sa.Table(name, metadata, *_key("run_id"), *columns, schema="tdb_truth")


run_attributes = _result(
    "run_attributes",
    *_key("attribute_id"),
    sa.Column("graph", sa.Integer, nullable=False),
    sa.Column("method", sa.Text, nullable=False),
    sa.Column("reason", sa.Text),
)

# The ranking of each vote pattern. The arrays have an element for each fact, by its number.
run_patterns = _result(
    "run_patterns",
    *_key("pattern_id"),
    sa.Column("winner", sa.Integer, nullable=False),
    sa.Column("runner_up", sa.Integer),
    sa.Column("tied", sa.Boolean, nullable=False),
    sa.Column("known", sa.Boolean, nullable=False),  # A pin or a trusted source decided.
    sa.Column("margin", sa.Double),
    sa.Column("probability", sa.Double),
    sa.Column("standings", ARRAY(sa.Double), nullable=False),  # The highest ranks first.
    sa.Column("confidences", ARRAY(sa.Double), nullable=False),
)

# The objects that the run gave a pattern of its own, since more than their votes mattered.
run_objects = _result(
    "run_objects",
    *_key("object_id"),
    sa.Column("pattern_id", sa.Integer, nullable=False),
    sa.Column("pinned", sa.Boolean, nullable=False),
    *(sa.Column(name, sa.Double) for name in ("estimate", "low", "high")),
    # The rule that chose the answer in place of the method, and the source that it followed.
    sa.Column("rule", sa.Text),
    sa.Column("source_id", sa.Integer),
    sa.Column("gap", sa.Double),  # How widely a quantity is disputed, in usual deviations.
)

# The values that nobody claimed: a pin, or a set chosen member by member. NULL means no answer.
run_added_facts = _result("run_added_facts", *_key("object_id", "fact_number"), *_fact())

# The claims that counted for less than 1.
run_weights = _result(
    "run_weights", *_key("object_id", "source_id"), sa.Column("weight", sa.Double, nullable=False)
)

run_members = _result(
    "run_members",
    *_key("object_id"),
    sa.Column("keys", ARRAY(sa.Text), nullable=False),
    sa.Column("members", ARRAY(sa.Text), nullable=False),
    sa.Column("probabilities", ARRAY(sa.Double), nullable=False),
)
