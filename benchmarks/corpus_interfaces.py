"""Time each feature of a corpus through each interface, on a small dump and on a large one.

`check` needs the extra `models`. Its floor is the search alone, so its ratio is the models' cost.
embed.py times the encoder.
"""

import hashlib
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from harness import arguments, bare_copy, command, seconds, settle
from interfaces import Timings, cli, compare_sizes, each, fetch
from loading import articles

import tdb
from tdb.exporting import bibliography

# The last file of each has 38 articles, which the export that prunes will lack.
DUMPS = {
    "small": ["enwiki-latest-*", "articles-5-*"],
    "large": ["articles-[12].*", "articles-5-*"],
}
REDIRECT = """<page><title>{} ({})</title><ns>0</ns><id>{}</id><redirect title={} />
<revision><text>#REDIRECT</text></revision></page>"""
NEW_ARTICLE = """<mediawiki xml:lang="en">
<page><title>New {0}</title><id>199999999{0}</id><revision>
<text>The band toured in 1999.&lt;ref&gt;http://example.org/{0}&lt;/ref&gt;</text>
</revision></page></mediawiki>"""
CLAIMS = """
    SELECT sentence FROM tdb.cited_sentences WHERE place = 'prose' AND length(sentence) > 40
    GROUP BY sentence ORDER BY md5(sentence) LIMIT 200
"""
SEARCH = "SELECT * FROM tdb.find_sources(%s{})"
SENTENCES = "SELECT * FROM tdb.find_sentences(%s)"
# The views that hold what each format does.
FORMATS = {"csp": ["cited_sentences"], "wccc": ["articles", "citations", "sources"]}


def searches(timings: Timings, claims: list[str], folder: Path) -> None:
    (file := folder / "claims.txt").write_text("\n".join(claims), encoding="utf-8")
    floor = seconds(each(SEARCH.format(""), claims), 3)
    jobs = {"cli": cli("find", claims[0]), "api": partial(tdb.find, claims[0])}
    timings.time("find", floor / len(claims), 5, sql=each(SEARCH.format(""), claims[:1]), **jobs)
    for options, keywords, arguments_in_sql in [
        ("", {}, ""),
        ("--kind book", {"kinds": "book"}, ", kinds => '{book}'"),
        ("--domain nature.com", {"domains": "nature.com"}, ", domains => '{nature.com}'"),
        ("--from-year 2015", {"from_year": 2015}, ", from_year => 2015"),
    ]:
        timings.time(
            f"find 200 {options}".strip(),
            floor,
            cli=cli("find", "--file", file, *options.split()),
            api=partial(tdb.find, claims, **keywords),
            sql=each(SEARCH.format(arguments_in_sql), claims),
        )
    timings.time(
        "find 200 --save",
        floor,
        cli=cli("find", "--file", file, "--save", "cli"),
        api=partial(tdb.find, claims, save="api"),
    )
    for form in ("bibtex", "ris", "wikitext"):
        timings.time(
            f"find 200 --format {form}",
            floor,
            cli=cli("find", "--file", file, "--format", form),
            api=lambda form=form: bibliography.write(tdb.find(claims).dicts(), form),
        )
    timings.eight_readers("find_sources", SEARCH.format(""), claims * 2)


def checks(timings: Timings, claims: list[str], folder: Path) -> None:
    floor = seconds(each(SENTENCES, claims[:50])) / 50
    jobs = {"api": partial(tdb.find_sentences, claims[0]), "sql": each(SENTENCES, claims[:1])}
    timings.time("find_sentences", floor, 5, **jobs)
    (file := folder / "checked.txt").write_text("\n".join(claims[:10]), encoding="utf-8")
    tdb.check(claims[10])  # A program loads the models once, and the command each time.
    timings.time(
        "check 10",
        10 * floor,
        cli=cli("check", "--file", file, "--save", "cli", "-o", folder / "cli.html"),
        api=partial(tdb.check, claims[:10], save="api", output=folder / "api.html"),
    )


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


def redirects(timings: Timings, folder: Path) -> None:
    """Ten for each article. Their two loads go to two corpora that hold the same articles."""
    titles = [title for (title,) in tdb.query("SELECT DISTINCT title FROM tdb.articles")] * 10
    pages = (REDIRECT.format(escape(t), n, 10**10 + n, quoteattr(t)) for n, t in enumerate(titles))
    file = folder / "redirects.xml"
    file.write_text(f"<mediawiki>{''.join(pages)}</mediawiki>", encoding="utf-8")
    tdb.load_wikipedia(file)
    timings.time(
        "load redirects",
        copy_of(timings, "redirects", folder),
        cli=cli("load", "wikipedia", file, "--corpus", "cli wikipedia"),
        api=partial(tdb.load_wikipedia, file, corpus="api wikipedia"),
    )


def pruning(timings: Timings, dumps: list[Path], folder: Path) -> None:
    """An export that lacks one file and the redirects. The floor is reading it."""
    (export := folder / "export").mkdir()
    with (export / "SHA256SUMS").open("w") as sums:
        for n, dump in enumerate(dumps[:-1]):
            (part := export / f"enwiki-2026-01-01-p{n}p{n}.xml.bz2").symlink_to(dump.resolve())
            print(hashlib.sha256(part.read_bytes()).hexdigest(), part.name, file=sums)
    timings.time(
        "load again --prune",
        seconds(lambda: list(articles(dumps[:-1]))),
        cli=cli("load", "wikipedia", export, "--prune", "--corpus", "cli wikipedia"),
        api=partial(tdb.load_wikipedia, export, prune=True, corpus="api wikipedia"),
    )


def ratings(timings: Timings, data: Path) -> None:
    file = data / "ratings/perennial-sources.csv"
    jobs = {"cli": cli("load", "ratings", file), "api": partial(tdb.load_ratings, file)}
    timings.time("load ratings", bare_copy(timings.conn, file), **jobs)


def reads(timings: Timings) -> None:
    """With ratings loaded, which tdb.sources looks up."""
    for view in ["cited_sentences", "sources", "identifiers", "categories", "redirects"]:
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
    dumps = [path for name in DUMPS[size] for path in sorted((data / "wikipedia").glob(name))]
    tdb.load_wikipedia(dumps)
    [(count,)] = tdb.query("SELECT articles FROM tdb.corpora")
    settle(timings.conn)
    claims = [claim for (claim,) in timings.conn.execute(CLAIMS)]
    searches(timings, claims, folder)
    checks(timings, claims, folder)
    exports(timings, folder)
    loads(timings, dumps, folder)
    redirects(timings, folder)
    pruning(timings, dumps, folder)
    additions(timings, folder)
    ratings(timings, data)
    reads(timings)
    drop(timings)
    return f"{count:,} articles"


if __name__ == "__main__":
    compare_sizes(partial(measure, arguments(__doc__).parse_args().data))
