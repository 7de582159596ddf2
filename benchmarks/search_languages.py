"""Search the samples of other Wikipedias: for the middle of a sentence, and for held-out ones."""

from statistics import mean

from harness import arguments, heading, row, scratch_server

import tdb
from tdb.db import connect
from tdb.db.corpora import corpus_id
from tdb.reproductions import baselines, metrics
from tdb.reproductions.split import split_articles, training_only, wikipedia_queries

LANGUAGES = ("fr", "ru", "de", "uk", "ja")
SPLITS = 5  # Few of 200 articles share a source, so one split has few queries.
SENTENCES = """
SELECT s.text, array_agg(cited.identifier)
FROM tdb_wiki.sentences AS s, tdb_wiki.sources_of(s.corpus_id, s.sentence_id) AS cited
WHERE s.corpus_id = %s AND s.place = 'prose' AND length(s.text) >= 30 AND identifier IS NOT NULL
GROUP BY s.text ORDER BY md5(s.text) LIMIT 300
"""
FIND = "SELECT identifier FROM tdb.find_sources(%s, %s, %s, include_weak => %s)"


def middle(sentence):
    """The middle half of its words, or of its letters if it has few spaces."""
    words = sentence.split()
    parts, glue = (words, " ") if len(words) > len(sentence) / 15 else (list(sentence), "")
    return glue.join(parts[len(parts) // 4 : len(parts) - len(parts) // 4])


def found(conn, language, claim, k, weak):
    return [identifier for (identifier,) in conn.execute(FIND, [claim, k, language, weak])]


def middles(conn, language):
    sentences = conn.execute(SENTENCES, [corpus_id(conn, language)]).fetchall()
    hits = [set(found(conn, language, middle(text), 3, False)) & {*ids} for text, ids in sentences]
    return len(hits), f"{mean(map(bool, hits)):.1%}"


def held_out(conn, language):
    corpus, ours, theirs = corpus_id(conn, language), [], []
    for seed in range(SPLITS):
        split = split_articles(conn, corpus, seed=str(seed))
        queries = wikipedia_queries(conn, split)
        with training_only(conn, split), baselines.pseudo_documents(conn, corpus):
            for _, _, text, relevant in queries:
                ours.append(metrics.ndcg(found(conn, language, text, 10, True), relevant, 10))
                theirs.append(
                    metrics.ndcg(baselines.rank_by_bm25(conn, corpus, text), relevant, 10)
                )
    return len(ours), f"{mean(theirs):.3f}", f"{mean(ours):.3f}"


def main():
    data = arguments(__doc__).parse_args().data / "languages"
    with scratch_server():
        for language in LANGUAGES:
            load(sorted(data.glob(f"{language}wiki-*")), language)
        with connect() as conn:
            heading("Language", "Sentences", "A source of theirs in the top 3")
            for language in LANGUAGES:
                row(language, *middles(conn, language))
            heading("Language", "Held-out sentences", "NDCG@10: paper's BM25", "tdb, lexical")
            for language in ("fr", "ru"):
                row(language, *held_out(conn, language))


def load(dumps, language):
    """Two of the samples are cut off in mid-page. A load keeps the pages before that."""
    try:
        tdb.load_wikipedia(dumps, corpus=language)
    except tdb.TdbError as error:
        print(error)


if __name__ == "__main__":
    main()
