"""Write small MediaWiki dumps, and read a corpus back whole."""

from xml.sax.saxutils import escape

import tdb

VIEWS = (
    "articles", "citations", "references", "sources", "identifiers", "cited_sentences",
    "citation_needed", "unresolved", "rejected_pages", "redirects", "categories",
    "infobox_fields",
)  # fmt: skip


def revision(text, number=1):
    time = f"{2000 + number}-01-01T00:00:00Z"
    return (
        f"<revision><id>{number}</id><timestamp>{time}</timestamp>"
        f"<contributor><id>7</id></contributor><text>{escape(text)}</text></revision>"
    )


def page(page_id, title, text, number=1, ns=0, extra=""):
    head = f"<title>{escape(title)}</title><ns>{ns}</ns><id>{page_id}</id>{extra}"
    return f"<page>{head}{revision(text, number)}</page>\n"


def dump(*pages, language="en", host="en"):
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{language}">\n'
        f"<siteinfo><base>https://{host}.wikipedia.org/wiki/Main_Page</base>"
        '<namespaces><namespace key="0" /><namespace key="1">Talk</namespace></namespaces>'
        f"</siteinfo>\n{''.join(pages)}</mediawiki>\n"
    ).encode()


def cited(sentence, path):
    return f"{sentence}<ref>http://example.org/{path}</ref>"


def many_pages(count, sentences=3):
    return [
        page(n, f"Page {n}", " ".join(cited(f"Fact {k} of {n}.", k) for k in range(sentences)))
        for n in range(1, count + 1)
    ]


def contents(corpus="wikipedia"):
    """Every row of a corpus's public views, ids included, without the corpus's name."""
    return {
        view: sorted(
            (row[1:] for row in tdb.query(f"SELECT * FROM tdb.{view}") if row[0] == corpus),
            key=repr,
        )
        for view in VIEWS
    }
