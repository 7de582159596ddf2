"""Create the claims tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "claims",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("object_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("spelling_id", sa.Integer(), nullable=False),
        sa.Column("file_id", sa.Integer(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("observed_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("object_id", "source_id", "dataset_id", name=op.f("claims_pkey")),
        schema="tdb_truth",
        postgresql_partition_by="LIST (dataset_id)",
    )
    op.create_table(
        "datasets",
        sa.Column("dataset_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), server_default="0", nullable=False),
        sa.Column(
            "revised_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("missing", sa.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.PrimaryKeyConstraint("dataset_id", name=op.f("datasets_pkey")),
        sa.UniqueConstraint("name", name=op.f("datasets_name_key")),
        schema="tdb_truth",
    )
    op.create_table(
        "facts",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("fact_id", sa.Integer(), nullable=False),
        sa.Column("object_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("sources", sa.ARRAY(sa.Integer()), nullable=False),
        sa.PrimaryKeyConstraint("fact_id", "dataset_id", name=op.f("facts_pkey")),
        sa.UniqueConstraint(
            "object_id", "key", "dataset_id", name=op.f("facts_object_id_key_dataset_id_key")
        ),
        schema="tdb_truth",
        postgresql_partition_by="LIST (dataset_id)",
    )
    op.create_table(
        "objects",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("object_id", sa.Integer(), nullable=False),
        sa.Column("attribute_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("dataset", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("object_id", "dataset_id", name=op.f("objects_pkey")),
        sa.UniqueConstraint(
            "name",
            "attribute_id",
            "dataset_id",
            name=op.f("objects_name_attribute_id_dataset_id_key"),
        ),
        schema="tdb_truth",
        postgresql_partition_by="LIST (dataset_id)",
    )
    op.create_table(
        "set_aside",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("object_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("spelling_id", sa.Integer(), nullable=False),
        sa.Column("file_id", sa.Integer(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("observed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("stood_until", sa.Integer(), nullable=True),
        sa.CheckConstraint(
            "reason IN ('unchanged', 'outdated', 'repeated', 'contradicted', 'missing', 'replaced', 'withdrawn')",  # noqa: E501
            name="reason_is_known",
        ),
        schema="tdb_truth",
        postgresql_partition_by="LIST (dataset_id)",
    )
    op.create_table(
        "spellings",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("spelling_id", sa.Integer(), nullable=False),
        sa.Column("attribute_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("raw_value", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=True),
        sa.Column("style", sa.Text(), nullable=True),
        sa.Column("ambiguous", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("spelling_id", "dataset_id", name=op.f("spellings_pkey")),
        schema="tdb_truth",
        postgresql_partition_by="LIST (dataset_id)",
    )
    op.create_index(
        op.f("spellings_digest_idx"), "spellings", ["digest"], unique=False, schema="tdb_truth"
    )
    op.create_table(
        "attributes",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("attribute_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("comparison", sa.Text(), nullable=False),
        sa.Column("inferred", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column(
            "tolerance_is_relative", sa.Boolean(), server_default=sa.text("false"), nullable=False
        ),
        sa.Column("tolerance", sa.Numeric(), server_default="0", nullable=False),
        sa.CheckConstraint(
            "comparison IN ('exact', 'text', 'number', 'date', 'mixed', 'time', 'names')",
            name="comparison_is_known",
        ),
        sa.CheckConstraint("tolerance >= 0", name="tolerance_is_not_negative"),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["tdb_truth.datasets.dataset_id"],
            name=op.f("attributes_dataset_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("dataset_id", "attribute_id", name=op.f("attributes_pkey")),
        sa.UniqueConstraint(
            "dataset_id",
            "name",
            name=op.f("attributes_dataset_id_name_key"),
            postgresql_nulls_not_distinct=True,
        ),
        schema="tdb_truth",
    )
    op.create_table(
        "gold",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("object_id", sa.Integer(), nullable=False),
        sa.Column("spelling_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["tdb_truth.datasets.dataset_id"],
            name=op.f("gold_dataset_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("dataset_id", "object_id", name=op.f("gold_pkey")),
        schema="tdb_truth",
    )
    op.create_table(
        "loads",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("load_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column(
            "loaded_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("replaced_sources", sa.ARRAY(sa.Integer()), server_default="{}", nullable=False),
        sa.Column("total", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("added", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("changed", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("unchanged", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("outdated", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("repeated", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("contradicted", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("empty", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("missing", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("rejected", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("withdrawn", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("unparsed", sa.BigInteger(), server_default="0", nullable=False),
        sa.CheckConstraint("kind IN ('claims', 'truth', 'pins')", name="kind_is_known"),
        sa.CheckConstraint(
            "total = added + changed + unchanged + outdated + repeated + contradicted + empty + missing + rejected",  # noqa: E501
            name="counts_add_up",
        ),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["tdb_truth.datasets.dataset_id"],
            name=op.f("loads_dataset_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("load_id", name=op.f("loads_pkey")),
        schema="tdb_truth",
    )
    op.create_index(
        op.f("loads_dataset_id_idx"), "loads", ["dataset_id"], unique=False, schema="tdb_truth"
    )
    op.create_table(
        "pins",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("object_id", sa.Integer(), nullable=False),
        sa.Column("spelling_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["tdb_truth.datasets.dataset_id"],
            name=op.f("pins_dataset_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("dataset_id", "object_id", name=op.f("pins_pkey")),
        schema="tdb_truth",
    )
    op.create_table(
        "sources",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["tdb_truth.datasets.dataset_id"],
            name=op.f("sources_dataset_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("dataset_id", "source_id", name=op.f("sources_pkey")),
        sa.UniqueConstraint("dataset_id", "name", name=op.f("sources_dataset_id_name_key")),
        schema="tdb_truth",
    )
    op.create_table(
        "styles",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("style", sa.Text(), nullable=False),
        sa.CheckConstraint(
            "kind || ' ' || style IN ('date mdy', 'date dmy', 'number point', 'number comma')",
            name="style_fits_kind",
        ),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["tdb_truth.datasets.dataset_id"],
            name=op.f("styles_dataset_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("dataset_id", "source_id", "kind", name=op.f("styles_pkey")),
        schema="tdb_truth",
    )
    op.create_table(
        "files",
        sa.Column("file_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("load_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["load_id"],
            ["tdb_truth.loads.load_id"],
            name=op.f("files_load_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("file_id", name=op.f("files_pkey")),
        schema="tdb_truth",
    )
    op.create_index(
        op.f("files_load_id_idx"), "files", ["load_id"], unique=False, schema="tdb_truth"
    )
    op.create_table(
        "rejected_rows",
        sa.Column("file_id", sa.Integer(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["file_id"],
            ["tdb_truth.files.file_id"],
            name=op.f("rejected_rows_file_id_fkey"),
            ondelete="CASCADE",
        ),
        schema="tdb_truth",
    )
    op.create_index(
        op.f("rejected_rows_file_id_idx"),
        "rejected_rows",
        ["file_id"],
        unique=False,
        schema="tdb_truth",
    )
