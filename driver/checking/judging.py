"""Weigh the sentences that were found for a claim, and decide on a verdict.

The judge takes a sentence that says something else for one that says the opposite. Most of the
rules here keep that from becoming a verdict.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Any, Literal, NamedTuple

from tdb.checking import figures, framing, statements, subjects
from tdb.checking.cross_encoders import CrossEncoders, Inference

CANDIDATES = 20
SHOWN = 3

# On the reranker's scale, a sentence under 0 is about something else, and one over 5 is close.
_RELATED, _NEAR, _CLOSE = 0, 2, 5
_WEIGHT_OF_TERMS = 3  # The score of find_sentences, beside the reranker's.
_COST_OF_OBJECTION = 2
_SURE = 0.998  # If the best sentence agrees so surely, it needs no others.
_SURE_IN_BODY = 0.985  # A lead states the main facts. A detail more often just shares their words.
_NOTHING = Inference(0.0, 0.0)
_DENIAL = re.compile(
    r"(?i)\b(?:no|not|never|none|neither|without|only|entire|zero|incapable|unable|yet to)\b|n['’]t"
)


class Thresholds(NamedTuple):
    """The probabilities that decide a claim. `benchmarks/checking.py` tries others."""

    entailment: float = 0.95
    contradiction: float = 0.95


THRESHOLDS = Thresholds()


@dataclass
class Evidence:
    """A row of `tdb.find_sentences`, and what is known of it."""

    row: Mapping[str, Any]
    antecedents: Sequence[str] = ()
    words: str = ""  # For the judge: with the first antecedent, if that is not about the subject.
    objection: str | None = None  # Why it cannot decide the claim.
    difference: figures.Difference | None = None
    outdated: bool = False  # Whether it tells of the past, and the claim of the present.
    opposed: bool = False  # Whether a figure, a name or a denial sets it against the claim.
    relevance: float = 0.0
    inference: Inference = _NOTHING

    @property
    def related(self) -> bool:
        return self.relevance >= _RELATED

    @property
    def counts(self) -> bool:
        return self.related and not self.objection

    @property
    def note(self) -> str | None:
        """What a reader should know of it."""
        if not self.related:
            return "The sentence seems unrelated to the claim."
        if self.objection or self.difference:
            return str(self.objection or self.difference)
        misleads = self.outdated and self.inference.entailment > 0.5
        return "The sentence is about the past." if misleads else None

    def agrees(self, entailment: float) -> bool:
        return self.inference.entailment >= entailment and not (self.difference or self.outdated)

    def confirms(self, entailment: float) -> bool:
        return self.agrees(max(entailment, _SURE_IN_BODY if self.row["section"] else 0))

    def disagrees(self, contradiction: float) -> bool:
        plausible = self.relevance >= (_NEAR if self.opposed else _CLOSE)
        return plausible and self.inference.contradiction >= contradiction


class Weighing(NamedTuple):
    evidence: list[Evidence]
    contradicted: bool  # By the sentences read as one passage.


class Judgement(NamedTuple):
    verdict: Literal["agrees", "may disagree", "not settled"] | None
    probability: float | None
    evidence: list[Evidence]  # A sentence that decides comes first.


def read(claim: str, row: Mapping[str, Any]) -> Evidence:
    """What can be told of a sentence without a model."""
    sentence = row["sentence"]
    subject = subjects.words(row["article"], row["named_as"], *row["aliases"])
    before = subjects.antecedents(sentence, row["context"])
    leans = before and not subjects.starts_with(before[0], subject)
    words = f"{before[0]} {sentence}" if leans else sentence
    difference = figures.difference(claim, sentence)
    said = subject | subjects.words(words)
    other_name = any(not subjects.is_among(name[0], said) for name in subjects.names(claim))
    opposed = bool(difference or other_name or _DENIAL.search(f"{claim} {sentence}"))
    # An article opens with what its subject is, even if that is dead or gone.
    is_first = not (row["section"] or row["context"]) and subjects.main_clause(sentence) == sentence
    opens = is_first and subjects.starts_with(sentence, subject)
    outdated = row["place"] == "prose" and not opens and framing.in_the_past(claim, sentence)
    objection = _objection(claim, row, before, subject)
    return Evidence(row, before, words, objection, difference, outdated, opposed)


def weigh(claim: str, rows: Sequence[Mapping[str, Any]], models: CrossEncoders) -> Weighing:
    """The best few sentences, with the judge's probabilities for those that could decide."""
    found = [read(claim, row) for row in rows]
    passages = [_title(each) + each.row["sentence"] for each in found]
    for each, score in zip(found, models.relevance(claim, passages) if found else [], strict=True):
        each.relevance = score
    _excuse_other_counts(found)
    best = sorted(found, key=_merit, reverse=True)[:SHOWN]
    judged = [each for each in best if each.counts]
    if not judged or statements.is_open_question(claim):
        return Weighing(best, False)
    inferences = models.inferences(claim, [_passage([each]) for each in judged])
    for each, inference in zip(judged, inferences, strict=True):
        each.inference = inference
    inclined = any(max(each.inference) > 0.5 for each in judged)
    if len(judged) == 1 or not inclined or judged[0].agrees(_SURE):
        return Weighing(best, judged[0].inference.contradiction > 0.5)
    [together] = models.inferences(claim, [_passage(judged)])
    return Weighing(best, together.contradiction > 0.5)


def decide(weighing: Weighing, needed: Thresholds = THRESHOLDS) -> Judgement:
    """One sentence decides, if the sentences that are read together do not say otherwise."""
    evidence, contradicted = weighing
    judged = [each for each in evidence if each.counts]
    if contradicted:
        for each in takewhile(lambda better: not better.agrees(0.5), judged):
            if each.disagrees(needed.contradiction):
                probability = each.inference.contradiction
                return Judgement("may disagree", probability, _first(each, evidence))
    else:
        for each in judged:
            if each.confirms(needed.entailment):
                return Judgement("agrees", each.inference.entailment, _first(each, evidence))
    return Judgement("not settled", None, evidence)


def _objection(
    claim: str, row: Mapping[str, Any], before: list[str], subject: set[str]
) -> str | None:
    """A sentence counts if it starts with the claim's own subject, or else if the claim names its
    article and the sentence is about no one else."""
    if framing.in_a_story(claim, row["sentence"], row["section"]):
        return "The sentence may tell of a story, and not of what happened."
    ours, theirs = map(subjects.opening_name, (claim, [*before, row["sentence"]][0]))
    if ours and ours == theirs and " " in ours and not subjects.is_among(ours, subject):
        return None
    if not row["named_as"] or subjects.names_a_namesake(claim, row["named_as"], subject):
        return "The claim does not name this article's subject."
    other = subjects.someone_else(row["sentence"], row["context"], subject)
    # A claim about a person in a town is not settled by another person in the town's article.
    stranger = ours and not subjects.is_among(ours, subject | subjects.words(row["sentence"]))
    if stranger and theirs and not subjects.is_among(theirs, subject):
        other = theirs
    if other and not subjects.is_among(other, subjects.words(claim)):
        return "The sentence may be about someone else."
    return None


def _excuse_other_counts(found: list[Evidence]) -> None:
    """An article gives many counts of a kind, such as the people of a city and of its region."""
    close = [e.row["sentence"] for e in found if e.relevance >= _CLOSE and not e.objection]
    for each in found:
        if each.difference and any(map(each.difference.is_resolved_by, close)):
            each.objection = each.objection or "Another sentence has the claim's number."


def _merit(evidence: Evidence) -> float:
    cost = _COST_OF_OBJECTION if evidence.objection else 0
    return float(evidence.relevance + _WEIGHT_OF_TERMS * evidence.row["score"] - cost)


def _passage(evidence: Sequence[Evidence]) -> str:
    """Sentences after their article's title, as the judge saw them in training."""
    return " ".join(
        title + " ".join(each.words for each in group) for title, group in groupby(evidence, _title)
    )


def _title(evidence: Evidence) -> str:
    title, name = evidence.row["article"], evidence.row["named_as"]
    if name and not subjects.is_among(name, subjects.words(title)):
        return f"{title}, also known as {name}. "
    return f"{title}. " if title else ""


def _first(chosen: Evidence, evidence: list[Evidence]) -> list[Evidence]:
    return sorted(evidence, key=lambda each: each is not chosen)
