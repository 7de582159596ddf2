"""The Wikipedia corpus: articles, their cited sentences, and the three levels of citation.

Articles and sentences are numbered per corpus, in load order, and a number is never used again.
Citations, references and sources are numbered within their article.

The key of every row that an article owns starts with the article's. Those rows are written
together, and a trigger deletes them together. They have no foreign keys, which PostgreSQL would
check row by row.
"""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Computed,
    Date,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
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
    # The date of the newest export that was loaded, where its files gave one.
    Column("export_date", Date),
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
    # Where every sentence starts, cited or not, and the first letter of each one's place.
    *_required(ARRAY(Integer), "sentence_starts"),
    *_required(Text, "sentence_places"),
    # A load reads an unchanged page again if an older version of the extraction wrote it.
    *_required(SmallInteger, "extraction_version"),
    UniqueConstraint("corpus_id", "title"),
    UniqueConstraint("corpus_id", "page_id"),
    Index(None, "corpus_id", "digest", unique=True, postgresql_where=text("digest IS NOT NULL")),
    CheckConstraint("num_nonnulls(title, page_id, digest) > 0", name="articles_identified"),
)

# Only the sentences that hold a citation.
sentences = _table(
    "sentences",
    *_key("corpus_id", "article_id", "sentence_id"),
    *_required(Integer, "start_offset"),
    *_required(Text, "place"),
    Column("section", Text),
    # previous_text is the sentence before, with the space that follows it.
    *_required(Text, "text", "previous_text"),
    Index(None, "corpus_id", "sentence_id", unique=True, postgresql_include=["article_id"]),
)

citations = _table(
    "citations",
    *_key("corpus_id", "article_id", "citation_id"),
    *_required(Integer, "sentence_id", "reference_id", "text_offset"),
    *_optional(Text, "location", "warnings"),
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
    Column("year", SmallInteger),
    # The primary identifier or, for a work that has none, its folded title, author and year.
    *_optional(Text, "identifier", "work"),
    # A hash of either. The sources of different articles are the same work if they share it.
    Column(
        "identifier_key",
        BigInteger,
        Computed("('x' || left(md5(coalesce(identifier, work)), 16))::bit(64)::bigint", True),
    ),
    *_required(Text, "kind"),
    *_optional(Text, "title", "authors", "date", "publisher", "domain", "site", "url"),
    *_optional(Text, "archive_url", "link_status", "warnings", "quote", "name"),
    *_required(Text, "wikitext"),
    Index(None, "corpus_id", "identifier_key", postgresql_include=["article_id"]),
    Index(
        "sources_warned_idx",
        "corpus_id",
        "identifier_key",
        postgresql_where=text("warnings IS NOT NULL"),
    ),
    CheckConstraint("link_status IN ('dead', 'usurped')", name="sources_link_status"),
)

# The primary identifier has rank 1.
identifiers = _table(
    "identifiers",
    *_key("corpus_id", "article_id", "source_id", "rank"),
    *_required(Text, "identifier"),
    # A source is found by its primary identifier through identifier_key, and here by its others.
    Index(
        "identifiers_other_idx",
        "corpus_id",
        "identifier",
        postgresql_include=["article_id"],
        postgresql_where=text("rank > 1"),
    ),
)

# The three levels flattened, as in CSP, with the warnings of the citations in between.
sentence_sources = _table(
    "sentence_sources",
    *_key("corpus_id", "article_id", "sentence_id", "source_id"),
    Column("warnings", Text),
)

categories = _table(
    "categories",
    *_key("corpus_id", "article_id", "position"),
    *_required(Text, "category"),
)

# The names that an article gives its subject, other than the title.
aliases = _table(
    "aliases",
    *_key("corpus_id", "article_id", "position"),
    *_required(Text, "alias"),
)

# The first citation in a field, or in a note about it, is the field's.
infobox_fields = _table(
    "infobox_fields",
    *_key("corpus_id", "article_id", "position"),
    Column("citation_id", Integer),
    *_required(Boolean, "in_lead"),
    *_required(Text, "infobox", "field", "value"),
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

# Redirects, and pages that were blanked or moved out of the articles, which have no target.
# Their revisions keep an older dump from bringing an article back.
non_articles = _table(
    "non_articles",
    *_key("corpus_id"),
    Column("title", Text, primary_key=True),
    *_optional(BigInteger, "page_id", "revision_id"),
    Column("revised_at", DateTime(timezone=True)),
    Column("target", Text),
    Column("name_key", Text(collation="C")),
    UniqueConstraint("corpus_id", "page_id"),
    Index(None, "corpus_id", "target"),
    Index(None, "corpus_id", "name_key"),
)

rejected_pages = _table(
    "rejected_pages",
    _corpus(),
    Column("title", Text, primary_key=True),
    *_optional(BigInteger, "page_id", "revision_id"),
    *_required(Text, "reason"),
)

# The pages that the last complete export lacked. Each goes when a later one lacks it too.
absences = _table(
    "absences",
    _corpus(),
    Column("page_id", BigInteger, primary_key=True),
    *_required(Date, "since"),
)

# How far an unfinished load got in each of its files.
checkpoints = _table(
    "checkpoints",
    _corpus(),
    Column("file_digest", Text, primary_key=True),
    *_required(BigInteger, "pages"),
    Column("finished", Boolean, nullable=False),
)

# The articles and redirects that an unfinished load has met, a batch to a row. Pruning spares them.
seen_pages = _table(
    "seen_pages",
    _corpus(),
    Column("file_digest", Text, primary_key=True),
    Column("pages", BigInteger, primary_key=True),
    *_required(ARRAY(BigInteger), "page_ids"),
)
