"""What a fact-checker asks, and what comes back."""

import csv
import io
import re

import pandas
import psycopg
import pytest

import tdb
from tdb.cli.search import print_sources
from tdb.embedding.vectors import encode_claims
from tdb.finding.sources import COLUMNS

DOI, ATLAS = "DOI:10.1234/a#b", "ISBN:9780306406157"
SNOW, TRAMS = "URL:http://news.example.com/snow?id=1", "URL:http://notexample.com/trams"
BROAD = "Albedo: snow reflects light, glaciers darken and Zürich trams are blue"


def identifiers(claim, **options):
    return [row["identifier"] for row in tdb.find(claim, **options).dicts()]


def test_a_result_says_what_the_source_is_and_who_cites_it(wiki):
    best = tdb.find("Fresh snow reflects sunlight").dicts()[0]
    assert 0.5 < best.pop("score") <= 1
    assert best == {
        "claim": "Fresh snow reflects sunlight", "rank": 1, "identifier": SNOW,
        "source_title": "Why winter dazzles", "authors": None, "publisher": None,
        "date": "2015-02-01", "year": 2015, "kind": "news", "domain": "news.example.com",
        "url": "https://www.news.example.com/snow?id=1",
        "archive_url": "https://web.archive.org/web/2020/https://www.news.example.com/snow?id=1",
        "rating": None, "article": "Albedo", "article_url": "https://en.wikipedia.org/wiki/Albedo",
        "section": "Snow", "sentence": "Fresh snow reflects nine tenths of the sunlight.",
        "articles": 1, "good_match": True, "warnings": None, "left_out": None,
    }  # fmt: skip
    [book] = [r for r in tdb.find("Zurich lies on the Limmat").dicts() if r["identifier"] == ATLAS]
    assert (book["rank"], book["articles"]) == (1, 2)
    assert book["url"] == "https://en.wikipedia.org/wiki/Special:BookSources/9780306406157"
    assert book["article_url"] == "https://en.wikipedia.org/wiki/Zürich%3F_(city)"
    assert tdb.find("Albedo measures light").dicts()[0]["url"] == "https://doi.org/10.1234/a%23b"


def test_any_text_is_a_claim(wiki):
    assert identifiers("The Who") == ["URL:http://rock.example.org/who"]
    assert identifiers("winter dazzles") == [SNOW]  # Only the source's title says so.
    for claim in (
        "'fresh' & !snow:* | (",
        '<a "fresh snow">',
        "fresh\0snow\ud800",
        "fresh/SNOW %s",
    ):
        assert identifiers(claim)[0] == SNOW
    assert identifiers("Fresh snow reflects sunlight. " * 300)[0] == SNOW
    assert identifiers("of and") == identifiers("?!") == []


def test_a_claim_that_the_corpus_does_not_cover_has_no_good_match(wiki, cli):
    claim = "Blue whales migrate towards Antarctica every summer"
    result = cli("find", claim, "--format", "ris")
    assert (result.exit_code, result.stdout) == (0, "") and "No good match" in result.stderr
    assert len(tdb.find(claim)) == 0
    [weak] = tdb.find(claim, include_weak=True).dicts()
    assert (weak["identifier"], weak["good_match"]) == (TRAMS, False)
    assert "Trams" in cli("find", claim, "--include-weak", "--format", "ris").stdout
    for_people = cli("find", claim, "--save", "desk").stdout
    assert for_people.startswith("No good match") and "Trams" in for_people
    assert tdb.query("SELECT rank FROM tdb.found_sources").rows == [(None,)]


def test_filters(wiki):
    for options, expected in (
        ({"kinds": "Book, journal"}, {ATLAS, DOI}),
        ({"domains": ["https://www.Example.com/"]}, {SNOW}),
        ({"domains": ["com"], "to_year": 1999}, {TRAMS}),
        ({"from_year": 2001, "to_year": 2015}, {DOI, SNOW}),
        ({"kinds": "news,", "to_year": 10**12}, {SNOW}),
        ({"kinds": ["podcast"]}, set()),
    ):
        assert set(identifiers(BROAD, include_weak=True, **options)) == expected


def test_a_misspelt_kind_is_named(wiki, cli):
    result = cli("find", "Fresh snow", "--kind", " News", "--kind", "jornal")
    [hint] = [line for line in result.stderr.splitlines() if "kind" in line]
    assert "'jornal'" in hint and "journal" in hint
    assert "Why winter dazzles" in result.stdout


def test_k_sources_come_back_wherever_they_rank(load):
    close = (f"Red fox {n}.<ref>http://a.org/same</ref>" for n in range(1100))
    far = (
        f"A fox ran far over hill {n}.<ref>http://{'bc'[n % 2]}.org/{n}</ref>" for n in range(600)
    )
    load({"Close": "\n\n".join(close), "Far": "\n\n".join(far)})
    assert len(set(identifiers("red fox"))) == 10
    assert len(set(identifiers("red fox", k=500))) == 500
    assert len(set(identifiers("red fox", k=250, domains="b.org"))) == 250
    assert len(set(identifiers("red fox", k=500, domains="b.org"))) == 300


def test_a_filter_reaches_sources_below_the_first_candidates(load):
    refs = [
        "<ref>{{cite news |url=http://b.org/a |year=1999}}</ref>",
        "<ref>{{cite news |url=http://www.sub.b.org/b |year=2015}}</ref>",
        "<ref>{{cite book |url=http://b.org/c |year=2016}}</ref>",
        "<ref>{{cite news |url=http://bb.org/d}}</ref>",
        "<ref>{{cite web |url=http://b-b.org/e |year=2015}}</ref>",
    ]
    far = [f"A fox ran far over hill {n}.{ref}" for ref in refs for n in range(5)]
    far.append("Owls.<ref>{{cite news |url=http://b.org/f |year=2015}}</ref>")
    near = [f"Red fox {n}.<ref>http://a.org/{n}</ref>" for n in range(100)]
    load({"Close": "\n\n".join(near), "Far": "\n\n".join(far)})
    for options, expected in (
        ({"kinds": ["news", "book"]}, "abcd"),
        ({"domains": "b.org"}, "abc"),
        ({"domains": "sub.b.org,bb.org"}, "bd"),
        ({"to_year": 2015}, "abe"),
        ({"from_year": 2000}, "bce"),
        ({"kinds": "news", "domains": "b.org", "from_year": 2015, "to_year": 2016}, "b"),
    ):
        found = identifiers("red fox", include_weak=True, **options)
        assert "".join(sorted(url[-1] for url in found)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("common", [2500, 14000], ids=["among those that pass", "deeper"])
def test_a_filter_that_many_sentences_pass(load, common):
    news = "<ref>{{{{cite news |url=http://b.org/{}}}}}</ref>".format
    near = (f"Red fox {n}.<ref>http://a.org/{n}</ref>" for n in range(200))
    far = (f"A fox ran far over hill {n}.{news(n)}" for n in range(12))
    owls = "Owls.<ref name=o/>\n\n" * common + news("owls").replace("<ref>", "<ref name=o>")
    load({"Close": "\n\n".join(near), "Far": "\n\n".join(far), "Owls": owls})
    found = identifiers("red fox", kinds="news", k=20)
    assert sorted(found) == sorted(f"URL:http://b.org/{n}" for n in range(12))


def test_deprecated_publishers_are_left_out_unless_asked_for(wiki):
    tdb.load_ratings([{"domain": "example.com", "rating": "deprecated"}])
    assert SNOW not in identifiers("Fresh snow reflects sunlight")
    best = tdb.find("Fresh snow reflects sunlight", include_deprecated=True).dicts()[0]
    assert (best["identifier"], best["rating"]) == (SNOW, "deprecated")


def test_the_command_prints_for_people_and_for_programs(wiki, cli):
    result = cli("find", "Glaciers darken under soot", "-k", 1)
    lines = [line.strip() for line in result.stdout.strip().splitlines()]
    assert lines[0] == "1. Atlas of the North"
    assert lines[1].startswith("Fjord · 1987 · cited in 2 articles · score ")
    assert lines[3] == "Albedo: “Glaciers darken as soot settles.”"
    assert "by words alone" in result.stderr and "has not read" in result.stderr
    result = cli("find", "=snow", "--format", "csv", "--mode", "lexical")
    [row] = csv.DictReader(io.StringIO(result.stdout))
    assert (row["claim"], row["rank"], row["identifier"]) == ("'=snow", "1", SNOW)
    assert "by words alone" not in result.stderr


def test_results_far_behind_the_best_are_set_apart(capsys):
    blank = dict.fromkeys(COLUMNS) | {"url": "u", "sentence": "s", "articles": 1}
    rows = [
        blank | {"claim": "c", "rank": n, "identifier": "id", "score": score, "good_match": True}
        for n, score in enumerate([0.9, 0.04, 0.02, 0.001], 1)
    ]
    print_sources(tdb.Rows(COLUMNS, [tuple(row.values()) for row in rows]), with_claims=False)
    ahead, behind = capsys.readouterr().out.split("Far behind")
    assert re.findall("score (.*)", ahead) == ["0.90", "0.04"]
    assert re.findall("score (.*)", behind) == ["0.02", "under 0.01"]


def test_files_of_claims_as_people_save_them(wiki, cli, tmp_path):
    claims = ["Zürich, on the Limmat", "Fresh snow"]
    expected = tdb.find(claims)
    assert {row[0] for row in expected} == set(claims)
    for name, content in {
        "a.txt": "Zürich, on the Limmat\n\n Fresh snow \nFresh snow".encode(),
        "b.txt": "Claim\r\nZürich, on the Limmat\r\nFresh snow\r\n".encode("utf-16"),
        "c.CSV": "To check\n\nid;Claim\n1;Zürich, on the Limmat\n2;Fresh snow".encode("cp1252"),
        "d.jsonl": '{"claim": "Zürich, on the Limmat"}\n{"claim": "Fresh snow"}'.encode(),
    }.items():
        (tmp_path / name).write_bytes(content)
        assert tdb.find(file=tmp_path / name) == expected
    assert tdb.find(pandas.DataFrame({"id": [1, 2], "claim": claims})) == expected
    assert "Claim: Fresh snow" in cli("find", "--file", "-", input="Fresh snow\n").stdout


def test_saved_results_replace_those_of_their_name(wiki):
    tdb.find("Zürich trams", save="desk")
    tdb.find("Moss is green", save="other")
    found = tdb.find(["winter dazzles", "Whales migrate"], save="desk")
    saved = tdb.query("SELECT * FROM tdb.found_sources WHERE name = 'desk' ORDER BY rank")
    assert list(saved.columns[3:]) == list(found.columns)
    unmatched = ("Whales migrate", *[None] * 18, False, None, None)
    assert [row[3:] for row in saved] == [*found, unmatched]
    assert len(tdb.query("SELECT DISTINCT name FROM tdb.found_sources")) == 2


def test_sentences_that_need_a_citation(wiki):
    best = tdb.find(citation_needed=True, article="Albedo").rows[0]
    assert best[:3] == ("Albedo. Moss is green.", 1, "URL:http://plants.example.org/moss")


def test_a_sentence_is_not_offered_its_own_citation(load):
    own, other = "<ref>http://a.org/own</ref>", "<ref>http://a.org/other</ref>"
    load(
        {
            "Peat": f"Peat burns slowly.{own}{{{{cn}}}} Dry peat burns well.{own}",
            "Fuel": f"Peat burns slowly in stoves.{own}{other}",
        }
    )
    assert identifiers(None, citation_needed=True) == ["URL:http://a.org/other"]


def test_a_title_may_be_typed_as_in_an_address(load):
    load({"Peat bog": "Peat burns.<ref>http://a.org/peat</ref> Peat is wet.{{cn}}"})
    found = tdb.find(citation_needed=True, article="peat_Bog", include_weak=True)
    assert [row[0] for row in found] == ["Peat bog. Peat is wet."]


def test_a_dataset_without_a_close_call_says_so(wiki, cli):
    tdb.load_claims([("a", "Moss", "green"), ("b", "Moss", "green")], dataset="colours")
    tdb.iterate("colours")
    result = cli("find", "--disputed", "colours")
    assert (result.exit_code, result.stdout) == (0, "") and "no close call" in result.stderr


def test_both_sides_of_a_close_call(wiki):
    said = [("a", "Zürich trams", "blue"), ("b", "Zürich trams", "red")]
    tdb.load_claims([*said, ("a", "Moss", "green"), ("b", "Moss", "green")], dataset="colours")
    tdb.iterate("colours")
    found = tdb.find(disputed="colours", k=1, include_weak=True)
    assert [(r[0], r[2]) for r in found] == [
        ("Zürich trams blue", TRAMS),
        ("Zürich trams red", TRAMS),
    ]


def test_mistakes_name_their_cause(wiki, cli, tmp_path):
    (empty := tmp_path / "empty.txt").write_text("\n")
    (long := tmp_path / "long.txt").write_text("snow\n" + "snow " * 2001)
    for arguments, message in (
        ([], "exactly one of"),
        (["snow", "--citation-needed"], "exactly one of"),
        ([" "], "has no text"),
        (["x" * 10_001], "10,000 characters"),
        (["--file", long], "line 2, has more than"),
        (["--file", empty], "holds no claim"),
        (["--file", tmp_path / "absent.txt"], "No such file"),
        (["snow", "--save", " "], "has no name"),
        (["snow", "-k", 0], "k must be"),
        (["snow", "-k", 10**12], "k must be between 1 and 10,000"),
        (["snow", "--corpus", "other"], "no corpus called 'other'"),
        (["snow", "--mode", "dense"], "tdb embed"),
        (["snow", "--from-year", 2001, "--to-year", 2000], "Swap"),
        (["--citation-needed", "--article", "Moss"], "No article called 'Moss'"),
        (["--disputed", "other"], "no dataset"),
    ):
        result = cli("find", *arguments)
        assert (result.exit_code, result.stdout) == (1, "") and message in result.stderr


def test_sql_needs_only_text_and_writes_nothing(wiki, conn):
    conn.execute("SET default_transaction_read_only = on")
    each = """
        SELECT identifier FROM unnest(ARRAY['fresh snow', NULL, '', 'blue trams']) AS claim,
        tdb.find_sources(claim, k => 1, to_year => 2020)
    """
    assert conn.execute(each).fetchall() == [(SNOW,), (TRAMS,)]
    for call, message in (
        ("repeat('x', 10001)", "10,000 characters"),
        ("'snow', corpus => 'other'", "no corpus"),
        ("'snow', mode => 'fuzzy'", "mode must be"),
        ("'snow', mode => 'dense'", "needs the claim's vector"),
        ("'snow', vector => '{1, 0}'", "no vectors"),
    ):
        with pytest.raises(psycopg.errors.InvalidParameterValue, match=message):
            conn.execute(f"SELECT * FROM tdb.find_sources({call})")


@pytest.mark.onnx
def test_a_claim_in_another_language_matches_by_its_meaning(vector_db, wiki, conn):
    tdb.embed()
    [vector] = encode_claims(conn, 1, ["Fresh snow reflects most sunlight"]).tolist()
    search = "SELECT identifier FROM tdb.find_sources('La neige fraîche', 1, vector => %s::real[])"
    assert conn.execute(search, [vector]).fetchall() == [(SNOW,)]


@pytest.mark.onnx
def test_vectors_find_a_claim_in_other_words(vector_db, wiki, load):
    tdb.embed()
    claim = "Streetcars of Switzerland's largest town"
    assert identifiers(claim, mode="lexical", include_weak=True) == []
    for mode in ("hybrid", "dense"):
        assert set(identifiers(claim, mode=mode, k=2, include_weak=True)) == {TRAMS, ATLAS}
    assert identifiers("Fresh snow reflects sunlight")[0] == SNOW
    assert identifiers(claim, kinds="journal", include_weak=True) == [DOI]
    assert identifiers("Blue whales migrate towards Antarctica every summer") == []
    load({"Tram": "Lisbon's trams are yellow.<ref>http://a.org/lisbon</ref>"})  # without a vector
    assert identifiers("The trams of Lisbon are yellow")[0] == "URL:http://a.org/lisbon"


@pytest.mark.slow
def test_claims_about_a_real_dump(vector_db, data):
    tdb.load_wikipedia(next(data.glob("wikipedia/enwiki-latest-*")))
    tdb.embed()
    for mode in ("lexical", "hybrid"):
        found = tdb.find("Albedo measures how much light a surface reflects", k=5, mode=mode)
        assert [row["article"] for row in found.dicts()] == ["Albedo"] * 5
    found = tdb.find(["Lincoln was shot in 1865", "Beethoven went deaf"], k=1)
    assert [row["article"] for row in found.dicts()] == ["Abraham Lincoln"]  # by a surname alone
