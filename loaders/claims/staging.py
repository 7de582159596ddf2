"""Bring files or a query into the database, as observations that have their ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from psycopg.sql import Identifier

from tdb.db import Progress, TdbError
from tdb.loaders.claims import styles
from tdb.loaders.claims.attributes import UNKNOWN, Attributes, abridged
from tdb.loaders.claims.coding import Coder, Part
from tdb.loaders.claims.columns import Columns
from tdb.loaders.claims.dataset import Dataset
from tdb.loaders.claims.queries import encode_query, run_query
from tdb.loaders.claims.record import Load
from tdb.loaders.claims.totals import Located, reject_totals
from tdb.loaders.tabular import Layout, Tabular, name_of, read_table

MAX_NAME = 2_000  # Bytes. An index entry holds 2,704.


@dataclass(frozen=True)
class Feed:
    """What to load, and how it is laid out."""

    tables: Sequence[Tabular]
    query: str | None
    columns: Columns
    layout: Layout
    progress: Progress | None = None


def stage(
    dataset: Dataset, load: Load, feed: Feed, date_order: str | None
) -> tuple[Dataset, Attributes]:
    """Fill the table that the dataset given back calls `{incoming}`.

    For a new dataset that is its table of claims, so that the rows are written only once.
    """
    attributes = Attributes(dataset, may_add=load.kind == "claims")
    queried = run_query(dataset, feed.query, feed.columns, attributes) if feed.query else None
    dataset.run("merging.create_tables")
    dataset.run("staging.create_tables")
    incoming = dataset.tables["claims"] if dataset.is_new else Identifier("incoming")
    dataset = dataset.using(incoming=incoming)
    if queried:
        encode_query(dataset, load, attributes, queried)
    codes_are_ids = not queried and _send_tables(dataset, load, feed, attributes)
    for (name,) in dataset.run("staging.long_name", longest=MAX_NAME):
        raise TdbError(
            f"The name {name!r}... is over {MAX_NAME:,} bytes long. "
            "Give sources and objects shorter names."
        )
    attributes.store()
    if added := [name for (name,) in dataset.run("staging.add_sources")]:
        load.has_news = True
        if load.replaces or not dataset.is_new:  # A misspelt source would vote twice.
            dataset.note("Sources new to %s: %s.", dataset.name, abridged(sorted(added)))
        for pair in dataset.run("staging.lookalike_sources"):
            dataset.note(
                "%r and %r count as two sources. If they are one, spell them alike.", *pair
            )
    if feed.columns.time:
        styles.read_times(dataset, date_order)
    dataset.run("staging.codes_are_ids" if codes_are_ids else "staging.decode", unknown=UNKNOWN)
    dataset.run(
        "staging.avoid_loops",
        incoming=incoming.as_string(),
        claims=dataset.tables["claims"].as_string(),
    )
    if load.kind != "claims":
        dataset.run("staging.reject_unknown_attributes")
    return dataset, attributes


def _send_tables(dataset: Dataset, load: Load, feed: Feed, attributes: Attributes) -> bool:
    """Whether the rows went straight into the claims."""
    file_ids = [load.add_file(dataset, name_of(table)) for table in feed.tables]
    coder = Coder(dataset, attributes, load.lone_source)
    dataset.run("staging.create_coded")
    direct = dataset.is_new and not feed.columns.time
    statement = "as_claims" if direct else "timed" if feed.columns.time else "untimed"
    coder.send(_parts(dataset, feed, file_ids, load, attributes), f"staging.copy_{statement}")
    load.counts.update(total=coder.total, empty=coder.empty)
    if direct and coder.restarted:
        dataset.run("staging.claims_are_codes")
    return direct and not coder.restarted


def _parts(
    dataset: Dataset, feed: Feed, file_ids: Sequence[int], load: Load, attributes: Attributes
) -> Iterator[Part]:
    guessed = {}
    for done, (table, file_id) in enumerate(zip(feed.tables, file_ids, strict=True)):
        name, has_rows = name_of(table), False
        for batch, at in reject_totals(_located(table, feed, attributes)):
            has_rows = has_rows or any(batch.rows(at.width))
            if batch.guessed_encoding:
                guessed[name] = batch.guessed_encoding
            yield file_id, batch, at
            if feed.progress:
                feed.progress(round(100 * (done + batch.done)), 100 * len(file_ids))
        if not has_rows and load.replaces:
            raise TdbError(f"{name} has no rows, which --replace refuses. Leave that file out.")
        if not has_rows:
            dataset.note("%s has no rows.", name)
    if guessed:
        name, encoding = min(guessed.items())
        more = f" and {len(guessed) - 1} more" if len(guessed) > 1 else ""
        dataset.note(
            "Not UTF-8, so read as %s: %s%s. --encoding names another.", encoding, name, more
        )


def _located(table: Tabular, feed: Feed, attributes: Attributes) -> Iterator[Located]:
    """A table's batches, with the columns that its name gives."""
    name, width = name_of(table), None
    in_name = feed.columns.in_name(name)
    for batch in read_table(table, replace(feed.layout, wanted=feed.columns.wanted())):
        batch.header = [*batch.header, *in_name]
        batch.columns = [*batch.columns, *([c] * len(batch.lines) for c in in_name.values())]
        if width != len(batch.header):
            width, at = len(batch.header), feed.columns.locate(batch.header, name)
            if at.attribute is None and not feed.columns.wide:
                attributes.check_unnamed(name)
        yield batch, at
