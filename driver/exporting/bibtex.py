"""Write entries with the types and fields of BibTeX, which biblatex reads too."""

import re
from collections import Counter
from urllib.parse import quote

from bibtexparser import model
from bibtexparser.entrypoint import write_string
from bibtexparser.library import Library

from tdb.exporting.entries import Entry
from tdb.loaders.wikitext.inline import fold
from tdb.loaders.wikitext.publications import Name, Publication, Type

# Each type's name, and its fields for the container and the publisher.
_TYPES: dict[Type, tuple[str, str, str]] = {
    "journal": ("article", "journal", "publisher"),
    "magazine": ("article", "journal", "publisher"),
    "news": ("article", "journal", "publisher"),
    "book": ("book", "series", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "encyclopedia": ("incollection", "booktitle", "publisher"),
    "conference": ("inproceedings", "booktitle", "publisher"),
    "thesis": ("phdthesis", "series", "school"),
    "report": ("techreport", "series", "institution"),
}
_MISC = ("misc", "howpublished", "organization")
_DOCTOR = re.compile(r"(?i)ph\.? ?d|d\.? ?phil|doct|dissertation|(ed|sc|th|psy)\.?d\b")
_MASTER = re.compile(r"(?i)master|m\.? ?(a|s|sc|phil|eng)\b")
# BibTeX counts even an escaped brace, so braces go by their names. Other scripts stay UTF-8.
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_"}
    | {"\\": r"{\textbackslash}", "{": r"{\textbraceleft}", "}": r"{\textbraceright}"}
    | {"~": r"{\textasciitilde}", "^": r"{\textasciicircum}"}
)


def write(entries: list[Entry]) -> str:
    """Each has a key of its own, made of the first author and the year."""
    library, keys = Library(), Counter[str]()
    for entry in entries:
        work = entry.work
        names = [*(name.last for name in work.authors + work.editors), *work.title.split()]
        usable = (key for key in map(fold, names) if re.fullmatch("[a-z]{2,}", key))
        key = next(usable, "source")[:30] + work.date[:4]
        keys[key] += 1
        key += f"-{keys[key]}" if keys[key] > 1 else ""
        type_, fields = _described(entry)
        library.add(model.Entry(type_, key, [model.Field(*f) for f in fields.items() if f[1]]))
    return write_string(library)


def _described(entry: Entry) -> tuple[str, dict[str, str]]:
    work = entry.work
    type_, container_field, publisher_field = _TYPES.get(work.type, _MISC)
    container, publisher = work.container or work.conference, work.publisher
    # Editors often give a newspaper or a site as the publisher.
    if not container and (type_ == "misc" or work.type == "news"):
        container, publisher = publisher, ""
    # These types cannot do without their periodical or book.
    if not container and container_field in ("journal", "booktitle"):
        type_, container_field, publisher_field = "misc", "", "howpublished"
    degree = ""
    if work.type == "thesis":
        type_, degree = _thesis(work)
    words = {
        container_field: container,
        **({"series": work.series} if work.series else {}),
        "edition": work.edition,
        "volume": work.volume,
        "number": work.issue,
        "pages": re.sub(r"(?<=\w) ?[-–—]+ ?(?=\w)", "--", work.pages),
        "type": degree,
        publisher_field: publisher,
        "address": work.place,
        "year": work.date[:4],
        # BibTeX reads only the year, and biblatex the whole date.
        "date": work.date if "-" in work.date else "",
        "note": ". ".join(filter(None, [entry.location, entry.warning])),
        "annote": " ".join(f"For: {claim}" for claim in entry.claims),
    }
    links = {**entry.identifiers, "url": entry.url}
    if "arxiv" in links:
        links |= {"eprint": links.pop("arxiv"), "eprinttype": "arxiv"}
    return type_, {
        "author": _names(work.authors),
        "editor": _names(work.editors),
        "title": _title(work.title),
        **{name: text.translate(_LATEX) for name, text in words.items()},
        # Links and identifiers are read verbatim, where only a brace or a backslash is special.
        **{name: re.sub(r"[{}\\]", lambda m: quote(m[0]), text) for name, text in links.items()},
    }


def _title(title: str) -> str:
    """Styles put a title in lower case after its first letter, unless it stands in braces."""
    escaped = title.translate(_LATEX)
    return escaped if title[1:] == title[1:].lower() else f"{{{escaped}}}"


def _thesis(work: Publication) -> tuple[str, str]:
    """BibTeX has a type for two degrees. The field `type` words any other."""
    if _DOCTOR.match(work.degree):
        return "phdthesis", ""
    if _MASTER.match(work.degree):
        return "mastersthesis", ""
    if not work.degree:
        return "phdthesis", "Thesis"
    return "mastersthesis", work.degree + ("" if "thesis" in work.degree.lower() else " thesis")


def _names(names: list[Name]) -> str:
    """Braces keep BibTeX from cutting up a name such as "Food and Drug Administration"."""

    def part(text: str, whole: bool = False) -> str:
        escaped = text.translate(_LATEX)
        return f"{{{escaped}}}" if whole or re.search(r"(?i),|\band\b", text) else escaped

    return " and ".join(
        f"{part(name.last)}, {part(name.first)}" if name.first else part(name.last, whole=True)
        for name in names
    )
