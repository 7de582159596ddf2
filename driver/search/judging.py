"""Weigh the sentences that were found for a claim, and decide on a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tdb.search import figures, statements, subjects
from tdb.search.cross_encoders import CrossEncoders, Inference

Verdict = Literal["agrees", "may disagree", "not settled"]

CANDIDATES = 20
SHOWN = 3

_WEIGHT_OF_TERMS = 3  # The score of find_sentences, beside the reranker's.
_COST_OF_OBJECTION = 2
_UNRELATED = 0  # The reranker's score, below which a sentence is about something else.


class Thresholds(NamedTuple):
    """What a sentence needs to decide a claim. `benchmarks/checking.py` chooses these."""

    entailment: float = 0.9
    contradiction: float = 0.95
    relevance: float = 2


THRESHOLDS = Thresholds()


@dataclass
class Evidence:
    """A row of `tdb.find_sentences`, and what is known of it."""

    row: Mapping[str, Any]
    antecedents: list[str]
    objection: str | None  # Why it cannot decide the claim.
    difference: figures.Difference | None
    relevance: float = 0.0
    inference: Inference = Inference(0.0, 0.0)  # noqa: RUF009

    @property
    def related(self) -> bool:
        return self.relevance >= _UNRELATED


class Judgement(NamedTuple):
    verdict: Verdict | None
    probability: float | None
    evidence: list[Evidence]  # A sentence that decides comes first.


def weigh(claim: str, rows: Sequence[Mapping[str, Any]], models: CrossEncoders) -> list[Evidence]:
    """The best few sentences, with the judge's probabilities for those that could decide."""
    found = [read(claim, row) for row in rows]
    scores = models.relevance(claim, [_passage(each) for each in found])
    for each, relevance in zip(found, scores, strict=True):
        each.relevance = relevance
    best = sorted(found, key=_merit, reverse=True)[:SHOWN]
    judged = [each for each in best if each.related and not each.objection]
    if not judged or statements.is_open_question(claim):
        return best
    inferences = models.inferences(claim, [_passage(each) for each in judged])
    # The judge takes a sentence that leaves something out for a contradiction. So a contradiction
    # has to hold when the sentences are read together.
    if len(judged) > 1 and any(each.contradiction > 0.5 for each in inferences):
        [together] = models.inferences(claim, [_passage(*judged)])
        if together.contradiction < 0.5:
            inferences = [each._replace(contradiction=0.0) for each in inferences]
    for each, inference in zip(judged, inferences, strict=True):
        each.inference = inference
    return best


def decide(evidence: list[Evidence], needed: Thresholds = THRESHOLDS) -> Judgement:
    """A sentence that agrees outweighs those that seem not to, which mostly say other things."""
    relevant = [each for each in evidence if each.relevance >= needed.relevance]
    for each in relevant:
        if each.inference.entailment >= needed.entailment and not each.difference:
            return Judgement("agrees", each.inference.entailment, _first(each, evidence))
    for each in relevant:
        if each.inference.contradiction >= needed.contradiction:
            return Judgement("may disagree", each.inference.contradiction, _first(each, evidence))
    return Judgement("not settled", None, evidence)


def read(claim: str, row: Mapping[str, Any]) -> Evidence:
    """What can be told of a sentence without a model."""
    antecedents = subjects.antecedents(row["sentence"], row["context"])
    objection = _objection(claim, row, antecedents)
    return Evidence(row, antecedents, objection, figures.difference(claim, row["sentence"]))


def _objection(claim: str, row: Mapping[str, Any], antecedents: list[str]) -> str | None:
    """A sentence counts only in an article that the claim names, and if it is about its subject."""
    subject = subjects.words(
        " ".join([row["article"] or "", row["named_as"] or "", *row["aliases"]])
    )
    if not row["named_as"] or subjects.names_a_namesake(claim, row["named_as"], subject):
        return "The claim does not name this article's subject."
    other = subjects.someone_else(row["sentence"], antecedents, subject)
    if other and not subjects.is_among(other, subjects.words(claim)):
        return "The sentence may be about someone else."
    return None


def _merit(evidence: Evidence) -> float:
    cost = _COST_OF_OBJECTION if evidence.objection else 0
    return float(evidence.relevance + _WEIGHT_OF_TERMS * evidence.row["score"] - cost)


def _passage(*evidence: Evidence) -> str:
    """Sentences after their articles' titles, as the judge saw them in training."""
    pieces = []
    for each in evidence:
        title, name = each.row["article"] or "", each.row["named_as"] or ""
        if not subjects.is_among(name, subjects.words(title)):
            title += f", also known as {name}"
        pieces += [title and f"{title}.", each.row["sentence"]]
    return " ".join(filter(None, dict.fromkeys(pieces)))


def _first(chosen: Evidence, evidence: list[Evidence]) -> list[Evidence]:
    return sorted(evidence, key=lambda each: each is not chosen)
