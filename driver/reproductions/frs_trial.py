"""One split of a corpus, on which the paper's representations are indexed and scored."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from tdb import sql
from tdb.db import TdbError, locks
from tdb.db.corpora import CONTEXTS, corpus_id
from tdb.embedding import encoders
from tdb.embedding.filling import BATCH, fill, register
from tdb.embedding.vectors import Embedding
from tdb.loaders.pool import workers
from tdb.loaders.tabular import read_records
from tdb.reproductions import baselines, frs_terms, split
from tdb.reproductions.frs_terms import Parsed
from tdb.reproductions.results import Setup, hash_files
from tdb.reproductions.split import Query

log = logging.getLogger("tdb")

Rankings = list[list[str]]

_SQL = sql.queries("reproductions/frs")
_QUICK = 10_000  # sentences for which the slowest table takes under 15 minutes on two cores


@dataclass
class Trial:
    """The test queries, while the connection sees only the training articles."""

    setup: Setup
    corpus_id: int
    # By test set: each variant of context for Wikipedia's sentences, then supports and refutes.
    queries: Mapping[str, Sequence[Query]]
    sizes: Mapping[str, int]
    data_hashes: Mapping[str, str]

    @contextmanager
    def dense(self, model: str, context: str) -> Iterator[Embedding]:
        """Index the training contexts for a while. Vectors that `tdb embed` stored are reused."""
        conn = self.setup.conn
        with conn.transaction(force_rollback=True):
            embedding = register(conn, self.corpus_id, encoders.full_name(model), context)
            fill(conn, embedding, progress=self.setup.progress)
            yield embedding

    def by_nearest(self, embedding: Embedding, test: str, *neighbours: int) -> list[Rankings]:
        """The rankings that each number of nearest contexts gives."""
        vectors = embedding.encode([query.text for query in self.queries[test]], claims=True)
        conn, key = self.setup.conn, embedding.embedding_id
        return [
            [baselines.rank_by_nearest(conn, key, vector.tolist(), n) for vector in vectors]
            for n in neighbours
        ]

    def by_words(self, tests: Sequence[str]) -> dict[str, Rankings]:
        """BM25 over a pseudo-document of words for each source."""
        with baselines.pseudo_documents(self.setup.conn, self.corpus_id, "sentence"):
            return {
                test: [self._bm25(query.text) for query in self.queries[test]] for test in tests
            }

    def by_noun_phrases(self, tests: Sequence[str]) -> dict[str, Rankings]:
        """The same over the noun phrases that recur in the training sentences."""
        return self._by_terms(frs_terms.NounPhrases(self._parsed.values()), tests)

    def by_claims(self, tests: Sequence[str]) -> dict[str, Rankings]:
        """The same over pairs of a predicate and an argument."""
        return self._by_terms(lambda sentence: sentence.claims, tests)

    def _by_terms(
        self, terms: Callable[[Parsed], list[str]], tests: Sequence[str]
    ) -> dict[str, Rankings]:
        bags = ((id, terms(sentence)) for id, sentence in self._parsed.items())
        asked = {test: self._parse([query.text for query in self.queries[test]]) for test in tests}
        with baselines.pseudo_documents(self.setup.conn, self.corpus_id, bags=bags):
            return {test: [self._bm25(terms(query)) for query in asked[test]] for test in tests}

    def _bm25(self, query: str | Sequence[str]) -> list[str]:
        return baselines.rank_by_bm25(self.setup.conn, self.corpus_id, query)

    @cached_property
    def _parsed(self) -> dict[int, Parsed]:
        frs_terms.parser()  # A missing model fails here, before any worker starts.
        rows = self.setup.conn.execute(_SQL["sentences"], {"corpus_id": self.corpus_id}).fetchall()
        return dict(zip((id for id, _ in rows), self._parse([t for _, t in rows]), strict=True))

    def _parse(self, texts: Sequence[str]) -> list[Parsed]:
        parsed: list[Parsed] = []
        batches = (texts[start : start + BATCH] for start in range(0, len(texts), BATCH))
        with workers() as pool:
            for batch in pool.map(frs_terms.parse, batches):
                parsed += batch
                self.setup.progress(len(parsed), len(texts))
        return parsed


@contextmanager
def trial(
    setup: Setup, corpus: str, sample: float, seed: int, together: str | PathLike[str] | None
) -> Iterator[Trial]:
    """Split a corpus, or a share of its articles, 80/20. Nothing that follows changes it."""
    if not 0 < sample <= 1:
        raise TdbError("--sample is a share of the articles: give more than 0 and at most 1.")
    conn = setup.conn
    with locks.exclusive(conn, "corpus", corpus):
        key = corpus_id(conn, corpus)
        hashes = corpus_hash(setup, corpus) | hash_files([Path(together)] if together else [])
        # Seed 0 is the split on which tdb's own ranking is reported.
        sides = split.split_articles(
            conn, key, together=_pairs(together), seed=str(seed or ""), sample=sample
        )
        queries = {context: split.wikipedia_queries(conn, sides, context) for context in CONTEXTS}
        if not queries["sentence"]:
            raise TdbError(
                "No test article cites a source that a training article cites, so there is "
                "nothing to find. Load more articles, or raise --sample."
            )
        fever = split.fever_queries(conn, sides)
        for label in ("supports", "refutes"):
            queries[label] = [query for query in fever if query.kind == label]
        counts = Counter(f"{query.kind}_queries" for query in (*queries["sentence"], *fever))
        with split.training_only(conn, sides):
            [(sentences,)] = conn.execute(_SQL["count_sentences"], {"corpus_id": key}).fetchall()
            if sentences > 2 * _QUICK:
                log.info(
                    "Without a GPU, %s sentences take long. Try --sample %.1g.",
                    f"{sentences:,}",
                    sample * _QUICK / sentences,
                )
            sizes = {"training_articles": len(sides.training), "training_sentences": sentences}
            yield Trial(setup, key, queries, sizes | counts, hashes)


def corpus_hash(setup: Setup, corpus: str) -> dict[str, str]:
    """A SHA-256 of the articles' titles and texts that does not depend on their order."""
    [(digest,)] = setup.conn.execute(_SQL["hash"], {"corpus_id": corpus_id(setup.conn, corpus)})
    return {f"corpus {corpus}": digest}


def _pairs(file: str | PathLike[str] | None) -> list[tuple[str, str]]:
    records = read_records(file, {"a": ("title_a",), "b": ("title_b",)}) if file else ()
    return [(row["a"], row["b"]) for _, row in records]
