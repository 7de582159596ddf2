"""Split an English sentence that states several facts, where that cannot change what it says."""

import re

from tdb.checking import subjects

_AUXILIARY = r"is|was|are|were|has|have|had"
# These cannot be passives that leave out their "was", as "killed" can in "was caught and killed".
_ONLY_ACTIVE = (
    r"became|began|came|went|grew|took|gave|wrote|ran|sang|spoke|fell|rose|won|lost|spent|left|met|"
    r"died|lived|moved|graduated|studied|worked|served|attended|earned|received|joined|married|"
    r"returned|retired|resigned|remained|reached|peaked"
)
_OTHER_PAST = r"[a-z]{2,}ed|made|held|led|sold|taught|built|fought|sat|found"
_VERB = rf"(?:{_AUXILIARY}|{_ONLY_ACTIVE}|{_OTHER_PAST})\b"
_ADVERB = r"(?:(?:also|then|later|soon|first|[a-z]+ly) )?"

_CLAUSE = re.compile(rf"(?P<subject>[^,;]{{2,60}}?) {_ADVERB}(?P<verb>{_VERB})(?P<rest>.*)")
_JOINT = re.compile(
    rf"(?:,? and|, but|;) (?={_ADVERB}(?P<verb>{_VERB}))"
    rf"|(?:,? and|, but|;) (?=(?P<own>he|she|it|they) {_ADVERB}{_VERB})"
)
# After one of these, a second verb may belong to someone else, be denied, or only be reported.
_SCOPE = re.compile(
    r"\b(?:that|who|whom|whose|which|when|where|while|if|unless|because|after|before|until|not|"
    r"never|no|either|neither|said|says|claimed|believed|denied|thought)\b|n['’]t|[\"“(]"
)


def split(sentence: str) -> list[str]:
    """Each fact with the subject that they share, or else the sentence alone.

    "Hale was born in York and moved to Leeds." gives "Hale was born in York." and
    "Hale moved to Leeds."
    """
    main = subjects.main_clause(sentence)
    if not (clause := _CLAUSE.fullmatch(main)) or _SCOPE.search(clause["subject"]):
        return [sentence]
    for joint in _JOINT.finditer(clause["rest"]):
        first, second = clause["rest"][: joint.start()], clause["rest"][joint.end() :]
        if _is_doubtful(clause["verb"], first, joint["verb"]):
            break
        if len(first.split()) < 2:  # "She wrote and sang the song" has one object for both.
            continue
        if not joint["own"]:
            second = f"{clause['subject']} {second}"
        start = sentence.removesuffix(clause["rest"])
        return [f"{start}{first}.", *split(second[0].upper() + second[1:])]
    return [sentence]


def _is_doubtful(verb: str, first: str, next_verb: str | None) -> bool:
    """Whether the next verb might not continue from the sentence's own subject and verb."""
    if _SCOPE.search(first):
        return True
    if not next_verb or re.fullmatch(f"{_AUXILIARY}|{_ONLY_ACTIVE}", next_verb):
        return False
    return bool(re.fullmatch(_AUXILIARY, verb) or re.search(rf"\b(?:{_OTHER_PAST})\b|en by", first))
