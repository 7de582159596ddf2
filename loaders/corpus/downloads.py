"""Fetch files over HTTP. An interrupted download resumes, and a damaged one is not kept."""

import hashlib
import io
import logging
import os
import shutil
import ssl
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO, NamedTuple

import filelock
import requests
import urllib3
from requests.adapters import HTTPAdapter
from rich.filesize import decimal

from tdb.db import Progress, TdbError
from tdb.sql import VERSION

TIMEOUT = 60  # seconds of silence
BLOCK = 2**14

log = logging.getLogger("tdb")


class _Retry(urllib3.Retry):
    def sleep_for_retry(self, response: urllib3.BaseHTTPResponse) -> bool:
        if seconds := self.get_retry_after(response):
            log.info("The server is busy, and asks to wait %.0f s.", seconds)
        return super().sleep_for_retry(response)


# Five more attempts in half a minute, or after as long as the server's Retry-After asks.
RETRY = _Retry(
    total=5,
    other=0,  # A certificate that is not trusted stays so.
    backoff_factor=1,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    raise_on_status=False,
)


class NotFoundError(TdbError):
    """The server has no such file."""


class RefusedError(TdbError):
    """The server does not serve this client."""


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


def read_text(url: str) -> str:
    """A small page or file."""
    _complete(url, content := io.BytesIO(), lambda position: None)
    return content.getvalue().decode("utf-8-sig", "replace")


def describe(url: str) -> tuple[int, str | None]:
    """A file's size, or 0 if the server does not tell, and the time of its last change."""
    with _request("HEAD", url) as response:
        size = response.headers.get("Content-Length", "")
        return int(size) if size.isdecimal() else 0, response.headers.get("Last-Modified")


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
            with download.draft.open("ab") as draft:
                _complete(download.url, draft, report)
        if matches(download.draft, download.digest):
            download.draft.replace(download.path)
            return
        download.draft.unlink()
    raise TdbError(
        f"{download.url} does not match its SHA-256 digest. "
        "Run the command again, or use another mirror."
    )


def _complete(url: str, file: BinaryIO, report: Callable[[int], None]) -> None:
    """Append what the file lacks. A transfer that gets further earns a fresh set of attempts."""
    furthest, retry = file.tell(), RETRY
    while True:
        with _request("GET", url, start=file.tell()) as response:
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:  # The server cannot resume.
                file.seek(file.truncate(0))
            try:
                while block := response.raw.read1(BLOCK):
                    file.write(block)
                    report(file.tell())
                return
            except urllib3.exceptions.HTTPError as error:
                if file.tell() > furthest:
                    furthest, retry = file.tell(), RETRY
                retry = retry.increment("GET", url, error=urllib3.exceptions.ProtocolError(error))
                retry.sleep()


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


@contextmanager
def _request(method: str, url: str, start: int = 0) -> Iterator[requests.Response]:
    """requests itself reads the variables for proxies, REQUESTS_CA_BUNDLE and CURL_CA_BUNDLE."""
    contact = "".join(f"; {word}" for word in os.environ.get("TDB_CONTACT", "").split())
    headers: dict[str, str | bytes] = {
        "User-Agent": f"tdb/{VERSION} (loads Wikipedia into PostgreSQL{contact})".encode(),
        "Accept-Encoding": "identity",
        **({"Range": f"bytes={start}-"} if start else {}),
    }
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        named = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
        session.verify = named or ssl.get_default_verify_paths().cafile or True
        try:
            with session.request(
                method, url, headers=headers, stream=True, timeout=TIMEOUT
            ) as response:
                if not response.ok:
                    raise _refusal(url, response)
                yield response
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise _failure(url, error) from error


def _refusal(url: str, response: requests.Response) -> TdbError:
    answer = f"Cannot download {url}: the server answers {response.status_code} {response.reason}."
    match response.status_code:
        case HTTPStatus.NOT_FOUND | HTTPStatus.GONE:
            return NotFoundError(f"{answer} Check the address.")
        case HTTPStatus.UNAUTHORIZED | HTTPStatus.FORBIDDEN:
            return RefusedError(
                f"{answer} Wikimedia asks each client for a contact, so set TDB_CONTACT to your "
                "e-mail address, or name a mirror in TDB_DUMPS_URL."
            )
    return TdbError(f"{answer} Run the command again later, and it resumes.")


def _failure(url: str, error: BaseException) -> TdbError:
    if isinstance(error, requests.exceptions.SSLError):
        fix = "If your network has its own certificate authority, name its file in SSL_CERT_FILE."
    elif isinstance(error, requests.exceptions.ProxyError):
        fix = "Check the proxy that https_proxy or http_proxy names."
    else:
        fix = "Check the address and the network. Run the command again, and it resumes."
    while cause := error.__cause__ or error.__context__:  # The innermost error is the plainest.
        error = cause
    return TdbError(f"Cannot download {url}: {error}. {fix}")
