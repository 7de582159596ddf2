"""What is known of a hearing, as named numbers from which `deciding` learns when to trust it."""

import math
import re
from collections.abc import Sequence

from tdb.checking import arithmetic, framing, subjects
from tdb.checking.evidence import Candidate, Dossier
from tdb.checking.judging import AGREEING, Hearing

_DENIAL = re.compile(
    r"(?i)\b(?:no|not|never|none|neither|without|only|entire|zero|incapable|unable|yet to)\b|n['’]t"
)


def of(dossier: Dossier, hearing: Hearing) -> dict[str, float]:
    claim, side = dossier.statement, hearing.side
    assert hearing.together
    best = hearing.passage[hearing.deciding]
    together, alone = hearing.together[side], hearing.alone[hearing.deciding][side]
    return {
        "passage": _log_odds(together),
        "weaker": _log_odds(min(together, alone)),
        "relevance": best.relevance / 5,
        "behind": (max(each.relevance for each in dossier.candidates) - best.relevance) / 5,
        "words_held": best.match.sum(),
        "subject_absent": subjects.is_about_another(claim, _words(hearing.passage)),
        "has_figure": bool(dossier.figures),
        "figure_elsewhere": _has_figure_elsewhere(dossier, best),
        "denial": bool(_DENIAL.search(claim)),
        "past": _is_past(claim, best),
        "length": math.log(len(claim) / 60),
    }


def objection(dossier: Dossier, hearing: Hearing) -> str | None:
    """Why the deciding sentence cannot settle the claim, whatever the judge says."""
    claim, best = dossier.statement, hearing.passage[hearing.deciding]
    if hearing.is_divided:
        return "Another sentence says the opposite."
    if _is_about_another(dossier, best):
        return "The claim may be about someone or something else than the sentence."
    if framing.in_a_story(claim, best.row["sentence"], best.row["section"]):
        return "The sentence tells of a story, and the claim does not."
    if hearing.side == AGREEING:
        if best.row["section"] and _is_past(claim, best):
            return "The claim is about the present, and the sentence about the past."
        if _is_overread(hearing):
            return "The field holds only a part of the claim, and the text does not confirm it."
        dates = [figure for figure in dossier.figures if figure.kind == "date"]
        stated = [figure for each in hearing.passage for figure in each.figures]
        if difference := arithmetic.difference(dates, stated):
            return str(difference)
    return None


def _is_about_another(dossier: Dossier, best: Candidate) -> bool:
    said, row = _words([best]), best.row
    if subjects.main_clause(row["sentence"]).lower().startswith(("he ", "she ")):
        other = subjects.someone_else(row["sentence"], row["context"], best.article.names)
        if other and not subjects.is_among(other, subjects.words(dossier.statement)):
            return True
    if dossier.referents:
        return not any(subjects.is_among(name, said) for name in dossier.referents)
    # A part of the article's name may be a namesake's, as in "Apollo 8" for Apollo 11.
    name, asked = best.article.named_as, subjects.words(dossier.statement, dossier.subject)
    is_named = name is not None and subjects.is_among(name, asked)
    return not is_named and subjects.is_about_another(dossier.statement, said)


def _is_overread(hearing: Hearing) -> bool:
    """Whether a bare field agrees, after a sentence with far more of the claim's words did not.

    The judge fills in what a field leaves out, and takes "Landing date" for one on the Moon.
    """
    first, best = hearing.passage[0], hearing.passage[hearing.deciding]
    return (
        (first.row["place"], best.row["place"]) == ("prose", "infobox")
        and hearing.alone[hearing.deciding].entailment > 0.5
        and first.match.sum() - best.match.sum() > 0.25
    )


def _is_past(claim: str, best: Candidate) -> bool:
    return best.row["place"] == "prose" and framing.in_the_past(claim, best.row["sentence"])


def _has_figure_elsewhere(dossier: Dossier, best: Candidate) -> bool:
    """Whether a sentence that is almost as relevant has the figure on which this one differs."""
    difference = arithmetic.difference(dossier.figures, best.figures)
    return difference is not None and any(
        arithmetic.satisfies(figure, difference.claimed)
        for each in dossier.candidates
        if each.relevance > best.relevance - 3
        for figure in each.figures
    )


def _log_odds(probability: float) -> float:
    held = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(held / (1 - held)) / 5


def _words(passage: Sequence[Candidate]) -> set[str]:
    """Those of the sentences, of the ones that they refer to, and of their articles' names."""
    texts = (text for each in passage for text in (each.row["sentence"], *each.antecedents))
    return subjects.words(*texts).union(*(each.article.names for each in passage))
