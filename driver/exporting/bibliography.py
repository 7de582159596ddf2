"""Write sources as BibTeX, as RIS, or as Wikipedia's citation templates."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

import rispy  # type: ignore[import-untyped]
from bibtexparser.entrypoint import write_string
from bibtexparser.library import Library
from bibtexparser.model import Entry, Field
from mwparserfromhell.nodes import Template

Style = Literal["bibtex", "ris", "wikitext"]
Source = Mapping[str, Any]


class Kind(NamedTuple):
    """What each style calls a kind of source, and its field for the publisher."""

    bibtex: tuple[str, str]
    ris: tuple[str, str]
    wikitext: tuple[str, str]


_KINDS = {
    "book": Kind(("book", "publisher"), ("BOOK", "publisher"), ("cite book", "publisher")),
    "journal": Kind(("article", "journal"), ("JOUR", "journal_name"), ("cite journal", "journal")),
    "magazine": Kind(("article", "journal"), ("MGZN", "journal_name"), ("cite magazine", "work")),
    "news": Kind(("article", "journal"), ("NEWS", "journal_name"), ("cite news", "work")),
    "thesis": Kind(("phdthesis", "school"), ("THES", "publisher"), ("cite thesis", "publisher")),
}
_LINKED = Kind(("misc", "howpublished"), ("ELEC", "publisher"), ("cite web", "website"))
_UNLINKED = Kind(("misc", "howpublished"), ("GEN", "publisher"), ("citation", "publisher"))

# BibTeX counts even an escaped brace, so braces go by their names. Other scripts stay UTF-8.
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_"}
    | {"\\": r"{\textbackslash}", "{": r"{\textbraceleft}", "}": r"{\textbraceright}"}
    | {"~": r"{\textasciitilde}", "^": r"{\textasciicircum}"}
)
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_WIKI_MARKUP = re.compile(r"[|{}\[\]<>]|'(?=')|~(?=~~)|&(?=#?\w+;)")
_SURNAME_AND_INITIALS = re.compile(r"([^;]+) ([A-Z]{1,3})")
_URL_PUNCTUATION = "%/:?#@!$&()*+,;="


def write(sources: Iterable[Source], style: Style) -> str:
    """Each distinct source once. A source is a row of `find`, or one of a sentence's sources."""
    distinct: dict[object, Source] = {}
    for source in sources:
        if key := source["identifier"] or source["source_title"] or source["url"]:
            distinct.setdefault((key, source.get("location")), _on_one_line(source))
    return {"bibtex": _bibtex, "ris": _ris, "wikitext": _wikitext}[style](distinct.values())


def _bibtex(sources: Iterable[Source]) -> str:
    library, keys = Library(), Counter[str]()
    for source in sources:
        kind, publisher = _kind(source).bibtex
        words = {
            "title": source["source_title"],
            publisher: source["publisher"],
            "year": source["year"],
            "pages": _pages(source),
            "note": _warning(source),
        }
        fields = {name: str(text).translate(_LATEX) for name, text in words.items() if text}
        fields["author"] = " and ".join(map(_bibtex_name, _authors(source)))
        # Links and identifiers are read verbatim, where only a brace or a backslash is special.
        fields |= {
            name: re.sub(r"[{}\\]", lambda found: quote(found[0]), text)
            for name, text in {**_identifier(source), "url": source["url"] or ""}.items()
        }
        name = fields["author"] or fields.get("title") or ""
        key = next(iter(re.findall(r"[a-z]{2,}", name.lower())), "source") + fields.get("year", "")
        keys[key] += 1
        key += f"-{keys[key]}" if keys[key] > 1 else ""
        library.add(Entry(kind, key, [Field(*field) for field in fields.items() if field[1]]))
    return write_string(library)


def _bibtex_name(author: str) -> str:
    """Braces keep BibTeX from cutting up a name such as "Food and Drug Administration"."""
    name = author.translate(_LATEX)
    return name if name.count(",") == 1 and " and " not in name else f"{{{name}}}"


class _RisWriter(rispy.RisWriter):  # type: ignore[misc]
    def set_header(self, count: int) -> str:
        return ""  # The numbers that rispy puts between records are no part of RIS.


def _ris(sources: Iterable[Source]) -> str:
    records = []
    for source in sources:
        kind, publisher = _kind(source).ris
        identifier = _identifier(source)
        record = {
            "type_of_reference": kind,
            "title": source["source_title"],
            "authors": _authors(source),
            publisher: source["publisher"],
            "year": source["year"],
            "start_page": _pages(source),
            "doi": identifier.get("doi"),
            "issn": identifier.get("isbn"),  # The tag SN holds either.
            "urls": [link for link in (source["url"], _second_link(source)) if link],
            "notes": [_warning(source)] if source["warnings"] else [],
        }
        records.append({name: value for name, value in record.items() if value})
    return str(rispy.dumps(records, implementation=_RisWriter))


def _wikitext(sources: Iterable[Source]) -> str:
    lines = []
    for source in sources:
        if any(value in (source["url"] or "") for value in _identifier(source).values()):
            source = {**source, "url": None}  # The template links to an identifier by itself.
        name, publisher = _kind(source).wikitext
        pages = _pages(source)
        words = {
            **{f"author{n}": author for n, author in enumerate(_authors(source), 1)},
            "title": source["source_title"],
            publisher: source["publisher"],
            "date": source["date"],
            "page" if pages and pages.isdigit() else "pages" if pages else "at": (
                pages or source.get("location")
            ),
            **_identifier(source),
        }
        template = Template(name)
        for field, text in words.items():
            if text:
                template.add(field, _wiki_text(text), preserve_spacing=False)
        for field, link in _wiki_links(source).items():
            template.add(field, quote(link, _URL_PUNCTUATION), preserve_spacing=False)
        warning = f"<!-- {_wiki_text(_warning(source))} -->" if source["warnings"] else ""
        lines.append(f"{template}{warning}\n")
    return "".join(lines)


def _wiki_text(text: str) -> str:
    return _WIKI_MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)


def _wiki_links(source: Source) -> dict[str, str]:
    """The template wants an archived copy's date, which the Wayback Machine puts in its links."""
    links = {"url": source["url"]} if source["url"] else {}
    if links and (day := re.search(r"/web/(\d{4})(\d\d)(\d\d)", _second_link(source) or "")):
        date = "-".join(day.groups())
        links |= {"archive-url": source["archive_url"], "archive-date": date, "url-status": "live"}
    return links


def _second_link(source: Source) -> str | None:
    """The archived copy, unless it has taken the place of a dead link."""
    return None if source["archive_url"] == source["url"] else source["archive_url"]


def _on_one_line(source: Source) -> Source:
    return {
        name: _SPACE.sub(" ", value).strip() if isinstance(value, str) else value
        for name, value in source.items()
    }


def _kind(source: Source) -> Kind:
    return _KINDS.get(source["kind"], _LINKED if source["url"] else _UNLINKED)


def _authors(source: Source) -> list[str]:
    """Semicolons separate them, but medical citations write "Ray AB, Venn C"."""
    written = source["authors"] or ""
    medical = [_SURNAME_AND_INITIALS.fullmatch(name) for name in written.split(", ")]
    if all(medical) and source["kind"] == "journal":
        return [f"{name[1]}, {'. '.join(name[2])}." for name in medical if name]
    return [name for each in written.split(";") if (name := each.strip(" ,"))]


def _identifier(source: Source) -> dict[str, str]:
    """The primary identifier by its scheme, such as `{"doi": "10.1234/a"}`, unless it is a link."""
    scheme, _, value = (source["identifier"] or "URL").partition(":")
    return {} if scheme == "URL" else {scheme.lower(): value}


def _pages(source: Source) -> str | None:
    """The numbers of a location such as "pp. 4–6"."""
    found = re.fullmatch(r"(?:pp?\.? ?)?(\d[\d, –-]*)", source.get("location") or "")
    return found[1] if found else None


def _warning(source: Source) -> str:
    return f"Wikipedia warns: {source['warnings']}" if source["warnings"] else ""
