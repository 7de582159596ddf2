"""The verb `find`: encode claims, and hand each to the search in the database."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, Literal

from tdb import sql
from tdb.db import Connection, Progress, TdbError, connect, locks
from tdb.db.corpora import corpus_id
from tdb.finding import citing
from tdb.finding import claims as gather
from tdb.rows import Rows

log = logging.getLogger("tdb")

Mode = Literal["hybrid", "lexical", "dense"]
_Found = dict[str, list[tuple[Any, ...]]]

COLUMNS = (
    "claim", "rank", "identifier", "score", "source_title", "authors", "publisher", "date", "year",
    "kind", "domain", "url", "archive_url", "rating", "article", "article_url", "section",
    "sentence", "articles", "good_match", "warnings", "left_out",
)  # fmt: skip

_BATCH = 256
_SQL = sql.queries("search/find")


def find(
    claims: str | Iterable[str] | None = None,
    *,
    file: str | PathLike[str] | None = None,
    citation_needed: bool = False,
    article: str | None = None,
    disputed: str | None = None,
    corpus: str = "wikipedia",
    mode: Mode = "hybrid",
    k: int | None = None,
    kinds: str | Sequence[str] | None = None,
    domains: str | Sequence[str] | None = None,
    from_year: int | None = None,
    to_year: int | None = None,
    include_deprecated: bool = False,
    include_weak: bool | Literal["unsaved"] = False,
    save: str | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """The k best sources, or else ten, for each distinct claim. No good match gives no rows.

    For a DOI, ISBN, link or other identifier, the rows are the sentences that cite it.
    The claims are given, or read from a `file`, or are the `citation_needed` sentences of the
    corpus or of one `article`, or both sides of the close calls in the dataset `disputed`.
    `save` keeps the results in the view `tdb.found_sources`, in place of any of that name.
    `include_weak="unsaved"` returns weak results, and leaves them out of that view.
    """
    if sum(asked is not None for asked in (claims, file, citation_needed or None, disputed)) != 1:
        raise TdbError("Give exactly one of a claim, --file, --citation-needed and --disputed.")
    if article and not citation_needed:
        raise TdbError("--article chooses among the --citation-needed sentences. Give both.")
    if save is not None and not save.strip():
        raise TdbError("--save has no name. Give one to find the results by.")
    given = gather.texts(claims, file)
    options = {
        "corpus": corpus, "mode": mode,
        "k": 10 if k is None else _capped(k),
        "from_year": _capped(from_year), "to_year": _capped(to_year),
        "kinds": _listed(kinds), "domains": _listed(domains),
        "include_deprecated": include_deprecated, "include_weak": bool(include_weak),
    }  # fmt: skip
    with connect(db) as conn:
        wiki = corpus_id(conn, corpus)
        words = gather.searches(conn, wiki, given)
        texts = list(words)
        own_sentences = gather.needing_citation(conn, wiki, article) if citation_needed else {}
        if citation_needed:
            texts = list(own_sentences)
        elif disputed is not None:
            texts = gather.disputed_in(conn, disputed)
        mention_unfinished_load(conn, wiki)
        _mention_absent_kinds(conn, wiki, _listed(kinds) or [])
        found: _Found = {text: [] for text in texts}
        cited = {text: each for text in found if (each := citing.as_identifier(text))}
        for text, identifier in cited.items():
            found[text] = _citing(conn, identifier, options, _capped(k))
        texts = [text for text in found if text not in cited]
        if len(texts) == 1:
            _mention_reading(conn, wiki, texts[0])
        searches = _with_vectors(conn, wiki, [words.get(text, text) for text in texts], mode)
        for n, (text, (search, vector)) in enumerate(zip(texts, searches, strict=True), 1):
            asked = {"claim": search, "vector": vector, "own_sentences": own_sentences.get(text)}
            found[text] = conn.execute(_SQL["find"], asked | options).fetchall()
            if progress:
                progress(n, len(texts))
        if save is not None:
            _save(conn, wiki, save, found, include_weak is True)
    if texts or not cited:
        filtered = any([kinds, domains, from_year, to_year])
        _mention_unmatched({text: found[text] for text in texts}, filtered, bool(include_weak))
    return Rows(COLUMNS, [(text, *row) for text, rows in found.items() for row in rows])


def _citing(
    conn: Connection, identifier: str, options: dict[str, Any], k: int | None
) -> list[tuple[Any, ...]]:
    k = citing.DEFAULT_K if k is None else k
    asked = {"claim": identifier, "vector": None, "own_sentences": None, "mode": "lexical", "k": k}
    rows = conn.execute(_SQL["find"], options | asked).fetchall()
    citing.mention_count(identifier, len(rows), k)
    return rows


def _listed(names: str | Sequence[str] | None) -> list[str] | None:
    """Names, which commas may separate too."""
    joined = names if isinstance(names, str) else ",".join(names or ())
    return [name.strip() for name in joined.split(",") if name.strip()] or None


def _capped(number: int | None) -> int | None:
    """Within PostgreSQL's integers, so that the search's own limits give the answer."""
    return number and max(-(10**9), min(number, 10**9))


def _with_vectors(
    conn: Connection, corpus: int, texts: list[str], mode: Mode
) -> Iterator[tuple[str, list[float] | None]]:
    if not texts:
        return
    if mode != "lexical" and conn.execute(_SQL["has_vectors"], {"corpus_id": corpus}).fetchone():
        from tdb.embedding.vectors import encode_claims  # NumPy and the model are slow to load.

        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            read = conn.execute(_SQL["corrected"], {"corpus_id": corpus, "claims": batch})
            vectors = encode_claims(conn, corpus, [text for (text,) in read])
            assert vectors is not None
            yield from zip(batch, vectors.tolist(), strict=True)
        return
    if mode == "dense":
        raise TdbError("This corpus has no vectors. Run `tdb embed`, or leave out --mode dense.")
    if mode == "hybrid":
        log.info("Searching by words alone: `tdb embed` adds search by meaning.")
    yield from ((text, None) for text in texts)


def _save(conn: Connection, corpus: int, name: str, found: _Found, weak: bool) -> None:
    rows = []
    for text, sources in found.items():
        kept = [(text, *source) for source in sources]
        kept = [row for row in kept if weak or row[COLUMNS.index("good_match")]]
        unmatched = dict.fromkeys(COLUMNS) | {"claim": text, "good_match": False}
        rows += kept or [tuple(unmatched.values())]
    with locks.transaction(conn, "results", name), conn.cursor() as cursor:
        cursor.execute(_SQL["forget"], {"corpus_id": corpus, "name": name})
        with cursor.copy(_SQL["save"]) as copy:
            for position, row in enumerate(rows):
                copy.write_row((corpus, name, position, *row))
    log.info("Saved in the view tdb.found_sources, under the name %r.", name)


def mention_unfinished_load(conn: Connection, corpus: int) -> None:
    """A load's last articles wait in a queue before they enter the index."""
    [(queued,)] = conn.execute(_SQL["queued"], {"corpus_id": corpus})
    if queued:
        log.info(
            "A load has not finished, so %s cited sentences cannot be found yet. "
            "Wait for it, or run it again.",
            f"{queued:,}",
        )


def _mention_reading(conn: Connection, corpus: int, claim: str) -> None:
    """A mended word or a nickname may have been misread, so the user sees it."""
    [(mended, titles)] = conn.execute(_SQL["reading"], {"corpus_id": corpus, "claim": claim})
    if mended:
        log.info("Searching for: %s", mended[:300])
    if titles:
        log.info("The claim may also mean: %s", "; ".join(titles))


def _mention_absent_kinds(conn: Connection, corpus: int, kinds: list[str]) -> None:
    """A misspelt kind would otherwise look like a claim that nothing covers."""
    if not kinds:
        return
    known = [kind for (kind,) in conn.execute(_SQL["kinds"], {"corpus_id": corpus})]
    for kind in kinds:
        if kind.lower() not in known:
            log.info("No source is of the kind %r. Common kinds: %s.", kind, ", ".join(known[:8]))


def _mention_unmatched(found: _Found, filtered: bool, weak: bool) -> None:
    if not found:
        log.info("There is no claim to search for.")
    if not (unmatched := [text for text, rows in found.items() if not rows]):
        return
    which = ""
    if len(found) > 1:
        which = f" for {len(unmatched):,} of {len(found):,} claims, such as {unmatched[0][:80]!r}"
    log.info(
        "No good match%s%s.%s",
        " within these filters" if filtered else "",
        which,
        "" if weak else " --include-weak shows the closest sources all the same.",
    )
