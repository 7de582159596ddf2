"""Score methods against a dataset's known answers."""

import logging
from collections.abc import Sequence

from tdb import sql
from tdb.db import Progress, Rows, TdbError, connect
from tdb.truth import datasets, methods
from tdb.truth.choice import choose
from tdb.truth.priors import Priors, read_priors
from tdb.truth.solver import Workspace, solve, workspace

log = logging.getLogger("tdb")

COLUMNS = ("method", "accuracy", "precision", "fact_accuracy", "recall", "csi", "objects")


def evaluate(
    dataset: str,
    *,
    method: str | None = None,
    epsilon: float | None = None,
    max_iterations: int | None = None,
    scores: Sequence[float] | None = None,
    per_attribute: bool = False,
    priors: Priors | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """Score a method, or `all`, in percent, without publishing anything.

    Given no option, score the published run, unless the claims have changed since.
    """
    steps = sql.queries("truth/scoring")
    given = read_priors(priors)
    as_published = not per_attribute and all(
        option is None for option in (method, epsilon, max_iterations, scores, priors)
    )
    with connect(db) as conn, workspace(conn) as work:
        found = datasets.find(conn, dataset)
        [(answers,)] = work.execute(steps["count_gold"], found._asdict())
        if not answers:
            raise TdbError(
                f"Dataset {dataset!r} has no known answers. Load them with `tdb load truth`."
            )
        work.execute(steps["stage_gold"], found._asdict())
        rows = []
        if as_published and found.run_id and not found.stale:
            work.execute(steps["published"], found._asdict())
            rows.append((found.method, *_metrics(work)))
        else:
            if as_published and found.stale:
                log.info("The claims have changed, so this scores a new run with default options.")
            datasets.stage(work, found, per_attribute=per_attribute, priors=given)
            names = _names(method or found.method or methods.DEFAULT, scores)
            for name in names:
                if progress:
                    progress(len(rows), len(names))
                with conn.transaction(force_rollback=True):
                    choice = choose(
                        work, name, epsilon=epsilon, max_iterations=max_iterations, scores=scores
                    )
                    solve(work, choice.method)
                    rows.append((name, *_metrics(work)))
    if skipped := answers - rows[0][-1]:
        log.info(
            "Not scored, as pinned or without claims: %s of %s known answers.",
            f"{skipped:,}",
            f"{answers:,}",
        )
    return Rows(COLUMNS, rows)


def _names(asked: str, scores: Sequence[float] | None) -> Sequence[str]:
    if asked != "all":
        return [asked]
    if scores is None:
        return methods.NAMES
    return [name for name, method in methods.METHODS.items() if method.takes_scores]


def _metrics(work: Workspace) -> tuple[float, ...]:
    steps = sql.queries("truth/scoring")
    work.execute(steps["grade"])
    [metrics] = work.execute(steps["metrics"])
    if not metrics[-1]:
        raise TdbError(
            "Every known answer is for an object that is pinned or has no claims. "
            "Check that the truth names objects and attributes as the claims do."
        )
    return metrics
