"""Weigh the sentences that were found for a claim, and decide on a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tdb.search import figures, statements, subjects
from tdb.search.cross_encoders import CrossEncoders, Inference

Verdict = Literal["agrees", "may disagree", "not settled"]

CANDIDATES = 20
SHOWN = 3
NOTHING = Inference(0.0, 0.0)
TOGETHER = "It takes the next sentences too."

_WEIGHT_OF_TERMS = 3  # The score of find_sentences, beside the reranker's.
_COST_OF_OBJECTION = 2
_SURE = 0.98  # A sentence that agrees so surely needs no others.
_UNRELATED = 0  # The reranker's score, below which a sentence is about something else.


class Thresholds(NamedTuple):
    """What a sentence needs to decide a claim. `benchmarks/checking.py` chooses these."""

    entailment: float = 0.95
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
    inference: Inference = NOTHING

    @property
    def related(self) -> bool:
        return self.relevance >= _UNRELATED

    def agrees(self, entailment: float) -> bool:
        return self.inference.entailment >= entailment and not self.difference


class Weighing(NamedTuple):
    evidence: list[Evidence]
    together: Inference  # Of the sentences read as one passage.


class Judgement(NamedTuple):
    verdict: Verdict | None
    probability: float | None
    evidence: list[Evidence]  # A sentence that decides comes first.
    note: str | None = None


def weigh(claim: str, rows: Sequence[Mapping[str, Any]], models: CrossEncoders) -> Weighing:
    """The best few sentences, with the judge's probabilities for those that could decide."""
    found = [read(claim, row) for row in rows]
    scores = models.relevance(claim, [_passage(each) for each in found]) if found else []
    for each, relevance in zip(found, scores, strict=True):
        each.relevance = relevance
    best = sorted(found, key=_merit, reverse=True)[:SHOWN]
    judged = [each for each in best if each.related and not each.objection]
    if not judged or statements.is_open_question(claim):
        return Weighing(best, NOTHING)
    inferences = models.inferences(claim, [_passage(each) for each in judged])
    for each, inference in zip(judged, inferences, strict=True):
        each.inference = inference
    if len(judged) == 1 or any(each.agrees(_SURE) for each in judged):
        return Weighing(best, judged[0].inference._replace(entailment=0.0))
    [together] = models.inferences(claim, [_passage(*judged)])
    if any(each.difference for each in judged):
        together = together._replace(entailment=0.0)
    return Weighing(best, together)


def decide(weighing: Weighing, needed: Thresholds = THRESHOLDS) -> Judgement:
    """Agreement comes first, since the judge takes a sentence that leaves something out for a
    contradiction. For the same reason, a contradiction has to hold beside the other sentences."""
    evidence, together = weighing
    relevant = [e for e in evidence if e.relevance >= needed.relevance and not e.objection]
    for each in relevant:
        if each.agrees(needed.entailment):
            return Judgement("agrees", each.inference.entailment, _first(each, evidence))
    if relevant and together.entailment >= needed.entailment:
        return Judgement("agrees", together.entailment, _first(relevant[0], evidence), TOGETHER)
    for each in relevant:
        if each.inference.contradiction >= needed.contradiction and together.contradiction > 0.5:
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
    # A claim about a person in a town is not settled by another person in the town's article.
    first = subjects.opening_name(claim)
    if first and not subjects.is_among(first, subject | subjects.words(row["sentence"])):
        opening = subjects.opening_name(row["sentence"])
        other = other or (opening if opening and not subjects.is_among(opening, subject) else None)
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
