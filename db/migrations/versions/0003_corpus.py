"""Create the corpus tables."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "citation_needed",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("article_id", sa.Integer(), nullable=False),
        sa.Column("start_offset", sa.Integer(), nullable=False),
        sa.Column("section", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint(
            "corpus_id", "article_id", "start_offset", name=op.f("citation_needed_pkey")
        ),
        schema="tdb_wiki",
    )
    op.create_table(
        "citations",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("article_id", sa.Integer(), nullable=False),
        sa.Column("citation_id", sa.Integer(), nullable=False),
        sa.Column("sentence_id", sa.Integer(), nullable=False),
        sa.Column("reference_id", sa.Integer(), nullable=False),
        sa.Column("text_offset", sa.Integer(), nullable=False),
        sa.Column("location", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint(
            "corpus_id", "article_id", "citation_id", name=op.f("citations_pkey")
        ),
        schema="tdb_wiki",
    )
    op.create_table(
        "corpora",
        sa.Column("corpus_id", sa.Integer(), sa.Identity(always=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("search_config", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=True),
        sa.Column("last_article_id", sa.Integer(), server_default="0", nullable=False),
        sa.Column("last_sentence_id", sa.Integer(), server_default="0", nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("corpus_id", name=op.f("corpora_pkey")),
        sa.UniqueConstraint("name", name=op.f("corpora_name_key")),
        schema="tdb_wiki",
    )
    op.create_table(
        "references",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("article_id", sa.Integer(), nullable=False),
        sa.Column("reference_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("location", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint(
            "corpus_id", "article_id", "reference_id", "position", name=op.f("references_pkey")
        ),
        schema="tdb_wiki",
    )
    op.create_table(
        "sentence_sources",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("sentence_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("article_id", sa.Integer(), nullable=False),
        sa.Column("identifier_key", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint(
            "corpus_id", "sentence_id", "source_id", name=op.f("sentence_sources_pkey")
        ),
        schema="tdb_wiki",
    )
    op.create_table(
        "sentences",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("sentence_id", sa.Integer(), nullable=False),
        sa.Column("article_id", sa.Integer(), nullable=False),
        sa.Column("start_offset", sa.Integer(), nullable=False),
        sa.Column("previous_offset", sa.Integer(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("section", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.CheckConstraint("previous_offset BETWEEN 0 AND start_offset", name="sentences_in_order"),
        sa.PrimaryKeyConstraint("corpus_id", "sentence_id", name=op.f("sentences_pkey")),
        schema="tdb_wiki",
    )
    op.create_index(
        op.f("sentences_corpus_id_article_id_idx"),
        "sentences",
        ["corpus_id", "article_id"],
        unique=False,
        schema="tdb_wiki",
    )
    op.create_table(
        "sources",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("article_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("identifier_key", sa.BigInteger(), nullable=True),
        sa.Column("year", sa.SmallInteger(), nullable=True),
        sa.Column("identifier", sa.Text(), nullable=True),
        sa.Column("other_identifiers", sa.ARRAY(sa.Text()), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("authors", sa.Text(), nullable=True),
        sa.Column("date", sa.Text(), nullable=True),
        sa.Column("publisher", sa.Text(), nullable=True),
        sa.Column("domain", sa.Text(), nullable=True),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("archive_url", sa.Text(), nullable=True),
        sa.Column("quote", sa.Text(), nullable=True),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("wikitext", sa.Text(), nullable=False),
        sa.CheckConstraint("(identifier IS NULL) = (identifier_key IS NULL)", name="sources_keyed"),
        sa.PrimaryKeyConstraint("corpus_id", "article_id", "source_id", name=op.f("sources_pkey")),
        schema="tdb_wiki",
    )
    op.create_index(
        op.f("sources_corpus_id_identifier_key_idx"),
        "sources",
        ["corpus_id", "identifier_key"],
        unique=False,
        schema="tdb_wiki",
        postgresql_include=["article_id"],
    )
    op.create_table(
        "unresolved",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("article_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint(
            "corpus_id", "article_id", "position", name=op.f("unresolved_pkey")
        ),
        schema="tdb_wiki",
    )
    op.create_table(
        "articles",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("article_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("page_id", sa.BigInteger(), nullable=True),
        sa.Column("revision_id", sa.BigInteger(), nullable=True),
        sa.Column("revised_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("number", sa.BigInteger(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("names", sa.Integer(), nullable=False),
        sa.Column("short_footnotes", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.CheckConstraint("title IS NOT NULL OR digest IS NOT NULL", name="articles_identified"),
        sa.ForeignKeyConstraint(
            ["corpus_id"],
            ["tdb_wiki.corpora.corpus_id"],
            name=op.f("articles_corpus_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("corpus_id", "article_id", name=op.f("articles_pkey")),
        sa.UniqueConstraint("corpus_id", "page_id", name=op.f("articles_corpus_id_page_id_key")),
        sa.UniqueConstraint("corpus_id", "title", name=op.f("articles_corpus_id_title_key")),
        schema="tdb_wiki",
    )
    op.create_index(
        op.f("articles_corpus_id_digest_idx"),
        "articles",
        ["corpus_id", "digest"],
        unique=True,
        schema="tdb_wiki",
        postgresql_where=sa.text("digest IS NOT NULL"),
    )
    op.create_table(
        "checkpoints",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("file_digest", sa.Text(), nullable=False),
        sa.Column("pages", sa.BigInteger(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["corpus_id"],
            ["tdb_wiki.corpora.corpus_id"],
            name=op.f("checkpoints_corpus_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("corpus_id", "file_digest", name=op.f("checkpoints_pkey")),
        schema="tdb_wiki",
    )
    op.create_table(
        "rejected_pages",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("page_id", sa.BigInteger(), nullable=True),
        sa.Column("revision_id", sa.BigInteger(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["corpus_id"],
            ["tdb_wiki.corpora.corpus_id"],
            name=op.f("rejected_pages_corpus_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("corpus_id", "title", name=op.f("rejected_pages_pkey")),
        schema="tdb_wiki",
    )
