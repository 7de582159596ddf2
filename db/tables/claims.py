"""Datasets: their sources, objects, facts and claims, and the record of what was loaded.

Sources, attributes and objects are numbered from 1 in each dataset, and keep their numbers.

The bulky tables have a partition for each dataset, which its first load fills before indexing it.
They have no foreign keys, which PostgreSQL would check row by row.
"""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
    Numeric,
    PrimaryKeyConstraint,
    Table,
    Text,
    UniqueConstraint,
    false,
    func,
)
from sqlalchemy.schema import SchemaItem

from tdb.db.tables.base import metadata

_OUTCOMES = (
    "added", "changed", "unchanged", "outdated",
    "repeated", "contradicted", "empty", "missing", "rejected",
)  # fmt: skip
_KEY = Text(collation="C")


def _table(name: str, *items: SchemaItem) -> Table:
    owner = ForeignKey("tdb_truth.datasets.dataset_id", ondelete="CASCADE")
    dataset = Column("dataset_id", Integer, owner, nullable=False)
    return Table(name, metadata, dataset, *items, schema="tdb_truth")


def _partitioned(name: str, *items: SchemaItem) -> Table:
    """Keys end with dataset_id, since within a partition it tells no rows apart."""
    return Table(
        name,
        metadata,
        *_not_null(Integer, "dataset_id"),
        *items,
        schema="tdb_truth",
        postgresql_partition_by="LIST (dataset_id)",
    )


def _not_null(type_: Any, *names: str, default: Any = None) -> list[Column[Any]]:
    return [Column(name, type_, nullable=False, server_default=default) for name in names]


def _observation() -> list[Column[Any]]:
    return [
        *_not_null(Integer, "object_id", "source_id", "spelling_id", "file_id", "line"),
        Column("observed_at", DateTime(timezone=True)),
    ]


def _answers(name: str) -> Table:
    """`key` is that of the fact which means the same, whether or not the fact exists."""
    return _table(
        name,
        *_not_null(Integer, "object_id", "spelling_id"),
        *_not_null(_KEY, "key"),
        *_not_null(Text, "value"),
        PrimaryKeyConstraint("dataset_id", "object_id"),
    )


datasets = Table(
    "datasets",
    metadata,
    Column("dataset_id", Integer, Identity(), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    # Goes up whenever facts or pins change, so a run that saw a lower one is out of date.
    *_not_null(Integer, "revision", default="0"),
    *_not_null(DateTime(timezone=True), "revised_at", default=func.now()),
    *_not_null(ARRAY(Text), "missing", default="{}"),
    schema="tdb_truth",
)

sources = _table(
    "sources",
    *_not_null(Integer, "source_id"),
    *_not_null(Text, "name"),
    PrimaryKeyConstraint("dataset_id", "source_id"),
    UniqueConstraint("dataset_id", "name"),
)

attributes = _table(
    "attributes",
    *_not_null(Integer, "attribute_id"),
    Column("name", Text),  # NULL where claims name no attribute.
    *_not_null(Text, "comparison"),
    *_not_null(Boolean, "inferred", "tolerance_is_relative", default=false()),
    *_not_null(Numeric, "tolerance", default="0"),
    PrimaryKeyConstraint("dataset_id", "attribute_id"),
    UniqueConstraint("dataset_id", "name", postgresql_nulls_not_distinct=True),
    CheckConstraint(
        "comparison IN ('exact', 'text', 'number', 'date', 'mixed', 'time', 'names')",
        name="comparison_is_known",
    ),
    CheckConstraint("tolerance >= 0", name="tolerance_is_not_negative"),
)

# How a source writes dates and numbers. Source 0 stands for the truth, and -1 for the pins.
styles = _table(
    "styles",
    *_not_null(Integer, "source_id"),
    *_not_null(Text, "kind", "style"),
    PrimaryKeyConstraint("dataset_id", "source_id", "kind"),
    CheckConstraint(
        "kind || ' ' || style IN ('date mdy', 'date dmy', 'number point', 'number comma')",
        name="style_fits_kind",
    ),
)

objects = _partitioned(
    "objects",
    *_not_null(Integer, "object_id", "attribute_id"),
    # The dataset's name lets the planner skip other partitions when a view is filtered by it.
    *_not_null(Text, "name", "dataset"),
    PrimaryKeyConstraint("object_id", "dataset_id"),
    UniqueConstraint("name", "attribute_id", "dataset_id"),
)

# Each way in which a value was written, and what it means. One that can be read in two ways, as
# 01/02/2024 can, has a second row under the negative of its number.
spellings = _partitioned(
    "spellings",
    *_not_null(Integer, "spelling_id", "attribute_id"),
    *_not_null(BigInteger, "digest"),  # Values can outgrow an index entry.
    *_not_null(Text, "raw_value", "value", "kind"),
    Column("key", _KEY),  # NULL for a value that makes no claim.
    Column("style", Text),  # The date order or decimal mark that this reading needs.
    *_not_null(Boolean, "ambiguous"),
    PrimaryKeyConstraint("spelling_id", "dataset_id"),
    Index(None, "digest"),
)

claims = _partitioned(
    "claims",
    *_observation(),
    PrimaryKeyConstraint("object_id", "source_id", "dataset_id"),
)

# The observations that are not, or are no longer, claims. Most that only repeat one are left out.
set_aside = _partitioned(
    "set_aside",
    *_observation(),
    *_not_null(Text, "reason"),
    # A later load. Each load between the two that replaced this source's claims repeated this one.
    Column("stood_until", Integer),
    CheckConstraint(
        "reason IN ('unchanged', 'outdated', 'repeated', 'contradicted', 'missing', "
        "'replaced', 'withdrawn')",
        name="reason_is_known",
    ),
)

# Derived from the claims by each load, so that a run need not read them.
facts = _partitioned(
    "facts",
    *_not_null(Integer, "fact_id", "object_id"),
    *_not_null(_KEY, "key"),
    *_not_null(Text, "value"),
    *_not_null(ARRAY(Integer), "sources"),  # In order. Empty for an unclaimed fact.
    PrimaryKeyConstraint("fact_id", "dataset_id"),
    UniqueConstraint("object_id", "key", "dataset_id"),
)

gold = _answers("gold")
pins = _answers("pins")

loads = _table(
    "loads",
    Column("load_id", Integer, Identity(), primary_key=True),
    *_not_null(Text, "kind"),
    *_not_null(DateTime(timezone=True), "loaded_at", default=func.now()),
    *_not_null(ARRAY(Integer), "replaced_sources", default="{}"),
    *_not_null(BigInteger, "total", *_OUTCOMES, "withdrawn", "unparsed", default="0"),
    CheckConstraint("kind IN ('claims', 'truth', 'pins')", name="kind_is_known"),
    CheckConstraint(f"total = {' + '.join(_OUTCOMES)}", name="counts_add_up"),
    Index(None, "dataset_id"),
)

files = Table(
    "files",
    metadata,
    Column("file_id", Integer, Identity(), primary_key=True),
    Column("load_id", ForeignKey(loads.c.load_id, ondelete="CASCADE"), nullable=False, index=True),
    *_not_null(Text, "name"),
    schema="tdb_truth",
)

rejected_rows = Table(
    "rejected_rows",
    metadata,
    Column("file_id", ForeignKey(files.c.file_id, ondelete="CASCADE"), nullable=False, index=True),
    *_not_null(Integer, "line"),
    *_not_null(Text, "reason", "content"),
    schema="tdb_truth",
)
