"""Have the models read a claim's evidence: first a passage, and then the sentence that decides."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tdb.checking import statements, subjects
from tdb.checking.cross_encoders import Inference, Models
from tdb.checking.evidence import Article, Candidate, Dossier

# The judge's time grows with the length of what it reads, which these hold down.
_CHARACTERS, _SENTENCES, _TRIED_ALONE = 450, 5, 3
_WORTH_OF_NEW_WORDS = 10  # For a sentence that adds all of the claim's, on the reranker's scale.
_FAR_BEHIND = 5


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


def hear(dossier: Dossier, models: Models) -> Hearing:
    claim, candidates = dossier.statement, dossier.candidates
    texts = [f"{_title(each.article)}. {each.words}" for each in candidates]
    for each, score in zip(candidates, models.relevance(claim, texts), strict=True):
        each.relevance = score
    if dossier.conclusion:
        together = models.inference(claim, dossier.conclusion)
        return Hearing(dossier.compared, together, [together])
    passage = _chosen(candidates)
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


def _chosen(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The most relevant sentence, and then those that best add what the claim says beyond it."""
    left = sorted(candidates, key=lambda each: -each.relevance)
    chosen, left = left[:1], left[1:]
    while left and len(chosen) < _SENTENCES:
        held = np.max([each.match for each in chosen], axis=0)
        merits = [
            each.relevance + _WORTH_OF_NEW_WORDS * (each.match - held).clip(0).sum()
            for each in left
        ]
        if max(merits) < chosen[0].relevance - _FAR_BEHIND:
            break
        best = left.pop(int(np.argmax(merits)))
        if len(chosen) == 1 or len(_text([*chosen, best])) <= _CHARACTERS:
            chosen.append(best)
    return chosen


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
    return [*before, candidate.words + ("" if candidate.row["place"] == "prose" else ".")]


def _title(article: Article) -> str:
    name = article.named_as
    if name and not subjects.is_among(name, subjects.words(article.title)):
        return f"{article.title}, also known as {name}"
    return article.title or ""
