"""Fetch files with libcurl. An interrupted download resumes, and a damaged one is not kept."""

import hashlib
import logging
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import filelock
import pycurl  # type: ignore[import-untyped]
from rich.filesize import decimal

from tdb.db import Progress, TdbError
from tdb.sql import VERSION

TIMEOUT = 60  # seconds of silence
PAUSES = (1, 5, 30)  # seconds before each new attempt, when the last one got no further

log = logging.getLogger("tdb")


class Download(NamedTuple):
    """A file to fetch, and its SHA-256 digest if one is published."""

    url: str
    path: Path
    digest: str | None

    @property
    def draft(self) -> Path:
        """Where its bytes lie until they are all there and verified."""
        return self.path.with_name(f"{self.path.name}.partial")


def matches(path: Path, digest: str | None) -> bool:
    """Whether the file exists, and has the digest if there is one."""
    if not (path.is_file() and digest):
        return path.is_file()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == digest


def read_text(url: str) -> str | None:
    """A small page or file, or None if the server has no such thing."""
    with _request(url) as curl:
        try:
            return str(curl.perform_rb(), "utf-8-sig", "replace")
        except pycurl.error:
            if curl.getinfo(pycurl.RESPONSE_CODE) in (403, 404):  # object stores say 403
                return None
            raise


def describe(url: str) -> tuple[int, int]:
    """A file's size and the time of its last change. Each is 0 if the server does not tell."""
    with _request(url) as curl:
        curl.setopt(pycurl.NOBODY, True)
        curl.setopt(pycurl.OPT_FILETIME, True)
        curl.perform()
        size = curl.getinfo(pycurl.CONTENT_LENGTH_DOWNLOAD_T)
        return max(size, 0), max(curl.getinfo(pycurl.INFO_FILETIME), 0)


def fetch(downloads: Sequence[Download], folder: Path, progress: Progress) -> None:
    """Fetch the files that `folder` lacks. One at a time, since Wikimedia limits connections."""
    folder.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder / ".lock"):
        sizes = {it: describe(it.url)[0] for it in downloads if not matches(it.path, it.digest)}
        if not sizes:
            return
        total = sum(sizes.values())
        needed = total - sum(_size(download.draft) for download in sizes)
        if needed > (free := shutil.disk_usage(folder).free):
            raise TdbError(
                f"The download needs {decimal(needed)}, and {folder} has {decimal(free)} free. "
                "Free some space, or download it elsewhere and name that folder."
            )
        log.info(
            "Downloading %s to %s, where it stays until you delete it.", decimal(needed), folder
        )
        done = 0

        def report(position: int) -> None:
            progress(done + position, total or None)

        for download, size in sizes.items():
            _fetch_one(download, size, report)
            done += size


def _fetch_one(download: Download, size: int, report: Callable[[int], None]) -> None:
    # What an earlier command left may be what is damaged, and then a fresh start mends it.
    for _ in range(2 if download.draft.exists() else 1):
        if not size or _size(download.draft) < size:
            _complete(download, report)
        if matches(download.draft, download.digest):
            download.draft.replace(download.path)
            return
        download.draft.unlink()
    raise TdbError(
        f"{download.url} does not match its SHA-256 digest. "
        "Run the command again, or use another mirror."
    )


def _complete(download: Download, report: Callable[[int], None]) -> None:
    """Append what the draft lacks. A broken transfer resumes as long as it gets further."""
    pauses = iter(PAUSES)
    with _request(download.url) as curl, download.draft.open("ab") as draft:
        furthest = draft.tell()
        while True:
            try:
                _append(curl, draft, report)
                return
            except pycurl.error as error:
                if error.args[0] == pycurl.E_RANGE_ERROR and draft.tell():  # it cannot resume
                    draft.seek(draft.truncate(0))
                elif draft.tell() > furthest:
                    furthest, pauses = draft.tell(), iter(PAUSES)
                elif (pause := next(pauses, None)) is None:
                    raise
                else:
                    time.sleep(pause)


def _append(curl: pycurl.Curl, file: BinaryIO, report: Callable[[int], None]) -> None:
    failures: list[OSError] = []

    def write(block: bytes) -> int:
        try:
            file.write(block)
        except OSError as error:  # PycURL would print it, and raise an error of its own
            failures.append(error)
            return 0
        report(file.tell())
        return len(block)

    curl.setopt(pycurl.RESUME_FROM_LARGE, file.tell())
    curl.setopt(pycurl.WRITEFUNCTION, write)
    try:
        curl.perform()
    finally:
        if failures:
            raise failures[0]


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


@contextmanager
def _request(url: str) -> Iterator[pycurl.Curl]:
    options = {
        pycurl.URL: url.encode(),
        pycurl.USERAGENT: f"tdb/{VERSION} (loads Wikipedia into PostgreSQL)",  # as Wikimedia asks
        pycurl.PROTOCOLS: pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS,
        pycurl.FOLLOWLOCATION: True,
        pycurl.FAILONERROR: True,
        pycurl.CONNECTTIMEOUT: TIMEOUT,
        pycurl.LOW_SPEED_TIME: TIMEOUT,
        pycurl.LOW_SPEED_LIMIT: 1,
        pycurl.NOPROGRESS: False,
        pycurl.XFERINFOFUNCTION: lambda *sizes: None,  # Python sees Ctrl-C only in a callback
    }
    with closing(pycurl.Curl()) as curl:
        try:
            for option, value in options.items():
                curl.setopt(option, value)
            yield curl
        except pycurl.error as error:
            raise TdbError(
                f"Cannot download {url}: {error.args[-1]}. Check the address and the network. "
                "Run the command again, and it resumes."
            ) from error
