"""The rate of `tdb embed` against sentence-transformers' default, and the recall of its index."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean, median

from harness import scratch_server
from loading import load

import tdb
from tdb.db import connect
from tdb.dense import encoders
from tdb.dense.vectors import encode_claims
from tdb.loaders.corpus.corpora import corpus_id

CONTEXTS = "SELECT context FROM tdb_wiki.contexts WHERE variant = 'title+sentence'"
NEAREST = """
SELECT sentence_id
FROM tdb_wiki.nearest_contexts(tdb_wiki.current_embedding(%(corpus)s), %(vector)s::real[], 100)
"""
EXACT = """
SELECT sentence_id
FROM tdb_wiki.context_similarities(
    tdb_wiki.current_embedding(%(corpus)s), %(vector)s::real[],
    ARRAY(SELECT sentence_id FROM tdb_wiki.sentences WHERE corpus_id = %(corpus)s)
)
ORDER BY similarity DESC, sentence_id
LIMIT 100
"""
UNCITED = "SELECT text FROM tdb_wiki.citation_needed ORDER BY md5(text) LIMIT 100"
FIRST_VECTOR = "from tdb.dense import encoders as e; e.{}.encode(['Snow is white.'])"


def seconds(*arguments: str) -> float:
    """The wall time of a new Python process."""
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def compare_rates(url: str) -> None:
    """tdb's time is the whole command's, with its index. The peer only encodes, once loaded."""
    from sentence_transformers import SentenceTransformer

    encoders.load(encoders.DEFAULT_MODEL)  # so that no download is timed
    texts = [text for (text,) in tdb.query(CONTEXTS, db=url)]
    ours = seconds("-m", "tdb.cli", "embed", "--db", url)
    model = SentenceTransformer(encoders.DEFAULT_MODEL, device="cpu")
    started = time.perf_counter()
    model.encode(texts)
    peer = time.perf_counter() - started
    cold = seconds("-c", FIRST_VECTOR.format("OnnxEncoder()"))
    cold_peer = seconds("-c", FIRST_VECTOR.format("TorchEncoder(e.DEFAULT_MODEL)"))
    count = len(texts)
    print(f"{f'{count:,} contexts':40}{'tdb':>8}{'sentence-transformers':>24}{'ratio':>8}")
    rate = "Contexts a second (target: 1.5x)"
    print(f"{rate:40}{count / ours:8.0f}{count / peer:24.0f}{peer / ours:8.2f}")
    print(f"{'Seconds to a first vector':40}{cold:8.2f}{cold_peer:24.2f}{cold_peer / cold:8.2f}")


def measure_recall(url: str, kind: str, claims: list[str]) -> None:
    """Against an exact scan of the same table."""
    recalls, times = [], []
    with connect(url) as conn:
        corpus = corpus_id(conn, "wikipedia")
        for vector in encode_claims(conn, corpus, claims):
            asked = {"corpus": corpus, "vector": vector.tolist()}
            started = time.perf_counter()
            found = set(conn.execute(NEAREST, asked))
            times.append(time.perf_counter() - started)
            recalls.append(len(found & set(conn.execute(EXACT, asked))) / 100)
        [(rows,)] = conn.execute("SELECT cited_sentences FROM tdb.corpora WHERE corpus='wikipedia'")
    print(
        f"Recall@100 of {len(claims)} {kind} among {rows:,} vectors: {fmean(recalls):.3f} "
        f"(target: 0.95), in a median of {1000 * median(times):.1f} ms."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder")
    parser.add_argument("--files", default="articles-5-ascii.xml.bz2", help="in its wikipedia/")
    parser.add_argument("--db", help="measure recall on this database's embedded corpus instead")
    arguments = parser.parse_args()
    lines = (arguments.data / "fever/claims.jsonl").read_text().splitlines()
    claims = [json.loads(line)["claim"] for line in lines[::10]]
    with scratch_server() as server:
        load(server, sorted((arguments.data / "wikipedia").glob(arguments.files)))
        compare_rates(server.url())
        url = arguments.db or server.url()
        print()
        measure_recall(url, "FEVER claims", claims)
        measure_recall(url, "uncited sentences", [text for (text,) in tdb.query(UNCITED, db=url)])


if __name__ == "__main__":
    main()
