"""`tdb embed`: encode the contexts that have no vector yet, and index them."""

import logging
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from pgvector import HalfVector

from tdb import sql
from tdb.db import Connection, Progress, TdbError, connect, locks
from tdb.db.corpora import CONTEXTS, corpus_id
from tdb.db.dropping import free_space
from tdb.embedding import encoders
from tdb.embedding.encoders import Prefixes
from tdb.embedding.vector_table import MAX_DIMENSIONS, VectorTable, require_pgvector
from tdb.embedding.vectors import Embedding, probe
from tdb.loaders.pool import workers

log = logging.getLogger("tdb")

DEFAULT_CONTEXT = "title+sentence"
BATCH = 512

# A row costs the index ten times as much to insert as to build, and an unused one slows searches.
_REBUILD_AT = 0.25
_ESTIMATE_AFTER = 15  # seconds


class Embedded(NamedTuple):
    """What `embed` did."""

    model: str
    context: str
    vectors: int  # One for each cited sentence of the corpus.
    added: int


class _Context(NamedTuple):
    sentence_id: int
    digest: bytes
    text: str
    vector: bytes | None  # Known if the table holds this text already.


def embed(
    *,
    corpus: str = "wikipedia",
    model: str | None = None,
    context: str | None = None,
    query_prefix: str | None = None,
    passage_prefix: str | None = None,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Embedded:
    """Give each cited sentence a vector, and make searches use them.

    The model and the context default to those that the corpus last used. At first they are
    title+sentence, and all-MiniLM-L6-v2 for English or else paraphrase-multilingual-MiniLM-L12-v2.
    The prefixes go before each claim and each context. `replace` starts anew if the model or its
    prefixes have changed.
    """
    if context not in (None, *CONTEXTS):
        raise TdbError(f"There is no context {context!r}. Choose one of: {', '.join(CONTEXTS)}.")
    queries = sql.queries("search/embeddings")
    with connect(db) as conn, locks.exclusive(conn, "corpus", corpus):
        key = {"corpus_id": corpus_id(conn, corpus)}
        [(language, last_model, last_context)] = conn.execute(queries["last_used"], key).fetchall()
        model = _chosen_model(model, last_model, language)
        context = context or last_context or DEFAULT_CONTEXT
        given = (query_prefix, passage_prefix)
        prefixes = None if given == (None, None) else Prefixes(*(text or "" for text in given))
        with conn.transaction():
            embedding = register(conn, key["corpus_id"], model, context, replace, prefixes)
        if replace:
            free_space(conn)
        embedded = fill(conn, embedding, scheduler, progress)
        conn.execute(queries["finish"], {"id": embedding.embedding_id})
    return embedded


def _chosen_model(given: str | None, last: str | None, language: str) -> str:
    if given is not None:
        return encoders.full_name(given)
    suited = encoders.DEFAULT_MODEL if language == "en" else encoders.MULTILINGUAL_MODEL
    if last == encoders.DEFAULT_MODEL != suited:
        log.info("This corpus's model knows only English. Try --model %s.", suited)
    return last or suited


def register(
    conn: Connection,
    corpus_id: int,
    model: str,
    context: str,
    replace: bool = False,
    prefixes: Prefixes | None = None,
) -> Embedding:
    """The corpus's embedding by this model and context, created empty if it is new."""
    require_pgvector(conn)
    if (dimensions := len(probe(model))) > MAX_DIMENSIONS:
        raise TdbError(
            f"The model {model} gives {dimensions:,} dimensions, and pgvector indexes at most "
            f"{MAX_DIMENSIONS:,}. Choose a smaller model."
        )
    queries = sql.queries("search/embeddings")
    key = {"corpus_id": corpus_id, "model": model, "context": context}
    wanted = prefixes or encoders.prefixes_of(model)
    if row := conn.execute(queries["find"], key).fetchone():
        embedding = Embedding(*row)
        stored = Prefixes(embedding.query_prefix, embedding.passage_prefix)
        if prefixes is None and any(stored):
            wanted = stored
        if not (replace and (embedding.model_has_changed() or stored != wanted)):
            embedding.check_model()
            if stored != wanted:
                advice = f"These vectors lack the prefixes {tuple(wanted)}. Give --replace."
                if prefixes is not None:
                    raise TdbError(advice)
                log.info(advice)
            return embedding
        conn.execute(queries["forget"], {"id": embedding.embedding_id})
    new = key | wanted._asdict() | {"probe": probe(model).tolist()}
    [row] = conn.execute(queries["register"], new)
    table = VectorTable(conn, Embedding(*row))
    for step in ("create", "keep_vectors_inline", "index_digests"):
        table.run(step)
    return table.embedding


def fill(
    conn: Connection,
    embedding: Embedding,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Embedded:
    """Store what is missing. Batches commit in order, so the highest id says where to resume."""
    table = VectorTable(conn, embedding)
    [(stored, last, sentences, missing)] = table.run("count").fetchall()
    unused = stored - (sentences - missing)
    with workers(scheduler) as pool:
        if missing:
            if missing + unused > _REBUILD_AT * stored:
                table.drop_index()
            log.info(
                "Encoding %s contexts with %s: about %s MB on disk.",
                f"{missing:,}",
                embedding.model,
                f"{max(missing * _row_bytes(len(embedding.probe)) / 1e6, 1):,.0f}",
            )
        report = _reporter(missing, progress)
        done = 0
        encode, batches = partial(_encode, embedding), _batches(table, last)
        # Torch uses the GPU or all cores by itself, and a copy for each core might not fit.
        spread = scheduler or embedding.model == encoders.DEFAULT_MODEL
        for rows in pool.map(encode, batches) if spread else map(encode, batches):
            table.append(rows)
            report(done := done + len(rows))
    table.ensure_index()
    return Embedded(embedding.model, embedding.context, sentences, missing)


def _batches(table: VectorTable, after: int) -> Iterator[list[_Context]]:
    while batch := [_Context(*row) for row in table.run("next_contexts", after=after, n=BATCH)]:
        yield batch
        after = batch[-1].sentence_id


def _encode(embedding: Embedding, batch: list[_Context]) -> list[tuple[int, bytes, bytes]]:
    """A batch's rows for the table. Pure, so that any worker can run it."""
    texts = list(dict.fromkeys(row.text for row in batch if row.vector is None))
    halves = (HalfVector(vector).to_binary() for vector in embedding.encode(texts))
    new = dict(zip(texts, halves, strict=True))
    return [(row.sentence_id, row.digest, row.vector or new[row.text]) for row in batch]


def _row_bytes(dimensions: int) -> int:
    """The vector in the table and again in the index, with its links and keys."""
    return 4 * dimensions + 600


def _reporter(total: int, progress: Progress | None) -> Callable[[int], None]:
    """Pass progress on, and say once how long the rest will take."""
    # The rate counts from the first batch, which also waited for the workers to start.
    first_time, first_done, said = 0.0, 0, False

    def report(done: int) -> None:
        nonlocal first_time, first_done, said
        if progress:
            progress(done, total)
        if not first_done:
            first_time, first_done = time.monotonic(), done
        spent = time.monotonic() - first_time
        if not said and spent > _ESTIMATE_AFTER and done < total:
            left = round(spent * (total - done) / (done - first_done))
            if left > _ESTIMATE_AFTER:
                log.info("About %s to go.", timedelta(seconds=left))
            said = True

    return report
