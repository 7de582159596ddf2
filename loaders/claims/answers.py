"""The steps of a load of truth or of pins. Neither adds a fact."""

from collections.abc import Mapping

from psycopg.sql import Identifier

from tdb.db import TdbError
from tdb.loaders.claims import comparing, merging, styles
from tdb.loaders.claims.dataset import Dataset
from tdb.loaders.claims.options import Settings
from tdb.loaders.claims.record import Load, Loaded
from tdb.loaders.claims.staging import Feed, stage


def load(
    dataset: Dataset, kind: str, feed: Feed, asked: Mapping[str, Settings], *, replace: bool
) -> Loaded:
    """Load answers, read by the dataset's rules."""
    record = Load.start(dataset, kind, replaces=replace)
    dataset, _ = stage(dataset, record, feed, None)
    dataset = dataset.using(
        answers=merging.ANSWERS[kind],
        set_aside=Identifier("passed_over"),
        touched_objects=dataset.tables["incoming"],
    )
    dataset.run("answers.create_tables")
    dataset.run("answers.avoid_loops")
    comparing.read_spellings(dataset)
    styles.settle(dataset, asked)
    usable = merging.reduce(dataset, record)
    styles.refuse_doubt(dataset)
    _report_contradiction(dataset, kind)
    _report_unclaimed(dataset, kind, usable)
    if replace:
        record.counts["withdrawn"] = dataset.run("answers.withdraw").rowcount
    record.counts.update(dict(dataset.run("answers.merge").fetchall()))
    if dataset.value("facts.has_tolerance"):
        dataset.run("answers.match_facts")
    return _finish(dataset, record)


def clear(dataset: Dataset, kind: str) -> Loaded:
    """Forget all answers of one kind."""
    record = Load.start(dataset, kind, replaces=True)
    dataset.run("merging.create_tables")
    withdrawn = dataset.using(answers=merging.ANSWERS[kind]).run("answers.withdraw").rowcount
    record.counts["withdrawn"] = withdrawn
    return _finish(dataset, record)


def _finish(dataset: Dataset, record: Load) -> Loaded:
    """Pins change results, and truth does not."""
    if record.kind == "pins" and record.any_of("added", "changed", "withdrawn"):
        dataset.run("datasets.revise")
    return record.finish(dataset)


def _report_contradiction(dataset: Dataset, kind: str) -> None:
    """Published truth has such flaws, and they only move a score. A pin decides an answer."""
    for file, line, name in dataset.run("answers.contradiction"):
        where = f"{name!r} has a second value ({file}, line {line})"
        if kind == "pins":
            raise TdbError(f"{where}. Pin each object to one value.")
        dataset.note("%s. Of several values, the first in sorted order is kept.", where)


def _report_unclaimed(dataset: Dataset, kind: str, usable: int) -> None:
    unclaimed = dataset.value("answers.unclaimed")
    if unclaimed == usable and kind == "truth":
        raise TdbError(
            f"No source in {dataset.name!r} speaks of any of these objects. "
            "Name the objects as the claims do, with the same --object columns."
        )
    if unclaimed:
        dataset.note("No source speaks of %s of these objects yet.", f"{unclaimed:,}")
