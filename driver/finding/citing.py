"""Who cites this? Tell an identifier from a claim, and say what a search for one found."""

import logging
import re

from tdb.loaders import identifiers

log = logging.getLogger("tdb")

# Sentences for an identifier, unless the user asks for another number.
DEFAULT_K = 1000

_NAMED = re.compile(r"(?i)(?P<scheme>[a-z][a-z2]+)(?:-1[03])?[: ] ?(?P<value>\S+|[\d -]+x?)")
_BARE = re.compile(
    r"(?P<DOI>10\.\d+/\S+)|(?P<ISBN>[\d-]{9,16}[\dXx])|(?P<PMC>PMC\d+)"
    r"|(?P<URL>(?:https?://|www\.|[\w.-]+\.[a-z]{2,}/)\S+)"
)


def as_identifier(text: str) -> str | None:
    """The identifier that is all of the text, such as "doi:10.1234/AB" or a link, normalised."""
    text = text.strip()
    found = []
    if bare := _BARE.fullmatch(text):
        found = identifiers.identify(str(bare.lastgroup), text)
    elif named := _NAMED.fullmatch(text):
        found = identifiers.normalise(f"{named['scheme']}:{named['value']}")
    return found[0] if found else None


def mention_count(identifier: str, sentences: int, k: int) -> None:
    """An empty list, or a list that was cut short, would pass for the whole answer."""
    if not sentences:
        log.info("No article of this corpus cites %s.", identifier[:300])
    elif sentences == k:
        log.info("These are the first %s sentences that cite it. -k shows more.", f"{k:,}")
