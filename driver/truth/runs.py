"""Run a method on a dataset, and publish the results."""

from collections.abc import Sequence
from dataclasses import dataclass

from psycopg.types.json import Jsonb

from tdb import sql
from tdb.db import connect, locks
from tdb.truth import datasets, methods
from tdb.truth.choice import choose
from tdb.truth.priors import Priors, read_priors
from tdb.truth.solver import Watcher, solve, workspace


@dataclass(frozen=True)
class Run:
    """A published run. `contested` and `ties` count objects."""

    dataset: str
    run_id: int
    method: str
    chosen_method: str
    reason: str | None
    iterations: int
    converged: bool
    objects: int
    contested: int
    ties: int
    sources: int

    def __str__(self) -> str:
        ending = "converged in" if self.converged else "had not converged at its limit of"
        choice = f"{self.method} chose {self.chosen_method}: {self.reason}\n" if self.reason else ""
        return (
            f"{choice}Run {self.run_id} of {self.dataset}: {self.chosen_method} {ending} "
            f"{self.iterations} iteration{'s' * (self.iterations > 1)}. "
            f"Sources: {self.sources:,}. Answers: {self.objects:,}, "
            f"of which {self.contested:,} contested and {self.ties:,} tied."
        )


def iterate(
    dataset: str,
    *,
    method: str = methods.DEFAULT,
    epsilon: float | None = None,
    max_iterations: int | None = None,
    scores: Sequence[float] | None = None,
    per_attribute: bool = False,
    priors: Priors | None = None,
    watch: Watcher | None = None,
    db: str | None = None,
) -> Run:
    """Find a dataset's answers and its sources' reliabilities, and publish them in one step."""
    steps = sql.queries("truth/publishing")
    given = read_priors(priors)
    with connect(db) as conn, locks.exclusive(conn, "dataset", dataset):
        with workspace(conn) as work:
            found = datasets.find(conn, dataset)
            datasets.stage(work, found, per_attribute=per_attribute, priors=given)
            name, reason, chosen = choose(
                work, method, epsilon=epsilon, max_iterations=max_iterations, scores=scores
            )
            convergence = solve(work, chosen, watch)
            settings = {
                **chosen.parameters,
                "epsilon": chosen.epsilon,
                "max_iterations": chosen.max_iterations,
                "per_attribute": per_attribute,
                "priors": bool(given),
            }
            run = {
                "dataset_id": found.dataset_id,
                "revision": found.revision,
                "method": method,
                "chosen_method": name,
                "reason": reason,
                "settings": Jsonb(settings),
                "distances": convergence.distances,
                "converged": convergence.converged,
            }
            [(run_id,)] = work.execute(steps["add_run"], run)
            [counts] = work.execute(steps["summary"])
            work.execute(steps["publish"], {**run, "run_id": run_id})
        conn.execute(steps["refresh_statistics"])
    iterations = len(convergence.distances)
    return Run(dataset, run_id, method, name, reason, iterations, convergence.converged, *counts)
