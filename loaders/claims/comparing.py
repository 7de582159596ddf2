"""Keep each attribute's comparison, and give each spelling its key."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from tdb.db import TdbError
from tdb.loaders.claims import options
from tdb.loaders.claims.attributes import Attributes
from tdb.loaders.claims.dataset import Dataset
from tdb.loaders.claims.values import fold, readings

_FETCH = 2_000


def apply_rules(dataset: Dataset, attributes: Attributes, rules: options.Rules) -> bool:
    """Store the rules and key the new spellings. True if earlier claims must be compared anew."""
    changed, undecided = _set_comparisons(dataset, attributes, rules.comparisons)
    stale = list(attributes.names) if _add_missing(dataset, rules.missing) else changed
    read_spellings(dataset, again=stale)
    versions = [number for number, *_ in dataset.run("comparing.versions", ids=undecided)]
    dataset.run("comparing.infer", ids=undecided, versions=versions)
    if versions:
        read_spellings(dataset, again=versions)
        dataset.note(
            "A source writes the likes of both 1.1 and 1.10 in %s, so those are not numbers.",
            attributes.listed(versions),
        )
    _announce(dataset, attributes, sorted({*changed, *attributes.added}))
    if _set_tolerances(dataset, attributes, rules.tolerances) and not dataset.is_new:
        dataset.run("facts.touch_all")  # A tolerance changes facts, and no claim.
    return not set(stale) <= set(attributes.added)


def read_spellings(dataset: Dataset, again: Sequence[int] = ()) -> None:
    """Key the spellings that have no key yet, and those of the attributes in `again`."""
    if again:
        dataset.run("comparing.forget_readings", ids=again)
    comparisons, missing = _comparisons(dataset), frozenset(dataset.value("comparing.missing"))

    def rows(spellings: list[tuple[Any, ...]]) -> Iterator[tuple[object, ...]]:
        for number, attribute, raw, digest in spellings:
            found = readings(raw, comparisons[attribute], missing)
            shown = raw if comparisons[attribute] == "exact" else raw.strip()
            for signed, reading in zip((number, -number), found, strict=False):
                yield signed, attribute, digest, raw, shown, *reading, len(found) > 1

    with dataset.conn.cursor("unread") as unread:
        unread.execute(dataset.statement("comparing.unread"))
        while spellings := unread.fetchmany(_FETCH):
            dataset.copy("comparing.copy_spellings", rows(spellings))
    dataset.run("comparing.mark_read")


def refuse_late_versions(dataset: Dataset, attributes: Attributes) -> None:
    """Stop if the claims now show that what was taken for numbers may be versions."""
    ids = [number for number, _, inferred in dataset.run("comparing.attributes") if inferred]
    for number, one, other in dataset.run("comparing.versions", ids=ids):
        raise TdbError(
            f"A source now writes both {one} and {other} in {attributes.listed([number])}. Give "
            f"{_as(attributes, number, 'number')} if they mean the same, "
            f"or else {_as(attributes, number, 'text')}."
        )


def refuse_mixed_currencies(dataset: Dataset, attributes: Attributes) -> None:
    """Stop if sums in two currencies would be one fact."""
    for name, number, one, other in dataset.run("comparing.currencies"):
        raise TdbError(
            f"{name!r} is given as both {one} and {other}. Convert them to one currency, "
            f"or keep them apart with {_as(attributes, number, 'text')}."
        )


def _as(attributes: Attributes, number: int, comparison: str) -> str:
    name = attributes.names[number]
    return f"--as {shlex.quote(f'{name}={comparison}' if name else comparison)}"


def _comparisons(dataset: Dataset) -> dict[int, str]:
    return {number: comparison for number, comparison, _ in dataset.run("comparing.attributes")}


def _set_comparisons(
    dataset: Dataset, attributes: Attributes, asked: options.Settings
) -> tuple[list[int], list[int]]:
    """The attributes whose comparison changed, and those whose comparison is to be inferred."""
    named = {attributes.named(name, "--as"): how for name, how in asked.items() if name}
    changed, undecided, groups = [], [], defaultdict(list)
    for number, comparison, inferred in dataset.run("comparing.attributes").fetchall():
        how = named.get(number, asked.get(None))
        if how in ("auto", None) and number in attributes.added:
            undecided.append(number)
        elif how == "auto" and not inferred:
            undecided.append(number)
            changed.append(number)
            groups[how].append(number)
        elif how not in ("auto", None):
            groups[how].append(number)
            if how != comparison:
                changed.append(number)
    for how, ids in groups.items():
        comparison = "mixed" if how == "auto" else how
        dataset.run(
            "comparing.set_comparison", ids=ids, comparison=comparison, inferred=how == "auto"
        )
    return changed, undecided


def _add_missing(dataset: Dataset, texts: Sequence[str]) -> bool:
    """Whether the list changed. An empty text clears it."""
    if not texts:
        return False
    stored, given = set(dataset.value("comparing.missing")), set(map(fold, texts))
    missing = given - {""} if "" in given else stored | given
    dataset.run("comparing.set_missing", missing=sorted(missing))
    return missing != stored


def _set_tolerances(dataset: Dataset, attributes: Attributes, asked: options.Settings) -> bool:
    """Whether any changed."""
    numeric = [n for n, how in _comparisons(dataset).items() if how in ("number", "mixed")]
    named = {attributes.named(name, "--tolerance"): name for name in asked if name}
    changes = dataset.run("comparing.clear_idle_tolerances").rowcount
    for name, setting in asked.items():
        ids = [n for n in numeric if named.get(n) == name]
        if not ids:
            raise TdbError(
                f"--tolerance is for numbers, and {name or 'no other attribute'} is "
                f"{'not ' if name else ''}compared as one. Add --as {name or 'ATTRIBUTE'}=number."
            )
        tolerance, is_relative = options.tolerance(setting)
        changes += dataset.run(
            "comparing.set_tolerance", ids=ids, tolerance=tolerance, is_relative=is_relative
        ).rowcount
    return changes > 0


def _announce(dataset: Dataset, attributes: Attributes, ids: Sequence[int]) -> None:
    comparisons, groups = _comparisons(dataset), defaultdict(list)
    for number in ids:
        groups[comparisons[number]].append(number)
    for comparison, group in groups.items():
        dataset.note("Comparing %s as %s.", attributes.listed(group), comparison)
