"""Score methods against a dataset's known answers."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal

from tdb import sql
from tdb.db import Connection, Progress, TdbError, connect
from tdb.rows import Rows
from tdb.truth import datasets, methods, runs
from tdb.truth.priors import Priors

log = logging.getLogger("tdb")

STEPS = sql.queries("truth/scoring")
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
    has_options = method or defaults or any(value is not None for value in options.values())
    with connect(db) as conn:
        found = datasets.find(conn, dataset)
        asked = {"dataset": dataset, "dataset_id": found.dataset_id}
        [(known,)] = conn.execute(STEPS["count_gold"], asked)
        if not known:
            raise TdbError(
                f"Dataset {dataset!r} has no known answers. Load them with `tdb load truth`."
            )
        [(measured,)] = conn.execute(STEPS["measured_attributes"], asked)
        asked |= {"measured": measured, "by_attribute": by == "attribute"}
        if found.run_id and not found.stale and not has_options:
            rows = _score(conn, asked, by)
        else:
            if found.stale and not has_options:
                log.info("The claims have changed, so this scores a new run.")
            names = methods.names(conn, takes_scores=bool(scores)) if method == "all" else [method]
            rows = []
            for done, name in enumerate(names):
                if progress:
                    progress(done, len(names))
                with runs.trial(conn, dataset, method=name, defaults=defaults, **options):
                    rows += _score(conn, asked, by)
    scored = Rows(("method", *_COLUMNS[by]), rows)
    if not by and (skipped := known - scored.dicts()[0]["objects"]):
        log.info(
            f"Not scored, as pinned or without claims: {skipped:,} of {known:,} known answers."
        )
    return scored


def _score(conn: Connection, asked: dict[str, Any], by: str | None) -> list[tuple[Any, ...]]:
    """The scores of the run that this connection sees, each led by its method."""
    method = datasets.find(conn, asked["dataset"]).method
    rows = conn.execute(STEPS["sources" if by == "source" else "answers"], asked).fetchall()
    if not rows:
        raise TdbError(
            "Every known answer is for an object that is pinned or has no claims. "
            "Check that the truth names objects and attributes as the claims do."
        )
    return [(method, *(row if by else row[1:])) for row in rows]
