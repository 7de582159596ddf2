"""Turn what people write into single statements that stand by themselves."""

import re

from tdb.search.subjects import PRONOUN, names, sentences

_YES_OR_NO = re.compile(
    r"(?P<verb>is|was|are|were|has|have|had|can|could|does|do|did)(?:n?['’]t)? "
    r"(?P<rest>\w.*?)(?<![.!])(?:\?\W*)?",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(r"(?i)(?:who|whom|whose|what|which|when|where|why|how)\b.*\?\W*")
_NOUN_BEFORE_VERB = re.compile(r"(?:The|An?)(?: \w+){1,3}?(?= (?:is|was|are|were|has|had|can) )")
_FEWEST_WORDS = 4


def split(text: str) -> list[str]:
    """A paragraph's sentences, without remarks such as "So sad!". A "he" gets his name."""
    pieces = [
        piece
        for piece in sentences(text)
        if len(piece.split()) >= _FEWEST_WORDS or names(piece[1:]) or PRONOUN.match(piece)
    ]
    if len(pieces) < 2:
        return pieces or [text]
    claims, subject = [], None
    for piece in pieces:
        found, pronoun = names(piece), PRONOUN.search(piece)
        if subject and pronoun and not (found and found[0].start() < pronoun.start()):
            name = f"{subject}'s" if pronoun["owner"] else subject
            piece = piece[: pronoun.start()] + name + piece[pronoun.end() :]
        elif found:
            subject = found[0][0].rstrip(".")
        elif subject:
            piece = f"{subject}: {piece}"
        elif noun := _NOUN_BEFORE_VERB.match(piece):
            subject = noun[0]
        claims.append(piece)
    return claims


def asserted(claim: str) -> str:
    """The statement that a yes-or-no question asks about. "Wasn't it?" asks what "Was it?" does."""
    if not (question := _YES_OR_NO.fullmatch(claim)):
        return claim
    verb, rest = question["verb"].lower(), question["rest"]
    subject = rest[: _subject_end(rest)]
    return f"{subject[0].upper()}{subject[1:]} {verb}{rest.removeprefix(subject)}."


def is_open_question(claim: str) -> bool:
    """Whether it asks who, when or how, and so has nothing to agree with."""
    return bool(_OPEN_QUESTION.fullmatch(claim))


def _subject_end(words: str) -> int:
    """A question's subject is its first word or name, with the next word if it owns that."""
    first = re.match(r"(?i)(?:(?:the|an?) )?\S*", words)
    assert first
    end = first.end()
    if (found := names(words)) and found[0].start() < end:
        end = max(end, found[0].end())
    if owned := re.compile(r"(?:['’]s|(?<=['’]s)) \S+").match(words, end):
        # "Paul Ryan Romney's running mate" starts with two names.
        return words.rindex(" ", 0, end) if words.count(" ", 0, end) > 1 else owned.end()
    return end
