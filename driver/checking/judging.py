"""Have the models read a claim's evidence: first a passage, and then the sentence that decides."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tdb.checking import statements, subjects
from tdb.checking.cross_encoders import Inference, Models
from tdb.checking.evidence import Article, Candidate, Dossier

AGREEING = Inference._fields.index("entailment")

# The judge's time grows with the length of a passage. A second line always fits.
_MOST_CHARACTERS = 440
# How much less merit than the best a line of the passage may have. The reranker underrates fields.
_SENTENCE_BEHIND, _FIELD_BEHIND = 5, 9
_TRIED_ALONE = 3
_WORTH_OF_NEW_WORDS = 15  # For a line that adds all of the claim's, on the reranker's scale.


class Hearing(NamedTuple):
    """What the judge made of a dossier."""

    passage: list[Candidate]  # The sentences that it read together, best first.
    together: Inference | None = None  # None if there was nothing for it to judge.
    alone: Sequence[Inference] = ()  # For the passage's first sentences, each by itself.

    @property
    def side(self) -> int:
        """The side that the passage leans to, as a place in an `Inference`."""
        return int(np.argmax(self.together or 0))

    @property
    def deciding(self) -> int:
        """The place in the passage of the sentence that says most for that side."""
        return int(np.argmax([each[self.side] for each in self.alone] or 0))

    @property
    def is_divided(self) -> bool:
        """Whether one reading was for the claim, and another against it."""
        heard = [self.together, *self.alone] if self.together else []
        return bool(heard) and all(max(side) > 0.5 for side in zip(*heard, strict=True))


def hear(dossier: Dossier, models: Models) -> Hearing:
    claim, candidates = dossier.statement, dossier.candidates
    texts = [f"{_title(each.article)}. {each.words}" for each in candidates]
    for each, score in zip(candidates, models.relevance(claim, texts), strict=True):
        each.relevance = score
    if dossier.conclusion:
        together = models.inference(claim, dossier.conclusion)
        return Hearing(dossier.compared, together, [together])
    passage = _chosen(dossier)
    if not passage or not passage[0].is_related or statements.is_open_question(claim):
        return Hearing(passage)
    together = models.inference(claim, _text(passage))
    if len(passage) == 1:
        return Hearing(passage, together, [together])
    alone: list[Inference] = []
    hearing = Hearing(passage, together, alone)
    if max(together) > 0.5:
        for each in passage[:_TRIED_ALONE]:
            alone.append(models.inference(claim, _text([each])))
            if alone[-1][hearing.side] > 0.5:
                break
    return hearing


def _chosen(dossier: Dossier) -> list[Candidate]:
    """The best sentence, and then those that best add what the claim says beyond it."""
    left = {each: _merit(each, dossier) for each in dossier.candidates}
    most = max(left.values(), default=0)
    chosen: list[Candidate] = []
    while left:
        merits = {each: left[each] + _WORTH_OF_NEW_WORDS * _added(each, chosen) for each in left}
        best = max(merits, key=merits.__getitem__)
        del left[best]
        behind = _FIELD_BEHIND if best.row["place"] == "infobox" else _SENTENCE_BEHIND
        fits = len(chosen) < 2 or len(_text([*chosen, best])) <= _MOST_CHARACTERS
        if fits and merits[best] >= most - behind:
            chosen.append(best)
    return chosen


def _merit(candidate: Candidate, dossier: Dossier) -> float:
    """The main facts stand in the lead and the infobox of the article that a claim is about."""
    is_main = not candidate.row["section"] and candidate.row["place"] in ("prose", "infobox")
    return candidate.relevance + 1.5 * is_main + 2 * (candidate.article == dossier.articles[0])


def _added(candidate: Candidate, chosen: Sequence[Candidate]) -> float:
    """The share of the claim's words that it holds and the chosen sentences lack."""
    if not chosen:
        return 0
    return float((candidate.match - np.max([each.match for each in chosen], axis=0)).clip(0).sum())


def _text(passage: Sequence[Candidate]) -> str:
    """The sentences in the order of their articles, after the title and any section's heading."""
    ordered = sorted(passage, key=lambda each: (each.article.title, each.row["start_offset"]))
    parts = []
    for article, of_article in groupby(ordered, lambda each: each.article):
        parts.append(f"{_title(article)}.")
        for section, group in groupby(of_article, lambda each: each.row["section"]):
            parts += [f"{section}:"] if section else []
            parts += (words for each in group for words in _with_antecedent(each))
    return " ".join(dict.fromkeys(parts))


def _with_antecedent(candidate: Candidate) -> list[str]:
    """A "he" is read after the sentence that it refers to, unless that is about the subject."""
    before = candidate.antecedents[:1]
    if before and subjects.starts_with(before[0], candidate.article.names):
        before = []
    return [*before, _as_sentence(candidate)]


def _as_sentence(candidate: Candidate) -> str:
    return (
        candidate.words if candidate.row["place"] == "prose" else candidate.words.rstrip(".") + "."
    )


def _title(article: Article) -> str:
    name = article.named_as
    if name and not subjects.is_among(name, subjects.words(article.title)):
        return f"{article.title}, also known as {name}"
    return article.title or ""
