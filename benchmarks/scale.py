"""Disk, memory, load time and lexical search latency of a corpus, and of one ten times as large.

The larger one is ten copies of the articles. Each copy respells the words that only one article
uses, in its text, titles and URLs, so that the vocabulary and the set of sources keep growing.
"""

import csv
import re
import statistics
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

from harness import arguments, heading, row, scratch_server, seconds
from loading import articles, load

from tdb.db import Connection, connect

WORD = re.compile(r"\b([A-Za-z]{4,})\b")
CLAIMS = """
    SELECT text FROM tdb_wiki.sentences WHERE place = 'prose' AND length(text) > 40
    ORDER BY md5(text) LIMIT 200
"""
SEARCH = "SELECT * FROM tdb.find_sources(%s, include_weak => true{})"
SIZES = """
    SELECT articles, citations, (SELECT count(*) FROM tdb_wiki.terms),
        (SELECT count(DISTINCT identifier_key) FROM tdb_wiki.sources),
        (SELECT sum(pg_total_relation_size(oid))::float8 / 1e6 FROM pg_class
         WHERE relnamespace = 'tdb_wiki'::regnamespace AND relkind = 'r')
    FROM tdb.corpora
"""


def write_copies(base: list[tuple[str, str]], copies: int, folder: Path) -> list[Path]:
    """A dump for each copy. The first is the articles as they are."""
    spread = Counter(
        w for title, text in base for w in set(WORD.findall(f"{title} {text}".lower()))
    )
    paths = [folder / f"copy{copy}.xml" for copy in range(copies)]
    # NUL stands where a copy puts its own suffix.
    marked = [
        [escape(WORD.sub(lambda w: w[0] + "\0" * (spread[w[0].lower()] == 1), s)) for s in article]
        for article in base
    ]
    for copy, path in enumerate(paths):
        suffix = "q" + "".join(chr(ord("a") + int(digit)) for digit in str(copy)) if copy else ""
        with path.open("w", encoding="utf-8") as file:
            file.write('<mediawiki xml:lang="en">')
            for n, (title, text) in enumerate(marked, copy * len(base) + 1):
                name = f"{title} (copy {copy})" if copy else title
                xml = f"<title>{name}</title><id>{n}</id><revision><text>{text}</text></revision>"
                file.write(f"<page>{xml}</page>\n".replace("\0", suffix))
            file.write("</mediawiki>")
    return paths


def milliseconds(conn: Connection, query: str, claims: list[str]) -> list[float]:
    """For each claim, in a second round."""

    def once(claim: str) -> float:
        return 1000 * seconds(lambda: conn.execute(query, [claim]).fetchall())

    _cold, warm = (list(map(once, claims)) for _ in range(2))
    return warm


def searches(conn: Connection, claims: list[str]) -> dict[str, float]:
    with Path(__file__).with_name("people_claims.tsv").open(encoding="utf-8") as file:
        lines = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        written = [line["claim"] for line in lines]
    plain = milliseconds(conn, SEARCH.format(""), claims)
    filtered = milliseconds(conn, SEARCH.format(", kinds => '{news}'"), claims)
    sentences = milliseconds(conn, "SELECT * FROM tdb.find_sentences(%s)", written)
    return {
        "Lexical search, median ms": statistics.median(plain),
        "Lexical search, 95th percentile ms": statistics.quantiles(plain, n=20)[-1],
        "The same for news only, median ms": statistics.median(filtered),
        "The same for news only, 95th percentile ms": statistics.quantiles(filtered, n=20)[-1],
        "`find_sentences`, median ms": statistics.median(sentences),
    }


def measure(dumps: list[Path], claims: list[str]) -> dict[str, float]:
    """Load into a new server. Fills `claims` from the corpus if it is empty."""
    with scratch_server() as server:
        cost, server_cpu = load(server, dumps)
        with connect() as conn:
            sizes = conn.execute(SIZES).fetchall()[0]
            claims[:] = claims or [claim for (claim,) in conn.execute(CLAIMS)]
            latencies = searches(conn, claims)
    names = ["Articles", "Citations", "Terms", "Distinct sources", "Disk, without vectors, MB"]
    return {
        **dict(zip(names, sizes, strict=True)),
        "Largest loader process, MB": cost.megabytes,
        "Load from uncompressed XML, seconds": cost.wall,
        "Load, CPU seconds": cost.cpu + server_cpu,
        **latencies,
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--articles", type=int, help="the size of 1x; default: all articles")
    parser.add_argument("--copies", type=int, default=10)
    options = parser.parse_args()
    dumps = sorted((options.data / "wikipedia").glob("articles-*.xml.bz2"))
    base = list(islice(articles(dumps), options.articles))
    claims: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        copies = write_copies(base, options.copies, Path(folder))
        small, large = measure(copies[:1], claims), measure(copies, claims)
    heading("", "1x", f"{options.copies}x", "Growth")
    for name, value in small.items():
        form = ",.1f" if isinstance(value, float) else ","
        row(name, format(value, form), format(large[name], form), f"{large[name] / value:.1f}")


if __name__ == "__main__":
    main()
