"""Fetch files over HTTP, so that an interrupted download resumes and a damaged one is not kept."""

import hashlib
import logging
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import filelock
import requests
import resumable  # type: ignore[import-untyped]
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
    with _explaining(url):
        response = requests.get(url, **_options())
        if response.status_code in (403, 404):  # object stores say 403 for a missing file
            return None
        response.raise_for_status()
        return response.text


def describe(url: str) -> tuple[int, str]:
    """A file's size, or 0 if it is unknown, and a text that changes whenever the file does."""
    with _explaining(url):
        response = requests.head(url, allow_redirects=True, **_options())
        response.raise_for_status()
    size = int(response.headers.get("Content-Length", 0))
    return size, f"{size} {response.headers.get('ETag')} {response.headers.get('Last-Modified')}"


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

        def report(blocks: int, block_size: int, _size: int) -> None:
            progress(done + blocks * block_size, total or None)

        for download, size in sizes.items():
            with _explaining(download.url):
                _fetch_one(download, size, report)
            done += size
            progress(done, total or None)


def _fetch_one(download: Download, size: int, report: Callable[[int, int, int], None]) -> None:
    draft, pauses = download.draft, iter(PAUSES)
    may_start_over = draft.exists()  # what an earlier command left may be what is damaged
    while True:
        if size and _size(draft) >= size and not matches(draft, download.digest):
            draft.unlink()
        before = _size(draft)
        try:
            expected = {"sha256sum": download.digest, "filesize": size or None}
            resumable.urlretrieve(download.url, draft, report, **expected, **_options())
        except (requests.RequestException, resumable.DownloadError) as error:
            if resumable.DownloadCheck.checksum_mismatch in error.args:
                draft.unlink()
                if not may_start_over:
                    raise TdbError(
                        f"{download.url} does not match its SHA-256 digest. "
                        "Run the command again, or use another mirror."
                    ) from None
                may_start_over = False
            elif _size(draft) <= before:
                if (pause := next(pauses, None)) is None:
                    raise
                time.sleep(pause)
        else:
            draft.replace(download.path)
            return


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _options() -> dict[str, Any]:
    """Wikimedia asks clients to name themselves. Ranges count the bytes of the file as stored."""
    headers = {"User-Agent": f"tdb/{VERSION} (loads Wikipedia into PostgreSQL)"}
    return {"headers": headers | {"Accept-Encoding": "identity"}, "timeout": TIMEOUT}


@contextmanager
def _explaining(url: str) -> Iterator[None]:
    try:
        yield
    except (requests.RequestException, resumable.DownloadError) as error:
        cause: BaseException = error
        while deeper := cause.__cause__ or cause.__context__:
            cause = deeper
        raise TdbError(
            f"Cannot download {url}: {cause}. Check the address and the network. "
            "Run the command again, and it resumes."
        ) from error
