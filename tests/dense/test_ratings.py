import pandas
import pytest
from dumps import dump, page

import tdb
from tdb.loaders import identifiers


@pytest.fixture
def load(db, tmp_path):
    def load(text, **options):
        (tmp_path / "ratings.csv").write_text(text)
        return tdb.load_ratings(tmp_path / "ratings.csv", **options)

    return load


@pytest.fixture
def rating(corpus):
    def rating(url):
        with corpus.conn.transaction(force_rollback=True):
            corpus.conn.execute(
                "INSERT INTO tdb_wiki.sources"
                " (corpus_id, article_id, source_id, kind, wikitext, domain, url)"
                " VALUES (%s, 0, 0, 'web', '', %s, %s)",
                [corpus.id, identifiers.domain(url), url],
            )
            return corpus.conn.execute(
                "SELECT (rating).rating, (rating).excluded FROM tdb_wiki.rated_sources"
                " WHERE article_id = 0 AND (rating).rating IS NOT NULL"
            ).fetchone()

    return rating


def test_the_closest_address_gives_the_rating(load, rating):
    assert load(
        "Website;Rating\n"
        "https://WWW.Paper.co.uk/;Good\n"
        "*.blogs.paper.co.uk;deprecated\n"
        "paper.co.uk/Opinion/;Mixed\n"
        "a.example, b.example;Blacklisted\n"
        "b.example;Poor\n"
        "unrated.example;\n"
    ) == (5, 3)
    assert rating("http://news.paper.co.uk/today") == ("Good", False)
    assert rating("http://ann.blogs.paper.co.uk/opinion") == ("deprecated", True)
    assert rating("https://www.paper.co.uk/opinion?page=2") == ("Mixed", False)
    assert rating("https://paper.co.uk/opinions") == ("Good", False)
    assert rating("https://b.example") == ("Blacklisted; Poor", True)
    for url in ("http://newspaper.co.uk", "http://paper.co.uk.example", "http://unrated.example"):
        assert rating(url) is None


def test_spelling_does_not_hide_a_rating(load, rating):
    load('domain,rating\ncafe\u0301.example,"Poor,\xa0DEPRECATED"\nb.example,Not deprecated\n')
    assert rating("http://café.example") == ("Poor, DEPRECATED", True)
    assert rating("http://b.example") == ("Not deprecated", False)


def test_a_load_replaces_the_last_and_a_corpus_s_own_come_first(load, rating):
    load("domain,rating\nold.example,Good\n")
    load("domain,rating\na.example,Own\n", corpus="wikipedia")
    tdb.load_ratings(pandas.DataFrame({"domain": ["a.example", "b.example"], "rating": [1, 2]}))
    found = [rating(f"http://{name}.example") for name in ("old", "a", "b")]
    assert found == [None, ("Own", False), ("2", False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("domain,score\na.example,1\n", "no column called rating"),
        ("domain,rating\nBBC,Good\n", "no row"),
    ],
)
def test_a_bad_file_keeps_the_earlier_ratings(load, rating, text, message):
    load("domain,rating\nold.example,Good\n")
    with pytest.raises(tdb.TdbError, match=message):
        load(text)
    assert rating("http://old.example") == ("Good", False)


def test_a_page_in_the_perennial_list_stands_only_for_its_publisher_s_own_site(load, rating):
    load(
        "name,status,urls\n"
        'Rumour News,"[""Blacklisted"", ""Deprecated""]","[""www.rumour.example/masthead""]"\n'
        'Search Maps,"[""No consensus""]","[""search.example/maps""]"\n'
        'Shouting TV,"[""Deprecated""]","[""video.example/user/shouting""]"\n'
    )
    assert rating("http://rumour.example/story") == ("Blacklisted; Deprecated", True)
    assert rating("http://search.example/maps/x") == ("No consensus", False)
    assert rating("http://search.example/books") is rating("http://video.example/watch") is None


def test_the_perennial_sources(cli, rating, data):
    assert cli("load", "ratings", data / "ratings/perennial-sources.csv").exit_code == 0
    for site in ("dailymail.co.uk", "breitbart.com", "infowars.com", "telesurtv.net", "rt.com"):
        assert rating(f"https://www.{site}/news/1")[1], site
    assert rating("https://www.afp.com/fr/1") == ("Generally reliable", False)
    assert rating("https://youtube.com/watch?v=1") == ("Generally unreliable", False)
    assert rating("https://forbes.com/1") == ("Generally reliable; Generally unreliable", False)
    for site in ("books.google.com", "jstor.org", "en.wiktionary.org", "ncbi.nlm.nih.gov"):
        assert rating(f"https://{site}/1") is None, site


def test_a_source_without_a_link_is_rated_by_its_publisher(load, tmp_path):
    load('domain,rating,name\nmail.example,Deprecated,"The Daily Post (PostOnline, DP)"\n')
    cited = [
        "newspaper=[[Daily Post]]", "work=the daily post", "publisher=PostOnline",
        "work=Mail.example", "work=Daily Post Gazette", "work=Daily Post|url=http://other.example",
    ]  # fmt: skip
    refs = "".join(f"<ref>{{{{cite news|title=Moss|{each}}}}}</ref>" for each in cited)
    (tmp_path / "dump.xml").write_bytes(dump(page(1, "Moss", f"Moss is green.{refs}")))
    tdb.load_wikipedia(tmp_path / "dump.xml")
    ratings = tdb.query("SELECT rating FROM tdb.sources ORDER BY source_id").rows
    assert ratings == [("Deprecated",)] * 4 + [(None,)] * 2
    found = tdb.find("Moss is green", include_weak=True).dicts()
    assert {row["publisher"] for row in found} == {"Daily Post Gazette", "Daily Post"}
    assert not any(row["rating"] for row in found)
