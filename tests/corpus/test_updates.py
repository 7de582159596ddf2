"""A corpus keeps the newest state of each page, in whatever order its dumps come."""

import bz2

import pytest
from dumps import cited, contents, dump, page
from mirror import publish, serving

import tdb
from tdb.corpus import parts, pipeline

OLD = page(1, "Tin", cited("Old.", "o"), 2)
SENTENCES = "SELECT title, sentence FROM tdb.cited_sentences WHERE corpus = '{}' ORDER BY 1"
TITLES = "SELECT title FROM tdb.articles ORDER BY 1"
SHA1_OF_NOTHING = "phoiac9h4m842xq45sp7s6u21eteeq1"


def redirect(page_id, title, target, number=1):
    return page(page_id, title, "#UMLEITUNG", number, extra=f'<redirect title="{target}" />')


def empty(origin, sha1, title="Tin"):
    """Tin's third revision, as Wikimedia's exports write one without text."""
    written = f'<origin>{origin}</origin><text bytes="0" /><sha1>{sha1}</sha1>'
    return page(1, title, "", 3).replace("<text></text>", written)


@pytest.mark.parametrize(
    ("origin", "sha1", "is_kept"),
    [(3, SHA1_OF_NOTHING, False), (2, SHA1_OF_NOTHING, True), (3, "", True), (-1, "", True)],
)
def test_a_page_that_an_export_wrongly_shows_as_empty_stays(rows, save, origin, sha1, is_kept):
    tdb.load_wikipedia(save(dump(OLD)))
    tdb.load_wikipedia(save(dump(empty(origin, sha1))))
    assert rows(TITLES) == [("Tin",)] * is_kept
    assert rows("SELECT reason FROM tdb.rejected_pages") == [("the dump lacks its text",)] * is_kept


MOVED = empty(2, "", "Stannum")


@pytest.mark.parametrize(
    "loads",
    [
        lambda taker: [[OLD], [MOVED, taker]],
        lambda taker: [[OLD], [taker, MOVED]],
        lambda taker: [[OLD], [MOVED], [taker]],
        lambda taker: [[OLD, taker, MOVED]],
        lambda taker: [[MOVED, taker], [OLD]],
        lambda taker: [[OLD], [taker], [MOVED], [OLD]],
        lambda taker: [[OLD, redirect(2, "Stannum", "Tin")], [taker, MOVED], [OLD]],
    ],
)
@pytest.mark.parametrize("taker", [redirect(8, "Tin", "Stannum", 4), page(8, "Tin", "A list.", 4)])
def test_a_moved_page_that_comes_empty_stays_under_its_new_title(rows, save, loads, taker):
    for pages in loads(taker):
        tdb.load_wikipedia(save(dump(*pages)))
    assert rows(SENTENCES.format("wikipedia")) == [("Stannum", "Old.")]
    assert ("Stannum",) in rows("SELECT name FROM tdb_wiki.article_names")
    assert [row["article"] for row in tdb.find("Stannum is old", include_weak=True).dicts()] == [
        "Stannum"
    ]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (page(1, "Tin", cited("New.", "n"), 3), [("Tin", "New.")]),
        (page(1, "Stannum", cited("Moved.", "n"), 3), [("Stannum", "Moved.")]),
        (page(8, "Tin", cited("Remade.", "n"), 3), [("Tin", "Remade.")]),
        (redirect(1, "Tin", "Metal", 3), []),
        (redirect(8, "Tin", "Metal", 3), []),
        (redirect(1, "Tin", "Metal", 1), [("Tin", "Old.")]),
        (page(1, "Tin", "", 3), []),
        (page(1, "Draft:Tin", cited("Moved.", "n"), 3, ns=118), []),
        (page(1, "Draft:Tin", cited("A draft.", "n"), 1, ns=118), [("Tin", "Old.")]),
        (page(1, "Tin", "", 3).replace("<text>", '<text bytes="90" id="4">'), [("Tin", "Old.")]),
    ],
    ids=[
        *("newer", "moved", "remade", "redirected", "new redirect", "once a redirect"),
        *("blanked", "made a draft", "once a draft", "stub dump"),
    ],
)
def test_the_newest_revision_counts_in_any_order(rows, save, other, expected):
    for corpus, pages in {"forwards": (OLD, other), "backwards": (other, OLD)}.items():
        for one in pages:
            tdb.load_wikipedia(save(dump(one)), corpus=corpus)
        assert rows(SENTENCES.format(corpus)) == expected
    tdb.load_wikipedia(save(dump(OLD, other)), corpus="one batch")
    assert contents("one batch") == contents("forwards")
    for table in ("sources", "identifiers", "documents", "article_names"):
        assert rows(f"SELECT count(*) FROM tdb_wiki.{table}") == [(3 * len(expected),)]


def test_a_batch_waits_for_an_unfinished_one_that_has_its_pages(rows, save, monkeypatch):
    pages = [page(n % 3, f"T{n % 4}", cited(f"Fact {n}.", n % 2), n) for n in range(1, 20)]
    path = save(dump(*pages, redirect(1, "T3", "T2", 20)))
    tdb.load_wikipedia(path, corpus="one batch")
    for module, name in [
        (parts, "CHUNK_SIZE"),
        (pipeline, "CHUNK_SIZE"),
        (pipeline, "COMMIT_SIZE"),
    ]:
        monkeypatch.setattr(module, name, 1)
    tdb.load_wikipedia(path)
    assert rows(SENTENCES.format("wikipedia")) == [("T1", "Fact 17."), ("T2", "Fact 18.")]
    assert contents() == contents("one batch")


def test_redirects_are_names_of_their_articles(rows, save):
    first = redirect(2, "Sn", "Zinc"), page(3, "Stannum", "#WEITERLEITUNG [[tin#Name|x]]")
    tdb.load_wikipedia(save(dump(OLD, *first, redirect(4, "Pb", "Lead"))))
    tdb.load_wikipedia(save(dump(redirect(2, "Sn", "Tin", 2))))
    assert rows("SELECT title, target, article_id FROM tdb.redirects ORDER BY 1") == [
        ("Pb", "Lead", None),
        ("Sn", "Tin", 1),
        ("Stannum", "Tin", 1),
    ]
    assert rows("SELECT name_key, title, kind FROM tdb_wiki.names ORDER BY 1") == [
        ("sn", "Tin", "redirect"),
        ("stannum", "Tin", "redirect"),
        ("tin", "Tin", "title"),
    ]


def test_what_an_older_release_extracted_is_read_again(conn, save):
    path = save(dump(OLD))
    tdb.load_wikipedia(path)
    conn.execute("UPDATE tdb_wiki.articles SET extraction_version = 1")
    assert [tdb.load_wikipedia(path).dicts()[0]["loaded"] for _ in range(2)] == [1, 0]


@pytest.fixture
def export(tmp_path):
    """Publish an export with a part for each list of pages. `page` dates revision N in 2000 + N."""

    def export(date, *pages, **options):
        files = {f"p{n}p{n}": bz2.compress(dump(*part)) for n, part in enumerate(pages, 1)}
        return publish(tmp_path / "site", date, files, **options)

    return export


ZINC, LEAD = (page(n, title, cited("Dull.", title)) for n, title in [(2, "Zinc"), (3, "Lead")])
GOLD = page(4, "Gold", cited("Bright.", "g"))


def test_a_page_goes_only_when_two_exports_in_a_row_lack_it(cli, rows, export):
    def titles_after(date, *pages, prune=True):
        tdb.load_wikipedia(export(date, pages), prune=prune)
        return " ".join(title for (title,) in rows(TITLES))

    titles_after("2020-01-01", OLD, ZINC, LEAD, GOLD, redirect(5, "Pb", "Lead"))
    faulty = cli("load", "wikipedia", export("2020-02-01", [OLD]), "--prune")
    assert "Articles kept although it lacks them: 3." in faulty.stderr
    assert titles_after("2020-02-01", OLD) == "Gold Lead Tin Zinc"
    assert rows("SELECT title FROM tdb.redirects") == [("Pb",)]
    assert titles_after("2020-03-01", OLD, ZINC, prune=False) == "Gold Lead Tin Zinc"
    assert titles_after("2020-04-01", OLD, GOLD) == "Gold Tin Zinc"
    assert rows("SELECT title FROM tdb.redirects") == []
    assert titles_after("2020-05-01", OLD) == "Gold Tin"


def test_forced_pruning_removes_what_one_complete_newer_export_lacks(cli, rows, save, export):
    tdb.load_wikipedia(export("2020-01-01", [OLD, ZINC], [LEAD, GOLD, redirect(5, "Pb", "Lead")]))
    tdb.load_wikipedia(save(dump(page(6, "Created since", "New.", 21))))
    unreadable = page(4, "Gold", "{{nowrap|" * 500 + "}}" * 500, 2)
    newer = export("2020-02-01", [OLD], [page(9, "Zinc", "Under another id."), unreadable])
    assert cli("load", "wikipedia", newer).exit_code == 0
    assert len(rows(TITLES)) == 5
    result = cli("load", "wikipedia", newer, "--prune", "--force")
    assert "Articles removed, since the export lacks them: 1." in result.stderr
    assert rows(TITLES) == [("Created since",), ("Gold",), ("Tin",), ("Zinc",)]
    assert rows("SELECT * FROM tdb.redirects") == rows("SELECT * FROM tdb_wiki.seen_pages") == []
    assert rows("SELECT count(*) FROM tdb_wiki.popularity") == [(3,)]


def test_pruning_never_acts_on_a_partial_or_an_older_export(rows, export):
    tdb.load_wikipedia(export("2020-02-01", [OLD, ZINC], [LEAD]))
    lacking = export("2020-03-01", [OLD], [ZINC])
    (one_part := sorted(lacking.glob("*.bz2")))[1].unlink()
    for dumps, cause in [
        (lacking, "needs one complete export"),
        (one_part[0], "needs one complete export"),
        (export("2020-04-01", [OLD], complete=False), "needs one complete export"),
        (export("2020-01-01", [OLD]), "has the export of 2020-02-01"),
        (export("2020-05-01", [OLD], ["<page>"]), "corrupt"),
    ]:
        with pytest.raises(tdb.TdbError, match=cause):
            tdb.load_wikipedia(dumps, prune=True)
    tdb.load_wikipedia(export("2020-06-01", []), prune=True, force=True)
    assert len(rows(TITLES)) == 3


def test_a_resumed_load_prunes_by_all_of_the_export(rows, export, tmp_path, monkeypatch):
    tdb.load_wikipedia(export("2020-01-01", [OLD, ZINC, LEAD]))
    newer = export("2020-02-01", [OLD], [ZINC], wiki="simplewiki")
    (broken := tmp_path / "broken.xml").write_text("<html/>")
    with pytest.raises(tdb.TdbError):
        tdb.load_wikipedia([min(newer.glob("*.bz2")), broken])
    with serving(tmp_path / "site") as mirror:
        monkeypatch.setenv("TDB_DUMPS_URL", mirror.url)
        monkeypatch.setenv("TDB_HOME", str(tmp_path / "home"))
        tdb.load_wikipedia("simplewiki", prune=True, force=True)
    assert rows(TITLES) == [("Tin",), ("Zinc",)]
