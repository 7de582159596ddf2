"""Load Wikipedia dumps, WCCC and CSP into a corpus."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import partial
from os import PathLike
from pathlib import Path

from tdb.corpus.connections import connections
from tdb.corpus.parts import Part
from tdb.corpus.pipeline import Format, Load
from tdb.db import Progress, TdbError, connect, locks
from tdb.loaders.corpus import csp, dump, wccc
from tdb.loaders.corpus.exports import Export, locate
from tdb.loaders.corpus.meta import open_meta
from tdb.loaders.corpus.wikis import wikipedia
from tdb.loaders.pool import workers
from tdb.rows import Rows

log = logging.getLogger("tdb")

File = str | PathLike[str]

_MOST_WRITERS = 16
_TEMPLATES_SHOWN = 10


def load_wikipedia(
    dumps: File | Iterable[File],
    *,
    corpus: str = "wikipedia",
    prune: bool = False,
    force: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """Extract the citations of MediaWiki XML dumps.

    A dump is a file ("-" is standard input), an export's folder, the URL of either, or the name of
    a wiki such as "simplewiki". Resumes where an interrupted call stopped, and replaces articles
    that have a newer revision. `prune` removes the articles that two complete exports in a row
    lack, or with `force` this one alone. Returns each file's counts.
    """
    if force and not prune:
        raise TdbError("--force only changes what --prune removes. Give both, or neither.")
    exports = [locate(name, progress) for name in _listed(dumps)]
    if prune:
        _require_complete(exports)
    paths = [path for export in exports for path in export.parts]
    newest = max((export.date for export in exports if export.date), default=None)
    format = Format(dump.read, dump.parse)
    return _load(paths, format, corpus, scheduler, progress, db, newest, prune, force)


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
    with open_meta(meta) as name:
        format = Format(partial(wccc.read, wikipedia(language)), wccc.parse, name)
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
    paths = list(map(Path, _listed(files)))
    if meta is None and paths[0].is_file():
        nearby = (folder / "meta.tsv" for folder in paths[0].absolute().parents[:2])
        if meta := next(filter(Path.is_file, nearby), None):
            log.info("Taking titles from %s.", meta)
    if meta:  # `*.tsv` names it too
        paths = [path for path in paths if path.resolve() != Path(meta).resolve()]
    if not paths:
        raise TdbError(f"{meta} holds only the titles. Name CSP's own files, such as batch0.tsv.")
    with open_meta(Path(meta) if meta else None) as name:
        format = Format(partial(csp.read, wikipedia(language)), csp.parse, name)
        return _load(paths, format, corpus, scheduler, progress, db)


def _load(
    paths: list[Path],
    format: Format,
    corpus: str,
    scheduler: str | None,
    progress: Progress | None,
    db: str | None,
    export_date: date | None = None,
    prune: bool = False,
    force: bool = False,
) -> Rows:
    parts = list(map(Part, paths))
    with (
        connect(db) as conn,
        locks.exclusive(conn, "corpus", corpus),
        workers(scheduler) as pool,
        connections(db, min(max(2, pool.size // 2), _MOST_WRITERS)) as writers,
    ):
        Load(corpus, format, pool, conn, writers, progress, export_date, prune, force).run(parts)
    _tell_what_was_left_out(parts)
    if bugs := sum((part.bugs for part in parts), Counter[str]()):
        [(commonest, _)] = bugs.most_common(1)
        raise TdbError(
            f"{bugs.total():,} of the pages could not be read because of {commonest}. "
            "The others are loaded. Please report this, with a title from tdb.rejected_pages."
        )
    return Rows(
        ["file", "read", "loaded", "skipped", "rejected", "citations", "unresolved"],
        [
            (p.path.name, p.read, p.loaded, p.skipped.total(), p.rejected, p.citations,
             p.unresolved)
            for p in parts
        ],
    )  # fmt: skip


def _tell_what_was_left_out(parts: list[Part]) -> None:
    if skipped := sum((part.skipped for part in parts), Counter[str]()):
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
        log.info("Skipped pages: %s.", reasons)
    if any(part.rejected for part in parts):
        log.info("The view tdb.rejected_pages says why each rejected page is left out.")
    if templates := sum((part.unknown_templates for part in parts), Counter[str]()):
        commonest = templates.most_common(_TEMPLATES_SHOWN)
        log.info(
            "The commonest templates without a rule: %s. docs/extraction.md says how to add one.",
            ", ".join(f"{name} ({uses:,})" for name, uses in commonest),
        )


def _require_complete(exports: list[Export]) -> None:
    if len(exports) > 1 or not (exports[0].complete and exports[0].date):
        raise TdbError(
            "--prune needs one complete export: a wiki's name, or a folder with SHA256SUMS and "
            "every part that it lists. Nothing was loaded or removed."
        )


def _listed(files: File | Iterable[File]) -> list[File]:
    if not (listed := [files] if isinstance(files, str | PathLike) else list(files)):
        raise TdbError("There is nothing to load. Name at least one file.")
    return listed


def _natural_order(path: Path) -> tuple[list[int], Path]:
    return [int(number) for number in re.findall(r"\d+", path.name)], path
