"""Register the methods of truth discovery, and settle the options of a run."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import pairwise

from tdb.db import TdbError

DEFAULT = "plurality"


@dataclass(frozen=True)
class Method:
    """Files in `sql/truth/methods`, each building on those before it, and their parameters."""

    files: Sequence[str]
    parameters: Mapping[str, object] = field(default_factory=dict)
    epsilon: float = 1e-6
    max_iterations: int = 100
    initial_trust: float = 1.0
    # A method that starts from beliefs has no reliabilities to compare before its second iteration.
    starts_from_trust: bool = False
    # Runs first, and leaves its result in `ranking`.
    opening: "Method | None" = None
    # The values that the method tells apart.
    labels: Sequence[str] = ()

    @property
    def takes_scores(self) -> bool:
        """Whether it is S&F itself, whose scoring rule the user may replace."""
        return self.files == ["sf"]


def _sf(scores: list[int] | None, normalisation: str, *variant: str) -> Method:
    parameters = {"scores": scores, "normalisation": normalisation}
    return Method(["sf", *variant], parameters, epsilon=0, starts_from_trust=True)


METHODS = {
    "plurality": _sf([1], "overlap"),
    "plurality-a": _sf([1], "A"),
    "plurality-c": _sf([1], "C"),
    "borda-a": _sf(None, "A"),
    "borda-c": _sf(None, "C"),
    "voting": _sf([1], "A", "voting"),
    "truthfinder": Method(
        ["truthfinder"], {"dampening": 0.3}, 1e-3, initial_trust=0.9, starts_from_trust=True
    ),
    "hubs-authorities": Method(["sums", "hubs_authorities"]),
    "sums": Method(["sums"]),
    "unbounded-sums": Method(["sums", "unbounded_sums"], epsilon=0),
    "average-log": Method(["sums", "average_log"]),
    "investment": Method(["sums", "investment"], {"growth": 1.2}, max_iterations=20),
    "pooled-investment": Method(
        ["sums", "investment", "pooled_investment"], {"growth": 1.4}, max_iterations=20
    ),
    "one-coin": Method(["probabilities", "one_coin"], epsilon=1e-3),
    "accu": Method(
        ["probabilities", "one_coin", "accu"],
        epsilon=1e-3,
        opening=replace(_sf([1], "A"), files=["likeness", "sf"], max_iterations=30),
    ),
    "dawid-skene": Method(["probabilities", "dawid_skene"], epsilon=1e-3),
}
NAMES = (*METHODS, "auto")


def configured(
    name: str,
    *,
    epsilon: float | None = None,
    max_iterations: int | None = None,
    scores: Sequence[float] | None = None,
) -> Method:
    """A method, with the options that the user gave in place of its own."""
    if name not in METHODS:
        raise unknown("method", name, NAMES)
    method = METHODS[name]
    if epsilon is not None:
        if not 0 <= epsilon < math.inf:
            raise TdbError(f"--epsilon is {epsilon}. Give a distance of 0 or more.")
        method = replace(method, epsilon=epsilon)
    if max_iterations is not None:
        if max_iterations < 1:
            raise TdbError(f"--max-iterations is {max_iterations}. Give 1 or more.")
        method = replace(method, max_iterations=max_iterations)
    if scores is not None:
        if not method.takes_scores:
            raise TdbError(
                f"{name} has no scoring rule. Give --scores to a plurality or borda method."
            )
        falling = all(math.inf > a >= b for a, b in pairwise([*scores, 0]))
        if not (scores and falling and scores[0] > 0):
            raise TdbError(
                "--scores must start above 0, never rise and never be negative, as in 5,3,1."
            )
        method = replace(
            method, parameters={**method.parameters, "scores": list(map(float, scores))}
        )
    return method


def unknown(kind: str, name: str, names: Sequence[str]) -> TdbError:
    """The error for a name that is not among the choices."""
    guess = "".join(
        f"Did you mean {close}? " for close in get_close_matches(name.lower(), names, 1)
    )
    return TdbError(f"There is no {kind} {name!r}. {guess}Choose from {', '.join(names)}.")
