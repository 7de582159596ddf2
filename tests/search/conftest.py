"""Small corpora, loaded as a user would load them."""

import pytest
from dumps import dump, page

import tdb


def cite(kind, title, **fields):
    written = "".join(f" |{name.replace('_', '-')}={value}" for name, value in fields.items())
    return f"<ref>{{{{cite {kind} |title={title}{written}}}}}</ref>"


ATLAS = cite("book", "Atlas of the North", isbn="978-0-306-40615-7", year=1987, publisher="Fjord")
PAGES = {
    "Albedo": "Albedo measures how much light a surface reflects."
    + cite("journal", "Reflectance", doi="10.1234/a#b", date="March 2001", journal="Optics")
    + "\n== Snow ==\nFresh snow reflects nine tenths of the sunlight."
    + cite(
        "news",
        "Why winter dazzles",
        url="https://www.news.example.com/snow?id=1",
        archive_url="https://web.archive.org/web/2020/https://www.news.example.com/snow?id=1",
        url_status="live",
        date="2015-02-01",
    )
    + f" Glaciers darken as soot settles.{ATLAS} Moss is green.{{{{citation needed}}}}",
    "Zürich? (city)": f"Zürich lies on the river Limmat.{ATLAS} Its trams are blue."
    + cite("web", "Trams", url="http://notexample.com/trams", date="1999"),
    "The Who": "The band formed in London in 1964.<ref>http://rock.example.org/who</ref> "
    "They smashed guitars.<ref>A letter with no identifier.</ref>",
    "Moss": "Moss is green because of chlorophyll.<ref>http://plants.example.org/moss</ref>",
}


@pytest.fixture
def load(db, tmp_path):
    """Load pages, given as text by title. A later call loads later revisions."""
    ids, loads = {}, []

    def load(pages, corpus="wikipedia", language="en", redirects=()):
        loads.append(path := tmp_path / f"{len(loads)}.xml")
        numbered = ((ids.setdefault(title, len(ids) + 1), title) for title in pages)
        written = [page(n, title, pages[title], len(loads)) for n, title in numbered]
        for n, (title, target) in enumerate(dict(redirects).items(), 10**6):
            tag = f'<redirect title="{target}" />'
            written.append(page(n, title, f"#REDIRECT [[{target}]]", extra=tag))
        path.write_bytes(dump(*written, language=language, host=language))
        tdb.load_wikipedia(path, corpus=corpus)

    return load


@pytest.fixture
def wiki(load):
    load(PAGES)
