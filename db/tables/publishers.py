"""Ratings of publishers, by the addresses that they publish under."""

from sqlalchemy import (
    ARRAY,
    Boolean,
    Column,
    Computed,
    ForeignKey,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    text,
)

from tdb.db.tables.base import metadata

ratings = Table(
    "ratings",
    metadata,
    # NULL for all corpora.
    Column("corpus_id", ForeignKey("tdb_wiki.corpora.corpus_id", ondelete="CASCADE")),
    Column("domain", Text, nullable=False),
    # Empty for the whole domain, and else like /user/name.
    Column("path", Text, nullable=False),
    Column("rating", Text, nullable=False),
    Column("excluded", Boolean, nullable=False),
    Column("publisher", Text),
    # The name of the file that the rating came from.
    Column("origin", Text),
    # What a citation without a link may call it: "The Sun (UK)" gives "sun", "uk" and its domain.
    Column(
        "names",
        ARRAY(Text),
        Computed(
            "regexp_split_to_array("
            "lower(coalesce(publisher, '') || CASE path WHEN '' THEN ',' || domain ELSE '' END), "
            "'(^| *[(),] *)+(the )?')",
            persisted=True,
        ),
    ),
    Column("rating_id", Integer, Identity(), primary_key=True),
    Index("ratings_names_idx", "names", postgresql_using="gin"),
    Index(None, "domain", "path", "corpus_id", unique=True, postgresql_nulls_not_distinct=True),
    # A domain shares this label with all of its subdomains.
    Index("ratings_label_idx", text("split_part(domain, '.', -2)")),
    schema="tdb_wiki",
)
