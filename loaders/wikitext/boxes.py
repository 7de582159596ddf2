"""Read the fields of infoboxes, and the cited fields of any other template that has no rule."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tdb.loaders.wikitext import cells
from tdb.loaders.wikitext.inline import unlink
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN, Block, Marks
from tdb.loaders.wikitext.rules import Rules
from tdb.loaders.wikitext.templates import Template

_CAPTION = re.compile("caption|footer")
_FILE = re.compile(r"\.(?i:jpe?g|png|svg|gif|tiff?|og[gva]|web[mp]|mp3|flac|wav|mid)$")
# A field such as population_footnotes speaks of the fields that start as it does.
_NOTE = re.compile(r"[ _-]?(?:foot)?(?:notes?|refs?|references?|sources?)(?=[ _]?\d*$)")
_NUMBER = re.compile(r"[ _]?(?<!km)(?<![ _]m)(?<!utf)(?<!iso)(?<!\d)([1-9]\d?)(?=$|[ _]|score)")
_MAX_ROW = 12
_MAX_LABEL = 60


class Field(NamedTuple):
    """A field that a reader sees."""

    infobox: str
    key: str
    wikitext: str
    text: str  # As shown, with its marks and those of the notes about it.


class _Key(NamedTuple):
    """The parts of a field's name: leader_name2 has the label "Leader name" and the number 2."""

    label: str
    number: str
    note_on: str | None  # How the names of the fields that it is about start.


def infobox(template: Template, marks: Marks, rules: Rules, fields: list[Field]) -> str:
    """The marks for an infobox's lines. Its fields are added to `fields`."""
    texts: dict[str, str] = {}
    aside = []
    for key, value in template.args.items():
        if key.isdecimal() or rules.is_hidden_field(key) or _FILE.search(value, len(value) - 5):
            if OPEN in value:
                aside.append(Block("caption", _shown(value, marks)))
        elif text := _shown(value, marks):
            texts[key] = text
    lines = []
    for keys, notes in _lines(texts, rules):
        lines.append(Block("infobox", _line(keys, texts, rules, notes)))
        for key in keys:
            if not cells.is_blank(texts[key]):
                cited = texts[key] + "".join(cells.marks_in(texts[note]) for note in notes)
                fields.append(Field(template.name, key, template.args[key], cited))
    return "".join(map(marks.add, aside + lines))


def cited_fields(template: Template, marks: Marks, rules: Rules, shows_words: bool) -> str:
    """Cited fields become blocks of their own. Cited arguments without a name stay in the text."""
    pieces = [value for key, value in template.args.items() if key.isdecimal() and OPEN in value]
    if shows_words and not pieces:
        pieces = [marks.add_unknown(template.name)]
    texts = {
        key: cells.shown(unlink(value))
        for key, value in template.args.items()
        if not key.isdecimal()
    }
    captions = [texts.pop(key) for key in list(texts) if _CAPTION.search(key)]
    # A small template is a row of a table, and its fields make sense only together.
    rows = [([*texts], [])] if len(template.args) <= _MAX_ROW else _lines(texts, rules)
    blocks = [
        *(Block("caption", text) for text in captions),
        *(Block("table", _line(keys, texts, rules, notes)) for keys, notes in rows),
    ]
    return " ".join([*pieces, *(marks.add(block) for block in blocks if OPEN in block.text)])


def _shown(value: str, marks: Marks) -> str:
    if UNKNOWN in value:
        marks.report_unknown(value)
    return cells.shown(cells.unlinked(value, marks))


def _lines(texts: dict[str, str], rules: Rules) -> Iterator[tuple[list[str], list[str]]]:
    """The fields that share each line, and the notes that cite sources for them.

    A field goes with the one that labels it, with its neighbours of the same number (office2,
    term_start2), and with those that have the same note.
    """
    lines: dict[object, tuple[list[str], list[str]]] = {}
    noted = {
        stem: key
        for key, text in texts.items()
        if OPEN in text and (stem := _key(key).note_on) and cells.is_blank(text)
    }
    labels = {rules.label_field(key) for key in texts} & texts.keys()
    number, run = "", ""
    for key, text in texts.items():
        if key in labels:
            continue
        label = rules.label_field(key)
        if not number or number != _key(key).number or label in labels:
            run = key
        number = "" if label in labels else _key(key).number
        line = run
        if noted and (OPEN not in text or key in noted.values()):
            line = noted.get(max(filter(key.startswith, noted), key=len, default=""), run)
        keys, notes = lines.setdefault(line, ([], []))
        (notes if key in noted.values() else keys).extend(
            [label, key] if label in labels else [key]
        )
    return iter(lines.values())


def _line(keys: list[str], texts: dict[str, str], rules: Rules, notes: list[str]) -> str:
    parts: list[str] = []
    for before, key in zip(["", *keys], keys, strict=False):
        if before and rules.label_field(key) == before:
            parts[-1] = cells.labelled(texts[before].rstrip(":"), texts[key])
        else:
            parts.append(cells.labelled(_key(key).label, texts[key]))
    return cells.joined([*parts, *map(texts.__getitem__, notes)])


@lru_cache(maxsize=20_000)
def _key(key: str) -> _Key:
    number, note = _NUMBER.search(key), _NOTE.search(key)
    label = " ".join(_NUMBER.sub(" ", key[:_MAX_LABEL], 1).replace("_", " ").split())
    return _Key(label.capitalize(), number[1] if number else "", note and key[: note.start()])
