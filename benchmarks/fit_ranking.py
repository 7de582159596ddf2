"""Train the ranker on the benchmark's corpora, and write sql/search/rank/weights.sql."""

from pathlib import Path

from search_corpus import TOPICS, opened

from tdb.reproductions.split import is_for_fitting
from tdb.search.training import train

TARGET = Path(__file__).parent.parent / "sql/search/rank/weights.sql"

if __name__ == "__main__":
    with opened(__doc__) as corpus:
        pages = corpus.fever_pages().items()
        subjects = {claim: min(titles) for claim, titles in pages if is_for_fitting(min(titles))}
        together = corpus.near_duplicates()
        ids = [corpus.corpus_id, *(corpus.on_topic(topic).corpus_id for topic in TOPICS)]
        TARGET.write_text(train(corpus.conn, *ids, together=together, subjects=subjects))
