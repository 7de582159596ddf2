import bz2
import json

import pytest
from dumps import cited, contents, dump, many_pages, page

import tdb
from tdb.loaders.corpus import dump as reader

TIN = """\
Tin is a metal. It is soft.<ref name=a>{{cite book |title=Metals |last=Ray |date=May 2001
|isbn=0-306-40615-2 |url=https://www.example.org/m}}</ref>
== Uses ==
It coats cans.<ref name=a/>{{rp|4}}<ref>A letter.</ref> It is rare.{{cn}} It cries.<ref name=b/>
"""
BOOK = "ISBN:9780306406157"
SENTENCES = "SELECT title, sentence FROM tdb.cited_sentences ORDER BY sentence_id"


def counts(summary):
    """Read, loaded, skipped and rejected."""
    return [row[1:5] for row in summary]


def test_a_page_fills_the_three_levels(rows, save):
    summary = tdb.load_wikipedia(save(dump(page(9, "Tin", TIN), page(2, "Talk:Tin", "x", ns=1))))
    assert summary.rows == [("0.xml", 2, 1, 1, 0, 3, 1)]
    assert rows("""
        SELECT sentence, section, identifier FROM tdb.cited_sentences
        ORDER BY sentence_id, source_id
    """) == [
        ("It is soft.", None, BOOK),
        ("It coats cans.", "Uses", BOOK),
        ("It coats cans.", "Uses", None),
    ]
    assert rows("""
        SELECT right(left(a.text, c.text_offset), 5), r.name, s.source_title, s.year
        FROM tdb.articles AS a
        JOIN tdb.citations AS c USING (corpus, article_id)
        JOIN tdb.references AS r USING (corpus, article_id, reference_id)
        JOIN tdb.sources AS s USING (corpus, article_id, source_id)
        WHERE s.kind = 'book' ORDER BY c.citation_id
    """) == [("soft.", "a", "Metals", 2001), ("cans.", "a", "Metals", 2001)]
    assert rows("SELECT scheme, identifier FROM tdb.identifiers ORDER BY rank") == [
        ("ISBN", BOOK),
        ("URL", "URL:http://example.org/m"),
    ]
    assert rows("SELECT sentence FROM tdb.citation_needed") == [("It is rare.",)]
    assert rows("SELECT kind, name FROM tdb.unresolved") == [("name", "b")]
    assert rows("SELECT articles, cited_sentences, citations FROM tdb.corpora") == [(1, 2, 3)]
    assert dict(rows("SELECT variant, context FROM tdb_wiki.contexts WHERE sentence_id = 1")) == {
        "sentence": "It is soft.",
        "title+sentence": "Tin. It is soft.",
        "sentence+sentence": "Tin is a metal. It is soft.",
    }


def test_sources_have_the_site_and_the_rating_of_their_address(rows, save, reader):
    hosts = ["news.bbc.co.uk/a", "www.gov.uk", "ann.github.io", "192.0.2.7", "blog.bbc.co.uk/b"]
    text = " ".join(f"Fact.<ref>http://{host}</ref>" for host in hosts)
    tdb.load_wikipedia(save(dump(page(1, "Tin", text))))
    tdb.load_ratings(save(b"domain,rating\nbbc.co.uk,good\nblog.bbc.co.uk,poor\n", ".csv"))
    assert tdb.query("SELECT site, rating FROM tdb.sources ORDER BY source_id", db=reader).rows == [
        ("bbc.co.uk", "good"),
        ("gov.uk", None),
        ("ann.github.io", None),
        ("192.0.2.7", None),
        ("bbc.co.uk", "poor"),
    ]


def test_categories_warnings_and_templates_without_a_rule(cli, rows, save):
    text = (
        "Tin costs {{price of|tin}} in Peru.<ref>http://a.org/t</ref>{{failed verification}} "
        "It cost {{price of|tin|1900}} once.\n[[Category:Metals|Tin]]"
    )
    result = cli("load", "wikipedia", save(dump(page(1, "Tin", text))))
    assert "The commonest templates without a rule: price of (2)." in result.stderr
    assert rows("SELECT title, category FROM tdb.categories") == [("Tin", "Metals")]
    assert rows("SELECT warnings FROM tdb.citations") == [("failed verification",)]


def test_the_same_dump_twice_changes_nothing(db, save):
    path = save(dump(*many_pages(3), page(4, "T" * 501, "x")))
    assert counts(tdb.load_wikipedia(path)) == [(4, 3, 0, 1)]
    before = contents()
    assert counts(tdb.load_wikipedia(path)) == [(4, 0, 3, 1)]
    assert contents() == before


def test_ids_are_never_used_again(rows, save):
    tdb.load_wikipedia(save(dump(page(1, "Tin", TIN))))
    tdb.load_wikipedia(save(dump(page(1, "Tin", TIN, 2))))
    ids = rows("SELECT article_id, sentence_id FROM tdb_wiki.sentences ORDER BY 2")
    assert ids == [(2, 3), (2, 4)]


def test_a_bug_in_extraction_fails_the_load_and_is_recorded_until_the_page_loads(
    rows, save, monkeypatch
):
    path = save(dump(page(1, "Tin", TIN)))
    with monkeypatch.context() as patch:
        patch.setattr(reader, "extract", lambda *_: [].pop())
        with pytest.raises(tdb.TdbError, match=r"1 of the pages .* a bug in tdb \(IndexError"):
            tdb.load_wikipedia(path)
    assert rows("SELECT title, reason FROM tdb.rejected_pages") == [
        ("Tin", "a bug in tdb (IndexError: pop from empty list)")
    ]
    assert counts(tdb.load_wikipedia(path)) == [(1, 1, 0, 0)]
    assert rows("SELECT * FROM tdb.rejected_pages") == []


def test_awkward_pages_do_no_harm(rows, save):
    long_url = cited("Far.", "".join(f"{n**3:x}" for n in range(1500)))
    pages = [
        page(1, "Long", long_url),
        page(2, "Deep", "{{nowrap|" * 500 + cited("Down.", "d") + "}}" * 500),
        page(3, "O'Hara\\", cited("A \\N back\\slash &#0; &#xD800; 100%s.", "b")),
    ]
    assert counts(tdb.load_wikipedia(save(dump(*pages)))) == [(3, 2, 0, 1)]
    assert rows("SELECT max(length(url)) > 10000 FROM tdb.sources") == [(True,)]
    assert rows("SELECT title FROM tdb.rejected_pages WHERE reason ~ 'nested'") == [("Deep",)]
    assert rows(SENTENCES)[1][1].startswith("A \\N back\\slash")


def test_a_truncated_dump_keeps_its_pages_and_a_whole_copy_finishes(cli, rows, save):
    whole = dump(*many_pages(10))
    result = cli("load", "wikipedia", save(whole[: whole.index(b"Page 8")]))
    assert result.exit_code == 1
    assert "0.xml past page 7: it is truncated" in result.stderr
    assert rows("SELECT count(*) FROM tdb.articles") == [(7,)]
    assert counts(tdb.load_wikipedia(save(whole))) == [(10, 3, 7, 0)]
    tdb.load_wikipedia(save(whole), corpus="unbroken")
    assert contents() == contents("unbroken")


def test_a_mistake_changes_nothing(cli, rows, save, tmp_path):
    good = save(dump(*many_pages(1)))
    for arguments, cause in [
        ([good, tmp_path / "missing.xml"], "There is no file"),
        ([save(b"<html/>")], "not a MediaWiki XML dump"),
        ([good, "--corpus", " "], "Give the corpus a name"),
        ([good, "--corpus", "x" * 201], "Give the corpus a name"),
    ]:
        result = cli("load", "wikipedia", *arguments)
        assert (result.exit_code, result.stdout) == (1, "")
        assert cause in result.stderr
    assert rows("SELECT * FROM tdb.corpora") == []


def test_standard_input(cli):
    data = bz2.compress(dump(*many_pages(2), page(3, "R", "#REDIRECT [[A]]")))
    result = cli("load", "wikipedia", "-", "--format", "json", input=data)
    assert json.loads(result.stdout)[0]["loaded"] == 2
    assert "Skipped pages: 1 redirects." in result.stderr


def test_progress_counts_the_bytes_of_all_files(db, save):
    paths, seen = [save(dump(one)) for one in many_pages(2)], []
    tdb.load_wikipedia(paths, progress=lambda *state: seen.append(state))
    first, second = (path.stat().st_size for path in paths)
    assert seen == [(first, first + second), (first + second, first + second)]


def test_a_corpus_holds_one_wiki(rows, save):
    for code in ("en", "it", "aa"):
        tdb.load_wikipedia(save(dump(*many_pages(1), language=code, host=code)), corpus=code)
    assert rows("SELECT corpus, search_config, site FROM tdb.corpora ORDER BY 1") == [
        ("aa", "simple", "https://aa.wikipedia.org/wiki/"),
        ("en", "english", "https://en.wikipedia.org/wiki/"),
        ("it", "italian", "https://it.wikipedia.org/wiki/"),
    ]
    simple = dump(page(1, "April", "A month.", 9), host="simple")
    for data in (simple, dump(*many_pages(1)) + simple):
        with pytest.raises(tdb.TdbError, match=r"these are from simple\.wikipedia\.org"):
            tdb.load_wikipedia(save(data), corpus="en")
    assert rows("SELECT DISTINCT title FROM tdb.articles") == [("Page 1",)]


def test_a_wiki_is_known_by_its_host_under_any_language_code(rows, save):
    for code, one in zip(("nb", "no"), many_pages(2), strict=True):
        tdb.load_wikipedia(save(dump(one, language=code, host="no")))
    assert rows("SELECT search_config, articles FROM tdb.corpora") == [("norwegian", 2)]


def test_the_languages_of_one_host_are_different_wikis(save):
    tdb.load_wikipedia(save(dump(page(1, "Tin", "Soft."))))
    german = dump(page(1, "Zink", "Hart.", 2), language="de").replace(b"/wiki/", b"/de/wiki/")
    with pytest.raises(tdb.TdbError, match=r"these are from en\.wikipedia\.org/de"):
        tdb.load_wikipedia(save(german))


def test_dropping_a_corpus_leaves_no_row_of_it_and_all_of_another(rows, save):
    path = save(dump(page(1, "Tin", TIN), page(2, "T" * 501, "x")))
    for corpus in ("kept", "gone"):
        tdb.load_wikipedia(path, corpus=corpus)
    before = contents("kept")
    tdb.drop_corpus("gone")
    assert contents("kept") == before
    tables = rows("""
        SELECT table_name FROM information_schema.columns
        WHERE table_schema = 'tdb_wiki' AND column_name = 'corpus_id'
    """)
    assert ("sentence_sources",) in tables
    for (table,) in tables:
        assert rows(f'SELECT * FROM tdb_wiki."{table}" WHERE corpus_id <> 1') == [], table
    with pytest.raises(tdb.TdbError, match=r"no corpus called 'gone'\. Choose one of: kept"):
        tdb.drop_corpus("gone")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("aawiki-*", (507, 0, 507, 0)),
        ("enwiki-talk_*", (1, 0, 1, 0)),
        ("itwiki-*", (747, 608, 139, 0)),
        ("enwiki-latest-*", (206, 106, 100, 0)),
    ],
)
def test_files_as_wikimedia_writes_them(rows, data, pattern, expected):
    summary = tdb.load_wikipedia((data / "wikipedia").glob(pattern))
    assert counts(summary) == [expected]
    # In place of foreign keys: each citation leads to a source, and lies in its sentence.
    assert rows("""
        SELECT count(DISTINCT (article_id, citation_id))
        FROM tdb_wiki.citations AS c
        JOIN tdb_wiki.references USING (corpus_id, article_id, reference_id)
        JOIN tdb_wiki.sources USING (corpus_id, article_id, source_id)
        JOIN tdb_wiki.sentence_sources USING (corpus_id, article_id, sentence_id, source_id)
        JOIN tdb_wiki.sentences AS s USING (corpus_id, article_id, sentence_id)
        WHERE c.text_offset - s.start_offset BETWEEN 0 AND length(s.text)
    """) == [(summary.dicts()[0]["citations"],)]
