"""Keep the cited fields of infoboxes, and of any other template that has no rule."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tdb.loaders.wikitext.inline import field, join_fields, says_something
from tdb.loaders.wikitext.marks import OPEN, Block, Marks
from tdb.loaders.wikitext.model import Place
from tdb.loaders.wikitext.templates import Template

_CAPTION = re.compile("caption|footer")
# A field such as population_footnotes or rev1score speaks of the fields that share its stem.
_NOTE_FIELD = re.compile(r"[ _-]?(?:foot)?(?:notes?|refs?|references?|sources?|score)$")
_STEM = re.compile(r"[ _-]|(?<=\d)\D|(?:foot)?notes?$|refs?$")
_BULLET = re.compile(r"\n[*#:]+|<br ?/?>", re.I)
_MAX_ROW = 12


def cited_fields(template: Template, marks: Marks, is_infobox: bool, shows_words: bool) -> str:
    """Cited fields become blocks of their own. Cited arguments without a name stay in the text."""
    cited = {key: value for key, value in template.args.items() if OPEN in value}
    pieces = [cited.pop(key) for key in list(cited) if key.isdecimal()]
    blocks = [Block("caption", cited.pop(key)) for key in list(cited) if _CAPTION.search(key)]
    place: Place = "infobox" if is_infobox else "table"
    if cited and place == "table" and len(template.args) <= _MAX_ROW:
        # A small template is a row of a table, and its fields make sense only together.
        row = (
            labelled(key, cited.get(key) or field(value))
            for key, value in template.args.items()
            if not key.isdecimal()
        )
        blocks.append(Block(place, join_fields(row)))
    else:
        blocks += (Block(place, text) for text in _with_related(cited, template))
    if shows_words and not pieces and not is_infobox:
        pieces = [marks.add_unknown(template.name)]
    return " ".join([*pieces, *map(marks.add, blocks)])


def _with_related(cited: dict[str, str], template: Template) -> Iterator[str]:
    related: dict[str, list[str]] = defaultdict(list)
    notes = {
        key for key, value in cited.items() if _NOTE_FIELD.search(key) or not says_something(value)
    }
    if stems := set(map(_stem, notes)):
        for key, value in template.args.items():
            if _stem(key) in stems and not _NOTE_FIELD.search(key) and (text := field(value)):
                related[_stem(key)].append(labelled(key, text[:200]))
    for key, value in cited.items():
        described = related[_stem(key)][:3] if key in notes else []
        yield join_fields([*described, labelled(key, value)])


def labelled(key: str, value: str | None) -> str:
    """A field with its name: "Birth place: Ames"."""
    if not value or not says_something(value):
        return value or ""
    items = join_fields(_BULLET.split("\n" + value))
    label = _NOTE_FIELD.sub("", key[:100]).replace("_", " ").rstrip(" 0123456789").capitalize()
    return f"{label}: {items}" if label else items


def _stem(key: str) -> str:
    return _STEM.split(key, maxsplit=1)[0]
