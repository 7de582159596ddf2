"""The index gives real BM25, and later loads leave it as a fresh load would."""

import random
from collections import Counter
from math import log

import pytest

import tdb
from tdb.reproductions.split import Split, training_only

WORDS = [f"w{n}x" for n in range(40)]

# Everything in the index, with texts in place of the ids that differ between corpora.
INDEX = """
WITH wiki AS (SELECT corpus_id FROM tdb_wiki.corpora WHERE name = %s),
postings AS (
    SELECT corpus_id, shared, lexeme, unnest(postings) AS p FROM tdb_wiki.terms
    UNION ALL
    SELECT corpus_id, shared, lexeme, unnest(postings) FROM tdb_wiki.posting_blocks
)
SELECT (shared, lexeme, p & 65535, s.text)::text FROM postings NATURAL JOIN wiki
LEFT JOIN tdb_wiki.sentences AS s ON (s.corpus_id, s.sentence_id) = (wiki.corpus_id, p >> 16)
UNION ALL SELECT (shared, lexeme, documents)::text FROM tdb_wiki.terms NATURAL JOIN wiki
UNION ALL SELECT (s IS NULL, lexemes)::text FROM tdb_wiki.documents NATURAL JOIN wiki
NATURAL LEFT JOIN tdb_wiki.shared_documents AS s
UNION ALL SELECT (identifier, articles, sentences)::text FROM tdb_wiki.popularity NATURAL JOIN wiki
UNION ALL SELECT (documents, length)::text FROM tdb_wiki.index_totals NATURAL JOIN wiki
ORDER BY 1
"""


def random_pages(draw, titles):
    def sentence():
        words = draw.choices(WORDS, range(1, 41), k=draw.randint(3, 12))
        links = (
            f"<ref>http://a.org/{draw.randrange(300)}</ref>" for _ in range(draw.randint(1, 2))
        )
        return f"The {' '.join(words)}.{''.join(links)}"

    return {
        t: "\n\n".join(["Lead.", *(sentence() for _ in range(draw.randint(0, 25)))]) for t in titles
    }


def index(conn, corpus):
    return conn.execute(INDEX, [corpus]).fetchall()


def test_replacing_articles_leaves_the_index_of_a_fresh_load(conn, load):
    draw, titles, newest = random.Random(1), [f"T{n}x" for n in range(60)], {}
    for _ in range(5):
        pages = random_pages(draw, draw.sample(titles, 28))
        load(pages)
        newest |= pages
    load(newest, "fresh")
    assert index(conn, "wikipedia") == index(conn, "fresh")
    lists = "SELECT DISTINCT shared FROM tdb_wiki.posting_blocks WHERE corpus_id = 1 ORDER BY 1"
    assert conn.execute(lists).fetchall() == [(False,), (True,)]


def test_sentences_may_leave_the_shared_lists_and_enter_them_again(conn, load):
    def owls(first, last, path):
        return "\n\n".join(f"Owl {n}.<ref>http://a.org/{path}</ref>" for n in range(first, last))

    pages = {
        "Owls": "\n\n".join([owls(0, 40, "x"), owls(40, 41, "y"), owls(41, 80, "x")]),
        "X": "A fox.<ref>http://a.org/x</ref>",
        "Y": "A cat.<ref>http://a.org/y</ref>",
    }
    load(pages)
    load({"X": (revised := "A red fox.<ref>http://a.org/x</ref>")})
    load(pages | {"X": revised}, "fresh")
    assert index(conn, "wikipedia") == index(conn, "fresh")


@pytest.mark.parametrize("steps_done", range(4))
def test_an_update_that_was_stopped_is_finished_by_the_next(conn, load, steps_done):
    draw = random.Random(6)
    pages = random_pages(draw, [f"T{n}x" for n in range(12)])
    load(pages)
    conn.execute("SELECT tdb_wiki.clear_index(1), tdb_wiki.index_articles(1, %s)", [[*range(13)]])
    steps = "SELECT tdb_wiki.index_step(1, unnest((tdb_wiki.index_steps())[:%s]), 0, 1)"
    conn.execute(steps, [steps_done])
    assert conn.execute("SELECT FROM tdb_wiki.queued_totals").fetchall()
    load(revised := random_pages(draw, ["T1x", "T7x"]))
    load(pages | revised, "fresh")
    assert index(conn, "wikipedia") == index(conn, "fresh")


def test_a_search_works_before_an_update_s_last_step(conn, load):
    load({"Fox": "A fox.<ref>http://a.org/fox</ref>"})
    [totals] = conn.execute("SELECT documents, length FROM tdb_wiki.index_totals")
    load({f"Owl{n}": "Grey owls hunt mice.<ref>http://a.org/owl</ref>" for n in range(30)})
    conn.execute("UPDATE tdb_wiki.index_totals SET documents = %s, length = %s", totals)
    search = "SELECT url FROM tdb.find_sources('Grey owls hunt mice', include_weak => TRUE)"
    assert conn.execute(search).fetchall() == [("http://a.org/owl",)]


def test_held_out_articles_leave_no_trace_and_come_back(conn, load):
    pages = random_pages(random.Random(2), [f"T{n}x" for n in range(20)])
    load(pages)
    load(dict(list(pages.items())[:15]), "training")
    whole = index(conn, "wikipedia")
    search = "SELECT * FROM tdb.find_sources('w3x w9x w30x T19x', 20, %s, include_weak => TRUE)"
    with training_only(conn, Split(1, list(range(1, 16)), [])):
        assert index(conn, "wikipedia") == index(conn, "training") != whole
        held_out, fresh = (conn.execute(search, [c]).fetchall() for c in ("wikipedia", "training"))
        assert held_out == fresh and len(fresh) == 20
    assert index(conn, "wikipedia") == whole


def test_sentences_are_chosen_by_okapi_bm25(conn, load):
    load(random_pages(random.Random(3), [f"T{n}x" for n in range(20)]))
    rows = conn.execute("SELECT sentence_id, title || ' ' || sentence FROM tdb.cited_sentences")
    bags = {
        n: Counter(w for w in text.strip(".").lower().split() if w != "the") for n, text in rows
    }
    mean_length = sum(map(len, bags.values())) / len(bags)

    def bm25(bag, word):
        holders = sum(word in other for other in bags.values())
        idf = log(1 + (len(bags) - holders + 0.5) / (holders + 0.5))
        return idf * bag[word] * 2.2 / (bag[word] + 1.2 * (0.25 + 0.75 * len(bag) / mean_length))

    claim = ["w1x", "w4x", "w12x", "t3x"]
    scores = {n: sum(bm25(bag, word) for word in claim) for n, bag in bags.items()}
    # With the shared lists gone, exactly n come back.
    conn.execute("DELETE FROM tdb_wiki.terms WHERE shared")
    conn.execute("DELETE FROM tdb_wiki.posting_blocks WHERE shared")
    [(found,)] = conn.execute(
        "SELECT tdb_wiki.matching_sentences(1, words, idfs, 25) FROM tdb_wiki.search_terms(1, %s)",
        [" ".join(claim)],
    )
    best = sorted(scores.values())[-25:]
    assert sorted(scores[n] for n in found) == pytest.approx(best)


def test_a_huge_sentence_is_indexed_by_its_start(load):
    words = " ".join(f"word{n}" for n in range(100_000))
    load({"Long": f"A {'x' * 3000} {words}.<ref>http://a.org/long</ref>"})
    assert [row[2] for row in tdb.find("word7", include_weak=True)] == ["URL:http://a.org/long"]


def test_dropping_a_corpus_drops_its_index_alone(conn, load):
    pages = random_pages(random.Random(4), [f"T{n}x" for n in range(30)])
    load(pages)
    load(pages, "kept")
    tdb.drop_corpus("wikipedia")
    for table in ("documents", "terms", "posting_blocks", "popularity", "index_totals"):
        assert conn.execute(f"SELECT DISTINCT corpus_id FROM tdb_wiki.{table}").fetchall() == [(2,)]


def test_a_small_change_reads_few_rows_of_a_large_corpus(conn, load):
    load(random_pages(random.Random(5), [f"T{n}x" for n in range(100)]))
    read = """
        SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
        WHERE relnamespace = 'tdb_wiki'::regnamespace AND relname ~ '^(sentence|sources|documents)'
    """
    with conn.transaction():
        [(before,)] = conn.execute(read)
        conn.execute(
            "SELECT tdb_wiki.unindex_articles(1, '{7}'), tdb_wiki.index_articles(1, '{7}')"
        )
        [(after,)] = conn.execute(read)
    [(sentences,)] = conn.execute("SELECT count(*) FROM tdb_wiki.sentences")
    assert 0 < after - before < sentences / 2
