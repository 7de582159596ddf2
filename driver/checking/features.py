"""What is known of a hearing, as named numbers from which `deciding` learns when to trust it."""

import math
import re
from collections.abc import Sequence

import numpy as np

from tdb.checking import arithmetic, framing, subjects
from tdb.checking.evidence import Candidate, Dossier
from tdb.checking.judging import Hearing

_DENIAL = re.compile(
    r"(?i)\b(?:no|not|never|none|neither|without|only|entire|zero|incapable|unable|yet to)\b|n['’]t"
)


def of(dossier: Dossier, hearing: Hearing) -> dict[str, float]:
    claim, side, passage = dossier.statement, hearing.side, hearing.passage
    assert hearing.together
    best = passage[hearing.deciding]
    row, article = best.row, best.article
    names = [name[0] for name in subjects.names(claim)]
    absent = [name for name in names if not subjects.is_among(name, _words(passage))]
    stated = [figure for each in passage for figure in each.figures]
    unmet = [
        own for own in dossier.figures if not any(arithmetic.satisfies(f, own) for f in stated)
    ]
    difference = arithmetic.difference(dossier.figures, best.figures)
    other = subjects.someone_else(row["sentence"], row["context"], article.names)
    alone = hearing.alone[hearing.deciding]
    return {
        "passage": _log_odds(hearing.together[side]),
        "sentence": _log_odds(alone[side]),
        "weaker": min(_log_odds(alone[side]), _log_odds(hearing.together[side])),
        "other_side": max(each[1 - side] for each in hearing.alone),
        "not_first": hearing.deciding > 0,
        "relevance": best.relevance / 5,
        "behind": (max(e.relevance for e in dossier.candidates) - best.relevance) / 5,
        "words_held": np.max([each.match for each in passage], axis=0).sum(),
        "words_in_sentence": best.match.sum(),
        "unnamed": not article.named_as,
        "subject_absent": bool(names) and names[0] in absent,
        "name_absent": bool(absent),
        "has_figure": bool(dossier.figures),
        "figure_absent": bool(unmet),
        "figure_differs": bool(difference),
        "figure_elsewhere": difference is not None
        and any(
            arithmetic.satisfies(f, difference.claimed)
            for each in dossier.candidates
            if each.relevance > best.relevance - 3
            for f in each.figures
        ),
        "calculated": bool(dossier.conclusion) or best.words != row["sentence"],
        "in_lead": not row["section"] and row["place"] == "prose",
        "in_infobox": row["place"] == "infobox",
        "in_table": row["place"] not in ("prose", "infobox"),
        "denial": bool(_DENIAL.search(claim)),
        "someone_else": other is not None and not subjects.is_among(other, subjects.words(claim)),
        "past": row["place"] == "prose" and framing.in_the_past(claim, row["sentence"]),
        "length": math.log(len(claim) / 60),
    }


def _log_odds(probability: float) -> float:
    held = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(held / (1 - held)) / 5


def objection(dossier: Dossier, hearing: Hearing) -> str | None:
    """Why the deciding sentence cannot settle the claim, whatever the judge says."""
    claim, best = dossier.statement, hearing.passage[hearing.deciding]
    row, said = best.row, _words([best])
    if dossier.referents:
        is_another = not any(subjects.is_among(name, said) for name in dossier.referents)
    else:
        is_another = not best.article.named_as and subjects.is_about_another(claim, said)
    if hearing.is_divided:
        return "Another sentence says the opposite."
    if is_another:
        return "The claim may be about someone or something else than the sentence."
    if framing.in_a_story(claim, row["sentence"], row["section"]):
        return "The sentence tells of a story, and the claim does not."
    if hearing.side == 0:
        in_body = row["place"] == "prose" and row["section"]
        if in_body and framing.in_the_past(claim, row["sentence"]):
            return "The claim is about the present, and the sentence about the past."
        stated = [figure for each in hearing.passage for figure in each.figures]
        dates = [figure for figure in dossier.figures if figure.kind == "date"]
        if difference := arithmetic.difference(dates, stated):
            return str(difference)
    return None


def _words(passage: Sequence[Candidate]) -> set[str]:
    """Those of the sentences, of the ones that they refer to, and of their articles' names."""
    texts = (text for each in passage for text in (each.row["sentence"], *each.antecedents))
    return subjects.words(*texts).union(*(each.article.names for each in passage))
