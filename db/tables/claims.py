"""Datasets: their sources, objects, claims and facts, and the record of what was loaded.

Sources, attributes and objects are numbered in each dataset, and keep their numbers.

The bulky tables have a partition for each dataset. They have no foreign keys, which PostgreSQL
would check row by row.
"""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Computed,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
    Interval,
    Numeric,
    PrimaryKeyConstraint,
    Table,
    Text,
    UniqueConstraint,
    false,
    func,
    true,
)
from sqlalchemy.schema import SchemaItem

from tdb.db.tables.base import metadata

_OUTCOMES = (
    "added", "changed", "unchanged", "outdated",
    "repeated", "contradicted", "empty", "missing", "rejected", "members",
)  # fmt: skip
_KEY = Text(collation="C")
_TIME = DateTime(timezone=True)


def _table(name: str, *items: SchemaItem) -> Table:
    owner = ForeignKey("tdb_truth.datasets.dataset_id", ondelete="CASCADE")
    dataset = Column("dataset_id", Integer, owner, nullable=False)
    return Table(name, metadata, dataset, *items, schema="tdb_truth")


def _partitioned(name: str, *items: SchemaItem) -> Table:
    """Keys end with dataset_id, since within a partition it tells no rows apart.

    The dataset's name lets the planner skip other partitions when a view is filtered by it.
    """
    return Table(
        name,
        metadata,
        *_not_null(Integer, "dataset_id"),
        *items,
        *_not_null(Text, "dataset"),
        schema="tdb_truth",
        postgresql_partition_by="LIST (dataset_id)",
    )


def _not_null(type_: Any, *names: str, default: Any = None) -> list[Column[Any]]:
    return [Column(name, type_, nullable=False, server_default=default) for name in names]


def _typed_value() -> list[Column[Any]]:
    return [*_not_null(Text, "value"), Column("value_number", Numeric), Column("value_time", _TIME)]


def _staged(name: str, /, **columns: Any) -> Table:
    """A load deletes its rows from these tables before it commits, so no other ever sees them."""
    own = (Column(column, type_) for column, type_ in columns.items())
    return Table(f"staged_{name}", metadata, *own, schema="tdb_truth", prefixes=["UNLOGGED"])


def _answers(name: str, *, may_be_empty: bool) -> Table:
    """`key` is that of the fact which means the same, whether or not the fact exists.

    These tables can be bulky too, so they have no foreign key, and a drop deletes their rows.
    """
    return Table(
        name,
        metadata,
        *_not_null(Integer, "dataset_id", "object_id", "spelling_id"),
        Column("key", _KEY, nullable=may_be_empty),
        Column("value", Text, nullable=may_be_empty),
        Column("value_number", Numeric),
        Column("value_time", _TIME),
        PrimaryKeyConstraint("dataset_id", "object_id"),
        schema="tdb_truth",
    )


datasets = Table(
    "datasets",
    metadata,
    Column("dataset_id", Integer, Identity(), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    # Goes up whenever claims or pins change, so a run that saw a lower one is out of date.
    *_not_null(Integer, "revision", default="0"),
    *_not_null(_TIME, "revised_at", default=func.now()),
    Column("revised_by", Integer),  # The load that last raised it.
    # How many rows stand for each spelling, by its id. NULL until a load has counted them.
    Column("row_counts", ARRAY(Integer)),
    Column("time_column", Text),  # The last one that a load named.
    schema="tdb_truth",
)

sources = _table(
    "sources",
    *_not_null(Integer, "source_id"),
    *_not_null(Text, "name"),
    *_not_null(Boolean, "is_dropped", default=false()),  # So is one that an alias joins to another.
    # When it spoke: by the times of its rows if it has any, and otherwise by those of its loads.
    *_not_null(Boolean, "has_times", default=false()),
    Column("first_seen", _TIME),
    Column("last_seen", _TIME),
    Column("longest_gap", Interval),
    Column("loaded_at", _TIME),  # Equal for the sources that last came in one load.
    PrimaryKeyConstraint("dataset_id", "source_id"),
    UniqueConstraint("dataset_id", "name"),
)

# The columns after the name repeat what the rules say of each attribute.
attributes = _table(
    "attributes",
    *_not_null(Integer, "attribute_id"),
    Column("name", Text),  # NULL where claims name no attribute.
    *_not_null(Text, "comparison"),
    *_not_null(Boolean, "inferred", "tolerance_is_relative", default=false()),
    *_not_null(Numeric, "tolerance", default="0"),
    Column("unit", Text),  # It is 1 for a count that may be written as 350K.
    Column("read_under", Text),  # A digest of the rules by which its spellings were last read.
    PrimaryKeyConstraint("dataset_id", "attribute_id"),
    UniqueConstraint("dataset_id", "name", postgresql_nulls_not_distinct=True),
    CheckConstraint("tolerance >= 0", name="tolerance_is_not_negative"),
)

# What the user set, and what tdb inferred. An empty attribute or source stands for all. These are
# names, since a rule may be set before anything is loaded under them.
rules = _table(
    "rules",
    *_not_null(Text, "rule", "attribute", "source", "value", "reason"),
    *_not_null(Boolean, "is_inferred"),
    PrimaryKeyConstraint("dataset_id", "rule", "attribute", "source", "value"),
)

aliases = _table(
    "aliases",
    Column("alias_id", Integer, Identity(), primary_key=True),
    *_not_null(Text, "kind", "alias", "name"),
    Column("attribute_id", Integer),  # NULL where it holds for every attribute.
    Column("source", Text),  # Whose id the alias of a record is.
    CheckConstraint("kind IN ('source', 'object', 'value', 'record')", name="kind_is_known"),
    Index(None, "dataset_id"),
)

# The object that a match or an alias gives each id of each source. It can be bulky, so it has no
# foreign key, and a drop deletes its rows.
records = Table(
    "records",
    metadata,
    *_not_null(Integer, "dataset_id", "source_id"),
    *_not_null(_KEY, "record"),
    *_not_null(Text, "object"),
    Column("rule", Text),
    PrimaryKeyConstraint("dataset_id", "source_id", "record"),
    schema="tdb_truth",
)

# The date order or decimal mark that holds for a source's values. NULL where it is unknown.
source_formats = _table(
    "source_formats",
    *_not_null(Integer, "attribute_id", "source_id"),
    *_not_null(Text, "rule"),
    Column("format", Text),
    *_not_null(Boolean, "is_inferred"),
    PrimaryKeyConstraint("dataset_id", "attribute_id", "source_id", "rule"),
)

objects = _partitioned(
    "objects",
    *_not_null(Integer, "object_id", "attribute_id"),
    *_not_null(Text, "name"),
    # The views show this as object_id, which is thus a key across datasets too.
    Column(
        "global_id",
        BigInteger,
        Computed("dataset_id * 10000000000 + object_id", persisted=True),
        nullable=False,
    ),
    PrimaryKeyConstraint("object_id", "dataset_id"),
    UniqueConstraint("name", "attribute_id", "dataset_id"),
    UniqueConstraint("global_id", "dataset_id"),
)

# Each way in which a value was written, and what it means under the present rules. One that can be
# read in two ways, as 01/02/2024 can, has its second reading under the negative of its id.
spellings = _partitioned(
    "spellings",
    *_not_null(Integer, "spelling_id", "attribute_id"),
    *_not_null(Text, "raw_value"),
    *_not_null(Text, "written_as", default="text"),  # The type that the value came with.
    *_not_null(Text, "column_unit", default=""),  # The unit in the name of its column.
    Column("traits", ARRAY(Text)),  # What it looks like, whatever the rules.
    *_not_null(Text, "kind"),
    Column("key", _KEY),  # NULL for a value that makes no claim.
    *_typed_value(),
    Column("shown", Text),  # The attribute's usual spelling of the same label, if that is another.
    Column("currency", Text),
    Column("format", Text),  # The date order or decimal mark that this reading needs.
    *_not_null(Boolean, "is_ambiguous"),
    PrimaryKeyConstraint("spelling_id", "dataset_id"),
)

# Every row that was loaded, but for repeats. The truth has the source 0, and the pins -1. The first
# three ids are what the row means. Where it says something else, the written_ ids keep that.
observations = _partitioned(
    "observations",
    *_not_null(Integer, "object_id", "source_id", "spelling_id", "file_id", "line"),
    Column("observed_at", _TIME),
    Column("first_observed_at", _TIME),  # Set once a later row has confirmed this one.
    Column("written_object_id", Integer),
    Column("written_source_id", Integer),
    Column("written_spelling_id", Integer),
    Column("withdrawn_by", Integer),  # The load that replaced or dropped its source.
    *_not_null(Boolean, "stands", default=true()),
    *_not_null(Text, "status", default="claim"),
    Index(None, "object_id", "source_id"),
)

# Loads derive the next three from the claims, so that a run need not read those.

source_sets = _partitioned(
    "source_sets",
    *_not_null(Integer, "source_set_id"),
    *_not_null(ARRAY(Integer), "sources"),  # In order.
    PrimaryKeyConstraint("source_set_id", "dataset_id"),
    Index(None, "sources", postgresql_using="hash"),
)

# The objects of one pattern have their sources divided alike, so they all rank alike.
vote_patterns = _partitioned(
    "vote_patterns",
    *_not_null(Integer, "pattern_id", "attribute_id", "object_count"),
    *_not_null(ARRAY(Integer), "source_sets"),  # By fact_number.
    PrimaryKeyConstraint("pattern_id", "dataset_id"),
    Index(None, "source_sets", postgresql_using="hash"),
)

# A fact never changes. When its object does, it ends, but a run of an earlier revision keeps it.
facts = _partitioned(
    "facts",
    *_not_null(Integer, "object_id", "since_revision"),
    Column("until_revision", Integer),
    *_not_null(Integer, "fact_number"),  # From 1, in the byte order of the object's values.
    *_not_null(Integer, "pattern_id", "source_set_id"),
    *_not_null(_KEY, "key"),
    *_typed_value(),
    PrimaryKeyConstraint("object_id", "since_revision", "fact_number", "dataset_id"),
)

gold = _answers("gold", may_be_empty=False)
pins = _answers("pins", may_be_empty=True)

# Every pin and unpin, under the object that it was written with.
decisions = _table(
    "decisions",
    Column("decision_id", BigInteger, Identity(), primary_key=True),
    *_not_null(Integer, "object_id"),
    *_not_null(Text, "action"),
    Column("value", Text),
    *_not_null(Text, "decided_by"),
    *_not_null(_TIME, "decided_at"),
    Column("reason", Text),
    *_not_null(Text, "recorded_by"),
    *_not_null(_TIME, "recorded_at", default=func.now()),
    # The claims on the object at that time.
    Column("source_ids", ARRAY(Integer)),
    Column("spelling_ids", ARRAY(Integer)),
    CheckConstraint("action IN ('pin', 'unpin')", name="action_is_known"),
    Index(None, "dataset_id", "object_id"),
)

loads = _table(
    "loads",
    Column("load_id", Integer, Identity(), primary_key=True),
    *_not_null(Text, "kind"),
    *_not_null(_TIME, "loaded_at", default=func.now()),
    *_not_null(BigInteger, "total", *_OUTCOMES, "withdrawn", "unparsed", default="0"),
    CheckConstraint(
        "kind IN ('claims', 'truth', 'pins', 'aliases', 'rules')", name="kind_is_known"
    ),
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
    *_not_null(Text, "reason"),
    Column("content", Text),
    # Release 0.1.0 stored whole rows, with columns that were not loaded. No view shows these.
    Column("private_content", Text),
    schema="tdb_truth",
)

# A load's rows arrive as codes, and each text arrives once, under its code.
_staged(
    "rows",
    **dict.fromkeys(["object_id", "source_id", "spelling_id", "file_id", "line"], Integer),
    time_code=Integer,
)
_staged("sources", code=Integer, name=Text)
_staged("attributes", code=Integer, name=Text)
_staged("objects", code=Integer, attribute_code=Integer, name=Text, parts=ARRAY(Text))
_staged("values", code=Integer, attribute_code=Integer, raw_value=Text, written_as=Text)
_staged(
    "times", code=Integer, raw_value=Text, written_as=Text, mdy=_TIME, dmy=_TIME, number=Numeric
)
_staged(
    "rejections",
    **dict.fromkeys(["file_id", "line"], Integer),
    **dict.fromkeys(["reason", "content", "source"], Text),
    object=ARRAY(Text),
)
_staged("notes", noted_at=_TIME, note=Text)
