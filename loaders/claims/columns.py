"""Decide which columns hold the source, the object, the attribute, the value and the time."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import PurePath

from tdb.db import TdbError
from tdb.loaders.tabular import Header, Layout
from tdb.loaders.tabular.headers import column_key

_JUDGES = [
    name + suffix
    for suffix in ("", "_id")
    for name in ("worker", "annotator", "judge", "rater", "labeler", "labeller")
]
_USUAL = {
    "source": ("source", *_JUDGES),
    "object": ("object", "task", "item", "item_id", "task_id", "question_id", "example_id"),
    "attribute": ("attribute",),
    "value": ("value", "label", "answer"),
}
_USUAL_ANSWER = ("pin", "truth", "true_label", "gold", *_USUAL["value"])
DECISION = ("decided_by", "decided_at", "reason")
UNITS = (("currency",), ("unit", "units", "uom"))
# The source's column, the object's, and any other that tells a tool's export. They go before the
# usual names, since an export also has the columns of the data that was labelled.
_EXPORTS = (
    ("WorkerId", "HITId"),  # Mechanical Turk
    ("_worker_id", "_unit_id"),  # Figure Eight
    ("annotator", "id", "annotation_id"),  # Label Studio
)
# A catalogue may have such a column among many, so these count only alone or beside judges.
_JUDGEMENTS = ("verdict", "rating", "score", "grade", "prediction")
_OTHER_WAYS = {
    "source": (
        ", take it from the file's name with --from-name '{source}'"
        ", give --source-columns if each column is a source"
    ),
    "value": ", give --wide if each column is an attribute",
}
_EXTENSIONS = (
    r"(?:\.(?:[ct]sv|txt|tab|dat|xls.?|ods|parquet|(?:nd)?jsonl?))?(?:\.(?:gz|bz2|xz|zst))?"
)
_PLACEHOLDER = re.compile(r"\{(\w+)\}|(\*)")


@dataclass(frozen=True)
class Positions:
    """Where each part of a claim is in a row."""

    source: int | None
    object: Sequence[int]
    attribute: int | None
    time: int | None
    values: Sequence[tuple[int, str]]  # Each value column, and its name if that is loaded too.
    width: int  # Columns from here on come from the file's name.
    names_sources: bool = False  # The value columns are named for sources, not for attributes.
    units: Sequence[int] = ()  # The columns that give the values' currency and unit.
    decision: Sequence[int | None] = ()  # Those of a pin's decided_by, decided_at and reason.

    @property
    def loaded(self) -> list[int]:
        """All the columns that are loaded, in the table's order."""
        keys = {self.source, *self.object, self.attribute, self.time, *self.decision}
        return sorted({n for n in keys if n is not None} | {n for n, _ in self.values})


@dataclass(frozen=True)
class Columns:
    """The columns that the user named. The others are sought under their usual names."""

    has_source: bool  # Truth and pins have none.
    source: str | None = None
    object: Sequence[str] = ()
    attribute: str | None = None
    value: Sequence[str] = ()
    time: str | None = None
    wide: bool = False
    from_name: str | None = None
    source_columns: bool = False
    usual_time: str | None = None  # The dataset's time column, which is used where a table has it.
    renamed: Mapping[str, str] = field(default_factory=dict)  # New names, by the old ones.
    match: Sequence[Sequence[str]] = ()  # The attributes of each rule that matches records.

    def __post_init__(self) -> None:
        if self.wide and self.attribute:
            raise TdbError("--wide takes attributes from the header. Leave out --attribute.")
        if self.source_columns and self.source:
            raise TdbError("--source-columns takes sources from the header. Leave out --source.")
        if self.source_columns and self.wide:
            raise TdbError("A header names sources or attributes. Give --source-columns or --wide.")

    @property
    def is_timed(self) -> bool:
        """Whether a table may give times."""
        return bool(self.time or self.usual_time)

    def is_matched_on(self, name: str) -> bool:
        """Whether a rule matches records on this column."""
        return column_key(name) in map(column_key, chain(*self.match))

    def sought_in(self, layout: Layout) -> Layout:
        """The layout, with the names by which to recognise the header."""
        time = self.time or self.usual_time
        named = [self.source, self.attribute, time, *self.object, *self.value]
        named += [*self.renamed, *chain(*self.match)]
        parts = {part for name in named if name for part in (name, *name.split(","))}
        wanted: list[Sequence[str]] = [self._object_names(), *([part] for part in parts)]
        hints: list[Sequence[str]] = [_USUAL["source"], _USUAL["attribute"], ["HITId", "_unit_id"]]
        (hints if self.has_source else wanted).append(_USUAL_ANSWER)
        return replace(layout, wanted=wanted, hints=hints)

    def in_name(self, table: str) -> dict[str, str]:
        """The columns that `from_name` finds in a file's name, whose extensions it may omit."""
        if not self.from_name:
            return {}
        pieces = _PLACEHOLDER.split(self.from_name)
        texts, names = pieces[::3], pieces[1::3]
        groups = ["([^/]+?)" if name else "[^/]*?" for name in names]
        pattern = "".join(re.escape(t) + g for t, g in zip(texts, [*groups, ""], strict=True))
        path = PurePath(table).as_posix()
        if not (found := re.search(f"(?:^|/){pattern}(?i:{_EXTENSIONS})$", path)):
            raise TdbError(f"The name {table} does not match --from-name {self.from_name!r}.")
        return dict(zip(filter(None, names), found.groups(), strict=True))

    def header(self, names: Sequence[str], table: str, in_name: Collection[str] = ()) -> Header:
        """A table's header under the new names, and then the columns that its name gives."""
        new = {column_key(old): name for old, name in self.renamed.items()}
        return Header([new.get(column_key(name), name) for name in names], table, in_name)

    def has_usual(self, header: Header, role: str) -> bool:
        """Whether the header has this part under one of its usual names."""
        return header.find(*_USUAL[role]) is not None

    def locate(self, names: Sequence[str], table: str) -> Positions:
        """Find each part in a table's header or in its name, or say which is missing."""
        header, width = self.header(names, table, self.in_name(table)), len(names)
        export = next((export for export in _EXPORTS if header.has_all(export)), ())
        source = None
        if self.has_source and not self.source_columns:
            given = [self.source] if self.source else [*self.in_name(table).keys() & {"source"}]
            source = self._need(header, "source", given or export[:1])
        object = self._named(header, "object", self.object)
        object = object or [self._need(header, "object", export[1:2] or self._object_names())]
        values = self._named(header, "value", self.value)
        time = self._need(header, "time", [self.time]) if self.time else None
        if time is None and self.usual_time:
            time = _unless_taken(header.find(self.usual_time), [source, *object, *values])
        attribute = self._need(header, "attribute", [self.attribute]) if self.attribute else None
        if attribute is None and not self.wide:
            attribute = _unless_taken(header.find(*_USUAL["attribute"]), [*object, *values])
        keys = {source, time, attribute, *object}
        # Among several attributes, nothing tells which of them a unit is for.
        found = [] if self.wide and len(values) != 1 else [header.find(*it) for it in UNITS]
        units = [n for n in found if n is not None and n < width and n not in {*keys, *values}]
        decision = self._decision(header)
        keys |= {*units, *decision}
        keys -= {n for n in object if self.is_matched_on(header.names[n])}
        others = [n for n in range(width) if header.names[n] and n not in keys]
        if not (self.wide or self.source_columns):
            if len(values) > 1:
                raise TdbError("Several value columns need --wide, which makes each an attribute.")
            (value,) = values or [self._usual_value(header, [header.names[n] for n in others])]
            return Positions(
                source, object, attribute, time, [(value, "")], width, False, units, decision
            )
        if not (values := values or others):
            what, flag = ("attributes", "--wide") if self.wide else ("sources", "--source-columns")
            raise TdbError(f"{table} has no columns left for {what}. Leave out {flag}.")
        for position in values:
            header.find(header.names[position])  # This refuses two columns of one name.
        named = [(n, header.names[n]) for n in values]
        return Positions(
            source, object, attribute, time, named, width, self.source_columns, units, decision
        )

    def left_out(self, names: Sequence[str], at: Positions) -> list[str]:
        """The named columns that are not loaded, unless the user asked for that with --rename."""
        header = self.header(names, "")
        if header.has_all(("runner_up", "pin")):  # The rest of a review workbook is for reading.
            return []
        used = {*at.loaded, *at.units}
        # A path such as output.verdict uses its first field.
        fields = {"", *(header.names[n].partition(".")[0] for n in used if n < at.width)}
        return [name for n, name in enumerate(header.names) if n not in used and name not in fields]

    def _decision(self, header: Header) -> list[int | None]:
        """The columns of a pin's author, time and reason. An attribute may be called reason too."""
        if self.has_source or (self.wide and header.find("decided_by") is None):
            return []
        return list(map(header.find, DECISION))

    def _object_names(self) -> list[str]:
        """Where a row holds one source's claim, a column `id` may only number the rows."""
        has_a_row_each = self.source_columns or not self.has_source
        return [*_USUAL["object"], *["id"] * has_a_row_each]

    def _usual_value(self, header: Header, others: Sequence[str]) -> int:
        """`others` are the columns that hold no other part."""
        if not self.has_source:
            return self._need(header, "value", [*_USUAL_ANSWER, *others[: len(others) == 1]])
        if len(answers := [name for name in others if name.startswith("Answer.")]) == 1:
            return self._need(header, "value", answers)  # Mechanical Turk
        is_judged = len(others) == 1 or header.find(*_JUDGES) is not None
        return self._need(header, "value", [*_USUAL["value"], *_JUDGEMENTS * is_judged])

    def _named(self, header: Header, role: str, names: Sequence[str]) -> list[int]:
        """A name with commas is a list, unless a column has that very name."""
        split = (name.split(",") if header.find(name) is None else [name] for name in names)
        return [self._need(header, role, [part]) for parts in split for part in parts]

    def _need(self, header: Header, role: str, names: Sequence[str] = ()) -> int:
        names = names or _USUAL[role]
        if (position := header.find(*names)) is None:
            is_wide = self.wide or self.source_columns
            more = "" if role == "value" and is_wide else _OTHER_WAYS.get(role, "")
            raise TdbError(
                f"{header.table} has no column called {names[0]!r}, only: {header}. "
                f"Name it with --{role}{more}, or give --columns if there is no header."
            )
        return position


def _unless_taken(position: int | None, taken: Sequence[int | None]) -> int | None:
    return None if position in taken else position
