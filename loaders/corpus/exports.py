"""Turn a file, a folder, a URL or a wiki's name into the verified parts of a Wikimedia export.

An export lies in WIKI/YYYY-MM-01/xml/bzip2/. Its SHA256SUMS appears when it is complete.
"""

import datetime
import hashlib
import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from tdb.db import Progress, TdbError
from tdb.db.server import default_home
from tdb.loaders.corpus import downloads
from tdb.loaders.corpus.downloads import Download, NotFoundError, RefusedError

SITE = "https://dumps.wikimedia.org"
SUMS = "SHA256SUMS"
PARTS_FOLDER = "xml/bzip2"

_DATE = r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])"
_WIKI = re.compile(r"[a-z][a-z0-9_]*wik(?:i[a-z]*|tionary)")
_DUMP = re.compile(r"\w[^/\\]*\.xml(?:-p\d+p\d+)?(?:\.(?:bz2|gz|xz|zst))?", re.IGNORECASE)
# A page with very many revisions is split by revision, as in p12r1r500.
_PART = re.compile(rf"(\w+)-({_DATE})-p\d+(?:[pr]\d+)+\.xml\.\w+")

log = logging.getLogger("tdb")


class Export(NamedTuple):
    """Local files in page order. They are complete if they are all of one export, and verified."""

    parts: list[Path]
    complete: bool = False
    date: datetime.date | None = None
    wiki: str | None = None


def locate(name: str | os.PathLike[str], progress: Progress | None = None) -> Export:
    """The files that a name stands for, downloaded if need be. Progress counts bytes."""
    path, progress = Path(name), progress or (lambda done, total: None)
    if isinstance(name, str) and re.match("https?://", name, re.IGNORECASE):
        return _from_url(name, progress)
    if path.is_dir():
        return _from_folder(path, progress)
    if path.exists() or str(name) == "-":
        return Export([path])
    if isinstance(name, str) and _WIKI.fullmatch(name):
        site = (os.environ.get("TDB_DUMPS_URL") or SITE).rstrip("/")
        return _from_url(f"{site}/other/mediawiki_content_current/{name}", progress)
    raise TdbError(
        f"There is no file or folder {name}. Name a dump, an export's folder or URL, "
        "or a wiki such as simplewiki."
    )


def _from_folder(top: Path, progress: Progress) -> Export:
    dated = sorted(top.glob(f"????-??-??/{PARTS_FOLDER}"), reverse=True)
    dated.sort(key=lambda folder: not (folder / SUMS).is_file())
    folder = next((it for it in (top, top / PARTS_FOLDER, *dated) if _dumps_in(it)), None)
    if not folder:
        raise TdbError(f"{top} holds no dump. Name a folder of .xml or .xml.bz2 files.")
    parts, sums = _dumps_in(folder), folder / SUMS
    digests = _digests(sums.read_text("utf-8-sig", "replace"), sums) if sums.is_file() else {}
    listed = [part for part in parts if part.name in digests]
    done, total = 0, sum(part.stat().st_size for part in listed)
    for part in listed:
        if not downloads.matches(part, digests[part.name]):
            raise TdbError(f"{part} does not match {SUMS}: it is damaged. Download it again.")
        done += part.stat().st_size
        progress(done, total)
    if missing := len(digests) - len(listed):
        log.info("%s lacks %s of the %s parts that %s lists.", folder, missing, len(digests), SUMS)
    return _export(parts, verified=len(listed) == len(digests) == len(parts))


def _from_url(url: str, progress: Progress) -> Export:
    url = url.removesuffix(SUMS).rstrip("/")
    if _DUMP.fullmatch(name := unquote(urlsplit(url).path.rpartition("/")[2])):
        return _from_file_url(url, name, progress)
    for folder, digests in _complete_exports(url):
        export = _export([Path(name) for name in digests], verified=True)
        cache = _cache(f"{export.wiki}-{export.date}" if export.wiki else _short_hash(folder))
        files = [
            Download(f"{folder}/{quote(it.name)}", cache / it, digests[it.name])
            for it in export.parts
        ]
        try:
            downloads.fetch(files, cache, progress)
            return export._replace(parts=[file.path for file in files])
        except NotFoundError:  # A mirror may copy the list of parts before the parts.
            log.info("Passing over %s, which lacks a part that its %s lists.", folder, SUMS)
    raise TdbError(
        f"{url} has no complete export, which is one with a {SUMS} and every part that it lists. "
        "Check the name, or choose an earlier month."
    )


def _from_file_url(url: str, name: str, progress: Progress) -> Export:
    """A name such as "latest" is used again, so each version of the file gets its own folder."""
    digest = _published(url.rpartition("/")[0], is_expected=False).get(name)
    folder = _cache(_short_hash(digest or f"{url} {downloads.describe(url)}"))
    downloads.fetch([Download(url, folder / name, digest)], folder, progress)
    return _export([folder / name], verified=False)


def _complete_exports(url: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The URLs of parts with their digests, newest first. `url` is theirs, a date's or a wiki's."""
    if re.search(f"/{_DATE}$", url):
        url = f"{url}/{PARTS_FOLDER}"
    if digests := _published(url, is_expected=url.endswith(PARTS_FOLDER)):
        yield url, digests
    elif not url.endswith(PARTS_FOLDER):
        with suppress(NotFoundError):
            dates = re.findall(rf'href="[^"]*?({_DATE})/?"', downloads.read_text(f"{url}/"))
            for date in sorted(set(dates), reverse=True):
                yield from _complete_exports(f"{url}/{date}")


def _published(folder: str, *, is_expected: bool) -> dict[str, str]:
    """The digests of a folder's dumps. An object store answers 403 for a file that it lacks."""
    with suppress(NotFoundError) if is_expected else suppress(NotFoundError, RefusedError):
        return _digests(downloads.read_text(f"{folder}/{SUMS}"), f"{folder}/{SUMS}")
    return {}


def _digests(text: str, source: str | Path) -> dict[str, str]:
    """The dumps that the output of sha256sum lists."""
    digests = {}
    for line in filter(str.strip, text.splitlines(keepends=True)):
        entry = re.fullmatch(r"([0-9a-fA-F]{64})\s+\*?(?:\./)?([^/\\]+)", line.strip())
        if entry and _DUMP.fullmatch(entry[2]):
            digests[entry[2]] = entry[1].lower()
        elif not (entry and line.endswith("\n")):  # a list that is cut off would seem complete
            raise TdbError(
                f"{source} is damaged: {line.strip()[:160]!r} is not a digest and a file's name. "
                "Download it again."
            )
    return digests


def _export(parts: list[Path], *, verified: bool) -> Export:
    parts = sorted(parts, key=lambda it: ([*map(int, re.findall(r"\d+", it.name))], it.name))
    names = {found.groups() if (found := _PART.fullmatch(it.name)) else None for it in parts}
    if len(names) > 1 or not (name := names.pop()):
        return Export(parts)
    return Export(parts, verified, datetime.date.fromisoformat(name[1]), name[0])


def _dumps_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if _DUMP.fullmatch(path.name) and path.is_file()]


def _cache(name: str) -> Path:
    return default_home() / "downloads" / name


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
