"""Take observations from the user's own query. Its rows stay in the database."""

from collections.abc import Iterable

import psycopg
from psycopg.sql import NULL, SQL, Composable, Identifier, Literal

from tdb.db import TdbError
from tdb.db.errors import first_line
from tdb.loaders.claims.attributes import Attributes
from tdb.loaders.claims.columns import Columns, Positions
from tdb.loaders.claims.dataset import Dataset
from tdb.loaders.claims.record import Load
from tdb.loaders.tabular.batches import MAX_CELL

_NAME = "<query>"


def run_query(dataset: Dataset, query: str, columns: Columns, attributes: Attributes) -> Positions:
    """Store the query's rows as text, one for each value."""
    dataset = dataset.using(query=SQL(query.strip().rstrip(";")))
    try:
        # Without parameters, so that a % in the query is its own.
        described = dataset.conn.execute(dataset.statement("query.describe")).description or []
        header = [column.name for column in described]
        at = columns.locate(header, _NAME)
        if at.attribute is None and not columns.wide:
            attributes.check_unnamed(_NAME)

        def column(position: int | None) -> Composable:
            return NULL if position is None else Identifier("given", header[position])

        cells = (
            _as_texts([Literal(name) if columns.wide else column(at.attribute), column(position)])
            for position, name in at.values
        )
        filled = dataset.using(
            source=column(at.source),
            is_composite=Literal(len(at.object) > 1),
            first_part=column(at.object[0]),
            parts=_as_texts(map(column, at.object)),
            cells=SQL("), (").join(cells),
            time=column(at.time),
        )
        dataset.conn.execute(filled.statement("query.run"))
    except psycopg.Error as error:
        if isinstance(error, psycopg.OperationalError):
            raise
        raise TdbError(f"--query failed: {first_line(error)}. Give one SELECT.") from error
    return at


def encode_query(dataset: Dataset, load: Load, attributes: Attributes, at: Positions) -> None:
    """Code the stored rows."""
    file_id = load.add_file(dataset, _NAME)
    rejected = dataset.value("query.reject", file_id=file_id, has_source=at.source is not None)
    ((total, empty, too_long),) = dataset.run("query.survey", longest=MAX_CELL)
    if too_long:
        raise TdbError(
            f"Row {too_long} of the query has a value of more than {MAX_CELL:,} characters. "
            "Shorten it, as left() or md5() would."
        )
    load.counts.update(total=total + rejected, empty=empty)
    names = [name for (name,) in dataset.run("query.attributes")]
    ids = [attributes[name] for name in names]
    dataset.run(
        "query.encode",
        names=names,
        ids=ids,
        file_id=file_id,
        lone_source=load.lone_source,
        is_composite=len(at.object) > 1,
        has_time=at.time is not None,
    )


def _as_texts(items: Iterable[Composable]) -> Composable:
    return SQL(", ").join(item + SQL("::text") for item in items)
