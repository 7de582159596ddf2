"""Time each feature of a corpus through each interface, on a small dump and on a large one."""

from functools import partial
from pathlib import Path

from harness import arguments, bare_copy, command, seconds, settle
from interfaces import Timings, cli, compare_sizes, each, fetch

import tdb

DUMPS = {"small": "enwiki-latest-*", "large": "articles-*"}
NEW_ARTICLE = """<mediawiki xml:lang="en">
<page><title>New {0}</title><id>199999999{0}</id><revision>
<text>The band toured in 1999.&lt;ref&gt;http://example.org/{0}&lt;/ref&gt;</text>
</revision></page></mediawiki>"""
CLAIMS = """
    SELECT sentence FROM tdb.cited_sentences WHERE place = 'prose' AND length(sentence) > 40
    GROUP BY sentence ORDER BY md5(sentence) LIMIT 200
"""
SEARCH = "SELECT * FROM tdb.find_sources(%s{})"
# The views that hold what each format does.
FORMATS = {"csp": ["cited_sentences"], "wccc": ["articles", "citations", "sources"]}


def searches(timings: Timings, folder: Path) -> None:
    claims = [claim for (claim,) in timings.conn.execute(CLAIMS)]
    (file := folder / "claims.txt").write_text("\n".join(claims), encoding="utf-8")
    floor = seconds(each(SEARCH.format(""), claims), 3)
    jobs = {"cli": cli("find", claims[0]), "api": partial(tdb.find, claims[0])}
    timings.time("find", floor / len(claims), 5, sql=each(SEARCH.format(""), claims[:1]), **jobs)
    timings.time(
        "find 200",
        floor,
        cli=cli("find", "--file", file),
        api=partial(tdb.find, claims),
        sql=each(SEARCH.format(""), claims),
    )
    for option, value in [("kind", "book"), ("domain", "nature.com")]:
        timings.time(
            f"find 200 --{option} {value}",
            floor,
            cli=cli("find", "--file", file, f"--{option}", value),
            api=partial(tdb.find, claims, **{f"{option}s": value}),
            sql=each(SEARCH.format(f", {option}s => '{{{value}}}'"), claims),
        )
    timings.eight_readers("find_sources", SEARCH.format(""), claims * 2)


def copy_of(timings: Timings, view: str, folder: Path) -> float:
    """Seconds to COPY the view's rows into an ordinary table."""
    statement, path = f"COPY (TABLE tdb.{view}) TO STDOUT (FORMAT csv, HEADER)", folder / "rows.csv"
    with timings.conn.cursor().copy(statement) as rows, path.open("wb") as file:
        file.writelines(rows)
    return bare_copy(timings.conn, path)


def exports(timings: Timings, folder: Path) -> None:
    for form, views in FORMATS.items():
        timings.time(
            f"export {form}",
            sum(timings.plain_read(f"TABLE tdb.{view}") for view in views),
            cli=cli("export", form, folder / f"cli-{form}"),
            api=partial(tdb.export, form, folder / form),
        )


def loads(timings: Timings, dumps: list[Path], folder: Path) -> None:
    csp, wccc = (sum(copy_of(timings, v, folder) for v in views) for views in FORMATS.values())
    batches = sorted((folder / "csp").rglob("batch*.tsv"))
    for form, floor, load, files in [
        ("wikipedia", wccc, partial(tdb.load_wikipedia, dumps), dumps),
        ("wccc", wccc, partial(tdb.load_wccc, folder / "wccc"), [folder / "wccc"]),
        ("csp", csp, partial(tdb.load_csp, batches), batches),
    ]:
        timings.time(
            f"load {form}",
            floor,
            cli=cli("load", form, *files, "--corpus", f"cli {form}"),
            api=partial(load, corpus=f"api {form}"),
        )


def additions(timings: Timings, folder: Path) -> None:
    """The floor is inserting one row."""
    files = [folder / f"new{n}.xml" for n in range(6)]
    for n, file in enumerate(files):
        file.write_text(NEW_ARTICLE.format(n))
    timings.conn.execute("CREATE TABLE added (n integer)")
    timings.time(
        "add one article",
        seconds(fetch("INSERT INTO added VALUES (1) RETURNING n"), 3),
        3,
        cli=lambda: command("load", "wikipedia", files.pop()),
        api=lambda: tdb.load_wikipedia(files.pop()),
    )


def reads(timings: Timings) -> None:
    for view in ["cited_sentences", "sources"]:
        query = f"SELECT * FROM tdb.{view} WHERE corpus = 'wikipedia'"
        timings.time(view, timings.plain_read(query), sql=fetch(query))


def drop(timings: Timings) -> None:
    conn = timings.conn
    for table in ("sentences", "sources"):
        conn.execute(f"""
            CREATE TABLE {table} AS SELECT * FROM tdb_wiki.{table}
            WHERE corpus_id = (SELECT corpus_id FROM tdb_wiki.corpora WHERE name = 'wikipedia')
        """)
    timings.time(
        "drop corpus",
        seconds(lambda: conn.execute("DELETE FROM sentences; DELETE FROM sources")),
        cli=cli("drop", "corpus", "cli wikipedia"),
        api=partial(tdb.drop_corpus, "wikipedia"),
    )


def measure(data: Path, timings: Timings, size: str, folder: Path) -> str:
    tdb.load_wikipedia(dumps := sorted((data / "wikipedia").glob(DUMPS[size])))
    [(articles,)] = tdb.query("SELECT articles FROM tdb.corpora")
    settle(timings.conn)
    searches(timings, folder)
    exports(timings, folder)
    loads(timings, dumps, folder)
    additions(timings, folder)
    reads(timings)
    drop(timings)
    return f"{articles:,} articles"


if __name__ == "__main__":
    compare_sizes(partial(measure, arguments(__doc__).parse_args().data))
