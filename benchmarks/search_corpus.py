"""What the search benchmarks share: the corpus, its split, and a call of the product's search.

The first run loads the articles and FEVER's claims and embeds them, which takes about 20 minutes
of CPU time. The corpus stays for the next run, until `tdb drop corpus benchmark`.
"""

import csv
import json
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from harness import arguments

import tdb
from tdb.cli.output import progress_bar
from tdb.db import Connection, connect
from tdb.db.corpora import corpus_id
from tdb.embedding.encoders import DEFAULT_MODEL
from tdb.embedding.vectors import encode_claims
from tdb.reproductions.split import split_articles

FIND = """
SELECT * FROM tdb.find_sources(
    %s, corpus => %s, vector => %b::real[], include_deprecated => TRUE, include_weak => TRUE
)
"""
TITLES = "SELECT title FROM tdb_wiki.articles WHERE corpus_id = %s"


class Corpus(NamedTuple):
    conn: Connection
    corpus_id: int
    name: str
    data: Path
    db: str | None

    def near_duplicates(self):
        rows = read_tsv(self.data / "wikipedia/near-duplicates.tsv")
        return [(row["title_a"], row["title_b"]) for row in rows]

    def split(self):
        return split_articles(self.conn, self.corpus_id, together=self.near_duplicates())

    def encode(self, texts):
        """Each text's vector, by text."""
        texts = list(dict.fromkeys(texts))
        vectors = encode_claims(self.conn, self.corpus_id, texts)
        return dict(zip(texts, vectors.tolist(), strict=True))

    def find(self, claim, vector=None):
        return self.conn.execute(FIND, [claim, self.name, vector]).fetchall()

    def titles(self):
        return {title for (title,) in self.conn.execute(TITLES, [self.corpus_id])}

    def fever_pages(self):
        """Every verifiable FEVER claim, cited or not, with the titles of its evidence."""
        pages = {}
        for name in ("claims.jsonl", "official-format-sample.jsonl"):
            for line in (self.data / "fever" / name).read_text(encoding="utf-8").splitlines():
                claim = json.loads(line)
                if titles := {page for group in claim["evidence"] for *_, page, _ in group if page}:
                    pages[claim["claim"]] = {
                        title.replace("_", " ").replace("-LRB-", "(").replace("-RRB-", ")")
                        for title in titles
                    }
        return pages


def read_tsv(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def prepare(data, **where):
    """Each step does only what an earlier run left undone."""
    dumps = sorted(data.glob("wikipedia/articles-*"))
    with progress_bar("Loading") as progress:
        tdb.load_wikipedia(dumps, progress=progress, **where)
    tdb.load_fever(data / "fever/claims.jsonl", **where)
    with progress_bar("Encoding") as progress:
        tdb.embed(model=DEFAULT_MODEL, context="title+sentence", progress=progress, **where)


@contextmanager
def opened(description):
    """The corpus that the command line names."""
    parser = arguments(description)
    parser.epilog = __doc__
    parser.add_argument("--db", help="a PostgreSQL URL; by default tdb's usual database")
    parser.add_argument("--corpus", default="benchmark", help="default: %(default)s")
    args = parser.parse_args()
    prepare(args.data, corpus=args.corpus, db=args.db)
    with connect(args.db) as conn:
        yield Corpus(conn, corpus_id(conn, args.corpus), args.corpus, args.data, args.db)
