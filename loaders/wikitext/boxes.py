"""Read the named arguments of infoboxes, and of templates that make a table or a row of one."""

import re
from functools import lru_cache
from typing import NamedTuple

from tdb.loaders.wikitext import cells
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN, Block, Marks
from tdb.loaders.wikitext.model import Place
from tdb.loaders.wikitext.rules import Rules
from tdb.loaders.wikitext.templates import Template

# A file, a size on the screen or a colour.
_LAYOUT = re.compile(
    r"[^\[\n]*\.(?i:jpe?g|png|svg|gif|tiff?|og[gva]|web[mp]|mp3|flac|wav|mid)"
    r"|[0-9x.]+ ?(?:px|em)|#[0-9a-fA-F]{6}"
)
_NOTE = re.compile(r"[ _-]?(?:foot)?(?:notes?|refs?|references?|sources?)[ _]?\d*$")
_QUALIFIER = re.compile(r"[ _](?:year|as_of|rank)$")
# The 2 of leader_name2 or rev2score, but not of area_km2.
_NUMBER = re.compile(r"[ _]?(?<!km)(?<![ _]m)(?<!\d)([1-9]\d?)(?=$|[ _]|score)")
_MAX_ROW = 12
_MAX_LABEL = 60


class Field(NamedTuple):
    """A field of an infobox."""

    infobox: str
    key: str
    wikitext: str
    text: str  # As shown, with its marks and those of a note about it.


class _Name(NamedTuple):
    """What the name of a field says."""

    label: str  # "Leader name" for leader_name2.
    number: str
    note_on: str | None  # "population" for population_footnotes.
    qualifies: str | None  # "gdp" for gdp_year.


class Box:
    """The fields of a template that a reader sees."""

    def __init__(self, template: Template, marks: Marks, rules: Rules) -> None:
        self._template, self._marks = template, marks
        self._texts: dict[str, str] = {}
        self._aside = ""  # The marks for what is no field: cited captions, and boxes within.
        for key, value in template.args.items():
            if is_position(key) or rules.is_hidden_field(key) or _LAYOUT.fullmatch(value):
                if OPEN in value:
                    self._aside += marks.add(Block("caption", [self._shown(value)]))
            elif text := self._shown(value):
                self._texts[key] = text
        # Some fields are the labels of others, as leader_title is of leader_name.
        self._labels = {
            key: label
            for key, text in self._texts.items()
            if (label := rules.label_field(key)) in self._texts and not cells.is_blank(text)
        }
        self._notes: dict[str, str] = {}

    def infobox(self, fields: list[Field]) -> str:
        """The mark for its lines. Its fields are added to `fields`."""
        lines = list(map(self._line, self._lines()))
        name, args = self._template.name, self._template.args
        fields += (
            Field(name, key, args[key], text + self._notes.get(key, ""))
            for key, text in self._texts.items()
            if not cells.is_blank(text)
        )
        return self._marked("infobox", lines)

    def table(self) -> str:
        """The mark for its lines, each of which starts with the template's name."""
        title = self._template.name.capitalize()
        lines = map(self._line, self._lines())
        return self._marked("table", [cells.titled(title, line) for line in lines])

    def row(self) -> str:
        """The mark for all its fields on one line."""
        return self._marked("table", [self._line(self._labelled())])

    def cited(self) -> str:
        """The mark for the lines that cite something, of a template that has no rule."""
        # A small template is a row of a table, and its fields make sense only together.
        rows = [self._labelled()] if len(self._texts) <= _MAX_ROW else self._lines()
        lines = (line for line in map(self._line, rows) if OPEN in line)
        return self._marked(
            "table", [line if self._cites(line) else cells.marks_in(line) for line in lines]
        )

    def _cites(self, line: str) -> bool:
        return not all(isinstance(mark, Block) for mark in self._marks.split(line)[1])

    def _marked(self, place: Place, lines: list[str]) -> str:
        return self._aside + (self._marks.add(Block(place, lines)) if lines else "")

    def _shown(self, value: str) -> str:
        if UNKNOWN in value:
            self._marks.report_unknown(value)
        return cells.shown(cells.unlinked(value, self._marks) if "[[" in value else value)

    def _labelled(self) -> list[str]:
        """The fields that are not the label of another."""
        labels = set(self._labels.values())
        return [key for key in self._texts if key not in labels]

    def _lines(self) -> list[list[str]]:
        """The fields of each line. Neighbours share one if they make sense only together."""
        lines: list[list[str]] = []
        number = ""
        for key in self._labelled():
            name = _name(key)
            same_number = number and number == name.number and key not in self._labels
            if same_number or (lines and name.qualifies in lines[-1]):
                lines[-1].append(key)
            else:
                lines.append([key])
            number = "" if key in self._labels else name.number
        for key, text in self._texts.items():
            if OPEN in text and (stem := _name(key).note_on) and cells.is_blank(text):
                self._join_note(lines, key, stem)
        return lines

    def _join_note(self, lines: list[list[str]], note: str, stem: str) -> None:
        """population_footnotes cites a source for the lines around it that are on population."""

        def is_about(n: int) -> bool:
            return 0 <= n < len(lines) and all(
                key.startswith(stem) and OPEN not in self._texts[key] for key in lines[n]
            )

        first = last = next((n for n, keys in enumerate(lines) if note in keys), -1)
        if first < 0:
            return
        while is_about(first - 1):
            first -= 1
        while is_about(last + 1):
            last += 1
        keys = [key for keys in lines[first : last + 1] for key in keys if key != note]
        lines[first : last + 1] = [[*keys, note]]
        self._notes |= dict.fromkeys(keys, cells.marks_in(self._texts[note]))

    def _line(self, keys: list[str]) -> str:
        texts, labels = self._texts, self._labels
        return cells.joined(
            [
                f"{texts[labels[key]].rstrip(':')}: {texts[key]}"
                if key in labels
                else cells.labelled(_name(key).label, texts[key])
                for key in keys
            ]
        )


def is_position(key: str) -> bool:
    """Whether an argument has no name. A year is a name, as in a table of censuses."""
    return key.isdecimal() and len(key) < 4


@lru_cache(maxsize=20_000)
def _name(key: str) -> _Name:
    number, note, qualifier = _NUMBER.search(key), _NOTE.search(key), _QUALIFIER.search(key)
    label = " ".join(_NUMBER.sub(" ", key[:_MAX_LABEL], 1).replace("_", " ").split())
    return _Name(
        label.capitalize(),
        number[1] if number else "",
        key[: note.start()] if note else None,
        key[: qualifier.start()] if qualifier else None,
    )
