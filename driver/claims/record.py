"""The account that a load gives."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from psycopg.types.json import Jsonb

from tdb import sql
from tdb.db import Connection
from tdb.rows import Rows

STEPS = sql.queries("claims/loading")

_OUTCOMES = (
    "added", "changed", "unchanged", "members", "outdated",
    "repeated", "contradicted", "empty", "missing", "rejected",
)  # fmt: skip


@dataclass(frozen=True)
class Loaded:
    """What became of the values read. `members` and `added` to `rejected` add up to `total`."""

    dataset: str
    load_id: int | None  # None if the load held nothing new, and so left no record.
    total: int
    added: int
    changed: int
    unchanged: int
    outdated: int
    repeated: int
    contradicted: int
    empty: int
    missing: int
    rejected: int
    withdrawn: int
    unparsed: int
    members: int

    @classmethod
    def by(cls, conn: Connection, step: str, options: Mapping[str, Any], **load: Any) -> Self:
        """Run a step that finishes a load. `load` has its other arguments, and the dataset."""
        [row] = Rows.fetch(conn, STEPS[step], load | {"options": Jsonb(options)}).dicts()
        row["dataset"] = load["dataset"]
        return cls(*(row[field.name] for field in fields(cls)))

    def __str__(self) -> str:
        sentences = []
        if self.total:
            counts = ((name, getattr(self, name)) for name in _OUTCOMES)
            outcomes = ", ".join(f"{number:,} {name}" for name, number in counts if number)
            values = "value" if self.total == 1 else "values"
            sentences.append(f"Read {self.total:,} {values} for {self.dataset}: {outcomes}.")
        if self.withdrawn:
            sentences.append(f"Withdrew {self.withdrawn:,}.")
        if self.load_id is None:
            sentences.append("Nothing changed.")
        return " ".join(sentences) or f"Compared {self.dataset} by the new rules."
