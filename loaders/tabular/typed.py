"""Turn cells that have types into the text that a CSV file would hold."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from tdb.loaders.tabular.batches import MAX_CELL, UNSTORABLE, Batch, batch_of


def as_text(cell: object) -> str:
    """A cell as a CSV file would hold it."""
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return str(cell).lower()
        case float():
            return "" if cell != cell else str(cell).removesuffix(".0")
        case datetime():
            return cell.isoformat(" ").removesuffix(" 00:00:00")
        case bytes():
            return cell.decode(errors="surrogateescape")
        case list() | dict():
            return json.dumps(cell, ensure_ascii=False, sort_keys=True, default=str)
        case _:
            return str(cell)


def typed_batch(
    header: Sequence[str], lines: Sequence[int], typed: Sequence[Sequence[Any]]
) -> Batch:
    """A batch of these columns, in which the rows that cannot be stored are rejected."""
    columns = [c if set(map(type, c)) == {str} else list(map(as_text, c)) for c in typed]
    batch = Batch(header, lines, columns)
    if all(map(_is_storable, columns)):
        return batch
    return batch_of(header, batch.rows())


def _is_storable(cells: Sequence[str]) -> bool:
    text = "".join(cells)
    fits = len(text) <= MAX_CELL or max(map(len, cells)) <= MAX_CELL
    return fits and ("\0" not in text if text.isascii() else not UNSTORABLE.search(text))
