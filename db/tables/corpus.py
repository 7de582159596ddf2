"""The Wikipedia corpus: articles, their cited sentences, and the three levels of citation.

Articles and sentences are numbered per corpus, in load order, and a number is never used again.
Citations, references and sources are numbered within their article.

An article's rows are written together, and a trigger deletes them together. They have no foreign
keys, which PostgreSQL would check row by row.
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
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    func,
    text,
)
from sqlalchemy.schema import SchemaItem

from tdb.db.tables.base import metadata


def _table(name: str, *items: SchemaItem) -> Table:
    return Table(name, metadata, *items, schema="tdb_wiki")


def _corpus() -> Column[int]:
    owner = ForeignKey("tdb_wiki.corpora.corpus_id", ondelete="CASCADE")
    return Column("corpus_id", Integer, owner, primary_key=True)


def _key(*names: str) -> list[Column[int]]:
    return [Column(name, Integer, primary_key=True) for name in names]


def _required(type_: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, type_, nullable=False) for name in names]


def _optional(type_: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, type_) for name in names]


corpora = _table(
    "corpora",
    Column("corpus_id", Integer, Identity(always=True), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    # The configuration is text, since a regconfig column would block pg_upgrade.
    *_required(Text, "language", "search_config"),
    Column("site", Text),
    Column("last_article_id", Integer, nullable=False, server_default="0"),
    Column("last_sentence_id", Integer, nullable=False, server_default="0"),
    Column("created_at", DateTime(timezone=True), nullable=False, server_default=func.now()),
)

articles = _table(
    "articles",
    _corpus(),
    *_key("article_id"),
    Column("title", Text),
    *_optional(BigInteger, "page_id", "revision_id"),
    Column("revised_at", DateTime(timezone=True)),
    # WCCC and CSP have a number for each article, and no revision: a digest stands in for it.
    Column("number", BigInteger),
    Column("digest", Text),
    *_required(Integer, "names", "short_footnotes"),
    *_required(Text, "text"),
    UniqueConstraint("corpus_id", "title"),
    UniqueConstraint("corpus_id", "page_id"),
    Index(None, "corpus_id", "digest", unique=True, postgresql_where=text("digest IS NOT NULL")),
    CheckConstraint("title IS NOT NULL OR digest IS NOT NULL", name="articles_identified"),
)

# Only the sentences that hold a citation.
sentences = _table(
    "sentences",
    *_key("corpus_id", "sentence_id"),
    *_required(Integer, "article_id", "start_offset", "previous_offset"),
    *_required(Text, "place"),
    Column("section", Text),
    *_required(Text, "text"),
    Index(None, "corpus_id", "article_id"),
    CheckConstraint("previous_offset BETWEEN 0 AND start_offset", name="sentences_in_order"),
)

citations = _table(
    "citations",
    *_key("corpus_id", "article_id", "citation_id"),
    *_required(Integer, "sentence_id", "reference_id", "text_offset"),
    Column("location", Text),
)

# A row for each source that a reference points to, which is nearly always one.
references = _table(
    "references",
    *_key("corpus_id", "article_id", "reference_id", "position"),
    *_required(Integer, "source_id"),
    *_optional(Text, "name", "location"),
)

sources = _table(
    "sources",
    *_key("corpus_id", "article_id", "source_id"),
    Column("identifier_key", BigInteger),
    Column("year", SmallInteger),
    # The primary identifier, and in order of rank those after it, if there are any.
    Column("identifier", Text),
    Column("other_identifiers", ARRAY(Text)),
    *_required(Text, "kind"),
    *_optional(Text, "title", "authors", "date", "publisher", "domain", "url", "archive_url"),
    *_optional(Text, "quote", "name"),
    *_required(Text, "wikitext"),
    Index(None, "corpus_id", "identifier_key", postgresql_include=["article_id"]),
    CheckConstraint("(identifier IS NULL) = (identifier_key IS NULL)", name="sources_keyed"),
)

# The three levels flattened, as in CSP. Search reads it from the index alone.
sentence_sources = _table(
    "sentence_sources",
    *_required(Integer, "corpus_id", "sentence_id", "source_id", "article_id"),
    Column("identifier_key", BigInteger),
    PrimaryKeyConstraint(
        "corpus_id", "sentence_id", "source_id", postgresql_include=["article_id", "identifier_key"]
    ),
)

citation_needed = _table(
    "citation_needed",
    *_key("corpus_id", "article_id", "start_offset"),
    Column("section", Text),
    *_required(Text, "text"),
)

unresolved = _table(
    "unresolved",
    *_key("corpus_id", "article_id", "position"),
    *_required(Text, "kind", "name"),
)

rejected_pages = _table(
    "rejected_pages",
    _corpus(),
    Column("title", Text, primary_key=True),
    *_optional(BigInteger, "page_id", "revision_id"),
    *_required(Text, "reason"),
)

# How far an unfinished load got in each of its files.
checkpoints = _table(
    "checkpoints",
    _corpus(),
    Column("file_digest", Text, primary_key=True),
    *_required(BigInteger, "pages"),
    Column("finished", Boolean, nullable=False),
)
