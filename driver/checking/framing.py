"""Tell whether an English sentence tells of a story or of the past, where the claim does not."""

import re

from tdb.checking import subjects

_WORK = (
    r"films?|movies?|novels?|books?|stor(?:y|ies)|operas?|plays?|musicals?|episodes?|series|"
    r"shows?|games?|comics?"
)
_HEADING_OF_STORIES = re.compile(
    r"(?i)\b(?:pop(?:ular)? (?:culture|media)|fiction(?:al)? \w+|in (?:fiction|film|literature)"
    r"|portrayals?|depictions?|legends?|conspiracy)\b"
)
_IN_A_WORK = re.compile(rf"In (?:the|an?|his|her|\S+['’]s) (?:\S+ ){{0,4}}?(?:{_WORK})\b[^,]*,")
_ABOUT_A_WORK = re.compile(
    rf"(?i)\b(?:{_WORK}|song|fiction|legend|myth|conspirac|character|portray|depict|played|"
    r"starr?|appear|featur|inspir|mention)"
)
_TIME = re.compile(r"\b(?:1\d|20)\d\ds?\b|\bcentur(?:y|ies)\b")
_PAST = re.compile(r"\b(?:was|were|became|had|former(?:ly)?|[a-z]{3,}ed)\b")
_PRESENT = re.compile(r"\b(?:is|are|has|have|remains?|since|still|today|currently)\b")


def in_a_story(claim: str, sentence: str, section: str | None) -> bool:
    """Whether the sentence tells what happens in a film or a legend, and the claim names none."""
    if _ABOUT_A_WORK.search(claim):
        return False
    if work := _IN_A_WORK.match(sentence):
        titles = subjects.names(work[0])
        return not any(subjects.is_among(title[0], subjects.words(claim)) for title in titles)
    return bool(_HEADING_OF_STORIES.search(section or ""))


def in_the_past(claim: str, sentence: str) -> bool:
    """Whether the claim says what something is, and the sentence only what it was."""
    return bool(
        re.search(r"\b(?:(?:is|are) (?:an?|the|part)|(?:has|have) an?)\b", claim)
        and not (_TIME.search(claim) or _PAST.search(claim))
        and (_TIME.search(sentence) or _PAST.search(sentence))
        and not _PRESENT.search(sentence)
    )
