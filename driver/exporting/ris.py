"""Write entries as RIS, with the tags that EndNote and Zotero read."""

import re
from typing import Any

import rispy  # type: ignore[import-untyped]

from tdb.exporting.entries import Entry
from tdb.loaders.wikitext.publications import Type

_TYPES: dict[Type, str] = {
    "journal": "JOUR", "magazine": "MGZN", "news": "NEWS", "book": "BOOK", "chapter": "CHAP",
    "encyclopedia": "ENCYC", "conference": "CPAPER", "thesis": "THES", "report": "RPRT",
    "web": "ELEC",
}  # fmt: skip


class _Writer(rispy.RisWriter):  # type: ignore[misc]
    def set_header(self, count: int) -> str:
        return ""  # The numbers that rispy puts between records are no part of RIS.


def write(entries: list[Entry]) -> str:
    """A record for each."""
    records = ({tag: value for tag, value in _record(each).items() if value} for each in entries)
    return str(rispy.dumps(list(records), implementation=_Writer))


def _record(entry: Entry) -> dict[str, Any]:
    work = entry.work
    pages = re.fullmatch(r"(\w+) ?[-–—]+ ?(\w+)", work.pages)
    is_periodical = work.type in ("journal", "magazine", "news")
    return {
        "type_of_reference": _TYPES.get(work.type, "ELEC" if entry.original_url else "GEN"),
        "title": work.title,
        "authors": list(map(str, work.authors)),
        # A whole book's A2 is the editor of its series.
        "tertiary_authors" if work.type == "book" else "secondary_authors": [
            *map(str, work.editors)
        ],
        "secondary_title": work.series
        if work.type == "book"
        else work.container or work.conference,
        # Readers of the older specification look for a periodical here.
        "journal_name": work.container if is_periodical else "",
        "tertiary_title": work.series if work.type != "book" else "",
        "edition": work.edition,
        "volume": work.volume,
        "number": work.issue,
        "start_page": pages[1] if pages else work.pages,
        "end_page": pages and pages[2],
        "type_of_work": work.degree,
        "publisher": work.publisher,
        "place_published": work.place,
        "year": work.date[:4],
        # YYYY/MM/DD/, of which only the slashes are required.
        "date": "/".join([*work.date.split("-"), "", ""][:4]) if "-" in work.date else "",
        "doi": entry.identifiers.get("doi"),
        "issn": entry.identifiers.get("isbn"),  # The tag SN holds either.
        "urls": [*dict.fromkeys(filter(None, [entry.url, entry.archive_url]))],
        "notes": [
            *filter(None, [entry.location, entry.warning]),
            *(f"For: {claim}" for claim in entry.claims),
        ],
    }
