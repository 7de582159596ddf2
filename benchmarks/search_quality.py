"""Rank sources for held-out sentences and FEVER claims, with tdb and the paper's two methods."""

from itertools import chain
from pathlib import Path
from statistics import mean

import numpy as np
from harness import heading, row
from search_corpus import TOPICS, opened, read_tsv

from tdb.reproductions import baselines, metrics
from tdb.reproductions.split import fever_queries, is_for_fitting, training_only, wikipedia_queries

BM25, NEAREST = "paper: BM25", "paper: nearest"
SETS = {
    "held-out sentences": {"wikipedia"},
    "FEVER": {"supports", "refutes"},
    "FEVER, supports": {"supports"},
    "FEVER, refutes": {"refutes"},
}
# Model-written, about articles that the corpus has and lacks. Nothing is fitted on them.
SHORT_CLAIMS = Path(__file__).with_name("short_claims.tsv")
UNCITED = """
SELECT text FROM tdb_wiki.citation_needed WHERE corpus_id = %s ORDER BY md5(text) LIMIT 100
"""
NEAREST_100 = """
SELECT sentence_id FROM tdb_wiki.nearest_contexts(%(embedding)s, %(vector)b::real[], 100)
"""
EXACT_100 = """
SELECT sentence_id
FROM tdb_wiki.context_similarities(
    %(embedding)s, %(vector)b::real[],
    ARRAY(SELECT sentence_id FROM tdb_wiki.sentences WHERE corpus_id = %(corpus)s)
)
ORDER BY similarity DESC, sentence_id
LIMIT 100
"""


def rankings(corpus, embedding, query, vector):
    """Each method's identifiers. By default, tdb gives none where it has no good match."""
    found = {BM25: baselines.rank_by_bm25(corpus.conn, corpus.corpus_id, query.text)}
    modes = {"lexical": None}
    if vector:
        found[NEAREST] = baselines.rank_by_nearest(corpus.conn, embedding, vector)
        modes["hybrid"] = vector
    for mode, given in modes.items():
        sources = corpus.find(query.text, given)
        found[mode] = [source[1] for source in sources if source[-1]]
        found[f"{mode}, with weak results"] = [source[1] for source in sources]
    return found


def ratio_interval(scores, baseline, articles):
    """The 95% interval of one mean over another, by resampling the queries' articles."""
    names, groups = np.unique(articles, return_inverse=True)
    draws = np.random.default_rng(0).integers(len(names), size=(2_000, len(names)))
    above, below = (np.bincount(groups, side)[draws].sum(axis=1) for side in (scores, baseline))
    low, high = np.quantile(above / below, [0.025, 0.975])
    return float(low), float(high)


def scores(label, results):
    """A row for each method. Lexical search is compared with BM25, hybrid with the better one."""

    def measured(method, measure=metrics.ndcg, k=10):
        return [measure(found[method], query.relevant, k) for query, found in results]

    methods = results[0][1].keys()
    better = max(methods & {BM25, NEAREST}, key=lambda method: mean(measured(method)))
    for method in methods:
        means = [
            f"{mean(measured(method, measure, k)):.3f}"
            for k in (10, 5)
            for measure in (metrics.ndcg, metrics.average_precision)
        ]
        ratio = ""
        if method not in (BM25, NEAREST):
            ours, theirs = measured(method), measured(BM25 if "lexical" in method else better)
            low, high = ratio_interval(ours, theirs, [q.article for q, _ in results])
            ratio = f"{mean(ours) / mean(theirs):.2f}x ({low:.2f} to {high:.2f})"
        yield (label, len(results), method, *means, ratio)


def refusals(corpus, name, pages):
    """How often a claim gets "no good match", by whether its articles are in the corpus."""
    titles = corpus.titles()
    vectors = corpus.encode(pages)
    for label, claims in (
        ("in the corpus", [c for c, p in pages.items() if p <= titles]),
        ("not in it", [c for c, p in pages.items() if not p & titles]),
    ):
        shares = (
            mean(not any(found[-1] for found in corpus.find(c, given.get(c))) for c in claims)
            for given in ([{}, vectors] if vectors else [{}])
        )
        if claims:
            yield (corpus.name, name, label, len(claims), *(f"{share:.1%}" for share in shares))


def recall(corpus, claims):
    """The share of the 100 truly nearest contexts that the index returns."""
    embedding, shares = corpus.embedding(), []
    for vector in corpus.encode(claims).values():
        asked = {"corpus": corpus.corpus_id, "embedding": embedding, "vector": vector}
        found, exact = (set(corpus.conn.execute(q, asked)) for q in (NEAREST_100, EXACT_100))
        shares.append(len(found & exact) / 100)
    return len(shares), f"{mean(shares):.3f}"


def measure(corpus):
    """The rows of a corpus in the tables of quality and of refusals."""
    conn, split = corpus.conn, corpus.split()
    queries = wikipedia_queries(conn, split)
    queries += [q for q in fever_queries(conn, split) if not is_for_fitting(q.article)]
    vectors, embedding = corpus.encode(query.text for query in queries), corpus.embedding()
    with training_only(conn, split), baselines.pseudo_documents(conn, corpus.corpus_id):
        results = [(q, rankings(corpus, embedding, q, vectors.get(q.text))) for q in queries]
        refused = list(refusals(corpus, "FEVER", unfitted_fever(corpus)))
    short = {line["claim"]: {line["article"]} for line in read_tsv(SHORT_CLAIMS)}
    refused += refusals(corpus, "short", short)
    quality = [
        (corpus.name, *cells)
        for label, kinds in SETS.items()
        if (of_kind := [result for result in results if result[0].kind in kinds])
        for cells in scores(label, of_kind)
    ]
    return quality, refused


def unfitted_fever(corpus):
    return {c: pages for c, pages in corpus.fever_pages().items() if not is_for_fitting(min(pages))}


def main():
    with opened(__doc__) as corpus:
        quality, refused = zip(*map(measure, [corpus, *map(corpus.on_topic, TOPICS)]), strict=True)
        uncited = [text for (text,) in corpus.conn.execute(UNCITED, [corpus.corpus_id])]
        asked = {"FEVER claims": list(unfitted_fever(corpus))[::7], "uncited sentences": uncited}
        recalls = [(name, *recall(corpus, asked[name])) for name in asked if corpus.has_vectors]
    measures = ["NDCG@10", "MAP@10", "NDCG@5", "MAP@5", "NDCG@10 ratio (95%)"]
    heading("Corpus", "Test set", "Queries", "Method", *measures)
    for cells in chain(*quality):
        row(*cells)
    heading("Corpus", "No good match", "The article is", "Claims", "Lexical", "Hybrid")
    for cells in chain(*refused):
        row(*cells)
    heading("HNSW, whole corpus", "Queries", "Recall@100")
    for cells in recalls:
        row(*cells)


if __name__ == "__main__":
    main()
