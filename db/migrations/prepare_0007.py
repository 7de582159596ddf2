"""Fill the two tables from which migration 0007 rebuilds a corpus of release 0.1.0.

The migration's own `prepare` would call today's extractor, so its result would change with each
release. Its file is frozen, so this runs in place of that function. It reads from a source's
wikitext only what keeps a search safe and whole. The next load extracts each page afresh.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from types import ModuleType
from typing import Any

import psycopg
from publicsuffixlist import PublicSuffixList
from sentencex import segment

Row = tuple[Any, ...]

_NOTICE = re.compile(r"\{\{\s*(retracted|expression of concern|erratum|predatory)\b", re.I)
_RETRACTED_TITLE = re.compile(r"\|\s*title\s*=\s*[\[(]?(?:RETRACTED\b|Retracted[:\])])")
_USURPED = re.compile(r"(?:\{\{|\|\s*(?:url-status|dead-?url)\s*=)\s*(usurped|unfit)", re.I)
_ARCHIVED = re.compile(r"\|\s*archive-?url\s*=\s*(https?://[^\s|}]+)", re.I)
_LIVE = re.compile(r"\|\s*(?:url-status\s*=\s*live|dead-?url\s*=\s*no)", re.I)
_DEAD = re.compile(r"\|\s*url-status\s*=\s*dead|\{\{\s*dead ?link", re.I)
_TITLE = re.compile(r"\|\s*title\s*=([^|}]*\w[^|}]*)")
_FIRST_PRINTED = 1450


def prepare(migration: ModuleType, conn: psycopg.Connection[Any]) -> None:
    """The tables and the queries of the stored rows are the migration's own."""
    # A publication for all tables leaves out an unlogged one, which then needs no key.
    conn.execute(migration._DERIVED.replace("CREATE TABLE", "CREATE UNLOGGED TABLE"))
    migration._derive(conn, "derived_sources", migration._STORED_SOURCES, _sources)
    migration._derive(conn, "derived_articles", migration._STORED_ARTICLES, _articles)


def _sources(rows: Iterable[Row]) -> Iterator[Row]:
    for *key, _, _, wikitext, year, date, domain, identifiers in rows:
        is_notice = bool(_NOTICE.match(wikitext)) and wikitext.count("{{") == 1
        if year and year < _FIRST_PRINTED and "{{" not in wikitext:
            year = date = None  # It was a page number.
        title = None if identifiers else _TITLE.search(wikitext)
        work = title and re.sub(r"[\W_]", "", title[1].lower()) + f"||{year or ''}"
        warnings = [name.lower() for name in _NOTICE.findall(wikitext) + _USURPED.findall(wikitext)]
        warnings += ["retracted"] if _RETRACTED_TITLE.search(wikitext) else []
        archived = _ARCHIVED.search(wikitext)
        is_dead = _DEAD.search(wikitext) or (archived and not _LIVE.search(wikitext))
        status = "usurped" if _USURPED.search(wikitext) else "dead" if is_dead else None
        yield (
            *key, is_notice, year, identifiers, work, date, _site(domain),
            archived and archived[1], status, list(dict.fromkeys(warnings)),
        )  # fmt: skip


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()


def _site(host: str | None) -> str | None:
    return host if not host or host[-1].isdigit() else _suffixes().privatesuffix(host) or host


def _articles(rows: Iterable[Row]) -> Iterator[Row]:
    """The cited sentences stay as they are. The others take the place of one on their line."""
    for *key, language, text, cited in rows:
        ids, previous, starts, lengths, places, sections = (
            [sentence[column] for sentence in cited] for column in range(6)
        )
        place_at = dict(zip(starts, places, strict=True))
        by_line = {text.rfind("\n", 0, start): place for start, place in place_at.items()}
        for line in re.finditer(r"\S.*", text):
            start = line.start()
            place = by_line.get(start - 1, "heading" if line[0] in sections else "prose")
            for sentence in segment(language, line[0]):
                before = bisect_right(starts, start) - 1
                if sentence.strip() and (before < 0 or start >= starts[before] + lengths[before]):
                    place_at[start] = place
                start += len(sentence)
        yield (
            *key,
            sorted(place_at),
            "".join(place_at[start][0] for start in sorted(place_at)),
            ids,
            [re.sub(r"\s+", " ", text[a:b]) for a, b in zip(previous, starts, strict=True)],
        )
