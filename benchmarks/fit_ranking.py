"""Train the ranker on the benchmark's corpus, and write sql/search/rank/weights.sql."""

from pathlib import Path

from search_corpus import opened

from tdb.reproductions.split import is_for_fitting
from tdb.search.training import train

TARGET = Path(__file__).parent.parent / "sql/search/rank/weights.sql"

if __name__ == "__main__":
    with opened(__doc__) as corpus:
        pages = corpus.fever_pages().items()
        subjects = {claim: min(titles) for claim, titles in pages if is_for_fitting(min(titles))}
        together = corpus.near_duplicates()
        TARGET.write_text(
            train(corpus.conn, corpus.corpus_id, together=together, subjects=subjects)
        )
