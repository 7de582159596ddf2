"""An upgrade derives what it can from a corpus that release 0.1.0 loaded."""

import sys

import psycopg

import tdb
from tdb import sql
from tdb.db import migrations

TEXT = "Tin is a metal. It is soft.\nUses\nIt coats cans. It cries."
SOURCES = [
    (
        "DOI:10.1038/00000001", ["URL:http://a.example.co.uk/t"], "a.example.co.uk", 2001,
        "{{cite journal|title=Tin|doi=10.1038/00000001|url=http://a.example.co.uk/t|year=2001"
        "|url-status=usurped|archive-url=https://web.archive.org/web/2020/http://a.example.co.uk/t}}",
    ),
    ("DOI:10.1038/00000002", None, None, None, "{{Retracted|doi=10.1038/00000002}}"),
    (None, None, None, 1058, "Heidler, 1058."),
    (None, None, None, 1999, "{{cite book|title=Cans|last=Ray|year=1999}}"),
]  # fmt: skip
AS_RELEASED = """
    INSERT INTO tdb_wiki.corpora (name, language, search_config, last_article_id, last_sentence_id)
    VALUES ('wikipedia', 'en', 'english', 1, 2);
    INSERT INTO tdb_wiki.sentences VALUES
        (1, 1, 1, 16, 0, 'prose', NULL, 'It is soft.'),
        (1, 2, 1, 33, 28, 'list', 'Uses', 'It coats cans.');
    INSERT INTO tdb_wiki.citations VALUES (1, 1, 0, 1, 0, 27), (1, 1, 1, 2, 1, 47);
    INSERT INTO tdb_wiki.references VALUES
        (1, 1, 0, 1, 0), (1, 1, 0, 2, 1), (1, 1, 1, 1, 2), (1, 1, 1, 2, 3);
    INSERT INTO tdb_wiki.sentence_sources VALUES
        (1, 1, 0, 1), (1, 1, 1, 1), (1, 2, 2, 1), (1, 2, 3, 1);
"""


def write_as_released(conn):
    conn.execute(sql.queries("admin/upgrade")["prepare"])
    for migration in migrations.rendered(None, "0006"):
        migration.apply(conn)
    conn.execute("DROP SCHEMA tdb_retired")
    conn.execute(AS_RELEASED)
    conn.execute(
        "INSERT INTO tdb_wiki.articles (corpus_id, article_id, title, names, short_footnotes, text)"
        " VALUES (1, 1, 'Tin', 0, 0, %s)",
        [TEXT],
    )
    for n, source in enumerate(SOURCES):
        conn.execute(
            "INSERT INTO tdb_wiki.sources (corpus_id, article_id, kind, source_id, identifier_key,"
            " identifier, other_identifiers, domain, year, wikitext)"
            " VALUES (1, 1, 'book', %s, %s, %s, %s, %s, %s, %s)",
            [n, source[0] and n, *source],
        )


def test_an_upgrade_reads_the_stored_text_and_wikitext_again(databases):
    with databases.new() as url:
        with psycopg.connect(url) as conn:
            write_as_released(conn)

        def rows(query):
            return tdb.query(query, db=url).rows

        assert rows(
            "SELECT year, site, link_status, warnings FROM tdb.sources ORDER BY source_id"
        ) == [
            (2001, "example.co.uk", "usurped", "retracted; usurped"),
            (None, None, None, "retracted"),
            (None, None, None, None),
            (1999, None, None, None),
        ]
        assert rows("SELECT scheme FROM tdb.identifiers WHERE source_id = 0 ORDER BY rank") == [
            ("DOI",),
            ("URL",),
        ]
        # The notice is no source for its sentence, and the book without an identifier is indexed.
        assert rows("SELECT identifier FROM tdb_wiki.popularity ORDER BY 1") == [
            ("DOI:10.1038/00000001",),
            (None,),
        ]
        assert rows("SELECT sentence_starts, sentence_places FROM tdb_wiki.articles") == [
            ([0, 16, 28, 33, 48], "pphll")
        ]
        assert rows("SELECT previous_text FROM tdb_wiki.sentences ORDER BY sentence_id") == [
            ("Tin is a metal. ",),
            ("Uses ",),
        ]


def test_no_migration_runs_the_current_extractor(databases, monkeypatch):
    with databases.new() as url, psycopg.connect(url) as conn:
        write_as_released(conn)
        for module in ("tdb.loaders.wikitext", "tdb.loaders.corpus.sites"):
            monkeypatch.setitem(sys.modules, module, None)
        conn.execute(sql.queries("admin/upgrade")["prepare"])
        for migration in migrations.rendered("0006", "0007"):
            migration.apply(conn)
        assert conn.execute("SELECT count(*) FROM tdb_wiki.sources").fetchone() == (len(SOURCES),)
