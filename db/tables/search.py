"""The BM25 index of cited sentences, and saved search results.

The functions in `sql/search/schema/` keep the index in step with the articles. Its rows have no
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
    Integer,
    SmallInteger,
    Table,
    Text,
    func,
)
from sqlalchemy.dialects.postgresql import ARRAY, TSVECTOR

from tdb.db.tables.base import metadata

_BYTEWISE = Text(collation="C")


def _table(name: str, *columns: Column[Any], of_corpus: bool = False) -> Table:
    owner = [ForeignKey("tdb_wiki.corpora.corpus_id", ondelete="CASCADE")] if of_corpus else []
    corpus = Column("corpus_id", Integer, *owner, primary_key=True)
    return Table(name, metadata, corpus, *columns, schema="tdb_wiki")


index_totals = _table(
    "index_totals",
    Column("documents", BigInteger, nullable=False),
    Column("length", BigInteger, nullable=False),
    of_corpus=True,
)

# A document is a sentence that cites a source with an identifier, with all that ranking reads.
# Its lexemes include its facets, which `length` does not count.
documents = _table(
    "documents",
    Column("sentence_id", Integer, primary_key=True),
    Column("article_id", Integer, nullable=False),
    Column("length", SmallInteger, nullable=False),
    Column("title_length", SmallInteger, nullable=False),
    Column("in_lead", Boolean, nullable=False),
    Column("in_prose", Boolean, nullable=False),
    Column("shared", Boolean, nullable=False, server_default="false"),
    Column("identifier_keys", ARRAY(BigInteger), nullable=False),
    Column("lexemes", TSVECTOR, nullable=False),
)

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

# How often each primary identifier is cited.
popularity = _table(
    "popularity",
    Column("identifier_key", BigInteger, primary_key=True),
    Column("articles", Integer, nullable=False),
    Column("sentences", Integer, nullable=False),
    Column("identifier", _BYTEWISE, nullable=False),
)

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
        )
    ),
    of_corpus=True,
)
