"""Load aliases, and suggest some."""

from tdb import sql
from tdb.claims.arguments import layout_of, tables_in, tuple_width
from tdb.claims.record import Loaded
from tdb.db import TdbError, connect
from tdb.loaders.tabular import Layout, Tabular, name_of, read_records, sheets_of
from tdb.rows import Rows

_OWN = ("kind", "alias", "name", "attribute", "source")
# A table may also have the columns of tdb.matches, or those of Splink's clusters.
_OTHERS = ("object", "record", "cluster_id", "unique_id", "source_dataset")
_REQUIRED = {"any": ["alias", "record", "unique_id"]}
_OPTIONAL = {name: [name] for name in (*_OWN, *_OTHERS)}


def load_aliases(
    data: Tabular = None,
    *,
    dataset: str,
    replace: bool = False,
    clear: bool = False,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    db: str | None = None,
) -> Loaded:
    """Join sources, objects, values or records. Tuples are (kind, alias, name[, attribute])."""
    tables = tables_in(data)
    if clear == bool(tables):
        raise TdbError("Give files or --clear.")
    aliases = []
    sought = Layout(list(_REQUIRED.values()), sheet=sheet)
    for table in (each for given in tables for each in sheets_of(given, sought)):
        header = _OWN[: tuple_width(table)]
        layout = layout_of(header, separator, encoding, sheet)
        for line, fields in read_records(table, _REQUIRED, _OPTIONAL, layout, may_end_early=True):
            filled = {name: fields[name] for name in _OPTIONAL if fields[name]}
            aliases.append(filled | {"place": f"{name_of(table)}, line {line}"})
    if replace and not aliases:
        raise TdbError("There are no aliases to load. To remove them all, give --clear.")
    options, files = {"rows": aliases, "replace": replace or clear}, list(map(name_of, tables))
    with connect(db) as conn, conn.transaction():
        return Loaded.by(
            conn, "load_at_once", options, dataset=dataset, kind="aliases", files=files
        )


def suggest_aliases(dataset: str, *, db: str | None = None) -> Rows:
    """The objects and values that probably are one, as rows to review for `load_aliases`."""
    with connect(db) as conn, conn.transaction():
        return Rows.fetch(conn, sql.queries("claims/suggesting")["suggest"], {"dataset": dataset})
