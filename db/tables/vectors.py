"""The record of each corpus's vectors. `tdb embed` makes a table `vectors_N` for each row."""

from sqlalchemy import (
    ARRAY,
    REAL,
    CheckConstraint,
    Column,
    DateTime,
    ForeignKey,
    Identity,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from tdb.db.tables.base import metadata

embeddings = Table(
    "embeddings",
    metadata,
    Column("embedding_id", Integer, Identity(always=True), primary_key=True),
    Column(
        "corpus_id", ForeignKey("tdb_wiki.corpora.corpus_id", ondelete="CASCADE"), nullable=False
    ),
    Column("model", Text, nullable=False),
    Column("context", Text, nullable=False),
    # The model's vector for a fixed sentence, which shows whether it is still the same model.
    Column("probe", ARRAY(REAL), nullable=False),
    # When `tdb embed` last finished, and the corpus's last sentence then.
    Column("finished_at", DateTime(timezone=True)),
    Column("last_sentence_id", Integer),
    # What the model wants before a claim, and before a context.
    Column("query_prefix", Text, nullable=False, server_default=""),
    Column("passage_prefix", Text, nullable=False, server_default=""),
    UniqueConstraint("corpus_id", "model", "context"),
    CheckConstraint(
        "(finished_at IS NULL) = (last_sentence_id IS NULL)", name="embeddings_finished_somewhere"
    ),
    schema="tdb_wiki",
)
