"""Write the sources of results as BibTeX, as RIS, or as Wikipedia's citation templates."""

from collections.abc import Iterable
from typing import Literal

from tdb import sql
from tdb.db import connect
from tdb.exporting import bibtex, cite_templates, ris
from tdb.exporting.entries import Entry, Source, entry_of

Style = Literal["bibtex", "ris", "wikitext"]

_WRITERS = {"bibtex": bibtex.write, "ris": ris.write, "wikitext": cite_templates.write}


def write(
    sources: Iterable[Source],
    style: Style,
    *,
    corpus: str = "wikipedia",
    with_claims: bool = False,
    db: str | None = None,
) -> str:
    """Each distinct source once, as fully as its article describes it.

    A source is a row of `find`, or one of a sentence's sources with its `article`. `with_claims`
    says for which `claim` each was found.
    """
    query = sql.queries("corpus/bibliography")["as_written"]
    entries: dict[object, Entry] = {}
    with connect(db) as conn:
        for source in sources:
            if not (source["identifier"] or source["source_title"] or source["url"]):
                continue
            asked = {"article": None, **source, "corpus": corpus}
            entry = entry_of(source, *conn.execute(query, asked).fetchone() or ())
            # The chapters of a book share its ISBN.
            identifier = source["identifier"] or source["url"]
            title = entry.work.title if entry.work.type == "chapter" or not identifier else None
            entry = entries.setdefault((identifier, title, source.get("location")), entry)
            if with_claims:
                entry.claims[" ".join(source["claim"].split())] = None
    return _WRITERS[style](list(entries.values()))
