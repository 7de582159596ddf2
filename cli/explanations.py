"""Tell a person why an answer won."""

from datetime import UTC
from itertools import groupby
from operator import itemgetter
from typing import Any

from tdb.cli.output import TABLE_ROWS, notice
from tdb.cli.tables import print_table
from tdb.cli.terminal import printable, terminal_width, wrapped
from tdb.rows import Rows

_LONGEST_VALUE = 200

Vote = dict[str, Any]


def print_explanation(object: str, votes: Rows, members: Rows | None = None) -> None:
    """For each attribute, the verdict and then the candidates with their sources."""
    for attribute, group in groupby(votes.dicts(), itemgetter("attribute")):
        facts = [list(fact) for _, fact in groupby(group, itemgetter("value"))]
        subject = ", ".join(filter(None, (object, attribute)))
        _say(f"{subject}: {_verdict(facts)}")
        for remark in _remarks(facts):
            _say(remark)
        weighed = [row[1:] for row in members or () if row[0] == attribute]
        if weighed and len(facts) > 1:
            _print(["member", "chosen", "probability"], weighed)
        _print_votes(facts)


def _verdict(facts: list[list[Vote]]) -> str:
    winner, *others = (fact[0] for fact in facts)
    rule, source = winner["rule"], winner["rule_source"]
    if winner["value"] is None and rule:
        return f"no answer, since the rule {rule} follows {source}, which gives none."
    value = _abridged(winner["value"] or "no answer")
    if winner["pinned"]:
        return f"{value} is pinned{_decision(winner)}"
    if others and others[0]["rank"] == 1:
        settled = f" This object's ties go to {source}." if rule else ""
        return f"{value} ties with {_abridged(others[0]['value'])}.{settled}"
    if rule:
        return f"{value} {f'comes from {source},' if source else 'is chosen'} by the rule {rule}."
    if winner["trusted"]:
        return f"{value} is what a trusted source says."
    if not others:
        return f"{value} is uncontested."
    if winner["method"] == "set":
        return f"{value} is chosen member by member."
    if winner["method"] == "quantity":
        if _majority(facts) is winner:
            return f"{value} is what most sources say."
        return f"{value} is the claim nearest to the estimate."
    return f"{value} wins by a margin of {winner['margin']:.3g}."


def _majority(facts: list[list[Vote]]) -> Vote | None:
    """A vote for the value that over half of the sources give."""
    largest = max(facts, key=len)
    return largest[0] if 2 * len(largest) > sum(map(len, facts)) else None


def _decision(pin: Vote) -> str:
    if not pin["decided_by"]:
        return "."
    why = f": {pin['reason']}" if pin["reason"] else "."
    return f" by {pin['decided_by']} on {pin['decided_at'].astimezone(UTC):%Y-%m-%d}{why}"


def _remarks(facts: list[list[Vote]]) -> list[str]:
    winner, remarks = facts[0][0], []
    weights = [vote["weight"] for fact in facts for vote in fact if vote["source"] is not None]
    if winner["probability"] is not None and not winner["pinned"]:
        remarks.append(f"The probability that it is right is {_percent(winner['probability'])}.")
    if winner["estimate"] is not None and len(facts) > 1 and winner["margin"] is not None:
        estimate, low, high = (_number(winner[name]) for name in ("estimate", "low", "high"))
        unit = f" {winner['unit']}" if winner["unit"] else ""
        remarks.append(f"The estimate is {estimate}{unit}. The claims spread from {low} to {high}.")
        majority = _majority(facts)
        if majority and majority["rank"] > 1 and set(weights) == {1} and not winner["rule"]:
            remarks.append(
                f"{majority['value']} is taken for a filler, since on most of the objects that "
                "have it, it lies far from the other claims."
            )
    if 0 in weights:
        remarks.append(
            "A claim of weight 0 is stale: its source has long been silent, and another has since "
            "seen the value change."
        )
    if any(0 < weight < 1 for weight in weights):
        remarks.append("Older claims have less weight, by the run's half-life.")
    return remarks


def _print_votes(facts: list[list[Vote]]) -> None:
    names = ["value", "confidence", "source", "reliability", "as written"]
    fields = ["source", "reliability", "raw_value"]
    if any(vote["weight"] not in (1, None) for fact in facts for vote in fact):
        names, fields = [*names, "weight", "seen"], [*fields, "weight", "observed_at"]
    rows = [
        (
            *((vote["value"], vote["confidence"]) if vote is fact[0] else (None, None)),
            *itemgetter(*fields)(vote),
        )
        for fact in facts
        for vote in fact
    ]
    _print(names, rows)


def _print(names: list[str], rows: list[tuple[Any, ...]]) -> None:
    shown = [[_abridged(c) if isinstance(c, str) else c for c in row] for row in rows[:TABLE_ROWS]]
    print_table(names, shown, always_fit=True)
    if len(rows) > TABLE_ROWS:
        notice(f"The first {TABLE_ROWS:,} of {len(rows):,} rows. --format csv prints them all.")
    print()


def _say(text: str) -> None:
    print(*wrapped(printable(" ".join(text.split())), terminal_width()), sep="\n")


def _abridged(value: str) -> str:
    """Its start and its end, since long values often differ only in one of them."""
    if len(value) <= _LONGEST_VALUE:
        return value
    half = _LONGEST_VALUE // 2
    return f"{value[:half]} … {value[-half:]}"


def _number(number: float) -> str:
    return f"{number:,.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:,.6g}"


def _percent(probability: float) -> str:
    """Rounding must not claim certainty."""
    return "over 99%" if probability > 0.99 else f"about {probability:.0%}"
