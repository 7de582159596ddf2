"""Find a corpus by name, or create it for a wiki."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from tdb import sql
from tdb.db import Connection, TdbError

_MAX_NAME = 200

# PostgreSQL's stemmers, by Wikipedia's language code. Other languages are indexed unstemmed.
_STEMMERS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "es": "spanish", "et": "estonian", "eu": "basque", "fi": "finnish",
    "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian",
    "id": "indonesian", "it": "italian", "lt": "lithuanian", "nb": "norwegian", "ne": "nepali",
    "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian",
    "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip


class Wiki(NamedTuple):
    """Where pages come from. Page ids and titles mean something only within one wiki."""

    language: str
    site: str | None  # What precedes a title in a page's URL.

    def __str__(self) -> str:
        return urlsplit(self.site).netloc if self.site else f"a wiki in {self.language!r}"


def language_of(code: str) -> str:
    """The language that a wiki is written in: pt for "pt-BR", en for "simple" and "en-simple"."""
    return code.partition("-")[0].lower().replace("simple", "en")


def wikipedia(code: str) -> Wiki:
    """The Wikipedia with this language code, for the formats that do not name their wiki."""
    if not re.fullmatch("[a-z]{2,3}", language := language_of(code)):
        raise TdbError(f"{code!r} is not the code of a Wikipedia. Give one such as en or it.")
    return Wiki(language, f"https://{code.lower()}.wikipedia.org/wiki/")


def corpus_for(conn: Connection, name: str, wiki: Wiki) -> int:
    """The id of the corpus, created if need be. Refuses a corpus of another wiki."""
    if not (name.strip() and name.isprintable() and len(name) <= _MAX_NAME):
        raise TdbError(f"Give the corpus a name of 1 to {_MAX_NAME} characters of plain text.")
    queries = sql.queries("corpus/corpora")
    wanted = {"name": name, "config": _STEMMERS.get(wiki.language), **wiki._asdict()}
    conn.execute(queries["create"], wanted)
    found, language, site = conn.execute(queries["describe"], wanted).fetchall()[0]
    held = Wiki(language, site)
    if held.language != wiki.language or (held.site and wiki.site and str(held) != str(wiki)):
        raise TdbError(
            f"Corpus {name!r} holds pages of {held}, and these are from {wiki}. "
            "Give them their own corpus with --corpus NAME."
        )
    return int(found)
