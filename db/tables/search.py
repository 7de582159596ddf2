"""The BM25 index of cited sentences, and saved search results.

The functions in `sql/search/index/` keep the index in step with the articles. Its rows have no
foreign keys, which PostgreSQL would check row by row: a trigger deletes them with their corpus.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    SmallInteger,
    Table,
    Text,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, TSVECTOR
from sqlalchemy.schema import SchemaItem

from tdb.db.tables.base import metadata

_BYTEWISE = Text(collation="C")


def _table(name: str, *items: SchemaItem, of_corpus: bool = False) -> Table:
    owner = [ForeignKey("tdb_wiki.corpora.corpus_id", ondelete="CASCADE")] if of_corpus else []
    corpus = Column("corpus_id", Integer, *owner, primary_key=True)
    return Table(name, metadata, corpus, *items, schema="tdb_wiki")


def _queue(name: str, *columns: Column[Any]) -> Table:
    corpus = Column("corpus_id", Integer, nullable=False)
    return Table(name, metadata, corpus, *columns, schema="tdb_wiki")


index_totals = _table(
    "index_totals",
    Column("documents", BigInteger, nullable=False),
    Column("length", BigInteger, nullable=False),
    of_corpus=True,
)

# A document is a sentence that cites a source with a key, with all that ranking reads.
# A length is a number of distinct terms. Its lexemes include its facets, which no length counts.
# `article_size` is its article's number of documents, and `year` is that of its newest source.
documents = _table(
    "documents",
    Column("sentence_id", Integer, primary_key=True),
    Column("article_id", Integer, nullable=False),
    Column("length", SmallInteger, nullable=False),
    Column("title_length", SmallInteger, nullable=False),
    Column("in_lead", Boolean, nullable=False),
    Column("in_prose", Boolean, nullable=False),
    Column("identifier_keys", ARRAY(BigInteger), nullable=False),
    Column("lexemes", TSVECTOR, nullable=False),
    Column("article_size", Integer, nullable=False),
    Column("sentence_length", SmallInteger, nullable=False),
    Column("source_length", SmallInteger, nullable=False),
    Column("title_terms_in_source", SmallInteger, nullable=False),
    Column("year", SmallInteger),
)

# The documents whose postings are in the shared lists too.
shared_documents = _table("shared_documents", Column("sentence_id", Integer, primary_key=True))

# A term's newest postings wait in its own row until they fill a block. So a load writes one row
# for each term, a rare term is read in one step, and there are no segments to merge.
terms = _table(
    "terms",
    Column("shared", Boolean, primary_key=True),
    Column("lexeme", _BYTEWISE, primary_key=True),
    Column("documents", Integer, nullable=False),
    Column("postings", ARRAY(BigInteger), nullable=False),
)

posting_blocks = _table(
    "posting_blocks",
    Column("shared", Boolean, primary_key=True),
    Column("lexeme", _BYTEWISE, primary_key=True),
    Column("last_sentence_id", Integer, primary_key=True),
    Column("first_sentence_id", Integer, primary_key=True),
    Column("postings", ARRAY(BigInteger), nullable=False),
)

# How often each work is cited.
popularity = _table(
    "popularity",
    Column("identifier_key", BigInteger, primary_key=True),
    Column("articles", Integer, nullable=False),
    Column("sentences", Integer, nullable=False),
    Column("identifier", _BYTEWISE),
)

# Each article's title and aliases, under the key by which a claim's words find them.
article_names = _table(
    "article_names",
    Column("article_id", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("name_key", _BYTEWISE, nullable=False),
    Index(None, "corpus_id", "name_key"),
    Index(
        "article_names_words_idx",
        text("to_tsvector('english'::regconfig, name_key)"),
        postgresql_using="gin",
    ),
)

# The queues. Writers only append to them, and so never wait for each other. A negative number
# stands for documents that have left.
queued_totals = _queue(
    "queued_totals",
    Column("documents", BigInteger, nullable=False),
    Column("length", BigInteger, nullable=False),
)

# The documents of new articles, which have no postings yet.
queued_documents = _queue(
    "queued_documents",
    Column("article_id", Integer, nullable=False),
    Column("sentence_ids", ARRAY(Integer), nullable=False),
)

queued_postings = _queue(
    "queued_postings",
    Column("documents", Integer, nullable=False),
    Column("shared", Boolean, nullable=False),
    Column("lexeme", _BYTEWISE, nullable=False),
    Column("postings", ARRAY(BigInteger), nullable=False),
)

queued_citations = _queue(
    "queued_citations",
    *(Column(name, Integer, nullable=False) for name in ("documents", "article_id", "sentence_id")),
    Column("identifier_key", BigInteger, nullable=False),
    Column("identifier", _BYTEWISE),
)

# The documents that may have to enter or leave the shared lists.
queued_reviews = _queue("queued_reviews", Column("sentence_id", Integer, nullable=False))

# What `tdb find --save` showed. A claim with no good match has one row, without a rank.
saved_results = _table(
    "saved_results",
    Column("name", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("saved_at", DateTime(timezone=True), nullable=False, server_default=func.now()),
    Column("claim", Text, nullable=False),
    *(Column(name, Integer) for name in ("rank", "year", "articles")),
    Column("score", Double),
    Column("good_match", Boolean, nullable=False),
    *(
        Column(name, Text)
        for name in (
            *("identifier", "source_title", "authors", "publisher", "date", "kind", "domain"),
            *("url", "archive_url", "rating", "article", "article_url", "section", "sentence"),
            *("warnings", "left_out"),
        )
    ),
    of_corpus=True,
)

# What `tdb check --save` showed.
saved_checks = _table(
    "saved_checks",
    Column("name", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("saved_at", DateTime(timezone=True), nullable=False, server_default=func.now()),
    *(Column(name, Text, nullable=False) for name in ("claim", "given")),
    Column("probability", Double),
    Column("revised_at", DateTime(timezone=True)),
    *(Column(name, JSONB) for name in ("sources", "other_sentences")),
    *(
        Column(name, Text)
        for name in (
            *("verdict", "note", "article", "section", "sentence", "context", "revision_url"),
            *("sources_from", "source_title", "url", "warnings", "read_as", "claim_id", "reason"),
            "basis",  # A digest of what the verdict rests on.
        )
    ),
    of_corpus=True,
)
