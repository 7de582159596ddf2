"""Read ratings of publishers: Wikipedia's perennial sources, or any table of domains."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tdb.db.errors import TdbError
from tdb.loaders import identifiers
from tdb.loaders.tabular import Tabular, name_of, read_records

log = logging.getLogger("tdb")

_EXCLUDES = re.compile(r"(^|[,/|] ?)(deprecated|blacklist)", re.IGNORECASE)
_REQUIRED = {
    "domain": ("domain", "domains", "url", "urls", "website", "site", "host"),
    "rating": ("rating", "status", "reliability", "verdict", "label"),
}
_OPTIONAL = {"publisher": ("publisher", "name", "source")}
_QUOTED = re.compile(r"""(["'])(.+?)\1""")
_PATH = re.compile(r"(?:\w*:?//)?[^/]*(.*)")


class Address(NamedTuple):
    """A site, or the part of it under a path."""

    domain: str
    path: str


class Rating(NamedTuple):
    """All that a file says of one address."""

    domain: str
    path: str
    rating: str
    excluded: bool
    publisher: str | None


def read_ratings(file: Tabular) -> list[Rating]:
    """An address with several ratings keeps them all, and is excluded if any of them says so."""
    ratings: dict[Address, list[str]] = defaultdict(list)
    publishers: dict[Address, str | None] = {}
    for address, given, publisher in _read(file):
        ratings[address] += given
        publishers.setdefault(address, publisher or None)
    if not ratings:
        raise TdbError(f"{name_of(file)} has no row with both a domain and a rating.")
    return [
        Rating(
            *address,
            "; ".join(dict.fromkeys(given)),
            any(map(_EXCLUDES.search, given)),
            publishers[address],
        )
        for address, given in ratings.items()
    ]


def _read(file: Tabular) -> Iterator[tuple[Address, list[str], str]]:
    """Each address with its ratings and its publisher's name."""
    skipped = []
    for line, row in read_records(file, required=_REQUIRED, optional=_OPTIONAL):
        ratings, written = _items(row["rating"], r"\s*;\s*"), _items(row["domain"], r"[\s,;|]+")
        addresses = [address for address in map(_address, written) if address]
        if not (ratings and addresses):
            skipped.append(line)
            continue
        if row["domain"].startswith("[") and all(address.path for address in addresses):
            addresses = [_widen(address, row["publisher"]) for address in addresses]
        for address in addresses:
            yield address, ratings, row["publisher"]
    if skipped:
        log.info(
            "Rows without a domain or a rating were skipped: %s, the first on line %s.",
            len(skipped),
            skipped[0],
        )


def _items(cell: str, separator: str) -> list[str]:
    """The values in a cell. The perennial sources have lists, like ["Deprecated"]."""
    cell = unicodedata.normalize("NFKC", cell)
    if cell.startswith("["):
        return [item for _, item in _QUOTED.findall(cell)]
    return list(filter(None, re.split(separator, cell)))


def _address(written: str) -> Address | None:
    written = written.removeprefix("//").removeprefix("*").removeprefix(".")
    domain = identifiers.domain(written)
    if not domain or "." not in domain:
        return None
    # The rule that rates a source spells its URL the same way.
    path = re.sub("[?#]", "/", _PATH.sub(r"\1", written.lower(), count=1))
    return Address(domain, path.rstrip("/"))


def _widen(address: Address, publisher: str) -> Address:
    """The whole site, if the address is a page of the publisher's own.

    The perennial sources give Breitbart News only as breitbart.com/masthead. But Google Maps is
    not all of google.com, and Telesur's channel is not all of youtube.com.
    """
    words, site = re.findall(r"\w+", publisher.lower()), address.domain.partition(".")[0]
    own = len(site) > 2 and site in "".join(words)
    names_the_part = address.path.split("/")[1] in set(words) - {site}
    return Address(address.domain, "") if own and not names_the_part else address
