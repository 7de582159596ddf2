"""Read what differs between wikis from their files in `wikis/`.

English templates are copied to every wiki, so a wiki's own rules come before the English ones
and do not replace them.
"""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from tdb.db.errors import TdbError
from tdb.loaders.wikitext.marks import Tag
from tdb.loaders.wikitext.words import Wording, Words

MAX_AUTHORS = 30
FOLDER = Path(__file__).parent / "wikis"
# In these sections each wiki chooses the keys.
_FREE_SECTIONS = {"words", "sources", "patterns", "units", "ranges"}

Data = dict[str, Any]
Value = TypeVar("Value")


class SourceRule(NamedTuple):
    """A template that describes a source."""

    kind: str
    fields: dict[str, Words | None]  # Those that it fills in its own way, or never has.


class FootnoteRule(NamedTuple):
    """A template that makes a footnote, or says something about one."""

    form: str


class WordsRule(NamedTuple):
    """A template that shows words, or nothing at all."""

    words: Words | None
    tag: Tag | None = None


class TableRule(NamedTuple):
    """A template whose named arguments make a table, or one row of it."""

    is_row: bool


Rule = SourceRule | FootnoteRule | WordsRule | TableRule


class _ByName(Generic[Value]):
    """Values by regular expressions for a template's name. The first that matches wins."""

    def __init__(self, entries: Iterable[tuple[str, Value]]) -> None:
        self._entries = {f"n{n}": entry for n, entry in enumerate(entries)}
        self._names = re.compile(
            "|".join(f"(?:{names})(?P<{key}>)" for key, (names, _) in self._entries.items())
        )

    def get(self, name: str) -> Value | None:
        match = self._names.fullmatch(name)
        return self._entries[match.lastgroup][1] if match and match.lastgroup else None


class Rules:
    """One wiki's rules, from the files that apply to it, the most particular first."""

    def __init__(self, language: str, files: list[Data]) -> None:
        self.language = language
        for file in files:
            _check(file, files[-1])
        data = _merged(files)
        text, links, infobox = data["text"], data["links"], data["infobox"]
        self._wording = Wording(data, language)
        self._templates = _ByName(entry for file in files for entry in self._rules_in(file))
        self._tags = _ByName(entry for file in files for entry in _tags_in(file))
        self.template = lru_cache(maxsize=20_000)(self._template)
        self.roles = {key: role for file in reversed(files) for key, role in _roles_in(file)}
        self.anchor_keys: list[str] = links["anchor"]
        self.live, self.usurped = set(links["live"]), set(links["usurped"])
        self.archived_means_dead: bool = links["archived_means_dead"]
        self.infobox = re.compile(_any(infobox["names"]))
        self.alias_fields = re.compile(_any(infobox["aliases"]))
        self.name_fields = re.compile(_any(infobox["full_names"]))
        self.fact_field = re.compile(rf"\|\s*+(?:{_any(infobox['facts'])})\s*+=", re.I)
        self.is_hidden_field = lru_cache(20_000)(re.compile(_any(infobox["hidden"])).search)
        self._labels = [(re.compile(field), label) for field, label in infobox["labels"]]
        self.label_field = lru_cache(20_000)(self._label_field)
        self.category = re.compile(
            rf"\[\[ ?(?i:{_any(text['category'])}) ?:([^\[\]|\n]*+)[^\[\]]*+\]\]"
        )
        # The wiki's own months come before the English ones, which may also be cut short.
        months = [*text["months"], *(month[:3] for month in text["months"][-12:])]
        self.months = {month.lower(): str(n % 12 + 1) for n, month in enumerate(months)}
        self.variants: list[str] = text["variants"]
        self.full_stops = re.escape(text["full_stops"])
        self.abbreviations = tuple(f"{word}. " for word in text["abbreviations"])
        self.pages = re.compile(
            rf"(?<![^\W\d])(?:{_any(text['pages'])})\s?"
            r"(?P<numbers>[0-9]+(?:\s?[-–,]\s?[0-9]+){0,5})"
        )
        # Whatever stands before or after a number to say that it is not the year of publication.
        self.before_other_number = re.compile(
            rf"(?:(?<![^\W\d])(?:(?:{_any(text['pages'])})\s?(?:[0-9]{{4}}, )*"
            rf"|(?:{_any(text['numbered'])})\s?)"
            rf"|(?i:{_any(text['before_access_date'])})(?:(?![0-9]{{4}}).){{0,45}})$"
        )
        self.after_other_number = re.compile(
            rf"(?:(?![0-9]{{4}})[^,.;、。]){{0,10}}(?:{_any(text['after_access_date'])})"
        )

    def _rules_in(self, file: Data) -> Iterator[tuple[str, Rule]]:
        compile = self._wording.compile
        for form, names in file.get("footnotes", {}).items():
            yield _any(names), FootnoteRule(form)
        for shape, names in file.get("tables", {}).items():
            yield _any(names), TableRule(is_row=shape == "rows")
        for names, patterns in file.get("words", {}).items():
            yield names, WordsRule(compile(patterns))
        for names, written in file.get("sources", {}).items():
            fields = {"kind": written} if isinstance(written, str) else dict(written)
            kind = fields.pop("kind") if isinstance(fields["kind"], str) else ""
            compiled = {
                role: compile(patterns, strict=True) if patterns else None
                for role, patterns in fields.items()
            }
            yield names, SourceRule(kind, compiled)
        yield _any(file.get("silent", {}).get("names", [])), WordsRule(None)

    def _label_field(self, key: str) -> str:
        """The field that would hold the label of this one: leader_title2 for leader_name2."""
        found = (
            match.expand(label) for field, label in self._labels if (match := field.fullmatch(key))
        )
        return next(found, "")

    def _template(self, name: str) -> Rule | None:
        """The rule for the template of this name, if it has one."""
        rule = self._templates.get(name)
        if not rule and (found := self._wording.countries.starting(name))[0]:
            rule = self._templates.get("<country>" + found[1])
        if tag := self._tags.get(name):
            return WordsRule(rule.words if isinstance(rule, WordsRule) else None, tag)
        if isinstance(rule, SourceRule) and rule.kind == "*":
            return rule._replace(kind=name.partition(" ")[2])
        return rule


@cache
def rules_for(language: str) -> Rules:
    """The rules of the wiki in a language. One that has no file gets the English rules."""
    folders = [*map(Path, filter(None, [os.environ.get("TDB_WIKI_RULES")])), FOLDER]
    names = dict.fromkeys([f"{language}.toml", "en.toml"])
    paths = [folder / name for name in names for folder in folders if (folder / name).is_file()]
    try:
        return Rules(language, [tomllib.loads(path.read_text("utf-8-sig")) for path in paths])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, re.error) as error:
        raise TdbError(
            f"The rules in {paths[0]} cannot be used ({type(error).__name__}: {error}). "
            "docs/extraction.md describes their format."
        ) from error


def _any(patterns: list[str]) -> str:
    return "|".join(patterns) or "(?!)"


def _check(file: Data, english: Data) -> None:
    """The English file has every section and setting, so any other is misspelt."""
    for section, settings in file.items():
        if section not in english:
            raise ValueError(f"there is no section [{section}]")
        for key, value in settings.items() if section not in _FREE_SECTIONS else ():
            if key not in english[section]:
                raise ValueError(f"[{section}] has no setting {key!r}")
            if type(value) is not (expected := type(english[section][key])):
                raise ValueError(f"{key!r} in [{section}] should be a {expected.__name__}")


def _merged(files: list[Data]) -> Data:
    """Lists of words add up, and of any other setting the first holds."""
    merged: Data = {}
    for file in files:
        for section, settings in file.items():
            known = merged.setdefault(section, {})
            for key, value in settings.items():
                if key not in known:
                    known[key] = value
                elif isinstance(value, list) and section in ("text", "links", "infobox"):
                    known[key] = known[key] + value
    return merged


def _tags_in(file: Data) -> Iterator[tuple[str, Tag | None]]:
    for about, warnings in file.get("tags", {}).items():
        for warning, names in warnings.items():
            yield _any(names), Tag(about, warning)
    # On one wiki {{CN}} is a tag, and on another it is China.
    yield _any(list(file.get("words", {}))), None


def _roles_in(file: Data) -> Iterator[tuple[str, str]]:
    """Each argument of citation templates with its role. A `#` is a number, and 1 if left out."""
    for role, keys in file.get("fields", {}).items():
        for key in keys:
            for n in range(MAX_AUTHORS + 1 if "#" in key else 1):
                yield key.replace("#", str(n or "")), role.replace("#", str(n or 1))
