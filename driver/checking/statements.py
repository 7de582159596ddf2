"""Turn a yes-or-no question into the statement that it asks about.

`known` are the titles and aliases that the corpus finds in a text, which need no capitals.
"""

import re
from collections.abc import Sequence

from tdb.checking.subjects import names

_YES_OR_NO = re.compile(
    r"(?i)(?P<verb>is|was|are|were|has|have|had|can|could|does|do|did)(?:n?['’]t)? "
    r"(?P<rest>\w.*?)(?<![.!])(?:\?\W*)?"
)
_ASKS = r"(?i:who|whom|whose|what|which|when|where|why|how)\b"
# People leave out the question mark, but "When it rains, snow melts" asks nothing. Nor does a name
# such as "WHO" or "How I Met Your Mother", which its capitals give away.
_OPEN_QUESTION = re.compile(
    rf"{_ASKS}.*\?\W*"
    rf"|(?!WHO)(?:{_ASKS} (?:is|was|are|were|do|does|did|has|have|can) |(?i:who|how) [a-z]).*"
)
_ARTICLE = r"(?i:(?:the|an?) )?"


def asserted(claim: str, known: Sequence[str] = ()) -> str:
    """The statement that a yes-or-no question asks about. "Wasn't it?" asks what "Was it?" does."""
    if not (question := _YES_OR_NO.fullmatch(claim)):
        return claim
    verb, rest = question["verb"].lower(), question["rest"]
    end = _subject_end(rest, known)
    return f"{rest[0].upper()}{rest[1:end]} {verb}{rest[end:]}."


def is_open_question(claim: str) -> bool:
    """Whether it asks who, when or how, and so has nothing to agree with."""
    return bool(_OPEN_QUESTION.fullmatch(claim))


def _subject_end(question: str, known: Sequence[str]) -> int:
    """A question's subject is its first name or word, with the next word if it owns that."""
    word = re.match(rf"{_ARTICLE}\S+?(?=['’]s | |$)", question)
    assert word
    end = word.end()
    if title := re.match(_pattern(known), question):
        end = max(end, title.end())
    if (found := names(question)) and found[0].start() < end < found[0].end():
        # "Was Tom Hale Venn's pupil?" starts with two names.
        two = title and " " in title[0] and question.startswith(("'s", "’s"), found[0].end())
        end = end if two else found[0].end()
        if end == len(question):  # The last word of "Is Tom Hale Irish?" is no part of his name.
            end = question.rindex(" ")
    rest = re.compile(r"['’]s \S+|\S*").match(question, end)
    assert rest
    return rest.end()


def _pattern(known: Sequence[str]) -> str:
    """For any of these names, the longest first, with its "the" and with any punctuation."""
    longest = sorted(known, key=len, reverse=True)
    spelt = [r"\W+".join(map(re.escape, name.split())) for name in longest]
    return rf"\b{_ARTICLE}(?:{'|'.join(spelt) or '(?!)'})\b"
