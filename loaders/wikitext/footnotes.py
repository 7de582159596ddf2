"""The forms in which a footnote is written. A wiki's rules say which template has which form."""

from collections.abc import Callable
from typing import Protocol

from tdb.loaders.wikitext.entries import fields_of, location
from tdb.loaders.wikitext.inline import decode, field
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN_MARK, Footnote, Marks, Pages, Short
from tdb.loaders.wikitext.rules import Rules
from tdb.loaders.wikitext.templates import Template


class Page(Protocol):
    """What a footnote needs of the page that it is on."""

    title: str
    rules: Rules
    marks: Marks


def ref(attributes: dict[str, str], wikitext: str, body: str) -> Footnote:
    """The footnote of a `<ref>` with these attributes."""
    footnote = Footnote("", "", wikitext, body)
    for key, value in attributes.items():
        match key:
            case "name":
                footnote.name = _name(value)
            case "group":
                footnote.group = _name(value)
            case "details":
                footnote.location = field(value)
            case "follow":
                footnote.follows = _name(value)
    return footnote


def _name(name: str) -> str:
    """Cite ignores quotes around a name, and takes underscores for spaces."""
    if name.isalnum():
        return name
    name = UNKNOWN_MARK.sub("", decode(name)).partition(OPEN)[0].replace("_", " ")
    return " ".join(name.split()).strip("\"'“” ")


def _location(page: Page, template: Template, pattern: str = "{}") -> str | None:
    """The pages that a template names. With the pattern "{}2", those of `p2` or `at2`."""
    before, after = pattern.split("{}")
    args = {
        key.removeprefix(before).removesuffix(after): value
        for key, value in template.args.items()
        if key.startswith(before) and key.endswith(after)
    }
    return location(fields_of(args, page.rules))


def _footnote(page: Page, template: Template, group: str = "") -> str:
    """A footnote written as a template, so that it can hold other footnotes."""
    body = template.get("1", "text", "note", "content", "reference", "refn", "texte")
    return page.marks.add(ref({"group": group} | template.args, body, body))


def _note(page: Page, template: Template) -> str:
    return _footnote(page, template, "note")


def _tag(page: Page, template: Template) -> str:
    """{{#tag:ref|content|name=a}}, whose attributes may stand in quotes."""
    if template.get("1").lower() != "ref":
        return ""
    attributes = {key: value.strip('"') for key, value in template.args.items()}
    return page.marks.add(ref(attributes, template.get("2"), template.get("2")))


def _names(page: Page, template: Template) -> str:
    """{{r|a|b|p2=4}} uses named footnotes, and can define one."""
    marks = []
    group = _name(template.get("group", "grp", "g"))
    for number in "123456789":
        suffixes = ("", "1") if number == "1" else (number,)
        name = template.get(number, *(key + n for key in ("name", "n") for n in suffixes))
        if not name:
            break
        body = template.get(*(key + n for key in ("reference", "r") for n in suffixes))
        where = _location(page, template, "{}" + number)
        where = where or (_location(page, template) if number == "1" else None)
        marks.append(page.marks.add(Footnote(_name(name), group, body, body, where)))
    return "".join(marks)


def _short(page: Page, template: Template, parts: list[str], where: str | None) -> str:
    *names, year = [field(part) or "" for part in parts] or [""]
    anchor = template.get(*page.rules.anchor_keys)
    if anchor in ("", "none", "harv"):
        anchor = "".join(parts)
    return page.marks.add(Short(template.wikitext, names, year, anchor, where))


def _author_year(page: Page, template: Template) -> str:
    parts = [*template.positional()[:5], *filter(None, [template.get("year")])]
    return _short(page, template, parts, location(fields_of(template.args, page.rules)))


def _author_year_in_text(page: Page, template: Template) -> str:
    """{{harvtxt}} is part of its sentence: "Ray & Lin (2001) show that..."."""
    *names, year = template.positional()[:5] or [""]
    return f"{' & '.join(names)} ({year}){_author_year(page, template)}"


def _author_year_by_keys(page: Page, template: Template) -> str:
    """{{harvs}} names its arguments."""
    names = [template.get("last", "last1"), *(template.get(f"last{n}") for n in "234")]
    parts = [part for part in (*names, template.get("year", "year1")) if part]
    mark = _short(page, template, parts or template.positional()[:5], _location(page, template))
    shown = template.get("txt") or "txt" in template.positional()
    return f"{' & '.join(parts[:-1])} ({''.join(parts[-1:])}){mark}" if shown else mark


def _several_author_years(page: Page, template: Template) -> str:
    """{{sfnm|Ray|2001|1p=4|2a1=Lin|2y=2002}} is one footnote to several works."""
    body = ""
    for n in range(1, 21):
        names = [template.get(f"{n}a1", str(2 * n - 1)), *(template.get(f"{n}a{a}") for a in "234")]
        if not names[0]:
            break
        parts = [part for part in (*names, template.get(f"{n}y", str(2 * n))) if part]
        body += _short(page, template, parts, _location(page, template, f"{n}{{}}"))
    return page.marks.add(Footnote(wikitext=template.wikitext, body=body))


def _anchor_pages(page: Page, template: Template) -> str:
    """{{Cita|Ray 2001|p. 4}} names the anchor of an entry, and then the pages."""
    return _short(page, template, [template.get("1")], field(template.get("2")))


def _pages(page: Page, template: Template) -> str:
    pages = field(template.get("1"))
    return page.marks.add(Pages(_location(page, template) or (pages and f"p. {pages}")))


FORMS: dict[str, Callable[[Page, Template], str]] = {
    "footnote": _footnote,
    "note": _note,
    "tag": _tag,
    "names": _names,
    "author_year": _author_year,
    "author_year_in_text": _author_year_in_text,
    "author_year_by_keys": _author_year_by_keys,
    "several_author_years": _several_author_years,
    "anchor_pages": _anchor_pages,
    "pages": _pages,
    # The refs in a list of references are definitions, not citations.
    "list": lambda page, _: "\n\n",
    "title": lambda page, _: page.title,
}
