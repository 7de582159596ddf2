"""The steps of a load of claims, from staged observations to facts."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from psycopg.errors import UniqueViolation
from psycopg.sql import Identifier

from tdb.loaders.claims import comparing, styles
from tdb.loaders.claims.attributes import Attributes
from tdb.loaders.claims.dataset import Dataset
from tdb.loaders.claims.options import Rules, Settings
from tdb.loaders.claims.record import LONE_SOURCES, Load, Loaded
from tdb.loaders.claims.staging import Feed, stage

ANSWERS = {"truth": Identifier("tdb_truth", "gold"), "pins": Identifier("tdb_truth", "pins")}


def load(dataset: Dataset, feed: Feed, rules: Rules, *, replace: bool) -> Loaded:
    """Load claims. With nothing to read, apply the rules to those that are there."""
    record = Load.start(dataset, "claims", replaces=replace)
    dataset, attributes = stage(dataset, record, feed, rules.styles["date"].get(None))
    only_rules = not feed.tables and not feed.query
    compare_anew = comparing.apply_rules(dataset, attributes, rules)
    if compare_anew or (only_rules and any(rules.styles.values())):
        _replay(dataset, record, rules.styles if only_rules else {})
    settled = styles.settle(dataset, {} if only_rules else rules.styles)
    usable = reduce(dataset, record)
    if dataset.is_new:
        record.counts["added"] = usable
    else:
        # Values that were ambiguous in earlier loads can now be read.
        if newly := [source for source, was_unsettled in settled.items() if was_unsettled]:
            dataset.using(incoming=dataset.tables["claims"]).run("styles.apply", sources=newly)
        _merge(dataset, record, usable)
        if record.any_of("added", "changed"):
            comparing.refuse_late_versions(dataset, attributes)
    revised = _derive_facts(dataset, attributes)
    if revised:
        dataset.run("datasets.revise")
    record.has_news |= revised or bool(settled)
    if record.counts["contradicted"]:
        dataset.note("Where a source contradicts itself, tdb.contradictions shows what was kept.")
    return record.finish(dataset)


def reduce(dataset: Dataset, record: Load) -> int:
    """Leave one observation for each source and object, and give their number."""
    record.counts += _set_aside(dataset)
    usable = int(dataset.value("merging.count"))
    record.count_rejected(dataset, usable=usable)
    ((record.counts["unparsed"], example),) = dataset.run("merging.unparsed")
    if example is not None:
        unparsed = f"{record.counts['unparsed']:,}"
        dataset.note(
            "Kept as text, being no number or date: %s, such as %r. "
            "If that means no value, name it with `tdb load claims --missing`.",
            unparsed,
            example[:40],
        )
    return usable


def _set_aside(dataset: Dataset) -> Counter[str]:
    counts = Counter(missing=dataset.run("merging.set_aside_missing").rowcount)
    if dataset.is_new:
        # The key has to be built anyway, and where that works, there is nothing to look for.
        with suppress(UniqueViolation), dataset.conn.transaction():
            dataset.run("datasets.key_claims")
            return counts
    counts.update(dict(dataset.run("merging.keep_one_each").fetchall()))
    if dataset.is_new:
        dataset.run("datasets.key_claims")
    return counts


def _merge(dataset: Dataset, record: Load, usable: int) -> None:
    if record.replaces:
        record.replaced_sources = sources = dataset.value("staging.sources")
        withdrawn = dataset.run("merging.withdraw", load_id=record.id, sources=sources)
        record.counts["withdrawn"] = withdrawn.rowcount
    news = dict(dataset.run("merging.merge", load_id=record.id, keep_unchanged=False).fetchall())
    record.counts.update(news, unchanged=usable - sum(news.values()))
    if record.counts["unchanged"]:
        dataset.run("merging.keep_rivalled")


def _replay(dataset: Dataset, record: Load, asked: Mapping[str, Settings]) -> None:
    """Reach the state that the same loads would have reached under the present rules."""
    dataset = dataset.using(incoming=Identifier("replayed"))
    dataset.run("facts.touch_all")
    for load_id, replaced_sources in dataset.run("replay.rewind", load_id=record.id).fetchall():
        dataset.run("replay.recall", load_id=load_id)
        styles.settle(dataset, asked)
        _set_aside(dataset)
        if replaced_sources:
            still_said = dataset.using(incoming=Identifier("still_said"))
            for step in ("replay.recall_restated", "merging.withdraw"):
                still_said.run(step, load_id=load_id, sources=replaced_sources)
        dataset.run("merging.merge", load_id=load_id, keep_unchanged=True)
    dataset.run("replay.remember_restated")
    for kind, table in ANSWERS.items():
        answers = dataset.using(answers=table)
        answers.run("answers.recall", source_id=LONE_SOURCES[kind])
        styles.settle(answers, {})
        answers.run("answers.merge")


def _derive_facts(dataset: Dataset, attributes: Attributes) -> bool:
    """Bring the facts into line with the claims. False if no claim had changed."""
    if not dataset.is_new and not dataset.value("facts.gather_touched"):
        return False
    claims = dataset.tables["claims"] if dataset.is_new else Identifier("touched_claims")
    styles.refuse_doubt(dataset.using(incoming=claims))
    comparing.refuse_mixed_currencies(dataset.using(incoming=claims), attributes)
    dataset.using(touched_claims=claims).run("facts.derive")
    dataset.run("facts.tell_apart")
    if dataset.value("facts.has_tolerance"):
        dataset.run("facts.join_close_numbers")
    if dataset.is_new:
        dataset.run("facts.add")
        dataset.run("datasets.key_the_rest")
        return True
    dataset.run("facts.update")
    dataset.run("facts.add")
    for table in ANSWERS.values():
        touched = Identifier("touched_objects")
        dataset.using(answers=table, touched_objects=touched).run("answers.match_facts")
    return True
