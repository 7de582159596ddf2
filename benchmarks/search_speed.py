"""Time tdb.find_sources beside PostgreSQL's own ranking and bm25s, on held-out sentences."""

import random
from functools import partial
from statistics import median, quantiles

import bm25s
import Stemmer
from harness import command, heading, row, seconds, settle
from search_corpus import opened

from tdb.reproductions.split import training_only, wikipedia_queries

QUERIES, TURN = 200, 20
CONTEXTS = """
SELECT sentence_id, context FROM tdb_wiki.contexts
WHERE corpus_id = %s AND variant = 'title+sentence'
"""
PEER_TABLE = """
CREATE TEMPORARY TABLE peer AS
SELECT sentence_id, to_tsvector('english', context) AS lexemes FROM tdb_wiki.contexts
WHERE corpus_id = %s AND variant = 'title+sentence'
"""
OR_ED = "SELECT replace(plainto_tsquery('english', %s)::text, '&', '|')"
TS_RANK = """
SELECT sentence_id FROM peer WHERE lexemes @@ %(terms)s::tsquery
ORDER BY ts_rank(lexemes, %(terms)s::tsquery) DESC LIMIT 200
"""
FILTERED = """
SELECT * FROM tdb.find_sources(%s, corpus => %s, include_weak => TRUE, kinds => %s, domains => %s)
"""


def searches(corpus, claims, vectors):
    """Each way to search, as a function of a claim. The peers return sentences, and stop there."""
    conn = corpus.conn
    conn.execute(PEER_TABLE, [corpus.corpus_id])
    conn.execute("CREATE INDEX ON peer USING gin (lexemes); ANALYZE peer")
    terms = {claim: conn.execute(OR_ED, [claim]).fetchone()[0] for claim in claims}

    def tokens(texts):
        return bm25s.tokenize(texts, stemmer=stemmer, return_ids=False, show_progress=False)

    def only(kinds=None, domains=None):
        return lambda claim: conn.execute(FILTERED, [claim, corpus.name, kinds, domains])

    stemmer, memory = Stemmer.Stemmer("english"), bm25s.BM25()
    contexts = [text for _, text in conn.execute(CONTEXTS, [corpus.corpus_id])]
    memory.index(tokens(contexts), show_progress=False)
    hybrid = {"find_sources, hybrid": lambda c: corpus.find(c, vectors[c])} if vectors else {}
    return {
        "OR-ed terms under ts_rank": lambda c: conn.execute(TS_RANK, {"terms": terms[c]}),
        "bm25s, in memory": lambda c: memory.retrieve(tokens([c]), k=200, show_progress=False),
        "find_sources, lexical": corpus.find,
        **hybrid,
        "lexical, only news": only(kinds=["news"]),
        "lexical, only bbc.co.uk": only(domains=["bbc.co.uk"]),
        "lexical, only nature.com": only(domains=["nature.com"]),
    }


def take_turns(searches, claims):
    """Each search's milliseconds. Turns keep the machine's changing pace out of the ratios."""
    for search in searches.values():
        for claim in claims[-TURN:]:
            search(claim)
    times = {name: [] for name in searches}
    for start in range(0, len(claims), TURN):
        for name, search in searches.items():
            for claim in claims[start : start + TURN]:
                times[name].append(1000 * seconds(partial(search, claim)))
    return times


def cold_find(corpus, claim):
    where = ["--corpus", corpus.name, *(["--db", corpus.db] if corpus.db else [])]
    return command("find", claim, "--include-weak", *where).wall


def main():
    with opened(__doc__) as corpus:
        settle(corpus.conn)
        corpus.conn.execute("SET temp_buffers = '512MB'")  # The peer's table stays in memory too.
        split = corpus.split()
        queries = random.Random(0).sample(wikipedia_queries(corpus.conn, split), QUERIES)
        claims = [query.text for query in queries]
        vectors = corpus.encode(claims)
        with training_only(corpus.conn, split):
            times = take_turns(searches(corpus, claims, vectors), claims)
        cold = median(cold_find(corpus, claim) for claim in claims[:5])
    peer = median(times["OR-ed terms under ts_rank"])
    heading("Search", "Median ms", "95th percentile", "Speed against ts_rank")
    for name, ms in times.items():
        row(name, median(ms), quantiles(ms, n=20)[-1], peer / median(ms))
    print(f"\nA cold {'hybrid' if vectors else 'lexical'} `tdb find`: {cold:.2f} s")


if __name__ == "__main__":
    main()
