"""Read the tables of one load as observations, and note what the user should know of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from tdb.db import Progress, TdbError
from tdb.loaders.claims.columns import Columns, Positions
from tdb.loaders.claims.guessing import as_options, can_name_sources, guessed
from tdb.loaders.claims.keys import KeyCheck
from tdb.loaders.claims.observations import Observations, observations_in
from tdb.loaders.claims.records import for_records, with_ids
from tdb.loaders.tabular import Batch, Layout, Tabular, name_of, naming, read_table
from tdb.loaders.tabular.headers import abridged, column_key


@dataclass(frozen=True)
class Feed:
    """What to load, and how it is laid out."""

    tables: Sequence[Tabular]
    columns: Columns
    layout: Layout
    progress: Progress | None = None
    headers: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Of some tables, by name.


@dataclass
class Findings:
    """What a feed held, besides its observations."""

    empty: int = 0
    without_rows: list[str] = field(default_factory=list)  # These are names of tables.
    without_attribute: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class FeedReader:
    """Iterating gives each table's position and observations, and then `findings` is complete."""

    def __init__(self, feed: Feed) -> None:
        self.findings = Findings()
        self._feed, self._names = feed, list(map(name_of, feed.tables))
        self._guess: tuple[str, str] | None = None  # A table, and the options that it needed.
        self._key_check = KeyCheck()
        self._tables_by_note = defaultdict[str, dict[str, None]](dict)
        self._attributes: dict[str, dict[str, str]] = {}  # Each wide table's, by their keys.

    def __iter__(self) -> Iterator[tuple[int, Observations]]:
        for position in range(len(self._names)):
            for found in self._read(position):
                yield position, found
        self._key_check.finish()
        for note, (first, *others) in self._tables_by_note.items():
            more = f" and {len(others)} more" if others else ""
            self.findings.notes.append(note.replace("{}", first + more, 1))
        if self._guess:
            self.findings.notes.append(f"Took each table for one source, as by {self._guess[1]}.")
        self._note_lone_columns()

    def _read(self, position: int) -> Iterator[Observations]:
        feed, name = self._feed, self._names[position]
        columns, at, has_rows = feed.columns, None, False
        columns.in_name(name)  # A name that does not match is refused even if the file is empty.
        layout = replace(feed.layout, columns=feed.headers.get(name, feed.layout.columns))
        header: Sequence[str] = ()
        batches = read_table(feed.tables[position], columns.sought_in(layout))
        if columns.match:
            columns, batches = self._as_records(batches, name)
        for batch in batches:
            header = batch.header
            if at is None or at.width != len(batch.header):
                columns, at = self._locate(columns, batch, name)
                self._note_unnamed_columns(batch, columns, name)
            with naming(feed.tables[position]):
                found = observations_in(batch, at, list(columns.in_name(name).values()))
            yield found
            has_rows = has_rows or bool(found.is_kept.any())
            self._note_form(batch, name)
            if feed.progress:
                feed.progress(round(100 * (position + batch.done)), 100 * len(self._names))
        if not has_rows:
            self.findings.without_rows.append(name)
        if at and at.units:
            units = " and ".join(header[n] for n in at.units)
            self._note(f"Read the column {units} of {{}} as part of each number.", name)
        if at and (left_out := columns.left_out(header, at)):
            self._note(f"Columns left out of {{}}: {abridged(left_out)}.", name)
        if at and at.attribute is None and not columns.wide:
            self.findings.without_attribute.append(name)
        if at and columns.wide:
            # Weight (g) and Weight (kg) need no renaming, since they are converted.
            self._attributes[name] = {
                column_key(re.sub(r"[(\[].*", "(", heading)): heading for _, heading in at.values
            }

    def _as_records(self, batches: Iterator[Batch], name: str) -> tuple[Columns, Iterator[Batch]]:
        """A table of records to match. One without ids is given them."""
        if (first := next(batches, None)) is None:
            return self._feed.columns, batches
        columns = for_records(self._feed.columns, first.header, name)
        # Rows may lack a key that the sources share, or repeat it, so it cannot be their id.
        if not columns.wide or not all(map(columns.is_matched_on, columns.object)):
            return columns, chain([first], batches)
        self._note(
            "No id column in {}, so rows go by their matched values. --rename OLD=id names one.",
            name,
        )
        return with_ids(columns, [first, *batches], name)

    def _locate(self, given: Columns, batch: Batch, name: str) -> tuple[Columns, Positions]:
        """A guess is taken only if several tables agree on it. Otherwise it is offered."""
        try:
            return given, given.locate(batch.header, name)
        except TdbError as error:
            if not (guess := guessed(given, batch, name)):
                raise
            options = as_options(guess, given)
            is_named = len(self._names) > 1 if given.from_name else can_name_sources(self._names)
            if not is_named:
                raise TdbError(f"{error} If it is all from one source, try {options}.") from None
        first, first_options = self._guess = self._guess or (name, options)
        if column_key(options) != column_key(first_options):
            raise TdbError(
                f"{first} seems to need {first_options}, and {name} {options}. Name the objects' "
                "column with --object, and give --rename OLD=NEW where a table calls it otherwise."
            )
        if guess.object != given.object:
            self._key_check.add(batch, guess.header(batch.header, name).names)
        return guess, guess.locate(batch.header, name)

    def _note_unnamed_columns(self, batch: Batch, columns: Columns, name: str) -> None:
        if (columns.wide or columns.source_columns) and not columns.value:
            # An unnamed first column holds the objects, or else the rows' numbers.
            unnamed = (n for n, heading in enumerate(batch.header) if n and not heading)
            if any("".join(batch.column(n).texts).strip() for n in unnamed):
                self._note("Left out a column that has values but no name, in {}.", name)

    def _note_lone_columns(self) -> None:
        """A table that has a column of its own and lacks another may just name it otherwise."""
        tables = Counter(key for own in self._attributes.values() for key in own)
        lone = [
            f"{heading} ({name})"
            for name, own in self._attributes.items()
            for key, heading in own.items()
            if tables[key] == 1 and len(own) < len(tables)
        ]
        if lone:
            self.findings.notes.append(
                f"Only one table has {', '.join(lone[:6])}{' and more' * (len(lone) > 6)}. "
                "If the others name such a column otherwise, load them with --rename OLD=NEW."
            )

    def _note_form(self, batch: Batch, name: str) -> None:
        if encoding := batch.guessed_encoding:
            self._note(f"Not UTF-8, so read as {encoding}: {{}}. --encoding names another.", name)
        if batch.has_bare_formulas:
            self._note(
                "Formulas that were saved without their results count as empty, in {}. "
                "Open it in a spreadsheet, and save it again.",
                name,
            )

    def _note(self, note: str, name: str) -> None:
        self._tables_by_note[note][name] = None
