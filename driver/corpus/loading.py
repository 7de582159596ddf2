"""Load Wikipedia dumps, WCCC and CSP into a corpus."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path

from tdb.db import Progress, Rows, TdbError, connect, locks
from tdb.loaders.corpus import csp, dump, wccc
from tdb.loaders.corpus.corpora import wikipedia
from tdb.loaders.corpus.meta import open_meta
from tdb.loaders.corpus.pipeline import Format, Load
from tdb.loaders.pool import workers

log = logging.getLogger("tdb")

File = str | PathLike[str]


def load_wikipedia(
    dumps: File | Iterable[File],
    *,
    corpus: str = "wikipedia",
    scheduler: str | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """Extract the citations of MediaWiki XML dumps ("-" is standard input).

    Resumes where an interrupted call stopped, and replaces articles that have a newer revision.
    Returns each file's counts.
    """
    return _load(_paths(dumps), Format(dump.read, dump.parse), corpus, scheduler, progress, db)


def load_wccc(
    folder: File,
    *,
    corpus: str = "wikipedia",
    language: str = "en",
    scheduler: str | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """Load a folder with WCCC's meta.tsv, and its zip files in any folder below."""
    batches = sorted(Path(folder).rglob("[!.]*.zip"), key=_natural_order)
    if not batches or not (meta := Path(folder, "meta.tsv")).is_file():
        raise TdbError(f"{folder} is not WCCC. Name the folder with meta.tsv and the zip files.")
    with open_meta(meta, wikipedia(language)) as titles:
        format = Format(partial(wccc.read, titles), wccc.parse)
        return _load(batches, format, corpus, scheduler, progress, db)


def load_csp(
    files: File | Iterable[File],
    *,
    corpus: str = "wikipedia",
    meta: File | None = None,
    language: str = "en",
    scheduler: str | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """Load CSP files. Titles come from `meta`, or a meta.tsv beside the first file or above it."""
    paths = _paths(files)
    if meta is None and paths[0].is_file():
        nearby = (folder / "meta.tsv" for folder in paths[0].absolute().parents[:2])
        if meta := next(filter(Path.is_file, nearby), None):
            log.info("Taking titles from %s.", meta)
    if meta:  # `*.tsv` names it too
        paths = [path for path in paths if path.resolve() != Path(meta).resolve()]
    if not paths:
        raise TdbError(f"{meta} holds only the titles. Name CSP's own files, such as batch0.tsv.")
    with open_meta(Path(meta) if meta else None, wikipedia(language)) as titles:
        format = Format(partial(csp.read, titles), csp.parse)
        return _load(paths, format, corpus, scheduler, progress, db)


def _load(
    paths: list[Path],
    format: Format,
    corpus: str,
    scheduler: str | None,
    progress: Progress | None,
    db: str | None,
) -> Rows:
    with (
        connect(db) as writing,
        locks.exclusive(writing, "corpus", corpus),
        connect(db) as reading,
        workers(scheduler) as pool,
    ):
        summaries = Load(corpus, format, pool, writing, reading, progress).run(paths)
    if skipped := sum((summary.skipped for summary in summaries), Counter[str]()):
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
        log.info("Skipped pages: %s.", reasons)
    if any(summary.rejected for summary in summaries):
        log.info("The view tdb.rejected_pages says why each rejected page is left out.")
    return Rows(
        ["file", "read", "loaded", "skipped", "rejected", "citations", "unresolved"],
        [
            (path.name, s.read, s.loaded, s.skipped.total(), s.rejected, s.citations, s.unresolved)
            for path, s in zip(paths, summaries, strict=True)
        ],
    )


def _paths(files: File | Iterable[File]) -> list[Path]:
    paths = [Path(files)] if isinstance(files, str | PathLike) else [Path(file) for file in files]
    if not paths:
        raise TdbError("There is nothing to load. Name at least one file.")
    return paths


def _natural_order(path: Path) -> tuple[list[int], Path]:
    return [int(number) for number in re.findall(r"\d+", path.name)], path
