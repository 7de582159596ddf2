"""Reach fields within fields, as in annotations.result.value, with a row for each array element."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tdb.loaders.tabular.batches import UnreadableError

Row = dict[Any, Any]


def flattened(record: Row, paths: Sequence[str]) -> list[Row]:
    """A record's rows, each with the record's own fields and with those that the paths name."""
    steps = {path: path.split(".") for path in paths if path not in record}
    rows = _rows(record, steps)
    # Argilla leaves out the responses to a question that nobody has answered.
    is_unanswered = len(steps) > 1 and rows == [{}]
    return [] if is_unanswered else [record | row for row in rows]


def _rows(node: Any, steps: Mapping[str, Sequence[str]]) -> list[Row]:
    """What each path's remaining steps find under this node."""
    if isinstance(node, list | np.ndarray):
        return [row for element in node for row in _rows(element, steps)]
    if not isinstance(node, Mapping):
        return [{}]
    found, deeper = {}, defaultdict[str, dict[str, Sequence[str]]](dict)
    for path, (key, *rest) in steps.items():
        if rest:
            deeper[key][path] = rest
        elif key in node:
            found[path] = node[key]
    rows = [found]
    for key, rests in deeper.items():
        below = _rows(node.get(key), rests)
        if len(rows) > 1 and len(below) > 1:
            raise UnreadableError(
                f"{min(rests)} is in another array than the other columns. Load it on its own"
            )
        rows = [row | more for row in rows for more in below]
    return rows
