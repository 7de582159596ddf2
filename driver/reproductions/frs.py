"""The tables and the figure of "Finding Reliable Sources", on whichever corpus is loaded."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from statistics import fmean

from tdb import sql
from tdb.db import TdbError
from tdb.db.corpora import CONTEXTS, corpus_id
from tdb.reproductions.frs_trial import Rankings, Trial, corpus_hash, trial
from tdb.reproductions.metrics import average_precision, ndcg
from tdb.reproductions.results import Cell, Setup, Table, hash_files

File = str | PathLike[str] | None

GLOVE = "sentence-transformers/average_word_embeddings_glove.6B.300d"
USE = "sentence-transformers/distiluse-base-multilingual-cased-v1"
SENTENCE_BERT = "sentence-transformers/paraphrase-distilroberta-base-v1"

_METRICS = {"NDCG": ndcg, "MAP": average_precision}
# The paper's text cuts rankings at 10, and its released code at 5.
_CUTS = {10: "", 5: " @5"}

_TABLE_2 = {
    "documents": 4_815_000,
    "citations": 50_829_000,
    "sources with an identifier": 24_349_000,
    "contexts": 32_000_000,
    "identifiers per context": 1.3571,
}
# NDCG and MAP on each of these.
_TESTS_3 = {"sentence": "Wikipedia", "supports": "supports", "refutes": "refutes"}
_TABLE_3 = {
    "GloVe": [(0.2360, 0.2239), (0.0265, 0.0204), (0.0174, 0.0134)],
    "USE, distilled": [(0.2524, 0.2394), (0.0336, 0.0266), (0.0244, 0.0190)],
    "Sentence-BERT": [(0.2694, 0.2544), (0.0652, 0.0507), (0.0483, 0.0380)],
    "Words": [(0.2733, 0.2553), (0.0543, 0.0412), (0.0401, 0.0301)],
    "Noun phrases": [(0.1032, 0.0958), (0.0060, 0.0043), (0.0055, 0.0037)],
    "Claims": [(0.1908, 0.1804), (0.0286, 0.0213), (0.0191, 0.0144)],
}
# For each test set, NDCG and MAP with each of CONTEXTS in the index.
_TABLE_4 = {
    "sentence": [(0.2665, 0.2516), (0.2550, 0.2390), (0.2105, 0.1903)],
    "title+sentence": [(0.2607, 0.2442), (0.2821, 0.2633), (0.2293, 0.2068)],
    "sentence+sentence": [(0.2128, 0.1950), (0.2291, 0.2092), (0.2690, 0.2487)],
    "supports": [(0.0652, 0.0507), (0.1011, 0.0795), (0.0675, 0.0535)],
    "refutes": [(0.0483, 0.0380), (0.0809, 0.0628), (0.0515, 0.0405)],
}

_NOT_COMPARABLE = (
    "The published values are for all of English Wikipedia in 2021. "
    "On another corpus, compare only the order of the values, not their size."
)


def table_2(setup: Setup, *, corpus: str = "wikipedia") -> Table:
    """The size of the corpus, and of the claim-source pairs that section III-C draws from it."""
    key = {"corpus_id": corpus_id(setup.conn, corpus)}
    [counts] = setup.conn.execute(sql.queries("reproductions/frs")["size"], key).fetchall()
    cells = [
        Cell(row, "count", published, count)
        for (row, published), count in zip(_TABLE_2.items(), counts, strict=True)
    ]
    return Table(
        "what",
        cells,
        spell=lambda value: f"{value:,.4f}".removesuffix(".0000"),
        remarks=["The published counts are for all of English Wikipedia in 2021."],
        data_hashes=corpus_hash(setup, corpus),
    )


def table_3(
    setup: Setup,
    *,
    corpus: str = "wikipedia",
    sample: float = 1.0,
    seed: int = 0,
    together: File = None,
    glove: File = None,
) -> Table:
    """Each representation of a sentence. One that cannot be had is not run, and says why."""
    hashes = hash_files([Path(glove)] if glove else [])
    models = {
        "GloVe": fspath(glove) if glove else GLOVE,
        "USE, distilled": USE,
        "Sentence-BERT": SENTENCE_BERT,
    }
    cells: list[Cell] = []
    with trial(setup, corpus, sample, seed, together) as run:
        methods: dict[str, Callable[[Sequence[str]], dict[str, Rankings]]] = {
            **{row: partial(_by_model, run, model, "sentence") for row, model in models.items()},
            "Words": run.by_words,
            "Noun phrases": run.by_noun_phrases,
            "Claims": run.by_claims,
        }
        for row, method in methods.items():
            try:
                found, reason = method(list(_TESTS_3)), None
            except TdbError as error:
                found, reason = {}, str(error)
            for (test, column), published in zip(_TESTS_3.items(), _TABLE_3[row], strict=True):
                cells += _cells(run, test, found.get(test), row, column, published, reason)
    return _table("representation", cells, run, models, hashes)


def table_4(
    setup: Setup,
    *,
    corpus: str = "wikipedia",
    sample: float = 1.0,
    seed: int = 0,
    together: File = None,
) -> Table:
    """Sentence-BERT with each variant of context in the index (columns) and as the query (rows)."""
    cells: list[Cell] = []
    with trial(setup, corpus, sample, seed, together) as run:
        for n, context in enumerate(CONTEXTS):
            for test, rankings in _by_model(run, SENTENCE_BERT, context, list(_TABLE_4)).items():
                cells += _cells(run, test, rankings, test, context, _TABLE_4[test][n])
    return _table("query", cells, run, {"Sentence-BERT": SENTENCE_BERT}, {})


def figure_2(
    setup: Setup,
    *,
    corpus: str = "wikipedia",
    sample: float = 1.0,
    seed: int = 0,
    together: File = None,
) -> Table:
    """Sentence-BERT by the number of neighbours retrieved, against words."""
    neighbours = [2**power for power in range(10)]
    with trial(setup, corpus, sample, seed, together) as run:
        with run.dense(SENTENCE_BERT, "sentence") as embedding:
            dense = run.by_nearest(embedding, "sentence", *neighbours)
        words = run.by_words(["sentence"])["sentence"]
    cells = [
        Cell(str(k), f"{name} {metric}", None, _mean(run, "sentence", rankings, metric, 10))
        for k, nearest in zip(neighbours, dense, strict=True)
        for name, rankings in (("Sentence-BERT", nearest), ("Words", words))
        for metric in _METRICS
    ]
    return _table("neighbours", cells, run, {"Sentence-BERT": SENTENCE_BERT}, {})


def _by_model(run: Trial, model: str, context: str, tests: Sequence[str]) -> dict[str, Rankings]:
    """As in the paper, from 10 neighbours for Wikipedia's sentences and 100 for FEVER's claims."""
    with run.dense(model, context) as embedding:
        return {
            test: run.by_nearest(embedding, test, 10 if test in CONTEXTS else 100)[0]
            for test in tests
        }


def _cells(
    run: Trial,
    test: str,
    rankings: Rankings | None,
    row: str,
    column: str,
    published: tuple[float, float],
    reason: str | None = None,
) -> Iterator[Cell]:
    if rankings == []:
        reason = "No FEVER claim has its evidence in a training article. See `tdb load fever`."
    for metric, value in zip(_METRICS, published, strict=True):
        heading = f"{column} {metric}"
        if not rankings:
            yield Cell(row, heading, value, None, reason)
            continue
        for cut, suffix in _CUTS.items():
            measured = _mean(run, test, rankings, metric, cut)
            yield Cell(row + suffix, heading, None if suffix else value, measured)


def _mean(run: Trial, test: str, rankings: Rankings, metric: str, cut: int) -> float:
    pairs = zip(rankings, run.queries[test], strict=True)
    return fmean(_METRICS[metric](ranking, query.relevant, cut) for ranking, query in pairs)


def _table(
    heading: str, cells: list[Cell], run: Trial, models: dict[str, str], hashes: dict[str, str]
) -> Table:
    sizes = ", ".join(f"{count:,} {what.replace('_', ' ')}" for what, count in run.sizes.items())
    return Table(
        heading,
        sorted(cells, key=lambda cell: cell.row.endswith(_CUTS[5])),
        spell="{:.4f}".format,
        remarks=[f"Measured on {sizes}.", _NOT_COMPARABLE],
        data_hashes={**run.data_hashes, **hashes},
        settings={**run.sizes, "models": models},
    )
