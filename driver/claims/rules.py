"""Set a dataset's rules."""

from tdb.claims.arguments import layout_of, tables_in, tuple_width
from tdb.claims.record import STEPS, Loaded
from tdb.db import TdbError, connect
from tdb.loaders.tabular import Tabular, name_of, read_records

_REQUIRED = {"rule": ["rule"], "value": ["value"]}
_OPTIONAL = {"attribute": ["attribute"], "source": ["source"]}


def set_rule(
    dataset: str,
    rule: str,
    value: object,
    *,
    attribute: str | None = None,
    source: str | None = None,
    db: str | None = None,
) -> None:
    """Set a rule, and apply it to all that was loaded. The value "auto" hands it back to tdb."""
    given = {"rule": rule, "value": str(value), "attribute": attribute, "source": source}
    with connect(db) as conn:
        conn.execute(STEPS["set_rule"], given | {"dataset": dataset})


def load_rules(
    data: Tabular, *, dataset: str, replace: bool = False, db: str | None = None
) -> Loaded:
    """Set the rules in a table such as `show("rules")` writes, for a dataset that may be new.

    Tuples are (rule, value[, attribute[, source]]). `replace` hands all others back to tdb.
    """
    tables, rules = tables_in(data), []
    for table in tables:
        layout = layout_of([*_REQUIRED, *_OPTIONAL][: tuple_width(table)], None, None, None)
        for line, fields in read_records(table, _REQUIRED, _OPTIONAL, layout, may_end_early=True):
            rules.append(fields | {"place": f"{name_of(table)}, line {line}"})
    if not rules:
        raise TdbError("There are no rules to load.")
    options, files = {"rows": rules, "replace": replace}, list(map(name_of, tables))
    with connect(db) as conn, conn.transaction():
        return Loaded.by(conn, "load_at_once", options, dataset=dataset, kind="rules", files=files)
