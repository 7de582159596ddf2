"""What is known of a hearing, as named numbers from which `deciding` learns when to trust it."""

import math
import re

import numpy as np

from tdb.checking import arithmetic, framing, subjects
from tdb.checking.evidence import Dossier
from tdb.checking.judging import Hearing

_DENIAL = re.compile(
    r"(?i)\b(?:no|not|never|none|neither|without|only|entire|zero|incapable|unable|yet to)\b|n['’]t"
)


def of(dossier: Dossier, hearing: Hearing) -> dict[str, float]:
    claim, side, passage = dossier.statement, hearing.side, hearing.passage
    assert hearing.together
    best = passage[hearing.deciding]
    row, article = best.row, best.article
    text = " ".join(each.row["sentence"] for each in passage)
    said = subjects.words(text, *best.antecedents).union(*(e.article.names for e in passage))
    names = [name[0] for name in subjects.names(claim)]
    absent = [name for name in names if not subjects.is_among(name, said)]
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
        "story": framing.in_a_story(claim, row["sentence"], row["section"]),
        "past": row["place"] == "prose"
        and bool(row["section"])
        and framing.in_the_past(claim, row["sentence"]),
        "length": math.log(len(claim) / 60),
    }


def _log_odds(probability: float) -> float:
    held = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(held / (1 - held)) / 5


def objection(dossier: Dossier, hearing: Hearing) -> str | None:
    """Why the deciding sentence cannot settle the claim, whatever the judge says."""
    best = hearing.passage[hearing.deciding]
    said = subjects.words(best.row["sentence"], *best.antecedents) | best.article.names
    if dossier.referents and not any(subjects.is_among(name, said) for name in dossier.referents):
        return "The claim may be about someone or something else than the sentence."
    return None
