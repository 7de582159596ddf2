"""Make one row of results from the verdicts on a sentence's facts."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from tdb.checking.verdicts import Verdict

Result = dict[str, Any]

COLUMNS = (
    "claim", "verdict", "probability", "note", "article", "section", "sentence", "context",
    "revision_url", "revised_at", "source_title", "url", "warnings", "sources_from", "sources",
    "other_sentences", "read_as", "given", "claim_id", "reason",
)  # fmt: skip

# A sentence takes the first of these verdicts that any of its facts has.
_PRECEDENCE = ("may disagree", "not settled", "agrees", None)
_OTHER_SENTENCES = 2


def result_of(verdicts: Sequence[Verdict]) -> Result:
    """A sentence disagrees if one of its facts does, and agrees only if all do."""
    first, *others = sorted(
        verdicts, key=lambda each: (_PRECEDENCE.index(each.verdict), -(each.probability or 0))
    )
    probability = first.probability
    if first.verdict == "agrees":
        probability = math.prod(each.probability or 0 for each in verdicts)
    result = dict.fromkeys(COLUMNS) | {
        "read_as": " ".join(each.read_as for each in verdicts),
        "verdict": first.verdict,
        "probability": probability and round(probability, 3),
        "reason": first.reason,
    }
    if not first.quotations:
        return result | {"note": "No article matches.", "sources": [], "other_sentences": []}

    best, *rest = map(asdict, first.quotations)
    deciding = [asdict(each.quotations[0]) for each in others if each.probability]
    shown = {each["sentence"]: each for each in [*deciding, *rest]}
    shown.pop(best["sentence"], None)
    source = best["sources"][0] if best["sources"] else {}
    return {
        **result,
        **best,
        **{name: source.get(name) for name in ("source_title", "url", "warnings")},
        "note": " ".join(filter(None, [*_which_part(first, others), best["note"]])) or None,
        "other_sentences": [
            each | {"revised_at": each["revised_at"] and each["revised_at"].isoformat()}
            for each in list(shown.values())[:_OTHER_SENTENCES]
        ],
    }


def _which_part(first: Verdict, others: Sequence[Verdict]) -> list[str]:
    if others and first.verdict == "may disagree":
        return [f"The part that may be wrong: “{first.read_as}”"]
    if first.verdict == "not settled" and any(each.verdict == "agrees" for each in others):
        unsettled = [each for each in [first, *others] if each.verdict != "agrees"]
        return [f"Wikipedia agrees with all but “{' '.join(each.read_as for each in unsettled)}”"]
    return []
