"""What the search benchmarks share: the corpora, their split, and a call of the product's search.

The first run loads the articles and FEVER's claims and embeds them, which takes about half an hour
of CPU time, or two minutes with --lexical. The corpora stay for the next run, until
`tdb drop corpus` removes `benchmark`, `benchmark-musicians` and `benchmark-politicians`.
"""

import csv
import json
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from harness import arguments
from loading import articles

import tdb
from tdb.cli.output import progress_bar
from tdb.db import Connection, connect
from tdb.db.corpora import corpus_id
from tdb.embedding.encoders import DEFAULT_MODEL
from tdb.embedding.vectors import encode_claims
from tdb.reproductions.split import hash_fraction, split_articles

# A small corpus is a sample of the articles that have such a category.
TOPICS = {
    "musicians": "singers|songwriters|rappers|musicians",
    "politicians": "embers of the United States House of Representatives|United States [Ss]enators",
}
TOPIC_SIZE = 450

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
    has_vectors: bool = True

    def on_topic(self, topic):
        """The small corpus of one of the TOPICS, which is loaded on first use."""
        name = f"{self.name}-{topic}"
        if not self.conn.execute("SELECT FROM tdb.corpora WHERE corpus = %s", [name]).fetchall():
            with tempfile.TemporaryDirectory() as folder:
                write_topic(self.data, topic, dump := Path(folder, "topic.xml"))
                tdb.load_wikipedia(dump, corpus=name, db=self.db)
        if self.has_vectors:
            embed(corpus=name, db=self.db)
        return self._replace(corpus_id=corpus_id(self.conn, name), name=name)

    def near_duplicates(self):
        rows = read_tsv(self.data / "wikipedia/near-duplicates.tsv")
        return [(row["title_a"], row["title_b"]) for row in rows]

    def split(self):
        return split_articles(self.conn, self.corpus_id, together=self.near_duplicates())

    def embedding(self):
        asked = self.conn.execute("SELECT tdb_wiki.current_embedding(%s)", [self.corpus_id])
        return asked.fetchone()[0]

    def encode(self, texts):
        """Each text's vector, by text. A corpus without vectors gives none."""
        if not self.has_vectors:
            return {}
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


def dumps(data):
    return sorted(data.glob("wikipedia/articles-*"))


def write_topic(data, topic, path):
    category = re.compile(rf"\[\[Category:[^]|]*(?:{TOPICS[topic]})")
    pages = [(title, text) for title, text in articles(dumps(data)) if category.search(text)]
    pages.sort(key=lambda page: hash_fraction(page[0], "topic"))
    written = (
        f"<page><title>{escape(title)}</title><id>{n}</id>"
        f"<revision><text>{escape(text)}</text></revision></page>\n"
        for n, (title, text) in enumerate(pages[:TOPIC_SIZE], 1)
    )
    path.write_text(f'<mediawiki xml:lang="en">{"".join(written)}</mediawiki>', encoding="utf-8")


def embed(**where):
    with progress_bar("Encoding") as progress:
        tdb.embed(model=DEFAULT_MODEL, context="title+sentence", progress=progress, **where)


def prepare(data, **where):
    """Each step does only what an earlier run left undone."""
    with progress_bar("Loading") as progress:
        tdb.load_wikipedia(dumps(data), progress=progress, **where)
    tdb.load_fever(data / "fever/claims.jsonl", **where)


@contextmanager
def opened(description):
    """The corpus that the command line names."""
    parser = arguments(description)
    parser.epilog = __doc__
    parser.add_argument("--db", help="a PostgreSQL URL; by default tdb's usual database")
    parser.add_argument("--corpus", default="benchmark", help="default: %(default)s")
    parser.add_argument("--lexical", action="store_true", help="leave out all that needs vectors")
    args = parser.parse_args()
    prepare(args.data, corpus=args.corpus, db=args.db)
    if not args.lexical:
        embed(corpus=args.corpus, db=args.db)
    with connect(args.db) as conn:
        number = corpus_id(conn, args.corpus)
        yield Corpus(conn, number, args.corpus, args.data, args.db, not args.lexical)
