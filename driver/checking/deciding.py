"""Decide on a verdict, by a logistic model for each side that the judge may lean to.

`benchmarks/fit_verdicts.py` learns the weights in `weights.json`.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tdb.checking import features, statements
from tdb.checking.evidence import Dossier
from tdb.checking.judging import Hearing

Word = Literal["agrees", "may disagree", "not settled"]
Reason = Literal["no article", "nothing relevant", "sentences conflict", "judge unsure"]

SIDES: tuple[Word, Word] = ("agrees", "may disagree")  # In the order of an `Inference`.
WEIGHTS = Path(__file__).with_name("weights.json")
# A higher bar gives fewer and surer verdicts. docs/checking.md has the figures for both.
LEAST_PROBABILITY = 0.75


class Decision(NamedTuple):
    verdict: Word
    probability: float | None = None  # That the verdict is right.
    reason: Reason | None = None


def decide(dossier: Dossier, hearing: Hearing) -> Decision:
    if hearing.alone:
        verdict = SIDES[hearing.side]
        chance = probability(_weights()[verdict], features.of(dossier, hearing))
        if chance >= LEAST_PROBABILITY and not features.objection(dossier, hearing):
            return Decision(verdict, chance)
    return Decision("not settled", reason=_reason(dossier, hearing))


def probability(weights: Mapping[str, float], known: Mapping[str, float]) -> float:
    known = {"intercept": 1, **known}
    return 1 / (1 + math.exp(-sum(weight * known[name] for name, weight in weights.items())))


def _reason(dossier: Dossier, hearing: Hearing) -> Reason:
    if not any(article.named_as for article in dossier.articles) and not (
        hearing.passage and hearing.passage[0].is_close
    ):
        return "no article"
    if not hearing.together:
        asks = hearing.passage and statements.is_open_question(dossier.statement)
        return "judge unsure" if asks else "nothing relevant"
    if hearing.is_divided:
        return "sentences conflict"
    if max(hearing.together) < 0.1 or features.objection(dossier, hearing):
        return "nothing relevant"
    return "judge unsure"


@cache
def _weights() -> Any:
    return json.loads(WEIGHTS.read_bytes())
