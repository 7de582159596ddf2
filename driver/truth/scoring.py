"""Score methods against a dataset's known answers."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from datetime import timedelta
from typing import Any, Literal

from tdb import sql
from tdb.db import Progress, Rows, TdbError, connect
from tdb.truth import datasets, methods, runs
from tdb.truth.priors import Priors

log = logging.getLogger("tdb")

_ANSWERS = (
    "accuracy", "precision", "fact_accuracy", "recall", "csi", "objects",
    "mean_absolute_error", "f1", "calibration_error",
)  # fmt: skip
_COLUMNS = {
    None: _ANSWERS,
    "attribute": ("attribute", *_ANSWERS),
    "source": ("source", "reliability", "accuracy", "objects", "mean_absolute_error", "f1"),
}


def evaluate(
    dataset: str,
    *,
    method: str | None = None,
    epsilon: float | None = None,
    max_iterations: int | None = None,
    scores: Sequence[float] | None = None,
    per_attribute: bool | None = None,
    priors: Priors | None = None,
    trust: runs.Trust | None = None,
    half_life: str | timedelta | None = None,
    defaults: bool = False,
    by: Literal["attribute", "source"] | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """Score a method, or `all`, without publishing anything. Shares are in percent.

    Given no option, score the published run, unless the claims have changed since. `by` gives a
    row for each attribute, or each source's real accuracy beside its reliability.
    """
    if by not in _COLUMNS:
        raise TdbError(f"Scores are given by attribute or by source, not by {by!r}.")
    options: dict[str, Any] = {
        "epsilon": epsilon,
        "max_iterations": max_iterations,
        "scores": scores,
        "per_attribute": per_attribute,
        "priors": priors,
        "trust": trust,
        "half_life": half_life,
    }
    as_published = not (method or defaults) and all(o is None for o in options.values())
    steps = sql.queries("truth/scoring")
    with connect(db) as conn:
        found = datasets.find(conn, dataset)
        given = {"dataset": dataset, "dataset_id": found.dataset_id}
        [(answers,)] = conn.execute(steps["count_gold"], given)
        if not answers:
            raise TdbError(
                f"Dataset {dataset!r} has no known answers. Load them with `tdb load truth`."
            )
        with conn.transaction(force_rollback=True):
            conn.execute(steps["open_workspace"])
            conn.execute(steps["view_dataset"], given)
            [(measured,)] = conn.execute(steps["measured_attributes"])
        given |= {"measured": measured, "by_attribute": by == "attribute"}
        if as_published and found.stale:
            log.info("The claims have changed, so this scores a new run.")
        is_published = as_published and found.run_id and not found.stale
        names = methods.names(conn, takes_scores=bool(scores)) if method == "all" else [method]
        rows = []
        for done, name in enumerate(names):
            if progress and not is_published:
                progress(done, len(names))
            with (
                nullcontext()
                if is_published
                else runs.trial(conn, dataset, method=name, defaults=defaults, **options)
            ):
                used = datasets.find(conn, dataset).method
                scored = conn.execute(steps["sources" if by == "source" else "answers"], given)
                rows += [(used, *(row if by else row[1:])) for row in scored]
    if not rows:
        raise TdbError(
            "Every known answer is for an object that is pinned or has no claims. "
            "Check that the truth names objects and attributes as the claims do."
        )
    if not by and (skipped := answers - rows[0][1 + _ANSWERS.index("objects")]):
        log.info(
            "Not scored, as pinned or without claims: %s of %s known answers.",
            f"{skipped:,}",
            f"{answers:,}",
        )
    return Rows(("method", *_COLUMNS[by]), rows)
