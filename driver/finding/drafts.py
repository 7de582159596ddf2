"""Pick out the sentences of a document that state something, and tell what it is about."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tdb import sql
from tdb.db import Connection
from tdb.loaders.documents import Block
from tdb.loaders.wikitext.sentences import split_sentences

_SQL = sql.queries("search/drafts")

_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_PRAISE = (
    r"best|greatest|finest|worst|overrated|underrated|wonderful|beautiful|brilliant|amazing|"
    r"remarkable|extraordinary|fascinating|inspiring|delightful|awful|terrible|boring|masterpiece"
)
_OPINION = re.compile(
    r"(?:^|(?<=[a-z,] ))(?<!War )I\b(?=['’]| [a-z])(?! (?:of|was|is|and|in)\b)"
    r"|^(?:My|We|Our|You|Your|Let['’]s|Sorry|Sure|Here (?:is|are)|Here['’]s)\b(?! [A-Z])"
    r"|^(?:See|Read|Click|Subscribe|Sign up|Please|Imagine) [a-z]"
    r"|\b(?:my|me|we|our|you|your|should|ought|deserves?)\b"
    r"|\b(?:[Aa]rguably|[Ff]rankly|[Hh]onestly|[Pp]ersonally)\b"
    rf"|\b(?:is|was|are|were|remains?) (?:\w+ly |one of |the |an? |his |her |their )*(?:{_PRAISE})"
    r"(?![\w-]| known| remembered)"
)
_BYLINE = re.compile(
    r"(?:(?:\w+ )?[Bb]y [A-Z]\S* [A-Z]\S*(?:[,.|·].{0,60})?"
    r"|(?:Published|Posted|(?:Last u|U)pdated) .{0,25}|(?:Photo|Image|Sources?|Credit): .*)"
)
_STOP = re.compile(r"""[.!。]["”’)]*$""")
_OPENING_SENTENCES = 3


class Sentence(NamedTuple):
    """A sentence as it was written, and where it stands."""

    text: str
    block: int
    start: int


def language_of(conn: Connection, corpus_id: int) -> str:
    """A document is taken to be in its corpus's language."""
    [(language,)] = conn.execute(_SQL["language"], {"corpus_id": corpus_id})
    return str(language)


def title_of(blocks: Sequence[Block]) -> str | None:
    """The heading that a document starts with."""
    return blocks[0].text if blocks and blocks[0].kind == "heading" else None


def sentences_of(blocks: Sequence[Block], language: str) -> list[Sentence]:
    """The writer's own sentences: not those of headings, code or quotations."""
    return [
        Sentence(text[start:end], number, start)
        for number, (kind, text) in enumerate(blocks)
        if kind in ("paragraph", "item") or (kind == "cell" and _STOP.search(text))
        for start, end in split_sentences(text, language)
        if re.search(r"\w", text[start:end])
    ]


def states_something(sentence: str, language: str) -> bool:
    """Questions, quotations, bylines and opinions do not, but an opinion with a figure does."""
    if sentence.endswith(("?", "？", ":")) or _QUOTED.fullmatch(sentence):
        return False
    if language != "en":
        return True
    is_opinion = _OPINION.search(_QUOTED.sub("", sentence)) and not re.search(r"\d", sentence)
    is_byline = _BYLINE.fullmatch(sentence) and not re.search(r"\b(?:is|was|are|were)\b", sentence)
    return not (is_opinion or is_byline)


def subject_of(
    conn: Connection, corpus_id: int, heading: str | None, sentences: Sequence[str]
) -> str | None:
    """The article that a text is about: one that its heading names, or that it starts with.

    A name that only occurs in the text will not do. "Ann Lee was born in Ohio" is not about Ohio,
    even if the corpus has no Ann Lee.
    """

    def names_in(text: str) -> list[tuple[str, str]]:
        return conn.execute(_SQL["names"], {"corpus_id": corpus_id, "text": text}).fetchall()

    def openings(written: str) -> int:
        """How many sentences start with the name, or with its last word as with a surname."""
        names = "|".join(map(re.escape, (written, written.split()[-1])))
        return sum(bool(re.match(rf"(?i)(?:the )?(?:{names})\b", each)) for each in sentences)

    opening = sentences[:_OPENING_SENTENCES]
    titled = [(openings(written), title) for title, written in names_in(heading or "")]
    is_unnamed = all(re.match(r"(?:He|She|It|They|His|Her|Born)\b", each) for each in opening[:1])
    if titled and (max(titled)[0] or is_unnamed):
        return max(titled)[1]
    for sentence in opening:
        for title, written in names_in(sentence):
            before = sentence.lower().partition(written.split()[0].lower())[0]
            if not re.search(r"\s[A-Z]|^[A-Z]\w+ (?:is|was)\b", sentence[: len(before)]):
                return title
        if re.search(r"\s[A-Z]", sentence):
            break
    return None
