"""Find the full entry that a short footnote points to."""

import re
from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from tdb.loaders.wikitext.entries import surnames
from tdb.loaders.wikitext.inline import field, fold
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN_MARK, Marks, Tag, Work
from tdb.loaders.wikitext.rules import Rules
from tdb.loaders.wikitext.sources import surname

_ITEM = re.compile(r"\n[*#:]+ *(.+)")
_ID = re.compile(r"""id ?= ?["']?([^"'<>]+)""")
# With the letter that tells two works of one year apart.
_YEAR = re.compile(r"(?<![0-9])(?:1[0-9]|20)[0-9]{2}(?:[a-z]\b|(?![0-9]))")
# "Ray, A. (2001)" or "A. Ray: Glass, 2001": the last word before a comma, colon or parenthesis.
_FIRST_AUTHOR = re.compile(r"(?:[^\s,(:]{1,30}+ ){0,3}?([^\s,(:]{2,30}+) ?[,(:]")
_MAX_CANDIDATES = 50
_MAX_ITEM = 2000

# A citation template, or a list item written by hand.
Entry = Work | str


class Description(NamedTuple):
    """What tells an entry from the others by its first author, folded."""

    names: str
    years: list[str]
    title: str


class Bibliography:
    """A page's full entries, by their anchor and by their first author."""

    def __init__(self, text: str, marks: Marks, rules: Rules) -> None:
        self.tags: dict[Entry, list[Tag]] = {}  # Those that follow an entry in its list item.
        self._by_anchor: dict[str, Entry] = {}
        self._by_author: dict[str, list[Entry]] = defaultdict(list)
        self._describe = cache(_describe)
        for mark in marks.all.values():
            if isinstance(mark, Work):
                self._add_template(mark, rules)
        for item in _ITEM.findall(text):
            if len(item) < _MAX_ITEM:
                self._add_item(item, marks)

    def _add_template(self, work: Work, rules: Rules) -> None:
        for anchor in filter(None, [*map(work.args.get, rules.anchor_keys)]):
            self._by_anchor.setdefault(_anchor(anchor), work)
            # Some wikis' templates add the year to the anchor that they are given.
            for year in self._describe(work).years:
                self._by_anchor.setdefault(_anchor(anchor + year), work)
        if "anchor" in work.fields:
            self._by_anchor.setdefault(_anchor(work.fields["anchor"]), work)
        if names := surnames(work.fields):
            self._by_author[surname(names[0])].append(work)

    def _add_item(self, item: str, marks: Marks) -> None:
        if OPEN in item:
            texts, found = marks.split(item)
            item = "".join(texts)
            tags = [mark for mark in found if isinstance(mark, Tag)]
            if tags:
                self.tags[found[0] if isinstance(found[0], Work) else _unmarked(item)] = tags
            if len(tags) < len(found):
                return
        item = _unmarked(item)
        if anchor := _ID.search(item):
            self._by_anchor.setdefault(_anchor(anchor[1]), item)
        if _YEAR.search(item) and (author := _FIRST_AUTHOR.match(field(item) or "")):
            self._by_author[fold(author[1])].append(item)

    def anchored(self, anchor: str) -> Entry | None:
        """The entry that names itself as the target of a link to `#anchor`."""
        return self._by_anchor.get(_anchor(anchor))

    def linked(self, anchor: str) -> Entry | None:
        """The entry that a link to `#anchor` leads to, also by the anchor that it has unasked."""
        return self.anchored(anchor) or self._by_default_anchor.get(_anchor(anchor))

    @cached_property
    def _by_default_anchor(self) -> dict[str, Entry]:
        return {
            fold(f"{self._describe(entry).names}{year}"): entry
            for entries in self._by_author.values()
            for entry in reversed(entries)
            for year in self._describe(entry).years
        }

    def written_by(self, names: list[str], year: str, title: str = "") -> Entry | None:
        """The entry with just these authors and year, as Wikipedia would link it.

        Failing that, the only one by the first author with the year and title words given.
        """
        folded, words = fold("".join(names)), list(map(fold, title.split()))
        fitting: dict[str, Entry] = {}
        for entry in self._by_author[surname(names[0])][:_MAX_CANDIDATES]:
            known = self._describe(entry)
            if (not year or year in known.years) and all(word in known.title for word in words):
                if year and folded == known.names:
                    return entry
                # The same book, cited in full twice with other pages, is still one candidate.
                fitting.setdefault(known.title, entry)
        return next(iter(fitting.values())) if len(fitting) == 1 else None


def _describe(entry: Entry) -> Description:
    if isinstance(entry, str):
        return Description("", _YEAR.findall(field(entry) or "")[:3], fold(entry))
    fields = entry.fields
    date = fields.get("year") or fields.get("date") or fields.get("other date", "")
    title = " ".join(fields.get(role, "")[:500] for role in ("title", "part", "work"))
    names = fold("".join(surnames(fields)))
    return Description(names, [date, *_YEAR.findall(date)[:1]], fold(title))


def _anchor(written: str) -> str:
    return fold(written).removeprefix("citeref")


def _unmarked(item: str) -> str:
    return UNKNOWN_MARK.sub("", item).strip()
